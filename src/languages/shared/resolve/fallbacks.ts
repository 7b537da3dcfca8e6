// Where a member is looked for once its receiver's class turns out to lack it.
import { extensionPrefix, Flag, Op } from "../terms/terms";
import type { Inference } from "./inference";
import { missing, type Hit, type Lookup } from "./lookup";
import type { Node } from "./nodes";
import { classesOf, isOutside, outsideType, type Type, type Value } from "./values";

/** Types that no other descends from. */
const finalType = /^(str(ing)?|u?int\d*|[iuf]\d+|[iu]size|long|double|float|bool(ean)?|char|byte)$/i;

/** Generated accessors, the members of what a smart pointer holds, and extension methods. */
export function projectFallback(value: Value, name: string, receiver: Value, inference: Inference): Lookup {
  const { members, rules, calls } = inference;
  if (value.kind === "instance" || value.kind === "class") {
    for (const other of rules.accessorNames?.(name) ?? []) {
      const found = members.declared(value, other, receiver);
      if (!found.hits.length) continue;
      // A property that stands for a getter is read, and not called.
      const isGetter = found.hits[0]!.declaration.kid(0).op === Op.Function;
      if (isGetter && !other.startsWith("get")) continue;
      return isGetter ? { ...found, values: calls.declaredResult(members.typeOf(found)) } : found;
    }
    const forwarding = rules.forwardingMethod && members.declared(value, rules.forwardingMethod, receiver);
    if (forwarding && forwarding.hits.length) {
      const held = calls.declaredResult(members.typeOf(forwarding)).filter(({ node }) => node !== value.node);
      const found = inference.limited(() => members.find(held, name), missing);
      if (found.hits.length) return found;
    }
  }
  return rules.seesExtension ? extensionMethods(value, name, receiver, inference) : missing;
}

/** What the library gives every value. Any other member of a library's class is the library's too. */
export function libraryFallback(value: Value, name: string, receiver: Value, inference: Inference): Lookup {
  const { members, hierarchy } = inference;
  const shared = memberOfAny(name, receiver, inference);
  if (shared.hits.length || value.kind !== "instance") return shared;
  const other = members.declared(value, "*", receiver);
  if (other.hits.length) return other;
  const inherited = hierarchy.lineage(value.node).some((it) => !isOutside(it) && it.node.file.isPrelude);
  return inherited ? { hits: [], values: [{ kind: "member", node: value.node }] } : missing;
}

/** What every value has that runs a lambda on it, such as `apply`. A method may call it with no receiver written. */
export function scopeFunction(name: string, receiver: Value, inference: Inference): Lookup {
  const found = memberOfAny(name, receiver, inference);
  return found.hits.some(({ declaration }) => declaration.kid(0).kids[0]?.kids.length) ? found : missing;
}

function memberOfAny(name: string, receiver: Value, inference: Inference): Lookup {
  const [any] = inference.builtin("Any");
  return any?.kind === "class" ? inference.members.declared(any, name, receiver) : missing;
}

/** Those that extend a library's type, or every type. A project's class has its own extensions in its lineage. */
function extensionMethods(value: Value, name: string, receiver: Value, inference: Inference): Lookup {
  const { project, members, rules } = inference;
  const exact: Hit[] = [];
  const likely: Hit[] = [];
  const instance: Type = [receiver];
  for (const named of inference.named(name)) {
    const extended = named.symbolId.slice(0, -name.length - 1);
    const file = named.isExtension ? project.source(named.path)! : undefined;
    for (const extension of (file && members.declaredIn(file.module, extensionPrefix + extended)) ?? []) {
      const [type, additions] = extension.kid(0).kids as [Node, Node];
      const declaration = members
        .declaredIn(additions, name)
        ?.find(({ definition }) => definition === named.definition);
      const isHidden = declaration && declaration.flags & Flag.Private && file !== inference.file;
      const fit = declaration && !isHidden && fitOf(value, type, extended, inference);
      if (!fit || !rules.seesExtension!(named, inference, { additions, receiver: value, isExact: fit === "exact" }))
        continue;
      const bindings = (parameter: Node | "self"): Type | undefined => {
        if (parameter === "self" || (type.op === Op.TypeParameter && parameter === type)) return instance;
        const position = additions.kid(1).kids.indexOf(parameter);
        const own = value.kind === "instance" ? value.node.kid(1).kids[position] : undefined;
        return own && value.bindings?.(own);
      };
      (fit === "exact" ? exact : likely).push({ declaration, bindings, receiver });
    }
  }
  const hits = exact.length ? exact : likely;
  return !exact.length && new Set(hits.map(({ declaration }) => declaration.file)).size > 1
    ? { hits: [], values: outsideType("", true) }
    : { hits, values: [] };
}

/** The ancestors of a library's type are not known, so it is likely to fit any other that can have descendants. */
function fitOf(value: Value, type: Node, extended: string, inference: Inference): "exact" | "likely" | undefined {
  const [named] = inference.typeOf(type);
  const [wanted] = named?.kind === "alias" ? classesOf(inference.partOf(named, named.node.kid(0))) : [named];
  if (named?.kind === "alias" && wanted?.kind !== "class") return undefined;
  if (wanted?.kind === "variable") return "likely";
  if (wanted && !isOutside(wanted) && !wanted.node.file.isPrelude) return undefined;
  if (wanted?.kind === "class" && inference.hierarchy.descendsFrom(value, wanted.node)) return "exact";
  const lineage =
    value.kind === "instance"
      ? [...inference.hierarchy.lineage(value.node), ...inference.hierarchy.interfaces(value.node)]
      : [value];
  const outside = lineage.filter((it) => isOutside(it) || it.node.file.isPrelude);
  if (outside.some(({ name }) => name?.toLowerCase() === extended.toLowerCase())) return "exact";
  if (/^(any|object|NSObject)$/i.test(extended)) return "likely";
  const mayDescend = (it: Value): boolean =>
    isOutside(it)
      ? !it.name || !(finalType.test(it.name) || finalType.test(extended))
      : !wanted || (isOutside(wanted) && !finalType.test(extended));
  return outside.some(mayDescend) ? "likely" : undefined;
}

/** A name that leaves the project may be one of the library's that are described. */
export function libraryName(node: Node, inference: Inference): Node[] | undefined {
  const named = node.op === Op.First ? (node.kids.findLast(({ op }) => op === Op.Global) ?? node.kid(0)) : node;
  return isPath(named) ? inference.rules.prelude?.module.declared(named.text) : undefined;
}

function isPath(node: Node, depth = 0): boolean {
  if (node.op === Op.Global || node.op === Op.Import || node.op === Op.First) return true;
  const isStep = node.op === Op.Member || (node.op === Op.Declaration && !(node.flags & Flag.Typed));
  return isStep && depth < 10 && isPath(node.kid(0), depth + 1);
}
