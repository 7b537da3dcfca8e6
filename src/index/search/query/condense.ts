import { stripVTControlCharacters } from "node:util";
import { linesOf } from "../../../base/lines";

const maxCharacters = 12_000;
const maxLineLength = 1000;
/** A report says what is wrong in its first lines. */
const openingCharacters = 2000;
const linesAroundError = 3;

export const errorPattern = /(?:error|exception|panic(?:ked)?|fatal|fail(?:s|ed|ure)?|assert\w*|traceback|fault)\b/i;
const sourceLocation = /\w\.[a-z]{1,6}(?::|\(|", line |:line |: line | on line )\d/i;

/**
 * A text of any length as lines that are worth reading. Of a long log that is its start, its errors and its stack
 * frames, the rare ones before those that repeat.
 */
export function condense(text: string): string {
  // No name or path is this long, and patterns take quadratic time on a run without a space.
  const tidy = stripVTControlCharacters(text).replace(/\S{300,}/g, (run) => `${run.slice(0, 150)} ${run.slice(-149)}`);
  if (tidy.length <= maxCharacters) return tidy;
  const lines = linesOf(tidy).flatMap((line) => (line.length > maxLineLength ? wrap(line) : line));
  const shapes = lines.map((line) => line.replace(/\b(?:0x)?[\da-f-]*\d[\da-f-]*\b|\d+/gi, "0").trim());
  const repeats = Map.groupBy(lines.keys(), (at) => shapes[at]!);
  const isError = lines.map((line) => errorPattern.test(line));
  let opening = 0;
  const ranked = [...repeats.values()].map(([at, ...later]) => {
    const line = lines[at!]!;
    const isNearError = isError.slice(Math.max(0, at! - linesAroundError), at! + linesAroundError + 1).includes(true);
    const isOpening = !later.length && at! < 50 && (opening += line.length) < openingCharacters;
    const worth =
      2 * Number(isOpening) + 2 * Number(sourceLocation.test(line)) + Number(isError[at!]) + Number(isNearError);
    return { at: at!, worth, repeats: later.length };
  });
  // Among equals the later line wins, since a log ends with what went wrong.
  ranked.sort((a, b) => b.worth - a.worth || a.repeats - b.repeats || b.at - a.at);
  const hasErrors = isError.includes(true);
  let size = 0;
  return ranked
    .filter(({ at, worth }) => (worth || !hasErrors) && (size += lines[at]!.length + 1) <= maxCharacters)
    .sort((a, b) => a.at - b.at)
    .map(({ at }) => lines[at])
    .join("\n");
}

/** An input box joins what is pasted into one line. It is split again where an indentation or a time stands. */
function wrap(line: string): string[] {
  return line.split(/(?<=\S) (?=\t| {2}|\W?\d+[-:/]\d)/).flatMap((piece) => piece.match(/.{1,600}(?:\s|$)/g) ?? []);
}
