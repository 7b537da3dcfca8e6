/** Cuts at every line ending, of any kind. As in an editor, text that ends with one has an empty last line. */
export function splitLines(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

/** The lines that a file or a program's output holds, without a byte order mark. A final line ending does not start another. */
export function linesOf(text: string): string[] {
  const lines = splitLines(text.replace(/^\ufeff/, ""));
  if (!lines.at(-1)) lines.pop();
  return lines;
}
