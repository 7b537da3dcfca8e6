import type { Inference } from "./inference";
import type { Lookup } from "./lookup";
import type { Named } from "./names";
import type { Node, SourceFile } from "./nodes";
import type { Type, Value } from "./values";

export type GlobalName = Pick<Node, "text" | "file">;

/** All that the engine needs to be told about a language. */
export interface ResolutionRules {
  /** The declarations of the language's library. */
  prelude?: SourceFile;
  /** The prelude's classes for a list and for something to await. */
  listClass?: string;
  awaitableClass?: string;
  /** The name of a class's constructor among its members. */
  constructorName?: string;
  /** Whether a class and its instances have separate members. */
  hasStatics?: boolean;
  /** Whether `obj[key]`, `obj()` and attribute reads go through methods such as `__getitem__`. */
  hasProtocols?: boolean;
  /** Whether methods of one name are told apart by their parameters. */
  hasOverloads?: boolean;
  /** Whether a call that fits no function of the nearest scope may mean one of that name further out. */
  overloadsSpanScopes?: boolean;
  /** Whether a qualified name may begin with a namespace that no import names. */
  hasNamespaces?: boolean;
  /** Whether declarations of one name in several files make one class. */
  reopensClasses?: boolean;

  /** Whether a member that a class lacks is looked for further, as `fallbacks.ts` says. `library()` sets it. */
  hasFallbacks?: boolean;
  /** The members that a generated accessor of this name stands for. Calling such a field gives its value. */
  accessorNames?(name: string): string[];
  /** Whether a pointer, whose type is that of what it points to, can be indexed. */
  indexesPointers?: boolean;
  /** Whether naming a method that has no parameters calls it. */
  readsCallMethods?: boolean;
  /** The method through which a smart pointer hands on the members that it lacks. */
  forwardingMethod?: string;
  /** The methods that `value[key]` and `value()` run. */
  indexMethod?: string;
  callMethod?: string;
  /** Whether calling a class runs the `callMethod` that it declares. */
  appliesClasses?: boolean;
  /** The methods, in order, whose result a loop over a class of the project takes its elements from. */
  iteratorMethods?: string[];
  /** The one among them that gives the element itself. */
  dereferenceMethod?: string;
  /** Whether the file being resolved can call an extension of a library's type. `isExact`: the receiver is of that type. */
  seesExtension?(
    method: Named,
    inference: Inference,
    use: { additions: Node; receiver: Value; isExact: boolean },
  ): boolean;
  /** Whether the file being resolved asks for this very extension, so that a call of its name on any value means it. */
  namesExtension?(name: string, method: Named, inference: Inference): boolean;
  /** Whether an import names a file. Otherwise the file that declares an imported name is the one imported. */
  importsFiles?: boolean;
  /** Of several definitions that a call may mean, whether this one is part of an ordinary build. */
  isBuiltByDefault?(file: SourceFile): boolean;
  /** Whether an ordinary build meets a condition on which a declaration is compiled. */
  holds?(condition: Node, inference: Inference): boolean;
  /** Whether a star import in one file takes what another keeps private. */
  seesPrivate?(importer: SourceFile, owner: SourceFile): boolean;
  /** Words that begin a path of modules without an import, and that `importOf` takes. */
  moduleKeywords?: string[];
  /** The names of the files that stand for their folder. */
  folderModule?: RegExp;
  /** Whether such a file, by coming or going, can change what any import means. */
  folderModulesMakePackages?: boolean;

  /** What an import names: modules or packages, or nothing if it leaves the project. */
  importOf(node: Node, inference: Inference): Type;
  /** The package outside the project that an import names. */
  packageName(specifier: string): string | undefined;
  /** A name that its file does not bind. */
  global(node: GlobalName, inference: Inference): Lookup;
  /** A member of a module or a package, given what the module itself declares by that name. */
  moduleMember?(module: Value, name: string, declared: Lookup, inference: Inference): Lookup;
  /** Members that are written outside their class, as in Go, in Rust's `impl` and in extensions. */
  extensions?(owner: Node, inference: Inference): Node[];
  /** A member from the other parts of a class that has too many parts to list as extensions. */
  declaredElsewhere?(owner: Node, name: string, inference: Inference): Node[];
  /** Interfaces that a class implements without saying so. */
  implicitInterfaces?(owner: Node, inference: Inference): Node[];
  /** The package that a file is in, where imports name packages and not files. */
  packageOf?(file: SourceFile): string | undefined;
}
