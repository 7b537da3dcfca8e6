import { ToolError } from "../../base/errors";
import { splitLines } from "../../base/lines";
import { indentUnit } from "../changes/text/indentation";
import type { Indentation, Position, Range, TextEdit } from "../../host/language";

/** Turns positions into offsets. One past its line's end, or past the last line, means that end. */
function offsets(text: string): (position: Position) => number {
  const breaks = [...text.matchAll(/\r\n|\r|\n/g)];
  return ({ line, character }) => {
    if (line > breaks.length) return text.length;
    const before = breaks[line - 1];
    return Math.min((before ? before.index + before[0].length : 0) + character, breaks[line]?.index ?? text.length);
  };
}

export function textIn(text: string, { start, end }: Range): string {
  const offsetOf = offsets(text);
  return text.slice(offsetOf(start), offsetOf(end));
}

/** Applies edits that all refer to `text` as it is. New lines end as the line that they are put in does. */
export function applyTextEdits(text: string, edits: readonly TextEdit[]): string {
  const offsetOf = offsets(text);
  const spans = edits
    .map(({ range, newText }) => ({ start: offsetOf(range.start), end: offsetOf(range.end), newText }))
    .sort((a, b) => a.start - b.start || a.end - b.end);
  const lineBreak = /\r\n|\r|\n/g;
  const firstBreak = lineBreak.exec(text)?.[0] ?? "\n";
  let result = "";
  let done = 0;
  for (const { start, end, newText } of spans) {
    if (start < done || end < start)
      throw new ToolError("The language server sent edits that overlap, so nothing was changed.");
    lineBreak.lastIndex = start;
    result += text.slice(done, start) + splitLines(newText).join(lineBreak.exec(text)?.[0] ?? firstBreak);
    done = end;
  }
  return result + text.slice(done);
}

/** How a text is indented, so that formatting keeps to it. */
export function indentationOf(text: string): Indentation {
  const unit = indentUnit(splitLines(text)) ?? "    ";
  return unit === "\t" ? { tabSize: 4, insertSpaces: false } : { tabSize: unit.length, insertSpaces: true };
}

export function comparePositions(a: Position, b: Position): number {
  return a.line - b.line || a.character - b.character;
}

export function overlap(a: Range, b: Range): boolean {
  return comparePositions(a.start, b.end) <= 0 && comparePositions(b.start, a.end) <= 0;
}
