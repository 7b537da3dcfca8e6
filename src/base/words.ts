/** `1 file`, `2 files`. */
export function count(n: number, singular: string, plural = `${singular}s`): string {
  // toLocaleString would load locale data, which costs a short command a tenth of its time.
  return `${String(n).replace(/(?<!\.\d*)\B(?=(\d{3})+(\.|$))/g, ",")} ${n === 1 ? singular : plural}`;
}

/** At most `limit` characters, with an ellipsis where text was cut. */
export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).toWellFormed()}…`;
}

/** The first few items, and how many more there are. */
export function some(items: string[], limit = 10, separator = ", "): string {
  const more = items.length > limit ? `${separator}and ${items.length - limit} more` : "";
  return items.slice(0, limit).join(separator) + more;
}

/** The start and the end of a text, within about `limit` characters. */
export function clipMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const [head, tail] = [Math.ceil(limit * 0.7), Math.floor(limit * 0.3)];
  return `${text.slice(0, head)}\n[… ${text.length - head - tail} characters left out …]\n${text.slice(text.length - tail)}`.toWellFormed();
}

/** Rounded up to a tenth. */
export function megabytes(bytes: number): string {
  return `${Math.ceil((bytes / 1024 / 1024) * 10) / 10} MB`;
}
