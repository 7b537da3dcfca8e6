// The descriptor of a language. Every process loads all descriptors, so they hold only small data; what is large is
// behind the functions at the end.
import type { LanguageAnalysis } from "./analysis";
import type { Extractor } from "./facts";
import type { ResolutionRules } from "./resolve/rules";

export interface Language {
  /** As the index stores it and as tools take it. */
  id: string;
  /** Other ids that it answers to. */
  aliases?: string[];
  /** In lower case, with the dot. */
  extensions: string[];
  /** Languages of one family can use each other's definitions. The default is its own id. */
  family?: string;
  /** The tree-sitter grammar, as a file of a package. */
  grammar?: string;
  tokens?: Tokens;
  /** How many times the usual limit on a file's size its files may have. */
  sizeFactor?: number;
  /** It holds documents, and no code. */
  isProse?: boolean;
  /** Other programs start its files by their paths. */
  isScript?: boolean;
  /** Other languages can call its functions through the C ABI. */
  isNative?: boolean;
  /** The graph alone shows which of its functions may handle a request, so routes are derived only for those. */
  showsHandlers?: boolean;
  /** Its extractor sees every use of a name, and a name that no import brings in cannot be another module's. */
  hasExactNames?: boolean;
  /** `plan_migration` can plan a port to it. */
  isMigrationTarget?: boolean;
  /** The names of the methods that run when a class is constructed. */
  constructorNames?: string[];
  /** Names that the language, or one of its frameworks, calls by convention. */
  hooks?: RegExp;
  /** Paths of files whose exports a framework or a tool reads by their place. */
  conventionalFiles?: RegExp;
  /** The id of the language that a file is really in, where two share an extension. */
  readAs?(source: string): string | undefined;
  isMinified?(path: string, source: string): boolean;
  /**
   * Whether a file is test code. Undefined leaves it to the conventions that all languages share, such as a `tests`
   * folder. `source` is empty for a file that was not read.
   */
  isTestFile?(path: string, source: string): boolean | undefined;
  manifests?: Manifest[];
  /** Paths of the files that steer its imports, such as a compiler's configuration. */
  importConfiguration?: RegExp;
  server?: LanguageServer;
  stackTrace?: StackTraceFormat;

  /** Reads a file's definitions and uses. */
  extractor(language: Language): Promise<Extractor>;
  /** Resolves its imports and names, for the graph and for analysis. */
  resolution?(): Promise<ResolutionRules>;
  /** For a format that wraps its code in data: the text that search reads, line for line. */
  readableText?(): Promise<(source: string) => string>;
  analysis?(): Promise<LanguageAnalysis>;
}

/** Sources of regular expressions that tell code from comments and strings without parsing. The defaults are C's. */
export interface Tokens {
  comment?: string;
  string?: string;
  /** A statement that imports names. */
  import?: string;
}

/** How a runtime, a debugger or a test runner prints a stack. A plain `path:line` is understood without this. */
export interface StackTraceFormat {
  /**
   * Each has some of the groups `path`, `line` and `name`. A trace may have been pasted into a single line, so none
   * relies on a line's start or end.
   */
  frames: RegExp[];
  innermostLast?: boolean;
  /** What begins another trace, such as that of an exception's cause. */
  start?: RegExp;
}

/** A file that declares a package. */
export interface Manifest {
  /** Tested against the file's name. */
  name: RegExp;
  packageName?(text: string): unknown;
  dependencies?(text: string): string[];
}

export interface LanguageServer {
  /** The languages that it serves, as a user would name them. */
  name: string;
  /** The LSP language id of each extension, where that is not the language's own id. */
  languageIds?: Record<string, string>;
  /** The first that is installed is used. */
  commands: string[][];
  install: string;
  /** Make it print its version and end. A version manager may put a program on PATH that has nothing behind it. */
  versionArgs?: string[];
  /** Files whose change the server wants to hear of, beside its sources. */
  configFiles?: string[];
  /** It builds the project to understand it, and so runs the project's code. */
  runsProjectCode?: boolean;
}

/** Grammars that come in collections. */
export const vscodeGrammar = (name: string): string => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`;
export const repomixGrammar = (name: string): string => `@repomix/tree-sitter-wasms/out/tree-sitter-${name}.wasm`;

/** For `isTestFile`, where a file is named after its class: `CartTest`, `CartSpec`, `CartIT`. */
export function isNamedAsTestClass(path: string): true | undefined {
  return /[a-z\d](Tests?|Spec|IT)\.\w+$/.test(path) || undefined;
}
