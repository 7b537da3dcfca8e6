// What every language is lowered to: a graph of terms that say where each value comes from. Names that are bound
// in the file are already replaced by what they stand for, so only imports, members and types are left to resolve.

/** Each comment gives a term's `text`, if it has one, and then its `kids`. */
export enum Op {
  Unknown,
  /** The name of its type, if that is known. A value that is certainly not the project's, such as a number. */
  External,
  /** The string. */
  Literal,
  /** Stands for its only kid, which may be filled in later. It is not stored. */
  Link,
  List,
  /** The name; [value, ...Literals of the conditions on which it is compiled]. Names of types begin with `typePrefix` in languages that keep them apart. */
  Declaration,
  /** A name that the file does not bind. */
  Global,
  /** A name from the language's own library. */
  Builtin,
  /** The specifier. */
  Import,
  /** The name; [object]. */
  Member,
  /** The key, if it is a constant; [object]. */
  Index,
  /** [callee, expected result, ...arguments] */
  Call,
  New,
  /** The parameter's name; [value]. */
  Keyword,
  Spread,
  /** The bindings of one name that reach a place. */
  Merge,
  Union,
  Await,
  /** [iterable] */
  Element,
  Tuple,
  /** [class or alias, ...type arguments] */
  Instance,
  /** [instance] */
  ClassOf,
  /** [class] */
  Self,
  Super,
  /** The name; [List of Parameters, result, List of TypeParameters, the type of `this` if it is written]. */
  Function,
  /** The name; [type]. */
  Parameter,
  /** The name; [constraint, default]. */
  TypeParameter,
  /** The function's name; what it returns, when its result is not declared. */
  Returns,
  /** The name; [List of bases, List of TypeParameters, List of interfaces, ...Declarations]. */
  Class,
  /** A module, a namespace or an object: [List of what it spreads, ...Declarations]. */
  Object,
  /** [type, List of TypeParameters] */
  Alias,
  /** A position or a keyword; [call]. The type that the callee wants there. */
  ExpectedArgument,
  /** A position; [function type]. */
  ParameterOf,
  /** [function type] */
  ResultOf,
  /** [value, type] */
  Narrow,
  /** [value, call of a type guard] */
  Guard,
  /** The property; [value, ...Literals]. */
  Discriminate,
  /** A result that proves a type: [type]. */
  Predicate,
  /** The places where a name may be declared, nearest first. */
  First,
  /** [function type, what `this` is if that type does not say] */
  ReceiverOf,
  /** A name or a position; [subject, class or variant]. What a pattern finds in that field. */
  Field,
}

export enum Flag {
  Static = 1,
  /** Its type is written down, not worked out. */
  Typed = 2,
  /** A field that a method assigns. */
  Assigned = 4,
  Optional = 8,
  Rest = 16,
  KeywordRest = 32,
  /** A parameter whose type comes from where its function is used. */
  Contextual = 64,
  Async = 128,
  Generator = 256,
  Getter = 512,
  /** A function whose first parameter is its receiver. */
  Bound = 1024,
  /** One signature of several, without a body. */
  Overload = 2048,
  Interface = 4096,
  Negated = 8192,
  /** An import that gives the module's one exported value, if it has one. */
  Require = 16384,
  Private = 32768,
}

export const typePrefix = "%";
/** Begins the name under which a file lists what it adds to a class: a List of that class and a Class of the additions. */
export const extensionPrefix = "+";

/** Members with no name of their own. */
export const special = {
  call: "()",
  construct: "new()",
  index: "[]",
  /** What a loop over a map gives beside each element. */
  key: "[key]",
  moduleValue: "export=",
  metaclass: "metaclass=",
} as const;

export class Term {
  /** Its place in the stored code, while that is being written. */
  offset = -1;
  /** The terms for its members, so that `a.b` is stored once however often it is written. */
  members: Map<string, Term> | undefined;
  /** The last definition seen to use it. */
  lastUser = -2;

  constructor(
    public op: Op,
    public text = "",
    public kids: Term[] = [],
    public flags = 0,
    /** The definition that it makes, by its place in the file's list. */
    public definition = -1,
  ) {}
}

export const unknown = new Term(Op.Unknown);
export const external = new Term(Op.External);

export function term(op: Op, ...kids: Term[]): Term {
  return new Term(op, "", kids);
}

export function list(kids: Term[]): Term {
  return new Term(Op.List, "", kids);
}

export function link(): Term {
  return term(Op.Link, unknown);
}

export function member(object: Term, name: string): Term {
  if (object === external) return external;
  // The shared constants outlive a file, so they keep no members.
  if (object === unknown) return new Term(Op.Member, name, [object]);
  let found = (object.members ??= new Map()).get(name);
  if (!found) object.members.set(name, (found = new Term(Op.Member, name, [object])));
  return found;
}

/** A term that only reads its kid, or nothing at all when nothing can be known about that kid. */
export function derived(op: Op, source: Term, text = ""): Term {
  return source === unknown || source === external ? unknown : new Term(op, text, [source]);
}

export function union(options: Term[], op: Op.Union | Op.Merge = Op.Union): Term {
  const kids = options.length < 2 ? options : [...new Set(options)];
  return kids.length > 1 ? new Term(op, "", kids) : (kids[0] ?? unknown);
}

export function builtin(name: string, ...typeArguments: Term[]): Term {
  return term(Op.Instance, new Term(Op.Builtin, name), ...typeArguments);
}

export function declaration(name: string, value: Term, definition = -1, flags = 0): Term {
  return new Term(Op.Declaration, name, [value], flags, definition);
}

export function classTerm(name: string, definition: number, flags = 0): Term {
  return new Term(Op.Class, name, [list([]), list([]), list([])], flags, definition);
}

export function objectTerm(): Term {
  return term(Op.Object, list([]));
}

/** What a link stands for. */
export function follow(start: Term): Term {
  let current = start;
  for (let steps = 0; current.op === Op.Link; steps++) current = steps < 100 ? current.kids[0]! : unknown;
  return current;
}

/** The place of a lambda that is written after a call's brackets. */
export const lastArgument = "...";
