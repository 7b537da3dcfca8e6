// Cuts a file into the parts that coverage is kept for, and says which of them a change touches.
import { posix } from "node:path";
import { sha256 } from "../../../base/hash";
import { linesOf } from "../../../base/lines";
import { isCodeFile, isTestFile } from "../../../languages";
import { extractFile } from "../../../languages/extract-file";
import type { Definition } from "../../../languages/shared/facts";
import { mentionsIn } from "../../../languages/shared/mentions";
import { diffLines, type LineChange } from "../../../services/changes/text/lines";
import { contentHash } from "../../graph/tree/stamps";
import type { GraphView } from "../graph-view";
import { lastRegisteredLine } from "./decorators";

export const topLevel = "(top level)";
const contextLines = 12;

/** A function, or for code outside any function, the class or variable that holds it, or else the file's top level. */
export interface CodePart {
  symbol: string;
  name: string;
  isFunction: boolean;
  isTest: boolean;
  startLine: number;
  endLine: number;
  /** Of its text, so that what is known of it holds wherever it moves, and no longer once it is edited. */
  hash: string;
}

type Defined = Pick<Definition, "symbolId" | "name" | "startLine" | "endLine"> & {
  label: string;
  isTest: boolean | number;
};

export class SourceParts {
  readonly parts: CodePart[];

  constructor(
    readonly lines: string[],
    definitions: Defined[],
  ) {
    const parts = definitions.map(({ symbolId: symbol, name, label, isTest, startLine, endLine }) => ({
      ...{ symbol, name, startLine, endLine },
      isTest: !!isTest,
      isFunction: label === "Function" || label === "Method",
      hash: sha256(lines.slice(startLine - 1, endLine).join("\n")).slice(0, 16),
    }));
    const whole = { symbol: topLevel, name: "", isFunction: false, isTest: false, startLine: 1, endLine: lines.length };
    this.parts = [{ ...whole, hash: "" }, ...parts];
  }

  /** A file as the graph has it. */
  static indexed(view: GraphView, path: string): SourceParts {
    return new SourceParts(view.linesOf(path), view.definitionsIn(path));
  }

  /** Any version of a file. */
  static async of(view: GraphView, path: string, text: string): Promise<SourceParts> {
    if (view.files.get(path)?.hash === contentHash(Buffer.from(text))) return SourceParts.indexed(view, path);
    return new SourceParts(linesOf(text), text ? (await extractFile(path, text)).definitions : []);
  }

  at(line: number): CodePart {
    const around = this.parts.filter(({ startLine, endLine }) => startLine <= line && line <= endLine);
    return around.findLast(({ isFunction }) => isFunction) ?? around.at(-1) ?? this.parts[0]!;
  }

  /** Of the parts with one name, such as overloads, the one nearest to a line. */
  named(symbol: string, near: number): CodePart | undefined {
    const distance = ({ startLine, endLine }: CodePart): number => Math.max(startLine - near, near - endLine, 0);
    return this.parts.filter((part) => part.symbol === symbol).sort((a, b) => distance(a) - distance(b))[0];
  }
}

/** A file's text at the base and now. Either is absent where the file is. */
export interface TextChange {
  path: string;
  before?: string;
  after?: string;
}

/** One version of a changed part, with its changed lines. */
export type Touched = CodePart & { lines: number[] };

export interface ChangedPart {
  path: string;
  symbol: string;
  inTestFile: boolean;
  before?: Touched;
  after?: Touched;
  /** The hashes of the file's other parts with the same symbol. */
  namesakes: string[];
  /** The words on and around its changed lines, each with a weight of at most 1. */
  words: [word: string, weight: number][];
  /** Its changed lines that only open a branch or close a block. */
  silentLines: number[];
  /** A changed line does something as its file loads, other than to import or to define a name. */
  actsOnLoad: boolean;
  /** What other files could import, and now cannot. */
  namesRemoved: string[];
}

export interface ChangedHunk {
  path: string;
  /** The lines that are there now, from 1. Where lines were only removed, `end` is `start - 1`. */
  start: number;
  end: number;
  /** The parts that it changes, by their place in the list. */
  parts: number[];
}

/** A file's words by line. Comments and docstrings hold none. */
class Words {
  private readonly byLine: Map<number, string[]>;
  private readonly frequency = new Map<string, number>();
  private readonly beyondImports: Set<number>;

  constructor(
    path: string,
    private readonly lines: string[],
  ) {
    const mentions = [...mentionsIn(path, lines.join("\n"))];
    this.byLine = new Map(
      [...Map.groupBy(mentions, ({ line }) => line)].map(([line, on]) => [line, on.map(({ word }) => word)]),
    );
    for (const { word } of mentions) this.frequency.set(word, (this.frequency.get(word) ?? 0) + 1);
    this.beyondImports = new Set(mentions.filter(({ kind }) => kind !== "import").map(({ line }) => line));
  }

  has(word: string): boolean {
    return this.frequency.has(word);
  }

  on(line: number): string[] {
    return this.byLine.get(line) ?? [];
  }

  actsOnLoad({ symbol, startLine, endLine, lines }: Touched): boolean {
    if (symbol === topLevel) return lines.some((line) => this.beyondImports.has(line));
    const last = lastRegisteredLine(this.lines, startLine, endLine);
    return lines.some((line) => line <= last);
  }

  /** All but blank lines and comments. What looks like a docstring may be a value. */
  isCode(line: number): boolean {
    const text = this.lines[line - 1]?.trim() ?? "";
    return this.byLine.has(line) || (text !== "" && !/^(#|\/\/|\/?\*)/.test(text));
  }

  isSilent(line: number): boolean {
    return (this.byLine.get(line) ?? []).every((word) => /^(else|try|finally|default)$/.test(word));
  }

  /** The words on and around a part's changed lines. The nearer and the rarer in the file, the more they weigh. */
  around({ startLine, endLine, lines }: Touched): [word: string, weight: number][] {
    const weights = new Map<string, number>();
    for (const changed of lines) {
      for (
        let line = Math.max(startLine, changed - contextLines);
        line <= Math.min(endLine, changed + contextLines);
        line++
      ) {
        for (const word of this.byLine.get(line) ?? []) {
          const weight = 1 / (1 + Math.abs(line - changed) / 4) / Math.sqrt(1 + this.frequency.get(word)! / 8);
          weights.set(word, Math.max(weight, weights.get(word) ?? 0));
        }
      }
    }
    return [...weights];
  }
}

/** The parts of code files whose code differs, and the hunks that hold those differences. */
export async function changedParts(
  view: GraphView,
  changes: TextChange[],
): Promise<{ parts: ChangedPart[]; hunks: ChangedHunk[] }> {
  const [parts, hunks]: [ChangedPart[], ChangedHunk[]] = [[], []];
  for (const { path, before = "", after = "" } of changes.filter(({ path }) => isCodeFile(path))) {
    const sources = {
      before: await SourceParts.of(view, path, before),
      after: await SourceParts.of(view, path, after),
    };
    const words = { before: new Words(path, sources.before.lines), after: new Words(path, sources.after.lines) };
    const inTestFile = isTestFile(path, after || before);
    const own = new Map<CodePart, ChangedPart>();
    const touch = (side: "before" | "after", line: number, change: LineChange): ChangedPart | undefined => {
      const part = sources[side].at(line);
      const { symbol } = part;
      const was = side === "before" ? part : sources.before.named(symbol, change.oldStart + 1);
      const is = side === "after" ? part : sources.after.named(symbol, change.newStart + 1);
      // A diff may pair a closing line with that of another function.
      if (was?.hash && was.hash === is?.hash) return undefined;
      if (!own.has(is ?? part)) {
        own.set(is ?? part, {
          ...{ path, symbol, inTestFile, words: [], silentLines: [], actsOnLoad: false, namesRemoved: [] },
          before: was && before ? { ...was, lines: [] } : undefined,
          after: is && after ? { ...is, lines: [] } : undefined,
          namesakes: sources.after.parts.filter((it) => it.symbol === symbol && it !== is).map(({ hash }) => hash),
        });
        parts.push(own.get(is ?? part)!);
      }
      const changed = own.get(is ?? part)!;
      changed[side]?.lines.push(line);
      if (side === "after" && words.after.isSilent(line)) changed.silentLines.push(line);
      return changed;
    };
    for (const change of diffLines(sources.before.lines, sources.after.lines)) {
      const touched = new Set<ChangedPart | undefined>();
      const ranges = { before: [change.oldStart, change.oldEnd], after: [change.newStart, change.newEnd] } as const;
      for (const side of ["after", "before"] as const)
        for (let line = ranges[side][0] + 1; line <= ranges[side][1]; line++)
          if (words[side].isCode(line)) touched.add(touch(side, line, change));
      const places = [...touched].flatMap((part) => (part ? parts.lastIndexOf(part) : []));
      if (places.length) hunks.push({ path, start: change.newStart + 1, end: change.newEnd, parts: places });
    }
    for (const part of own.values()) {
      const sides = (["before", "after"] as const).flatMap((side) =>
        part[side] ? [[words[side], part[side]] as const] : [],
      );
      part.words = sides.flatMap(([text, touched]) => text.around(touched));
      part.actsOnLoad = sides.some(([text, touched]) => text.actsOnLoad(touched));
      if (!after) part.namesRemoved = [posix.parse(path).name];
      // A name that a file imports can be imported from it.
      else if (part.symbol === topLevel)
        part.namesRemoved =
          part.before?.lines.flatMap((line) => words.before.on(line)).filter((word) => !words.after.has(word)) ?? [];
      else if (!part.after && part.symbol === part.before?.name) part.namesRemoved = [part.symbol];
    }
  }
  return { parts, hunks };
}
