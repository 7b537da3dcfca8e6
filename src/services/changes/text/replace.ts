import { ArgumentError, ToolError } from "../../../base/errors";
import { foldLookalikes } from "../../../base/lookalikes";
import { count, shorten } from "../../../base/words";
import type { Rewritten } from "../contract";
import { refuseElision } from "./elision";
import { adoptIndentation, indentOf, reindent } from "./indentation";
import {
  diffLines,
  endingNear,
  keepLineEndings,
  linesWithEndings,
  toLineFeeds,
  withoutEnding,
  type Splice,
} from "./lines";
import { keepOwnCharacters } from "./lookalike-edit";
import { describeNearest } from "./nearest";

export interface Replacement {
  search: string;
  replace: string;
  replaceAll?: boolean;
  /** The new text keeps its own line endings and indentation. */
  verbatim?: boolean;
}

/** A text with LF endings, in which matching is done, and the way back to the real one. */
class Normalised {
  readonly text: string;
  readonly lines: string[];
  private readonly starts = [0];
  private readonly realStarts = [0];

  constructor(readonly real: string) {
    this.text = toLineFeeds(real);
    this.lines = linesWithEndings(real);
    for (const line of this.lines) {
      this.starts.push(this.starts.at(-1)! + line.length - (line.endsWith("\r\n") ? 1 : 0));
      this.realStarts.push(this.realStarts.at(-1)! + line.length);
    }
  }

  startOf(line: number): number {
    return this.starts[line]!;
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.starts[middle]! <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  realOffset(offset: number): number {
    const line = this.lineAt(offset);
    return this.realStarts[line]! + offset - this.starts[line]!;
  }

  realSlice({ start, end }: Splice): string {
    return this.real.slice(this.realOffset(start), this.realOffset(end));
  }
}

/** Replaces an exact match, else a unique one that differs only in line endings, look-alike characters or indentation. */
export function replaceText(text: string, edit: Replacement, name: string): Rewritten {
  if (!edit.search) throw new ArgumentError("search is empty. Give the text to replace, or use mode overwrite.");
  refuseElision(edit.search, edit.replace, name);
  const file = new Normalised(text);
  const [search, replace] = [toLineFeeds(edit.search), toLineFeeds(edit.replace)];
  const notes: string[] = [];

  let matches = occurrences(file.text, search, edit.replaceAll).map((start) => ({
    start,
    end: start + search.length,
    text: replace,
  }));
  if (matches.length) {
    const exact = matches.filter((match) => file.realSlice(match) === edit.search);
    if (exact.length === 0) notes.push("matched with other line endings, and the file's are kept");
    else if (!edit.replaceAll) matches = exact;
    const adopted = edit.verbatim ? { text: replace } : adoptIndentation(text, replace);
    notes.push(...(adopted.notes ?? []));
    for (const match of matches) match.text = adopted.text;
  } else {
    const alike = matchLookalikes(file, search, replace, edit.replaceAll);
    matches = alike.length ? alike : matchIgnoringIndentation(file, search, replace);
    notes.push(
      `matched with other ${alike.length ? "spaces, quotes, dashes or accents, and the file's are" : "indentation, and the file's is"} kept`,
    );
  }

  if (matches.length === 0) {
    throw new ToolError(`The search text is not in ${name}.`, {
      advice: { model: describeNearest(file.lines, linesWithEndings(search)) },
    });
  }
  if (matches.length > 1 && !edit.replaceAll) throw ambiguous(file, matches, name);

  let [result, at, replaced] = ["", 0, 0];
  for (const match of matches) {
    if (file.realOffset(match.start) < at) continue;
    // The match is closed with the ending of its last line, so that line keeps it.
    const ending = endingNear(file.lines, file.lineAt(match.end));
    result += text.slice(at, file.realOffset(match.start));
    result += edit.verbatim
      ? edit.replace
      : withoutEnding(keepLineEndings(file.realSlice(match) + ending, `${match.text}\n`));
    at = file.realOffset(match.end);
    replaced++;
  }
  if (replaced > 1) notes.push(`replaced in ${count(replaced, "place")}`);
  return { text: result + text.slice(at), notes };
}

/** Matches that overlap count too when one is wanted, since either could be meant. */
function occurrences(text: string, search: string, disjoint = false): number[] {
  const found: number[] = [];
  for (let at = text.indexOf(search); at >= 0; at = text.indexOf(search, at + (disjoint ? search.length : 1))) {
    found.push(at);
  }
  return found;
}

/** The file may have special spaces, quotes or dashes, or accents as separate characters, where the search has not. */
function matchLookalikes(file: Normalised, search: string, replace: string, disjoint?: boolean): Splice[] {
  const folded = foldLookalikes(file.text);
  for (const form of [undefined, "NFC", "NFD"]) {
    const [wanted, fresh] = [search, replace].map((text) => (form ? text.normalize(form) : text)) as [string, string];
    const matches = occurrences(folded, foldLookalikes(wanted), disjoint).map((start) => {
      const end = start + wanted.length;
      return { start, end, text: keepOwnCharacters(file.text.slice(start, end), wanted, fresh) };
    });
    if (matches.length) return matches;
  }
  return [];
}

function matchIgnoringIndentation(file: Normalised, search: string, replace: string): Splice[] {
  if (!search.trim()) return [];
  const lines = file.text.split("\n");
  const wanted = search.split("\n");
  const [bare, bareWanted] = [lines.map((line) => line.trimStart()), wanted.map((line) => line.trimStart())];
  const last = wanted.length - 1;
  const matches: Splice[] = [];
  for (let first = 0; first + last < lines.length; first++) {
    const fits = (line: string, index: number): boolean =>
      index === last
        ? bare[first + index]!.startsWith(line)
        : index === 0 && !indentOf(wanted[0]!)
          ? bare[first]!.endsWith(line)
          : bare[first + index] === line;
    if (!bareWanted.every(fits)) continue;

    const found = lines.slice(first, first + last + 1);
    const lastLength = wanted[last] ? indentOf(found[last]!).length + bareWanted[last]!.length : 0;
    found[last] = found[last]!.slice(0, lastLength);
    const end = file.startOf(first + last) + lastLength;
    const whole = bare[first] === bareWanted[0] || last === 0;
    const text = whole ? indentLike(wanted, found, replace.split("\n"), lines)?.join("\n") : undefined;
    if (text !== undefined) matches.push({ start: file.startOf(first), end, text });
    else if (!indentOf(wanted[0]!)) {
      // The search starts inside its first line, which then says nothing about indentation.
      const [head, ...tail] = replace.split("\n");
      const rest = indentLike(wanted.slice(1), found.slice(1), tail, lines);
      const start = file.startOf(first) + found[0]!.length - wanted[0]!.length;
      if (rest) matches.push({ start, end, text: [head, ...rest].join("\n") });
    }
  }
  return matches;
}

/** The replacement in the file's indentation, with the file's own text for each line that the edit leaves alone. */
export function indentLike(
  search: string[],
  found: string[],
  replacement: string[],
  file: string[],
): string[] | undefined {
  const result = reindent(search, found, replacement, file);
  if (!result) return undefined;
  let [oldAt, newAt] = [0, 0];
  const end = { newStart: replacement.length, oldEnd: 0, newEnd: 0 };
  for (const change of [...diffLines(search, replacement), end]) {
    while (newAt < change.newStart) result[newAt++] = found[oldAt++]!;
    [oldAt, newAt] = [change.oldEnd, change.newEnd];
  }
  return result;
}

function ambiguous(file: Normalised, matches: Splice[], name: string): ToolError {
  const places = matches.slice(0, 6).map(({ start }) => {
    const line = file.lineAt(start);
    const show = (index: number): string => `${index + 1}|${shorten(withoutEnding(file.lines[index] ?? ""), 160)}`;
    return line > 0 ? `${show(line - 1)}\n${show(line)}` : show(line);
  });
  return new ToolError(`The search text is in ${name} ${matches.length} times.`, {
    advice: { model: `Add neighbouring lines to make it unique, or set replaceAll.\n${places.join("\n--\n")}` },
  });
}
