import { z } from "zod";
import type { DerivedEdge } from "../../graph/extension";
import type { Bridges } from "../bridges/bridges";
import { RouteTable } from "../bridges/link/requests";
import { routePath } from "../bridges/link/urls";
import type { Entity, GraphView } from "../graph-view";
import { Records } from "./records";
import type { Frame, TraceInput } from "./trace-input";

const endSchema = z.object({ path: z.string(), symbol: z.string() });
const batchSchema = z.object({
  version: z.literal(1),
  time: z.string(),
  calls: z.array(z.object({ caller: endSchema, callee: endSchema, count: z.number(), route: z.string().optional() })),
});
type Batch = z.infer<typeof batchSchema>;

export interface Ingested {
  traces_received: number;
  /** Calls that the graph already had, and calls that only the traces show. */
  confirmed: number;
  added: number;
  unresolved: { name: string; reason: string }[];
}

const storeOf = (view: GraphView): Records<Batch> => new Records(view.project, "traces", batchSchema);

/** `lookUp` gives a symbol by its id, or says why there is none. */
export async function ingestTraces(
  view: GraphView,
  bridges: Bridges,
  { pairs, spans }: TraceInput,
  lookUp: (symbol: string) => Entity | string,
): Promise<Ingested> {
  const calls = new Map<string, { caller: Entity; callee: Entity; count: number; route?: string }>();
  const unresolved = new Map<string, string>();
  const add = (caller: Entity, callee: Entity, count: number, route?: string): void => {
    const key = `${caller.id} ${callee.id}`;
    calls.set(key, { caller, callee, route, count: count + (calls.get(key)?.count ?? 0) });
  };
  const known = new Map<string, Entity | undefined>();
  const remember = (key: string, name: string, find: () => Entity | string): Entity | undefined => {
    if (!known.has(key)) {
      const found = find();
      if (typeof found === "string") unresolved.set(name, found);
      known.set(key, typeof found === "string" ? undefined : found);
    }
    return known.get(key);
  };
  for (const pair of pairs) {
    const [caller, callee] = [pair.caller, pair.callee].map((name) => remember(name, name, () => lookUp(name)));
    if (caller && callee) add(caller, callee, pair.count);
  }
  const table = new RouteTable(bridges.routes);
  const entityOf = (frame: Frame): Entity | undefined =>
    remember(JSON.stringify(frame), frame.name, () => symbolOf(view, table, frame));
  const byId = new Map(spans.map((span) => [span.id, span]));
  for (const span of byId.values()) {
    const callee = entityOf(span.frame);
    // Spans of libraries lie between those of the project's own code. A malformed trace may hold a cycle.
    let parent = byId.get(span.parent ?? "");
    for (let hops = 0; parent && !entityOf(parent.frame); hops++)
      parent = hops < 50 ? byId.get(parent.parent ?? "") : undefined;
    const caller = parent && entityOf(parent.frame);
    const { route } = span.frame;
    if (caller && callee && caller.id !== callee.id)
      add(caller, callee, 1, route && `${route.method ?? "ANY"} ${routePath([route.url])}`);
  }
  const endOf = ({ path, symbolId }: Entity): z.infer<typeof endSchema> => ({ path, symbol: symbolId });
  const seen = [...calls.values()];
  const confirmed = seen.filter(({ caller, callee }) => staticLine(view, caller, callee) !== undefined).length;
  if (seen.length > 0) {
    const stored = seen.map((call) => ({ ...call, caller: endOf(call.caller), callee: endOf(call.callee) }));
    storeOf(view).append({ version: 1, time: new Date().toISOString(), calls: stored });
    await deriveTraces(view);
  }
  const reasons = [...unresolved].map(([name, reason]) => ({ name, reason }));
  return {
    traces_received: pairs.length + spans.length,
    confirmed,
    added: seen.length - confirmed,
    unresolved: reasons,
  };
}

function symbolOf(view: GraphView, routes: RouteTable, { name, namespace, file, line, route }: Frame): Entity | string {
  const [match] = route
    ? routes.match({ method: route.method, url: routePath([route.url]).replace(/\{[^}]*\}/g, "\u0000") })
    : [];
  if (match) return match.route.handler;
  const parts = [namespace, name]
    .filter(Boolean)
    .join(".")
    .split(/\.|::|#|\//);
  const location = file?.replaceAll("\\", "/");
  const isInFile = ({ path }: Entity): boolean =>
    !location || `/${location}`.endsWith(`/${path}`) || path.endsWith(`/${location}`);
  let candidates = view
    .where("n.name = ? AND n.label IN ('Function', 'Method', 'Class')", parts.pop() ?? "")
    .filter(isInFile);
  if (line && candidates.length > 1)
    candidates = candidates.filter(({ startLine, endLine }) => startLine <= line && line <= endLine);
  const qualifier = parts.at(-1);
  if (qualifier && !location)
    candidates = candidates.filter(({ path, symbolId }) => `${path}/${symbolId}`.split(/[./#]/).includes(qualifier));
  return candidates.length === 1
    ? candidates[0]!
    : candidates.length
      ? `${candidates.length} symbols have this name`
      : "no such symbol in the project";
}

function staticLine(view: GraphView, caller: Entity, callee: Entity): number | null | undefined {
  const links = view.linksOf([caller.id], "source", ["CALLS", "DATA_FLOWS"]);
  return links.find(({ target, properties }) => target === callee.id && !properties?.includes('"runtime"'))?.line;
}

/** Puts every stored call whose two ends still exist into the graph. */
export async function deriveTraces(view: GraphView): Promise<void> {
  const { records } = await storeOf(view).read();
  if (records.length === 0) return;
  const find = ({ path, symbol }: z.infer<typeof endSchema>): Entity | undefined => {
    const named = view.where("n.symbol_id = ?", symbol);
    return named.find((entity) => entity.path === path) ?? (named.length === 1 ? named[0] : undefined);
  };
  const groups = Map.groupBy(
    records.flatMap(({ calls }) => calls),
    ({ caller, callee }) => JSON.stringify([caller, callee]),
  );
  const edges = [...groups.values()].flatMap((same): DerivedEdge[] => {
    const { route, ...ends } = same[0]!;
    const [caller, callee] = [find(ends.caller), find(ends.callee)];
    if (!caller || !callee) return [];
    const count = same.reduce((sum, call) => sum + call.count, 0);
    const properties = { runtime: true, count, ...(route && { bridge: "http", via: route }) };
    const line = staticLine(view, caller, callee) ?? undefined;
    return [
      {
        type: route ? "DATA_FLOWS" : "CALLS",
        source: caller.id,
        target: callee.id,
        line,
        tier: "structural",
        confidence: 1,
        properties,
      },
    ];
  });
  await view.project.replaceDerived("traces", [], edges);
}
