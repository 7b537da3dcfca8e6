import type { Definition } from "../facts";
import type { ResolutionRules } from "../resolve/rules";
import type { Span } from "../syntax/snapshot";
import type { Term } from "../terms/terms";
import type { Conditional, Mark } from "./marks";
import type { PatternRules } from "./patterns";
import type { TypeRules } from "./type-text";

/** One thing that an import statement brings in. */
export interface Imported {
  /** A file, a package or a namespace. Without it, the first of `path` is a name in scope. */
  specifier?: string;
  /** Members to follow from there. */
  path?: string[];
  /** The name that it is given, or `*` for all of its members. */
  as?: string;
  /** It holds for every file of the project. */
  isGlobal?: boolean;
  /** A star import of this file does not bring it along. */
  isPrivate?: boolean;
}

/** A language that is read through tree-sitter queries. */
export interface QuerySyntax {
  queries: string;
  rules: ResolutionRules;
  types?: TypeRules;
  patterns?: PatternRules;
  /**
   * Rewrites valid code that the grammar cannot read into code that it can, keeping every offset. It is asked again
   * with the errors that its earlier answers had.
   */
  prepare?(source: string, errors: Span[]): string;
  /** Where code is compiled on a condition, which the rules' `holds` judges. */
  conditionals?(source: string): Conditional[];
  /** Adds the marks that no query can find. */
  addMarks?(root: Mark, source: string): void;
  /** The method that an operator runs, where it is not named by the operator itself. */
  operatorMethod?(operator: string): string | undefined;
  /** What the file adds to its list of namespaces, for other files and the resolver to find. */
  markers?(source: string): string[];
  /** The type that a doc comment gives a variable, a parameter of this name, or a function's result. */
  documentedType?(comment: string, role: "variable" | "parameter" | "result", name: string): RegExpExecArray | null;
  /** The names of a lambda's parameters when it declares none. */
  implicitParameters?: string[];
  /** Whether a lambda's type may give it a receiver. */
  hasLambdaReceivers?: boolean;
  /** Whether a lambda may stand after a call's brackets, as its last argument. */
  hasTrailingLambdas?: boolean;
  /** Whether a lambda can be given for an interface that has one abstract method. */
  hasFunctionalInterfaces?: boolean;
  /** Whether the type arguments of an `@owner`, as in `Bag[T]`, declare type parameters. */
  ownerDeclaresParameters?: boolean;
  /** Reads the text of an `@import`. `modules` names those inside the file that it stands in. */
  imports(text: string, modules: string[]): Imported[];
  /** Whether other code may use a definition, given the text before its name. */
  isExported(prefix: string, name: string): boolean;
  isTest?(prefix: string, definition: Definition, isTestFile: boolean): boolean;
  /** Functions besides `main` that the runtime calls. */
  entryPoints?: string[];
  /** The words for the receiver, for its class and for its base. */
  self?: string[];
  ownClass?: string[];
  base?: string[];
  /** Whether a file may declare several namespaces, one inside or after another, each with names of its own. */
  hasSeveralNamespaces?: boolean;
  /** Whether a bare name in a method may be a member of its class. */
  hasImplicitReceiver?: boolean;
  /** Whether a bare name that is not a variable calls a method. */
  hasBareCalls?: boolean;
  /** Whether a call's name can only mean a function, even where a variable has that name. */
  keepsFunctionsApart?: boolean;
  /** Whether the `Mark` of `Mark::none` can only be a type or a namespace, even where a method has that name. */
  qualifiersAreTypes?: boolean;
  /** Whether a definition with this text before its name is hidden from other files. */
  isFileLocal?(prefix: string): boolean;
  /** The start of a qualified name, where that is not an ordinary name in scope. It takes what it uses from `path`. */
  qualifier?(path: string[], modules: Term[]): Term | undefined;
}
