import { count, shorten } from "../../base/words";

const pageCharacters = 16_000;

/** The lines from `offset` that fit one answer. `otherWay` ends the sentence on how to get the rest. */
export function page(text: string, offset: number, otherWay = ""): string {
  const lines = text.trimEnd().split("\n");
  if (offset >= lines.length) return `There are only ${count(lines.length, "line")}.`;
  const shown: string[] = [];
  for (let size = 0; size < pageCharacters && offset + shown.length < lines.length;) {
    const line = shorten(lines[offset + shown.length] ?? "", 2000);
    size += line.length + 1;
    shown.push(line);
  }
  const next = offset + shown.length;
  return [
    ...shown,
    ...(next < lines.length ? [`[${count(lines.length - next, "more line")}: pass offset ${next}${otherWay}.]`] : []),
  ].join("\n");
}
