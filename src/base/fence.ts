/** A run of backticks longer than any in the text, so that the text cannot close it. */
export function fenceFor(text: string, least = 3): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}
