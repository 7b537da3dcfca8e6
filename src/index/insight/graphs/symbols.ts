import type { Database } from "../../../base/sqlite";
import type { Impact } from "../../graph/queries/impact";
import { callLinks, isConstructor, linksOf, maxWalkNodes, type Direction } from "../../graph/queries/links";
import { withMembers, withNamesakes, type GraphSymbol } from "../../graph/queries/symbols";
import { nodeOf, Sketch } from "./sketch";

export interface Expansion {
  depth: number;
  /** Nodes that are followed one step further than the depth. */
  expanded: string[];
}

/** The symbols at level 0, with what leads to them and what they lead to. An inferred edge is not followed. */
export function neighbourhood(db: Database, start: GraphSymbol[], types: string[], reach: Expansion): Sketch {
  const sketch = new Sketch();
  const ids = start.flatMap((symbol) => {
    const same = withNamesakes(db, symbol).map(({ id }) => id);
    sketch.alias(same, sketch.add({ ...nodeOf(symbol), level: 0 }));
    return same;
  });
  const frontiers: Record<Direction, number[]> = { inbound: ids, outbound: ids };
  for (let step = 1; frontiers.inbound.length + frontiers.outbound.length; step++) {
    for (const direction of ["inbound", "outbound"] as const) {
      const next = new Set<number>();
      const links = callLinks(db, frontiers[direction], direction, types);
      const guesses = step === 1 ? links.filter(({ tier }) => tier === "inferred") : [];
      for (const link of [...links.filter(({ tier }) => tier !== "inferred"), ...guesses]) {
        const from = sketch.get(link.origin)!;
        const isNew = !sketch.get(link.symbol.id);
        if ((step > reach.depth && !reach.expanded.includes(from.id)) || sketch.nodes.size >= maxWalkNodes) {
          if (isNew) from.expandable = true;
          continue;
        }
        sketch.add({ ...nodeOf(link.symbol), level: direction === "inbound" ? -step : step });
        sketch.link(link, direction);
        if (isNew && link.tier !== "inferred") next.add(link.symbol.id);
      }
      frontiers[direction] = [...next];
    }
  }
  return sketch;
}

/** The changed symbols and their dependents. `impact` must go deeper than `reach`, to tell what can be expanded. */
export function dependents(db: Database, changed: GraphSymbol[], impact: Impact, reach: Expansion): Sketch {
  const sketch = new Sketch();
  const show = (symbol: GraphSymbol, level: number): void => {
    const node = sketch.add({ ...nodeOf(symbol), level });
    // What constructs a class is linked to the class, and depends on its constructor.
    const parent = db.get<{ id: number | null }>(
      `SELECT parent_id AS id FROM nodes n WHERE id = ? AND ${isConstructor}`,
      symbol.id,
    )?.id;
    if (parent) constructors.set(parent, Number(node.id));
  };
  const constructors = new Map<number, number>();
  for (const symbol of changed) show(symbol, 0);
  const owners = new Map(
    changed.flatMap((symbol) =>
      withNamesakes(db, symbol).flatMap((it) => withMembers(db, it).map((id) => [id, symbol.id] as const)),
    ),
  );
  const shownFor = (id: number): number => (sketch.get(id) ? id : (constructors.get(id) ?? owners.get(id) ?? id));
  for (const step of [...impact.dependents, ...impact.possible.map((link) => ({ ...link, depth: 1 }))]) {
    const origin = shownFor(step.origin);
    const from = sketch.get(origin);
    if (step.depth > reach.depth && !(from && reach.expanded.includes(from.id))) {
      if (from) from.expandable = true;
      continue;
    }
    show(step.symbol, -step.depth);
    sketch.link({ ...step, origin }, "inbound");
  }
  // The walk keeps one link for each dependent, but it may call several of the level before.
  for (const link of linksOf(db, [...sketch.nodes.keys()].map(Number), "inbound", ["CALLS"])) {
    const level = sketch.get(link.symbol.id)?.level;
    if (link.tier !== "inferred" && level === sketch.get(link.origin)!.level! - 1) sketch.link(link, "inbound");
  }
  return sketch;
}
