import { pacer, type Pace } from "../../../base/pacer";
import type { BridgeFacts, ModelFact } from "../../../languages/shared/bridges/facts";
import type { DerivedEdge, DerivedNode } from "../../graph/extension";
import type { Entity, GraphView } from "../graph-view";
import type { FactSource } from "./fact-cache";
import { linkChannels, type Channel } from "./link/channels";
import { linkConfiguration } from "./link/configuration";
import type { Crossing } from "./link/crossing";
import { Names } from "./link/names";
import { linkNative } from "./link/native";
import { endpointsOf, RouteTable, type Endpoint } from "./link/requests";
import { RouteLinker, type Middleware, type Route } from "./link/routes";

export interface Bridges {
  routes: Route[];
  middleware: Middleware[];
  models: (ModelFact & { path: string })[];
  channels: Channel[];
  crossings: Crossing[];
  /** Requests that no route of this project takes. Another folder's may. */
  outgoing: { from: Entity; line: number; endpoint: Endpoint }[];
  facts: Map<string, BridgeFacts>;
}

const mostPairs = 100;

export function routeName({ method, url }: Route): string {
  return `${method} ${url}`;
}

export function routeKey(route: Route): string {
  return `${route.path} ${routeName(route)}`;
}

export async function findBridges(
  view: GraphView,
  cache: FactSource,
  signal: AbortSignal,
  progress?: (done: number, total: number) => void,
): Promise<Bridges> {
  const facts = await cache.refresh(view, signal, progress);
  const pace = pacer(signal);
  const names = await Names.open(view, cache);
  const linker = new RouteLinker(names);
  await linker.link(facts, pace);
  const channels = await linkChannels(names, facts, pace);
  const outgoing: Bridges["outgoing"] = [];
  const crossings = [
    ...(await httpCrossings(names, facts, linker, outgoing, pace)),
    ...channels.flatMap(messageCrossings),
  ];
  for (const [path, own] of facts)
    if (own.processes.length || own.foreignCalls.length) crossings.push(...(await linkNative(names, path, own)));
  cache.save();
  const models = [...facts].flatMap(([path, own]) => own.models.map((model) => ({ ...model, path })));
  return { routes: linker.routes, middleware: linker.middleware, models, channels, crossings, outgoing, facts };
}

async function httpCrossings(
  names: Names,
  files: Map<string, BridgeFacts>,
  linker: RouteLinker,
  outgoing: Bridges["outgoing"],
  pace: Pace,
): Promise<Crossing[]> {
  const { view } = names;
  const table = new RouteTable(linker.routes);
  const crossings: Crossing[] = [];
  for (const [path, { requests }] of files) {
    for (const request of requests) {
      await pace();
      const { line } = request;
      const endpoints = linker.declarations.has(`${path}:${line}`)
        ? []
        : await endpointsOf(names, files, path, request);
      const from = endpoints.length > 0 && view.at(path, line);
      if (!from) continue;
      const isVisible = (route: Route): boolean => canSee(view, from, route);
      const matches = endpoints.flatMap((endpoint) => table.match(endpoint, path, isVisible));
      if (!matches.length) outgoing.push(...endpoints.map((endpoint) => ({ from, line, endpoint })));
      for (const { route, tier, confidence } of matches)
        crossings.push({
          bridge: "http",
          via: routeName(route),
          from,
          to: route.handler,
          line,
          tier,
          confidence,
          route,
        });
    }
  }
  return crossings;
}

/** A route that a test sets up serves that test alone, and one in a test file serves only tests. */
function canSee(view: GraphView, client: Entity, route: Route): boolean {
  if (!view.files.get(route.path)?.isTest) return true;
  const test = view
    .definitionsIn(route.path)
    .findLast((entity) => entity.isTest && entity.startLine <= route.line && route.line <= entity.endLine);
  if (!test) return !!client.inTestFile;
  return client.path === route.path && test.startLine <= client.line && client.line <= test.endLine;
}

function messageCrossings({ topic, broker, publishers, consumers }: Channel): Crossing[] {
  if (publishers.length * consumers.length > mostPairs) return [];
  const confidence = broker === "event" ? 0.7 : 0.85;
  return publishers.flatMap(({ entity: from, line }) =>
    consumers.map(({ entity: to }) => ({
      bridge: "message",
      via: `${broker} ${topic}`,
      from,
      to,
      line,
      tier: "usage_contextual",
      confidence,
    })),
  );
}

/** The bridges as nodes and edges of the graph. */
export function derive(
  view: GraphView,
  { routes, channels, crossings, facts }: Bridges,
): { nodes: DerivedNode[]; edges: DerivedEdge[] } {
  const { nodes, edges } = linkConfiguration(view, facts);
  for (const route of routes) {
    const { method, url, framework, middleware, path, line, handler } = route;
    const key = routeKey(route);
    nodes.push({
      key,
      label: "Route",
      name: routeName(route),
      path,
      line,
      properties: { method, url_path: url, framework, middleware },
    });
    edges.push({
      type: "HANDLES",
      source: handler.id,
      target: key,
      line: handler.line,
      tier: "structural",
      confidence: 1,
    });
  }
  for (const { key, topic, broker, publishers, consumers } of channels) {
    const { path, line } = (consumers[0] ?? publishers[0])!;
    const common = { target: key, tier: "usage_contextual", confidence: 0.85, properties: { broker } } as const;
    nodes.push({
      key,
      label: "Route",
      name: `${broker} ${topic}`,
      path,
      line,
      properties: { broker, url_path: topic },
    });
    edges.push(
      ...consumers.map(({ entity }) => ({ ...common, type: "HANDLES", source: entity.id, line: entity.line })),
    );
    edges.push(...publishers.map((end) => ({ ...common, type: "ASYNC_CALLS", source: end.entity.id, line: end.line })));
  }
  for (const { bridge, via, from, to, line, tier, confidence, route } of crossings) {
    const common = { source: from.id, line, tier, confidence };
    if (route)
      edges.push({
        ...common,
        type: "HTTP_CALLS",
        target: routeKey(route),
        properties: { method: route.method, url_path: route.url },
      });
    if (from.id !== to.id) edges.push({ ...common, type: "DATA_FLOWS", target: to.id, properties: { bridge, via } });
  }
  return { nodes, edges };
}
