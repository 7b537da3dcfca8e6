import type { Span } from "../syntax/snapshot";
import type { Definition, FileFacts, SymbolLabel } from "../facts";
import { encode, SiteKind, type Site } from "./encoding";
import { external, unknown, type Term } from "./terms";

const maxSignature = 300;
const maxDocstring = 1000;

export interface DefinitionInput {
  label: SymbolLabel;
  name: string;
  nameStart: number;
  /** The whole declaration. */
  span: Span;
  /** The part of it that is its signature. */
  header: Span;
  isStatic?: boolean;
  isExported?: boolean;
  /** The type that it belongs to, when it is written outside that type. */
  owner?: string;
}

/** Collects the definitions and sites of one file as a language walks it. */
export class FileBuilder {
  readonly definitions: Definition[] = [];
  /** The definition that the walk is inside, or -1. */
  current = -1;
  /** Branches seen in the function that the walk is inside. */
  branches = 0;
  private readonly sites: Site[] = [];
  private readonly lineStarts = [0];

  constructor(
    readonly path: string,
    readonly source: string,
    readonly isTestFile: boolean,
    /** Comments that may document what follows them, in source order. */
    private readonly comments: Span[] = [],
  ) {
    for (let at = source.indexOf("\n"); at >= 0; at = source.indexOf("\n", at + 1)) this.lineStarts.push(at + 1);
  }

  text(span: Span): string {
    return this.source.slice(span.start, span.end);
  }

  lineAt(offset: number): number {
    return lineAt(this.lineStarts, offset);
  }

  define(input: DefinitionInput): number {
    const { label, name, span } = input;
    const parent = this.definitions[this.current];
    const owner = input.owner ?? (parent && isContainer(parent, label) ? parent.symbolId : undefined);
    const nameLine = this.lineAt(input.nameStart);
    const isStatic = input.isStatic || (label !== "Method" && label !== "Variable") || parent?.label === "Module";
    const definition: Definition = {
      label,
      name,
      symbolId: owner === undefined ? name : `${owner}${isStatic ? "." : "#"}${name}`,
      startLine: this.lineAt(span.start),
      endLine: this.lineAt(Math.max(span.start, span.end - 1)),
      nameLine,
      nameColumn: input.nameStart - this.lineStarts[nameLine - 1]! + 1,
      signature: this.signature(input.header),
      isExported: input.isExported ?? false,
      isTest: false,
      isEntryPoint: false,
    };
    if (parent) definition.parent = this.current;
    const doc = this.commentAbove(span.start);
    if (doc) {
      definition.docLine = this.lineAt(doc.start);
      this.document(definition, withoutCommentMarks(this.text(doc)));
    }
    return this.definitions.push(definition) - 1;
  }

  document(definition: Definition, text: string): void {
    if (text) definition.docstring = text.slice(0, maxDocstring).toWellFormed();
  }

  /** Runs `walk` inside a definition; with -1, inside the current one. */
  inside<T>(definition: number, walk: () => T): T {
    const outer = this.current;
    if (definition >= 0) this.current = definition;
    const result = walk();
    this.current = outer;
    return result;
  }

  /** Runs `walk` over a function, whose branches count for it alone. */
  measuring(definition: number, walk: () => void): void {
    const outer = this.branches;
    this.branches = 0;
    this.inside(definition, walk);
    if (definition >= 0) this.definitions[definition]!.complexity = this.branches + 1;
    this.branches = outer;
  }

  site(kind: SiteKind, term: Term, offset: number): void {
    if (term === unknown || term === external) return;
    if (kind === SiteKind.Use || kind === SiteKind.TypeUse) {
      if (term.lastUser === this.current) return;
      term.lastUser = this.current;
    }
    const line = this.lineAt(offset);
    this.sites.push({ kind, term, source: this.current, line, column: offset - this.lineStarts[line - 1]! + 1 });
  }

  /** The run of comments that ends on the line above `offset`, or before it on its own line. */
  commentAbove(offset: number): Span | undefined {
    const { comments } = this;
    let low = 0;
    let high = comments.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (comments[middle]!.end <= offset) low = middle + 1;
      else high = middle;
    }
    let start = offset;
    for (let index = low - 1; index >= 0; index--) {
      const comment = comments[index]!;
      const end = this.source[comment.end - 1] === "\n" ? comment.end - 1 : comment.end;
      if (start - end > 200 || !/^[ \t\r]*\n?[ \t]*$/.test(this.source.slice(end, start))) break;
      if (this.source.slice(this.lineStarts[this.lineAt(comment.start) - 1], comment.start).trim()) break;
      if (this.source.startsWith("#!", comment.start)) break;
      start = comment.start;
      if (this.source.startsWith("/*", start)) break;
    }
    return start < offset ? { start, end: comments[low - 1]!.end } : undefined;
  }

  finish(language: string, module: Term, unparsed: Span[], namespaces: string[] = []): FileFacts {
    const ranges: FileFacts["unparsed"] = [];
    for (const { start, end } of unparsed.toSorted((a, b) => a.start - b.start)) {
      const [first, last] = [this.lineAt(start), this.lineAt(Math.max(start, end - 1))];
      const previous = ranges.at(-1);
      if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
      else ranges.push([first, last]);
    }
    return { language, definitions: this.definitions, unparsed: ranges, model: encode(module, this.sites, namespaces) };
  }

  private signature({ start, end }: Span): string {
    const text = this.source
      .slice(start, Math.min(end, start + 4 * maxSignature))
      .replace(/\s+/g, " ")
      .replace(/([([]) |,? ([)\]])/g, "$1$2")
      .replace(/ ?(=>|[:;{=])? ?$/, "");
    return (text.length > maxSignature ? `${text.slice(0, maxSignature - 1)}…` : text).toWellFormed();
  }
}

function isContainer(parent: Definition, label: SymbolLabel): boolean {
  return label === "Method" || (parent.label !== "Function" && parent.label !== "Method");
}

function withoutCommentMarks(comment: string): string {
  return comment
    .replace(/\s*\*+\/\s*$/, "")
    .replace(/^[ \t]*(\/\*+!?|\/\/+!?|#+|\*+) ?|\r/gm, "")
    .trim();
}

/** The line of an offset, from 1, given where each line starts. */
export function lineAt(lineStarts: number[], offset: number): number {
  let low = 0;
  let high = lineStarts.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (lineStarts[middle]! <= offset) low = middle;
    else high = middle;
  }
  return low + 1;
}
