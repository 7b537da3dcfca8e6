// What a language tells the analyses that build on the graph. Every part is optional.
import type { BridgeRules } from "./bridges/rules";
import type { Construct } from "./constructs";
import type { ProgramRules } from "./program/read";
import type { TaintRules } from "./taint";

export interface LanguageAnalysis {
  /** Lowers a syntax tree to the form that `bridges` and `taint` read. */
  program?: ProgramRules;
  bridges?: BridgeRules;
  taint?: TaintRules;
  /** Finds reads of environment variables. The first group that matches is the name. */
  environmentRead?: RegExp;
  /** What a word of a command line may start, given the words before it. The default is the file that it names. */
  launchTargets?(word: string, before: string[]): LaunchTarget[] | undefined;
  /** Whether an import statement runs later than its file is loaded, or never. The default is that an indented one does. */
  isDeferredImport?(statement: string): boolean;
  deadCode?: DeadCodeRules;
  fixtures?: FixtureRules;
  /** Kinds of definition that show a framework in use. `packages` are those that the definition's file imports. */
  idioms?: { name: string; confidence: number; test(definition: DefinitionInfo, packages: () => string[]): boolean }[];
  migration?: MigrationFacts;
}

export type LaunchTarget = { file: string } | { module: string };

export interface DefinitionInfo {
  label: string;
  name: string;
  path: string;
  line: number;
  isExported: boolean | number;
}

export interface ProjectListing {
  paths: string[];
  read(path: string): string;
}

export interface DeadCodeRules {
  /** Whether a definition may be in use although nothing names it. `lines` are those of its file. */
  isUsedImplicitly?(definition: DefinitionInfo, lines: string[]): boolean;
  /** Whether a method may stand outside its type and be used by nothing but its callers. */
  hasFreeMethods?: boolean;
  /** Whether other files cannot name what this file does not export. */
  hidesUnexported?(path: string, hasExports: boolean): boolean;
  /** How sure it is that a public definition which nothing in the project uses is dead. The default is 0.5. */
  publicConfidence?(definition: DefinitionInfo): number | undefined;
  /** The files whose exports a package offers to code outside the project. */
  entryFiles?(project: ProjectListing): string[];
  /** Whether an entry file that binds a whole module offers that module's exports too. */
  reexportsModules?: boolean;
}

/** Functions that a test framework passes to a test that names them. `header` is the text of their decorators. */
export interface FixtureRules {
  /** The name by which tests ask for a definition, if it is a fixture. */
  nameOf(header: string, name: string): string | undefined;
  /** Whether it runs for tests that do not name it. */
  isAutomatic(header: string): boolean;
  isVisible(fixturePath: string, testPath: string): boolean;
}

export interface MigrationFacts {
  /** For each job, the libraries that do it, with spaces between. The first is the one that is suggested. */
  libraries: Record<string, string>;
  /** The constructs that are looked for only in languages which list them here. */
  has?: Construct[];
  lacks: Construct[];
}
