import type { Tier } from "../facts";
import { Flag, Op } from "../terms/terms";
import type { Inference } from "./inference";
import type { Node } from "./nodes";
import { nearestFitting, overloadsFor } from "./overloads";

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
        const spansScopes = node.op === Op.First && node === call?.kid(0) && inference.rules.overloadsSpanScopes;
        const hits = (spansScopes && nearestFitting(call, node.kids, inference)) || inference.members.lookUp(node).hits;
        const found = targets.length;
        const { meant, possible = [] } = inference.rules.hasOverloads
          ? overloadsFor(call, hits, inference)
          : { meant: hits };
        for (const hit of meant) visit(hit.declaration, isQualified || hit.receiver !== undefined, hits.length === 1);
        if (hits.length && standsInForLibrary(node, inference))
          for (const target of targets.slice(found)) target.tier = "inferred";
        for (const { declaration } of possible) {
          inference.dependOn(declaration.file, declaration.text);
          if (!seen.includes(declaration)) targets.push({ node: declaration, tier: "inferred" });
        }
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

/** Whether a path leads through a name that one build defines and another, the usual one, takes from a library. */
function standsInForLibrary(node: Node, inference: Inference): boolean {
  if (node.op !== Op.Member || !inference.rules.isBuiltByDefault) return false;
  const kinds = inference.typeOf(node.kid(0)).map(({ kind }) => kind);
  return kinds.includes("external") && (kinds.includes("class") || kinds.includes("object"));
}
