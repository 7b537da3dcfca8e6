// Where a member is looked for once its receiver's class turns out to lack it.
import { Flag, Op } from "../terms/terms";
import type { Inference } from "./inference";
import { missing, type Lookup } from "./lookup";
import type { Node } from "./nodes";
import { isOutside, type Value } from "./values";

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
  return rules.seesExtension ? inference.extensions.find(value, name, receiver) : missing;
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
