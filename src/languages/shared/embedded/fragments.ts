// Code that is embedded in another kind of file is put together into one source, read by its own language's extractor,
// and then given the lines of the file that it came from.
import { lineAt } from "../terms/file-builder";
import type { FileFacts } from "../facts";
import type { Model } from "../terms/encoding";

export class Fragments {
  private readonly texts: string[] = [];
  /** For each line of the source that is put together, its line in the file. */
  private readonly lines: number[] = [];
  private readonly lineStarts = [0];

  constructor(private readonly source: string) {
    for (let at = source.indexOf("\n"); at >= 0; at = source.indexOf("\n", at + 1)) this.lineStarts.push(at + 1);
  }

  get text(): string {
    return this.texts.join("\n");
  }

  lineAt(offset: number): number {
    return lineAt(this.lineStarts, offset);
  }

  /** Adds code that starts at an offset of the file, on lines of its own. It keeps its column if `prefix` leaves room. */
  add(code: string, offset: number, prefix = "", suffix = ""): void {
    const line = this.lineAt(offset);
    const column = Math.min(offset - this.lineStarts[line - 1]!, maxIndent);
    this.texts.push(prefix.padStart(column) + code + suffix);
    code.split("\n").forEach((_, at) => this.lines.push(line + at));
  }

  /** Adds lines that keep their own indentation, and that all stand on one line of the file. */
  addLines(code: string, offset: number): void {
    this.texts.push(code);
    const line = this.lineAt(offset);
    code.split("\n").forEach(() => this.lines.push(line));
  }

  /** What was extracted from `text`, as facts about the file. */
  locate(facts: FileFacts, language: string): FileFacts {
    const map = (line: number): number => this.lines[line - 1] ?? this.lines.at(-1) ?? 1;
    for (const definition of facts.definitions) {
      for (const key of ["startLine", "endLine", "nameLine", "docLine"] as const)
        if (definition[key] !== undefined) definition[key] = map(definition[key]);
    }
    const { sites } = facts.model as Model;
    for (let at = 3, line = 0, previous = 0; at < sites.length; at += 5) {
      const mapped = map((line += sites[at]!));
      [sites[at], previous] = [mapped - previous, mapped];
    }
    const unparsed = facts.unparsed.map(
      ([start, end]) => [map(start), map(end)].sort((a, b) => a - b) as [number, number],
    );
    return { ...facts, language, unparsed };
  }

  /** The words of a part of the file that may name code and is not parsed. */
  wordsIn(text: string, offset: number): [name: string, line: number][] {
    return [...text.matchAll(/[\p{L}_$][\p{L}\p{N}_$]*/gu)].map((word) => [word[0], this.lineAt(offset + word.index)]);
  }
}

/** A page that is all on one line would otherwise be padded to the square of its length. */
const maxIndent = 300;
