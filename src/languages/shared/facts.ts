// What extraction and resolution hand to the store. Lines and columns count from 1; columns are UTF-16 units.

export type SymbolLabel =
  "Class" | "Function" | "Method" | "Interface" | "Enum" | "Type" | "Variable" | "Module" | "Section";

export const tiers = ["structural", "import_based", "reference_qualified", "usage_contextual", "inferred"] as const;
export type Tier = (typeof tiers)[number];

export interface Definition {
  label: SymbolLabel;
  name: string;
  /** `Class#method` (instance), `Class.method` (static), a name, or `doc:<hash>` for a section. */
  symbolId: string;
  /** The enclosing definition, by its place in the file's list. */
  parent?: number;
  /** Its namespace, where that is not its file's first. */
  namespace?: string;
  /** The whole declaration with its decorators and `export`, without its doc comment. */
  startLine: number;
  endLine: number;
  nameLine: number;
  nameColumn: number;
  /** The first line of a doc comment that stands above it. */
  docLine?: number;
  signature: string;
  docstring?: string;
  /** Cyclomatic, counted as ESLint does for JavaScript and as radon does for Python. */
  complexity?: number;
  isExported: boolean;
  /** A test or a suite. `it("…", …)` and `describe("…", …)` are Functions named by their titles. */
  isTest: boolean;
  isEntryPoint: boolean;
}

export interface FileFacts {
  language: string;
  /** In source order, parents first. */
  definitions: Definition[];
  /** Line ranges that did not parse. */
  unparsed: [start: number, end: number][];
  /** Words in parts of the file that may name code of any language, such as the tags of a template. */
  unreadNames?: [name: string, line: number][];
  /** The language's own plain data for resolution. It survives `JSON.stringify`. */
  model: unknown;
}

export type ResolvedEdgeType =
  "CALLS" | "CALL_REFERENCE" | "USAGE" | "IMPORTS" | "INHERITS" | "IMPLEMENTS" | "OVERRIDE";

/** An edge that leaves one file. Definitions are named by their place in their file's list; -1 is the file itself. */
export interface ResolvedEdge {
  type: ResolvedEdgeType;
  source: number;
  targetFile: string;
  target: number;
  line: number;
  column: number;
  tier: Tier;
  confidence: number;
}

/** The project as a resolver sees it. Paths are relative to the root, with `/`. */
export interface ProjectFiles {
  /** Every file that is not ignored, manifests and configuration included. */
  paths(): Iterable<string>;
  has(path: string): boolean;
  facts(path: string): FileFacts | undefined;
  /** The text of a manifest or a configuration file, such as tsconfig.json or go.mod. */
  readConfig(path: string): string | undefined;
}

/**
 * A use of a name that led to no definition. `member`: of a value whose type is not known. `name`: several definitions
 * fit, or none does. `external`: it was taken for a library's, since no import or scope leads to the project. `unread`: it is
 * one of the file's `unreadNames`. `subtype` is no use, but a class whose base is a library's, or a method of one that is written
 * outside it.
 */
export type UnresolvedName = [name: string, kind: "member" | "name" | "external" | "unread" | "subtype", line: number];

export interface ResolvedFile {
  edges: ResolvedEdge[];
  /** Packages outside the project that the file imports. */
  externalImports: string[];
  unresolved: UnresolvedName[];
  /** Keys of all that the result rests on. When `Resolver.update` gives one of them, the file is resolved again. */
  dependencies: string[];
}

export interface Resolver {
  resolve(path: string): ResolvedFile;
  /**
   * Forgets what it knew of files that changed, appeared or went (`ProjectFiles` already shows the new state), and
   * gives the dependency keys whose meaning may have changed.
   */
  update(changes: { path: string; existed: boolean; before?: FileFacts }[]): Promise<string[]>;
}

/** Reads one file. `source` has no lone carriage returns. */
export type Extractor = (path: string, source: string, isTestFile: boolean) => Promise<FileFacts>;
