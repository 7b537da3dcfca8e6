import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stronglyConnected } from "../../../src/index/graph/queries/cycles";

test("two nodes share a group exactly when each reaches the other", async () => {
  const graphs = fc.array(fc.array(fc.nat(7), { maxLength: 3 }), { minLength: 8, maxLength: 8 });
  const property = fc.property(graphs, (successors) => {
    const reach = successors.map((_, start) => {
      const seen = new Set([start]);
      for (const node of seen) for (const next of successors[node]!) seen.add(next);
      return seen;
    });
    const groups = reach.map((seen, node) => [...seen].filter((other) => reach[other]!.has(node)).sort());
    const expected = new Set(groups.filter((group) => group.length > 1).map(String));
    const found = stronglyConnected(new Map(successors.entries())).map((group) => String(group.sort()));
    expect(found.sort()).toEqual([...expected].sort());
  });
  await fc.assert(property, { seed: 4, numRuns: 200 });
});

test("a very long chain does not overflow the stack", () => {
  const length = 100_000;
  const ring = new Map(Array.from({ length }, (_, node) => [node, [(node + 1) % length]]));
  expect(stronglyConnected(ring)[0]).toHaveLength(length);
});
