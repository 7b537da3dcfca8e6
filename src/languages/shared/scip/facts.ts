// A file in a language that is not read gets its facts from a SCIP index. Each file declares its definitions under their
// SCIP symbols, and a reference is a member of the file that defines it, so the usual resolver makes the edges.
import { Fragments } from "../embedded/fragments";
import type { FileFacts, SymbolLabel } from "../facts";
import { SiteKind } from "../terms/encoding";
import { FileBuilder } from "../terms/file-builder";
import { declaration, Flag, member, objectTerm, Op, Term, unknown } from "../terms/terms";
import { definitionRole, importRole, readScip, type Occurrence, type ScipDocument } from "./read";

interface Described {
  label: SymbolLabel;
  name: string;
  owner?: string;
}

export class ScipIndex {
  private readonly documents: Map<string, ScipDocument>;
  private readonly homes = new Map<string, string>();

  constructor(bytes: Uint8Array, isWanted: (path: string) => boolean) {
    this.documents = new Map(readScip(bytes, isWanted).map((document) => [document.path, document]));
    for (const { path, occurrences } of this.documents.values())
      for (const { symbol, roles } of occurrences) if (roles & definitionRole) this.homes.set(symbol, path);
  }

  has(path: string): boolean {
    return this.documents.has(path);
  }

  /** The file may have changed since it was indexed, so an occurrence counts only if its line still has the name. */
  factsOf(path: string, source: string, isStale: boolean): FileFacts {
    const document = this.documents.get(path)!;
    const file = new FileBuilder(path, source, false);
    const lines = source.split("\n");
    let offset = 0;
    const starts = lines.map(({ length }) => (offset += length + 1) - length - 1);
    const found = document.occurrences.flatMap((written) => {
      // Code runs a constructor by naming its class.
      const isUse = !(written.roles & definitionRole);
      const occurrence = isUse ? { ...written, symbol: written.symbol.replace(/`<\w+>`\([^()]*\)\.$/, "") } : written;
      const described = describe(occurrence.symbol);
      const [line = -1, column = 0] = occurrence.range;
      const text = lines[line] ?? "";
      const at = described ? (text.startsWith(described.name, column) ? column : text.indexOf(described.name)) : -1;
      return at < 0 ? [] : { ...occurrence, ...described!, line, start: starts[line]! + at };
    });
    found.sort((a, b) => a.start - b.start);

    const module = objectTerm();
    const open: { definition: number; end: number }[] = [];
    const lineEnd = (line: number): number => (starts[line] ?? source.length) + (lines[line]?.length ?? 0);
    for (const { symbol, roles, label, name, owner, line, start, enclosingRange } of found) {
      while (open.length && open.at(-1)!.end < start) open.pop();
      file.current = open.at(-1)?.definition ?? -1;
      const home = this.homes.get(symbol);
      if (roles & definitionRole) {
        const lastLine =
          enclosingRange.length === 4 ? enclosingRange[2]! : enclosingRange.length ? line : blockEnd(lines, line);
        const span = { start: starts[line]!, end: lineEnd(lastLine) };
        const header = { start: span.start + lines[line]!.search(/\S/), end: lineEnd(line) };
        const definition = file.define({ label, name, owner, nameStart: start, span, header, isExported: true });
        module.kids.push(declaration(symbol, unknown, definition, Flag.Typed));
        open.push({ definition, end: span.end });
      } else if (home) {
        const imported = new Term(Op.Import, home);
        const after = source.slice(start + name.length, start + name.length + 20);
        const isCall =
          /^[!?]?(<.*>)?\(/.test(after) ||
          (/Function|Method/.test(label) && /^[!?]? +(?!as |from )[\w"'([@:$]/.test(after));
        file.site(SiteKind.Import, imported, start);
        if (!(roles & importRole)) file.site(isCall ? SiteKind.Call : SiteKind.Use, member(imported, symbol), start);
      }
    }
    const facts = file.finish(document.language || path.slice(path.lastIndexOf(".") + 1), module, []);
    return isStale ? { ...facts, unreadNames: new Fragments(source).wordsIn(source, 0) } : facts;
  }
}

/** Where an indexer gives no extent, a definition holds the lines below it that are indented further, and a closing one. */
function blockEnd(lines: string[], first: number): number {
  const indent = lines[first]!.search(/\S/);
  let last = first;
  for (let line = first + 1; line < lines.length; line++) {
    const own = lines[line]!.search(/\S/);
    if (own > indent || (own === indent && /^\s*([{})]|end\b)/.test(lines[line]!))) last = line;
    else if (own >= 0) break;
  }
  return last;
}

/** A symbol ends in descriptors: `shop/Cart#add().` is a method, `Cart#` a type, `rate.` a value and `check!` a macro. */
function describe(symbol: Occurrence["symbol"]): Described | undefined {
  const [, quotedOwner, owner = quotedOwner, quoted, name = quoted, suffix] =
    /(?:(?:`([^`]+)`|([\w+$-]+))#)?(?:`([^`]+)`|([\w+$-]+))(\([^()]*\)\.|[#.!])$/.exec(symbol) ?? [];
  if (!name) return undefined;
  return { name, owner, label: suffix === "#" ? "Class" : suffix === "." ? "Variable" : owner ? "Method" : "Function" };
}
