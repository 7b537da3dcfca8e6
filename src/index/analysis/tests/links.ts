import type { DerivedEdge } from "../../graph/extension";
import { tiers } from "../../../languages/shared/facts";
import type { GraphView, Link } from "../graph-view";

const deepestHelper = 3;

/** TESTS edges: from each test to the product's symbols that it uses itself, or through helpers in test files. */
export function testEdges(view: GraphView): DerivedEdge[] {
  const inTests = view.where("(f.is_test = 1 OR n.is_test = 1) AND n.label <> 'File'");
  const helpers = new Set(inTests.map(({ id }) => id));
  const links = view.linksOf([...helpers], "source", ["CALLS", "CALL_REFERENCE", "DATA_FLOWS"]);
  const leaving = Map.groupBy(
    links.filter(({ tier }) => tier !== "inferred"),
    ({ source }) => source,
  );
  return inTests
    .filter(({ isTest }) => isTest)
    .flatMap((test) => {
      const reached = new Map<number, DerivedEdge>();
      const visited = new Set([test.id]);
      const follow = (from: number, first: Link | undefined, depth: number): void => {
        for (const link of leaving.get(from) ?? []) {
          if (visited.has(link.target)) continue;
          visited.add(link.target);
          const { line, confidence } = first ?? link;
          const tier = tiers[Math.max(tiers.indexOf(link.tier), tiers.indexOf((first ?? link).tier))]!;
          const path = { ...link, line, tier, confidence: Math.min(confidence, link.confidence) };
          if (!helpers.has(link.target))
            reached.set(link.target, {
              type: "TESTS",
              source: test.id,
              target: link.target,
              line: line ?? undefined,
              tier,
              confidence: path.confidence,
            });
          else if (depth < deepestHelper) follow(link.target, path, depth + 1);
        }
      };
      follow(test.id, undefined, 0);
      return [...reached.values()];
    });
}
