import type { ResolvedEdgeType } from "../facts";
import { SiteKind } from "../terms/encoding";
import { Op, typePrefix } from "../terms/terms";
import { Inference } from "./inference";
import type { Node } from "./nodes";
import type { SourceSet } from "./project";
import { targetsOf, type Target } from "./targets";

/** A place where a file names something. */
export interface Reference {
  type: ResolvedEdgeType;
  /** The definition that it stands in, or -1. */
  source: number;
  line: number;
  column: number;
  /** The name, where it is a member's or one that the file does not bind. */
  unbound?: { name: string; isMember: boolean };
  /** The definitions that it means. A whole module is a node whose definition is -1. */
  targets: Target[];
}

const types: Partial<Record<SiteKind, ResolvedEdgeType>> = {
  [SiteKind.Call]: "CALLS",
  [SiteKind.Use]: "USAGE",
  [SiteKind.TypeUse]: "USAGE",
  [SiteKind.Import]: "IMPORTS",
  [SiteKind.Inherits]: "INHERITS",
  [SiteKind.Implements]: "IMPLEMENTS",
};

/**
 * Every reference in a file, whether or not it leads anywhere, and the names that the file imports or exports again.
 * They follow from the file alone, so the lists that two states of a project give for one file can be compared.
 */
export function referencesIn(project: SourceSet, path: string): Reference[] {
  const inference = Inference.of(project, path);
  if (!inference) return [];
  const { file, rules } = inference;
  const imported = Map.groupBy(
    file.nodes.filter(({ op, kids }) => op === Op.Member && kids[0]!.op === Op.Import),
    (node) => node.kid(0),
  );
  const references: Reference[] = [];
  file.eachSite((kind, node, place) => {
    const type = types[kind];
    if (!type) return;
    inference.beginSite();
    if (type !== "IMPORTS") {
      const named = kind === SiteKind.Call && rules.hasOverloads ? node.kid(0) : node;
      references.push({ type, ...place, unbound: unboundName(named), targets: targetsOf(named, inference, false) });
      return;
    }
    for (const name of imported.get(node) ?? [])
      references.push({ type, ...place, targets: targetsOf(name, inference, false) });
    const modules = rules.importOf(node, inference).filter((value) => value.kind === "object");
    references.push({ type, ...place, targets: modules.map((value) => ({ node: value.node, tier: "import_based" })) });
  });
  return references;
}

function unboundName(node: Node): Reference["unbound"] {
  const { op, text } = node.op === Op.First ? node.kids.at(-1)! : node;
  if (op !== Op.Global && op !== Op.Member) return undefined;
  return { name: text.replace(typePrefix, ""), isMember: node.op !== Op.Global };
}
