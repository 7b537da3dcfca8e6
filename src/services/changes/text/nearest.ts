import { distance } from "fastest-levenshtein";
import { shorten } from "../../../base/words";
import { withoutEnding } from "./lines";

const MAX_SHOWN = 24;

/** Shows the lines of a file that are most like `wanted`, so that the next try can copy them. */
export function describeNearest(lines: string[], wanted: string[]): string {
  const start = nearestStart(lines, wanted);
  if (start === undefined) return "Nothing in the file is like it. Read the file again.";
  const differs = (line: string, index: number): boolean =>
    withoutEnding(lines[start + index] ?? "").trimStart() !== withoutEnding(line).trimStart();
  const first = Math.max(0, wanted.findIndex(differs));
  const from = Math.max(0, start - 1, start + first - MAX_SHOWN / 2);
  const shown = lines.slice(from, Math.min(start + wanted.length + 1, from + MAX_SHOWN));
  const real = withoutEnding(lines[start + first] ?? "");
  const hint =
    real.trim() === wanted[first]?.trim()
      ? `Line ${start + first + 1} differs only in whitespace: ${JSON.stringify(shorten(real, 300))}.`
      : `The first difference is on line ${start + first + 1}.`;
  const numbered = shown.map((line, index) => `${from + index + 1}|${shorten(withoutEnding(line), 300)}`);
  return `The nearest lines are:\n${numbered.join("\n")}\n${hint} Copy the text from the file, without the line numbers.`;
}

/** Each of the most telling wanted lines votes for the starts that its look-alikes imply. */
function nearestStart(lines: string[], wanted: string[]): number | undefined {
  const key = (line: string): string => line.trim().slice(0, 160);
  const keys = lines.map(key);
  const probes = wanted
    .map((line, offset) => ({ text: key(line), offset }))
    .filter(({ text }) => text)
    .sort((a, b) => b.text.length - a.text.length)
    .slice(0, lines.length > 20_000 ? 2 : 8);
  const votes = new Map<number, number>();
  for (const { text, offset } of probes) {
    keys.forEach((line, index) => {
      const longer = Math.max(line.length, text.length);
      const likeness = line.includes(text) ? 0.9 + (0.1 * text.length) / longer : 1 - distance(line, text) / longer;
      const start = Math.max(0, index - offset);
      if (likeness > 0.3) votes.set(start, (votes.get(start) ?? 0) + likeness ** 3);
    });
  }
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
}
