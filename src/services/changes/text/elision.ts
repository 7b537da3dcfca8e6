import { ToolError } from "../../../base/errors";
import { shorten } from "../../../base/words";
import { linesWithEndings } from "./lines";

const comment = /^(?:\/\/|#|\/\*|\{\/\*|<!--|--|;|%|\.\.\.|…|\(|\[)/;
const placeholder =
  /^\W*(?:\.\.\.|…)\W*$|\b(?:as before|unchanged|omitted|for brevity|truncated|same as (?:above|original)|(?:remains?|stays?) the same|rest of|(?:existing|remaining|previous|original|other) (?:\w+ )?(?:code|content|lines|methods|functions|implementation|imports|tests|logic))\b/i;

/** A placeholder counts only where at least this many lines go with it. */
const MIN_LOST_LINES = 5;

/** Refuses new text in which a comment such as `// rest unchanged` stands for lines that would be lost. */
export function refuseElision(before: string, after: string, name: string): void {
  const trimmed = (text: string): string[] => linesWithEndings(text).map((line) => line.trim());
  const [olds, news] = [trimmed(before), trimmed(after)];
  const lost = olds.length - news.length;
  if (lost < MIN_LOST_LINES) return;
  const known = new Set(olds);
  // A bare `...` is code in Python.
  const isCode = (line: string): boolean => line === "..." && /\.pyi?$/.test(name);
  const suspect = news.find(
    (line) => line.length < 200 && !known.has(line) && comment.test(line) && placeholder.test(line) && !isCode(line),
  );
  if (suspect === undefined) return;
  throw new ToolError(
    `The new text of ${name} is ${lost} lines shorter and holds the placeholder "${shorten(suspect, 80)}", so code would be lost. Nothing was changed.`,
    { advice: { model: "Write the text in full, or replace only the lines that change." } },
  );
}
