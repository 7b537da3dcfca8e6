import { ToolError } from "../../base/errors";
import { linesOf } from "../../base/lines";
import { count } from "../../base/words";

const maxLines = 600;
const maxCharacters = 30_000;

export interface LineRange {
  startLine?: number;
  endLine?: number;
  /** Where to begin in the first line, for one that is longer than a page. */
  startColumn?: number;
}

export interface NumberedPage {
  text: string;
  data: { startLine: number; endLine: number; totalLines: number; has_more: boolean };
}

/** Each line led by its number and a tab. An empty line between two numbered ones needs neither. */
export function withLineNumbers(lines: string[], startLine: number): string[] {
  return lines.map((line, at) => (line || !at || at === lines.length - 1 ? `${startLine + at}\t${line}` : ""));
}

/** One page of a text, with line numbers. It ends by saying how to get the rest. */
export function numberedLines(name: string, text: string, range: LineRange, startName = "startLine"): NumberedPage {
  const lines = linesOf(text);
  const { startLine = 1, endLine = Infinity, startColumn = 1 } = range;
  const totalLines = lines.length;
  if (!totalLines)
    return { text: `${name} is empty.`, data: { startLine: 1, endLine: 0, totalLines, has_more: false } };
  if (startLine > totalLines)
    throw new ToolError(`${name} has only ${count(totalLines, "line")}, so startLine ${startLine} is past its end.`);
  if (endLine < startLine) throw new ToolError(`endLine ${endLine} is before startLine ${startLine}.`);

  const last = Math.min(endLine, totalLines);
  const shown: string[] = [];
  let room = maxCharacters;
  let next: string | undefined;
  for (let number = startLine; number <= last && !next; number++) {
    const skipped = number === startLine ? startColumn - 1 : 0;
    const line = (lines[number - 1] ?? "").slice(skipped);
    if (shown.length && (line.length > room || (range.endLine === undefined && shown.length === maxLines))) {
      next = `${startName}=${number}`;
      continue;
    }
    if (line.length > room) next = `${startName}=${number}, startColumn=${skipped + room + 1}`;
    shown.push(line.slice(0, room).toWellFormed());
    room -= line.length + 6;
  }
  const end = startLine + shown.length - 1;
  const rows = withLineNumbers(shown, startLine);
  if (next) rows.push(`[Lines ${startLine}-${end} of ${totalLines}; go on with ${next}]`);
  return { text: rows.join("\n"), data: { startLine, endLine: end, totalLines, has_more: next !== undefined } };
}
