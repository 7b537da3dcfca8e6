// The stored form of a file's terms: arrays of small numbers, which are cheap to clone, to store and to parse.
import { follow, Op, type Term } from "./terms";

export enum SiteKind {
  Call,
  /** A value that is read, and not called. */
  Use,
  TypeUse,
  Import,
  /** A name that an import brings in, which may itself be a module. */
  ImportedName,
  Inherits,
  Implements,
  /** A class, whose methods may override others. */
  Class,
  /** An imported name. It gives no edge, but is stored even if unused, since the import breaks once the name is gone. */
  Binding,
}

/** A place that may give an edge. */
export interface Site {
  kind: SiteKind;
  term: Term;
  /** The definition that it stands in, or -1. */
  source: number;
  line: number;
  column: number;
}

export interface Model {
  strings: string[];
  /** For each term: its head, the optional parts that the head names, and its kids by number. Term 0 is the module. */
  code: number[];
  /** For each site: kind, term, source, lines since the previous site, and column. */
  sites: number[];
  /** The packages or namespaces that the file declares. Its names belong to the first, unless they say otherwise. */
  namespaces?: string[];
}

/** The bits of a term's head. The number of kids stands above them. */
export const head = { opMask: 63, hasText: 64, hasFlags: 128, hasDefinition: 256, kidsShift: 9 } as const;

/** Stores the terms that the module or a site can reach. The rest said nothing that anyone will ask. */
export function encode(module: Term, sites: Site[], namespaces: string[]): Model {
  const strings = new Map<string, number>();
  const terms: Term[] = [];
  const numberOf = (linked: Term): number => {
    const term = follow(linked);
    if (term.offset < 0) term.offset = terms.push(term) - 1;
    return term.offset;
  };

  numberOf(module);
  const storedSites: number[] = [];
  let line = 0;
  for (const site of sites) {
    if (!mayGiveEdge(site)) continue;
    storedSites.push(site.kind, numberOf(site.term), site.source, site.line - line, site.column);
    line = site.line;
  }

  const code: number[] = [];
  for (const { op, text, flags, definition, kids } of terms) {
    const parts = (text ? head.hasText : 0) | (flags ? head.hasFlags : 0) | (definition < 0 ? 0 : head.hasDefinition);
    code.push(op | parts | (kids.length << head.kidsShift));
    if (text) {
      let index = strings.get(text);
      if (index === undefined) strings.set(text, (index = strings.size));
      code.push(index);
    }
    if (flags) code.push(flags);
    if (definition >= 0) code.push(definition);
    for (const kid of kids) code.push(numberOf(kid));
  }
  for (const term of terms) term.offset = -1;
  return { strings: [...strings.keys()], code, sites: storedSites, ...(namespaces.length ? { namespaces } : {}) };
}

function mayGiveEdge({ kind, term }: Site): boolean {
  const { op } = follow(term);
  if (kind !== SiteKind.Use && kind !== SiteKind.TypeUse) return op !== Op.Unknown && op !== Op.External;
  return op === Op.Declaration || op === Op.Member || op === Op.Global || op === Op.Merge || op === Op.First;
}
