import type { Database } from "../../../base/sqlite";
import { bySourceOrder, symbolsById, type GraphSymbol } from "./symbols";

export type CycleScope = "file" | "method";

export interface Cycle {
  /** Every node that can reach every other. */
  members: GraphSymbol[];
  /** A shortest way round from the first member, as places in `members`. */
  loop: number[];
}

/** Tarjan's strongly connected groups of two or more, without recursion, since call chains can be very long. */
export function stronglyConnected<Node>(successors: Map<Node, Node[]>): Node[][] {
  const order = new Map<Node, number>();
  const lowest = new Map<Node, number>();
  const open: Node[] = [];
  const groups: Node[][] = [];
  const frames: { node: Node; next: number }[] = [];
  const enter = (node: Node): void => {
    lowest.set(node, order.size);
    order.set(node, order.size);
    open.push(node);
    frames.push({ node, next: 0 });
  };
  const lower = (node: Node, to: number): unknown => lowest.set(node, Math.min(lowest.get(node)!, to));
  for (const root of successors.keys()) {
    if (!order.has(root)) enter(root);
    for (let frame = frames.at(-1); frame; frame = frames.at(-1)) {
      const successor = successors.get(frame.node)?.[frame.next++];
      if (successor !== undefined) {
        if (!order.has(successor)) enter(successor);
        else if (lowest.has(successor)) lower(frame.node, order.get(successor)!);
        continue;
      }
      frames.pop();
      if (lowest.get(frame.node) !== order.get(frame.node)) lower(frames.at(-1)!.node, lowest.get(frame.node)!);
      else {
        const group = open.splice(open.lastIndexOf(frame.node));
        for (const member of group) lowest.delete(member);
        if (group.length > 1) groups.push(group);
      }
    }
  }
  return groups;
}

/** For each file the files that it imports, or for each function those that it calls, by node id. */
export function dependencyGraph(db: Database, scope: CycleScope): Map<number, number[]> {
  const sql =
    scope === "file"
      ? `SELECT DISTINCT a.node_id AS source, b.node_id AS target FROM edges e
         JOIN nodes s ON s.id = e.source_id JOIN files a ON a.id = s.file_id
         JOIN nodes t ON t.id = e.target_id JOIN files b ON b.id = t.file_id
         WHERE e.type = 'IMPORTS' AND e.tier != 'inferred' AND a.id != b.id`
      : `SELECT DISTINCT source_id AS source, target_id AS target FROM edges
         WHERE type = 'CALLS' AND tier != 'inferred' AND source_id != target_id`;
  const bySource = Map.groupBy(db.all<{ source: number; target: number }>(sql), ({ source }) => source);
  return new Map([...bySource].map(([source, edges]) => [source, edges.map(({ target }) => target)]));
}

/** Largest first. */
export function findCycles(db: Database, scope: CycleScope): Cycle[] {
  const successors = dependencyGraph(db, scope);
  const groups = stronglyConnected(successors);
  const symbols = symbolsById(db, groups.flat());
  return groups
    .map((group) => group.map((id) => symbols.get(id)!).sort(bySourceOrder))
    .sort((a, b) => b.length - a.length || bySourceOrder(a[0]!, b[0]!))
    .map((members) => ({
      members,
      loop: shortestLoop(
        members.map(({ id }) => id),
        successors,
      ),
    }));
}

function shortestLoop(members: number[], successors: Map<number, number[]>): number[] {
  const placeOf = new Map(members.map((id, place) => [id, place]));
  const routes = new Map([[0, [0]]]);
  for (const [place, route] of routes) {
    const next = (successors.get(members[place]!) ?? []).flatMap((id) => placeOf.get(id) ?? []).sort((a, b) => a - b);
    if (next[0] === 0) return route;
    for (const it of next) if (!routes.has(it)) routes.set(it, [...route, it]);
  }
  return [];
}
