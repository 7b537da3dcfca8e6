import type { Rewritten } from "../contract";
import { linesWithEndings } from "./lines";

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)![0];
}

/** Block comments are aligned, not indented, so they say nothing about a file's style. */
function indents(lines: string[]): string[] {
  return lines.filter((line) => /^[ \t]*[^\s*]/.test(line)).map(indentOf);
}

/** One level of indentation: a tab, or the most common step in spaces. Undefined if nothing is indented. */
export function indentUnit(lines: string[]): string | undefined {
  const all = indents(lines);
  const widths = all.filter((indent) => !indent.includes("\t")).map((indent) => indent.length);
  const tabbed = all.length - widths.length;
  if (tabbed > widths.filter(Boolean).length) return "\t";
  const steps = widths.map((width, index) => Math.abs(width - (widths[index - 1] ?? width))).filter(Boolean);
  const commonest = [...Map.groupBy(steps, (step) => step)].sort((a, b) => b[1].length - a[1].length || a[0] - b[0])[0];
  const width = commonest?.[0] ?? (widths[0] && (widths[0] % 4 ? widths[0] : 4));
  return width ? " ".repeat(width) : undefined;
}

/** The same depth in another unit. What is less than a level stays as spaces. */
export function convertIndent(indent: string, from: string, to: string): string {
  const step = from === "\t" ? 4 : from.length;
  const width = indent.replaceAll("\t", " ".repeat(step)).length;
  return to.repeat(Math.floor(width / step)) + " ".repeat(width % step);
}

/** Turns spaces to tabs, or tabs to spaces, when the file uses only the one and `text` only the other. */
export function adoptIndentation(file: string, text: string): Rewritten {
  const [fileLines, lines] = [linesWithEndings(file), linesWithEndings(text)];
  const kinds = (of: string[]): string => [...new Set(indents(of).map((indent) => indent[0]))].join("");
  const [theirs, ours] = [kinds(fileLines), kinds(lines)];
  if (theirs.length !== 1 || ours.length !== 1 || theirs === ours) return { text };
  const [from, to] = [indentUnit(lines)!, indentUnit(fileLines)!];
  const convert = (line: string): string => convertIndent(indentOf(line), from, to) + line.slice(indentOf(line).length);
  return {
    text: lines.map(convert).join(""),
    notes: [`indented with ${to === "\t" ? "tabs" : "spaces"}, as the file is`],
  };
}

/**
 * Indents `replacement` as the file does, given that the model wrote the file's lines `found` as `search`. Undefined
 * when one indentation of the model's stands for two of the file's, since the nesting would then be a guess.
 */
export function reindent(
  search: string[],
  found: string[],
  replacement: string[],
  file: string[],
): string[] | undefined {
  const known = new Map<string, string>();
  for (const [index, line] of search.entries()) {
    if (!line.trim()) continue;
    const real = indentOf(found[index]!);
    if ((known.get(indentOf(line)) ?? real) !== real) return undefined;
    known.set(indentOf(line), real);
  }
  const from = indentUnit(replacement) ?? indentUnit(search) ?? "    ";
  const to = indentUnit(file) ?? from;
  const deepestFirst = [...known].sort((a, b) => b[0].length - a[0].length);
  return replacement.map((line) => {
    if (!line.trim() || known.size === 0) return line;
    const indent = indentOf(line);
    const [given, real] = deepestFirst.find(([candidate]) => indent.startsWith(candidate)) ?? deepestFirst.at(-1)!;
    const shifted = indent.startsWith(given)
      ? real + convertIndent(indent.slice(given.length), from, to)
      : real.slice(convertIndent(given.slice(indent.length), from, to).length);
    return shifted + line.slice(indent.length);
  });
}
