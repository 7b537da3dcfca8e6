import { ToolError } from "../../base/errors";
import { linesOf } from "../../base/lines";
import { count, shorten } from "../../base/words";

/** About 10,000 tokens. The agent can read on with its tools. */
const maxCharacters = 40_000;
const maxLineLength = 2000;
const maxListedFiles = 200;

export function capped(text: string): string {
  if (text.length <= maxCharacters) return text;
  return `${shorten(text, maxCharacters)}\n[Cut: ${count(text.length - maxCharacters, "more character")}.]`;
}

/** Numbered lines of a file, all of them or a range. */
export function fileExcerpt(name: string, text: string, range: { line?: number; endLine?: number }): string {
  const lines = linesOf(text);
  if (!lines.length) return `${name} is empty.`;
  const [first = 1, wanted = lines.length] = [range.line ?? 1, range.endLine ?? lines.length].sort((a, b) => a - b);
  if (range.line !== undefined && (first < 1 || first > lines.length)) {
    throw new ToolError(`${name} has ${count(lines.length, "line")}, so there is no line ${first}.`);
  }
  const last = Math.min(wanted, lines.length);
  let body = "";
  let next = first;
  for (; next <= last && body.length < maxCharacters; next++)
    body += `\n${next}\t${shorten(lines[next - 1] ?? "", maxLineLength)}`;
  const rest = next <= last ? `\n[Cut. Read on from line ${next}.]` : "";
  return `${name}, lines ${first}-${next - 1} of ${lines.length}:${body}${rest}`;
}

export function folderListing(folder: string, files: string[]): string {
  const inside = folder === "." ? files : files.filter((file) => file.startsWith(`${folder}/`));
  const more = inside.length > maxListedFiles ? [`[Cut: ${count(inside.length - maxListedFiles, "more file")}.]`] : [];
  return [`${folder}/ holds ${count(inside.length, "file")}:`, ...inside.slice(0, maxListedFiles), ...more].join("\n");
}
