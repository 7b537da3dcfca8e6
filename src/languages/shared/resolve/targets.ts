import type { Tier } from "../facts";
import { Flag, Op } from "../terms/terms";
import type { Inference } from "./inference";
import type { Hit } from "./lookup";
import type { Node } from "./nodes";
import type { Value } from "./values";

/** A declaration that has a definition. */
export interface Target {
  node: Node;
  tier: Tier;
}

/**
 * The definitions that a term names, through imports and re-exports. With `throughAliases`, a variable that only
 * renames something, as in `sum = total`, gives that thing.
 */
export function targetsOf(start: Node, inference: Inference, throughAliases: boolean, call?: Node): Target[] {
  const targets: Target[] = [];
  const seen: Node[] = [];

  function visit(node: Node, isQualified: boolean, isOnly = true): void {
    if (seen.includes(node) || seen.length > 200) return;
    seen.push(node);
    switch (node.op) {
      case Op.Declaration: {
        if (node.file.isPrelude) return;
        inference.dependOn(node.file, node.text);
        const found = targets.length;
        const isVariable = node.file.definitions[node.definition]?.label === "Variable";
        const mayRename = node.definition < 0 || (throughAliases && isVariable && isOnly && !(node.flags & Flag.Typed));
        if (mayRename && (throughAliases || !(node.flags & Flag.Assigned))) visit(node.kid(0), isQualified);
        if (node.definition < 0 || targets.length > found) return;
        const tier = isQualified ? "reference_qualified" : node.file === inference.file ? "structural" : "import_based";
        return void targets.push({ node, tier });
      }
      case Op.First:
      case Op.Global:
      case Op.Member: {
        const { hits } = inference.members.lookUp(node);
        for (const hit of inference.rules.hasOverloads ? overloadsFor(call, hits, inference) : hits)
          visit(hit.declaration, isQualified || hit.receiver !== undefined, hits.length === 1);
        return;
      }
      case Op.Import: {
        if (!(node.flags & Flag.Require)) return;
        const { hits } = inference.members.find(inference.rules.importOf(node, inference), "export=");
        return hits.forEach(({ declaration }) => visit(declaration, isQualified));
      }
      case Op.Merge:
        return node.kids.forEach((kid) => visit(kid, isQualified, false));
      case Op.Narrow:
      case Op.Guard:
      case Op.Discriminate:
        return visit(node.kid(0), isQualified);
    }
  }

  visit(start, false);
  return targets;
}

/** Of several functions with one name, those that a call may mean. Hits come nearest class first. */
function overloadsFor(call: Node | undefined, hits: Hit[], { calls }: Inference): Hit[] {
  const functions = hits.filter(({ declaration }) => declaration.kid(0).op === Op.Function);
  // A field and a method may share a name, and only a call means the method.
  if (!call && functions.length < hits.length) return hits.filter((hit) => !functions.includes(hit));
  const arity = ({ declaration }: Hit): number => declaration.kid(0).kid(0).kids.length;
  if (!call) return hits.filter((hit, at) => hits.findIndex((other) => arity(other) === arity(hit)) === at);
  if (functions.length < 2) return functions.length && call.op === Op.Call ? functions : hits;
  const fitting = functions.filter((hit) => calls.takes(calleeOf(hit), call));
  const best = fitting.length > 1 ? fitting.find((hit) => calls.suits(calleeOf(hit), call)) : undefined;
  return [best ?? fitting[0] ?? functions[0]!];
}

function calleeOf({ declaration, receiver }: Hit): Value {
  const node = declaration.kid(0);
  return {
    kind: "function",
    node,
    receiver: node.flags & Flag.Bound && receiver?.kind !== "class" ? receiver : undefined,
  };
}
