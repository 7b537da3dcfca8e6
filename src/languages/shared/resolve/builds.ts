// Code that is compiled on conditions. What an ordinary build has is a name's target, and its twins are possible.
import type { ResolvedEdge, ResolvedFile } from "../facts";
import { Op } from "../terms/terms";
import { confidences, edgeKey } from "./edges";
import type { Inference } from "./inference";
import type { Hit, Lookup } from "./lookup";
import type { Node } from "./nodes";

/** One file's view of an ordinary build. */
export class UsualBuild {
  /** Whether another build might give the file other edges. */
  hasAlternatives = false;
  private readonly judged = new Map<Node, boolean>();

  constructor(private readonly inference: Inference) {}

  has({ op, kids }: Node): boolean {
    const { inference, judged } = this;
    const holds = (it: Node): boolean =>
      judged.get(it) ?? judged.set(it, inference.rules.holds!(it, inference)).get(it)!;
    return op !== Op.Declaration || kids.every((condition, at) => !at || holds(condition));
  }

  /** Without the declarations that stand in for one of this build's. */
  narrow(found: Lookup): Lookup {
    if (found.hits.length < 2 || found.hits.every(({ declaration }) => declaration.kids.length < 2)) return found;
    const built = found.hits.filter(({ declaration }) => this.has(declaration));
    const hits = found.hits.filter((hit) => built.includes(hit) || !built.some((other) => areTwins(hit, other)));
    this.hasAlternatives ||= hits.length < found.hits.length;
    return { ...found, hits };
  }
}

/** Overloads are no twins, and nor are a field and a method. A function and an import are. */
function areTwins(a: Hit, b: Hit): boolean {
  const [one, other] = [a, b].map(({ declaration }) => declaration.kid(0)) as [Node, Node];
  if (one.op === Op.Function && other.op === Op.Function) return one.kid(0).kids.length === other.kid(0).kids.length;
  return !a.receiver || (one.op !== Op.Function && other.op !== Op.Function);
}

/** The edges of an ordinary build, and as possible ones the calls that only another has. */
export function withAlternatives(usual: ResolvedFile, any: ResolvedFile): ResolvedFile {
  const known = new Set(usual.edges.map(edgeKey));
  const others = any.edges
    .filter((edge) => !known.has(edgeKey(edge)))
    .map((edge): ResolvedEdge =>
      edge.type === "CALLS" ? { ...edge, tier: "inferred", confidence: confidences.inferred } : edge,
    );
  return {
    ...usual,
    edges: [...usual.edges, ...others],
    dependencies: [...new Set([...usual.dependencies, ...any.dependencies])],
  };
}
