// What a term evaluates to. A type is the list of things that a value may be; an empty list means "not known".
import type { Node } from "./nodes";

export type Kind =
  /** Something outside the project. */
  | "external"
  /** An outside type that may hold the project's values, such as `Ref<Cart>`. */
  | "container"
  /** A member of a library's class that is not described. Nothing is known of what it gives. */
  | "member"
  | "literal"
  | "class"
  | "instance"
  /** An instance, seen from above its own class. */
  | "super"
  | "function"
  /** A module, a namespace, an object literal or an object type. */
  | "object"
  /** A folder or a namespace that several files fill. */
  | "package"
  | "tuple"
  | "alias"
  | "predicate"
  /** A type parameter, or a parameter without a type, which stands for whatever a caller passes. */
  | "variable"
  | "variableClass";

export interface Value {
  kind: Kind;
  node: Node;
  /** What the type parameters in `node` stand for. */
  bindings?: Bindings;
  /** The `this` of `node`'s own methods, which stands for the receiver of each call. */
  isSelf?: boolean;
  /** For a method that takes its receiver as its first parameter. */
  receiver?: Value;
  /** For a package, or for an outside type. */
  name?: string;
}

export type Type = readonly Value[];

/** Gives the type of a parameter, or of `this`. It is a function so that only what is asked for is worked out. */
export type Bindings = (parameter: Node | "self") => Type | undefined;

export const notKnown: Type = [];
export const outside: Type = [{ kind: "external", node: undefined as never }];

export function outsideType(name: string, isGeneric = false): Type {
  return [{ kind: isGeneric ? "container" : "external", node: undefined as never, name }];
}

const maxAlternatives = 48;

export function isOutside({ kind }: Value): boolean {
  return kind === "external" || kind === "container" || kind === "literal";
}

/** Outside the project, whether or not the language's library describes it. */
export function isOfLibrary(value: Value): boolean {
  return isOutside(value) || value.node.file.isPrelude;
}

export function isVariable({ kind }: Value): boolean {
  return kind === "variable" || kind === "variableClass";
}

/** The union of what `each` gives for some items. */
export function unionOf<T>(items: readonly T[], each: (item: T) => Type): Type {
  if (items.length === 1) return each(items[0]!);
  if (items.length === 0) return notKnown;
  const values: Value[] = [];
  for (let item = 0; item < items.length; item++) {
    const type = each(items[item]!);
    for (let at = 0; at < type.length; at++) {
      if (values.length < maxAlternatives && !isRepeat(type[at]!, values)) values.push(type[at]!);
    }
  }
  return values;
}

/** Bindings cannot be compared without working them out, so a few values that differ only in them are kept. */
function isRepeat(value: Value, values: Value[]): boolean {
  let alike = 0;
  for (const other of values) {
    if (other.node !== value.node || other.kind !== value.kind || other.name !== value.name) continue;
    if (other.bindings === value.bindings || ++alike === 3) return true;
  }
  return false;
}

export function substitute(type: Type, bindings: Bindings | undefined): Type {
  if (!bindings || !type.length) return type;
  return unionOf(type, (value) => {
    if (isOutside(value) || value.kind === "package") return [value];
    if (value.kind === "variable") return bindings(value.node) ?? [value];
    if (value.kind === "variableClass") return classesOf(bindings(value.node) ?? [{ ...value, kind: "variable" }]);
    if (value.isSelf) {
      const self = bindings("self");
      if (self) return value.kind === "class" ? classesOf(self) : self;
    } else if (value.kind === "instance" && !value.bindings) return [value];
    return [{ ...value, bindings: compose(value.bindings, bindings) }];
  });
}

export function compose(inner: Bindings | undefined, outer: Bindings | undefined): Bindings | undefined {
  if (!inner || !outer) return inner ?? outer;
  return remembering((parameter) => {
    const type = inner(parameter);
    return type ? substitute(type, outer) : outer(parameter);
  });
}

let nesting = 0;
const maxNesting = 150;

/** Works each binding out once. One that depends on itself, or on an endless chain of others, is not known. */
export function remembering(work: Bindings): Bindings {
  let known: Map<Node | "self", Type | undefined> | undefined;
  return (parameter) => {
    if ((known ??= new Map()).has(parameter)) return known.get(parameter);
    if (nesting > maxNesting) return notKnown;
    known.set(parameter, notKnown);
    nesting++;
    try {
      const type = work(parameter);
      known.set(parameter, type);
      return type;
    } finally {
      nesting--;
    }
  };
}

export function classesOf(type: Type): Type {
  return unionOf(type, (value): Type => {
    if (value.kind === "instance") return [{ ...value, kind: "class" }];
    if (value.kind === "variable") return [{ ...value, kind: "variableClass" }];
    return isOutside(value) ? outside : notKnown;
  });
}
