import { Op } from "../terms/terms";
import type { Inference } from "./inference";
import type { Node } from "./nodes";
import {
  compose,
  isOfLibrary,
  isOutside,
  isVariable,
  notKnown,
  substitute,
  type Bindings,
  type Type,
  type Value,
} from "./values";

const inertBases = /^(object|ABC|Generic|Protocol)$/;

/** How classes descend from each other. */
export class Hierarchy {
  private readonly lineages = new Map<Node, Value[]>();
  private readonly parameters = new Map<Node, Node[]>();

  constructor(private readonly inference: Inference) {}

  /** A class and its ancestors in the order that members are looked for, each bound in terms of the class. */
  lineage(owner: Node): Value[] {
    let lineage = this.lineages.get(owner);
    if (!lineage) {
      const own: Value = { kind: "instance", node: owner };
      this.lineages.set(owner, [own]);
      const parts = this.inference.rules.extensions?.(owner, this.inference) ?? [];
      const extensions = parts.map((node): Value => ({
        kind: "instance",
        node,
        bindings: sameParameters(node, owner),
      }));
      const bases = [own, ...extensions].flatMap(({ node, bindings }) =>
        substitute(this.valuesOf(node.kid(0)), bindings),
      );
      const ancestors = linearize([...bases.map((base) => this.ancestry(base)), bases]);
      lineage = [own, ...extensions, ...ancestors.filter(({ node }) => node !== owner)];
      this.lineages.set(owner, lineage);
    }
    return lineage;
  }

  /** The lineage without the class itself and its extensions. */
  above(owner: Node): Value[] {
    const parts = this.inference.rules.extensions?.(owner, this.inference) ?? [];
    return this.lineage(owner).filter(({ node }) => node !== owner && !parts.includes(node));
  }

  /** The lineage of one value, bound as that value is. */
  ancestry(value: Value): Value[] {
    if (value.kind !== "instance" && value.kind !== "class") return [value];
    const lineage = this.lineage(value.node);
    if (!value.bindings) return lineage;
    const bound = lineage.map((ancestor) =>
      isOutside(ancestor) ? ancestor : { ...ancestor, bindings: compose(ancestor.bindings, value.bindings) },
    );
    for (const base of value.node.kid(0).kids) bound.splice(1, 0, ...this.givenBase(base, value));
    return bound;
  }

  /** The lineage of the class that a mixin function was given to extend. */
  private givenBase(base: Node, mixed: Value): Value[] {
    const { inference } = this;
    if (base.op !== Op.Instance || !inference.typeOf(base.kid(0)).some(isVariable)) return [];
    return inference
      .partOf(mixed, base.kid(0))
      .filter(({ kind }) => kind === "class")
      .flatMap((given) => inference.limited(() => this.ancestry({ ...given, kind: "instance" }), []));
  }

  /** The interfaces that a class or one of its ancestors declares. */
  interfaces(owner: Node): Value[] {
    return this.lineage(owner).flatMap(({ kind, node }) => (kind === "instance" ? this.valuesOf(node.kid(2)) : []));
  }

  private valuesOf(list: Node): Value[] {
    return list.kids.flatMap((base) => this.inference.concrete(this.inference.typeOf(base)));
  }

  /** Whether a class declares, at any depth, a base or an interface of a library that could call its methods. */
  hasLibraryBase(owner: Node): boolean {
    const classes = new Set([owner]);
    for (const { kids } of classes) {
      for (const base of [...kids[0]!.kids, ...kids[2]!.kids]) {
        if (inertBases.test(base.kids[0]?.text ?? "")) continue;
        const own = this.inference.typeOf(base).filter((it) => !isOfLibrary(it));
        if (!own.length) return true;
        for (const { kind, node } of own) if (kind === "instance") classes.add(node);
      }
    }
    return false;
  }

  descendsFrom(value: Value, ancestor: Node): boolean {
    if (value.kind !== "instance" && value.kind !== "class") return value.node === ancestor;
    return [...this.lineage(value.node), ...this.interfaces(value.node)].some(({ node }) => node === ancestor);
  }

  /** A value as an instance of one of its ancestors or interfaces, if it is one. */
  viewAs(value: Value, ancestor: Node): Value | undefined {
    if (value.kind === "tuple") return this.viewAs(this.asList(value), ancestor);
    if (value.kind !== "instance") return undefined;
    if (value.node === ancestor) return value;
    const isIt = ({ node }: Value): boolean => node === ancestor;
    const found =
      this.lineage(value.node).find(isIt) ??
      this.interfaces(value.node)
        .flatMap((base) => this.ancestry(base))
        .find(isIt);
    return found && { ...found, bindings: compose(found.bindings, value.bindings) };
  }

  /** The `T` of a value that is one of the prelude's `name<T>`. */
  argumentOf(value: Value, name: string | undefined): Type | undefined {
    const [generic] = name ? this.inference.builtin(name) : notKnown;
    const view = generic?.kind === "class" ? this.viewAs(value, generic.node) : undefined;
    return view && (view.bindings?.(this.typeParameters(view.node)[0]!) ?? notKnown);
  }

  asList(tuple: Value): Value {
    const [list] = this.inference.builtin(this.inference.rules.listClass ?? "");
    if (list!.kind !== "class") return list!;
    const [element] = this.typeParameters(list!.node);
    return {
      kind: "instance",
      node: list!.node,
      bindings: (parameter) => (parameter === element ? this.inference.elements([tuple]) : undefined),
    };
  }

  /** Python's classes may leave theirs to be read off their bases, where `Generic[K, V]` settles the order. */
  typeParameters(owner: Node): Node[] {
    if (owner.kid(1).kids.length || !this.inference.rules.hasProtocols) return owner.kid(1).kids;
    let found = this.parameters.get(owner);
    if (!found) {
      this.parameters.set(owner, []);
      const bases = owner.kid(0).kids;
      const listing = bases.filter(
        (base) => /^(Generic|Protocol)$/.test(base.kids[0]?.text ?? "") && base.kids.length > 1,
      );
      const values = (listing.length ? listing : bases)
        .flatMap((base) => base.kids.slice(1))
        .flatMap((kid) => this.inference.typeOf(kid));
      found = [
        ...new Set(
          values.flatMap(({ kind, node }) => (kind === "variable" && node.op === Op.TypeParameter ? node : [])),
        ),
      ];
      this.parameters.set(owner, found);
    }
    return found;
  }
}

/** Each part of a class has its own names for the class's type parameters. */
function sameParameters(part: Node, owner: Node): Bindings | undefined {
  const [own, wanted] = [part.kid(1).kids, owner.kid(1).kids];
  if (!own.length || !wanted.length) return undefined;
  return (parameter) => {
    const node = wanted[own.indexOf(parameter as Node)];
    return node && [{ kind: "variable", node }];
  };
}

/** C3 linearization. Where the lists contradict each other, the first one wins. */
function linearize(lists: Value[][]): Value[] {
  if (lists.length === 2) return lists[0]!;
  const merged: Value[] = [];
  const foreign = lists.flat().find(isOutside);
  let rest = lists.map((list) => list.filter((value) => !isOutside(value))).filter((list) => list.length);
  while (rest.length) {
    const isFree = ([head]: Value[]): boolean =>
      !rest.some((list) => list.findIndex(({ node }) => node === head!.node) > 0);
    const next = (rest.find(isFree) ?? rest[0]!)[0]!;
    merged.push(next);
    rest = rest.map((list) => list.filter(({ node }) => node !== next.node)).filter((list) => list.length);
  }
  return foreign ? [...merged, foreign] : merged;
}
