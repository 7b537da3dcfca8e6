// Routes are linked twice, with the edited file as it was and as it is, so a changed prefix or constant counts too.
import { linesOf } from "../../../base/lines";
import { extractFacts } from "../../../languages/shared/bridges/extract";
import type { BridgeFacts } from "../../../languages/shared/bridges/facts";
import { callSites, without, type EditedFile, type UnfinishedChange } from "../../graph/drafts/unfinished-change";
import { pathInSibling, type IndexedProject } from "../../graph/extension";
import { GraphView } from "../graph-view";
import { findBridges, routeKey, routeName, type Bridges } from "./bridges";
import type { FactCache, FactSource } from "./fact-cache";
import { RouteTable } from "./link/requests";
import type { Route } from "./link/routes";

/** The clients that still send their requests to what an edit has renamed. */
export async function outdatedClients(
  project: IndexedProject,
  cache: FactCache,
  bridgesOf: (sibling: IndexedProject) => Promise<Bridges>,
  { path, before, after }: EditedFile,
  signal: AbortSignal,
): Promise<UnfinishedChange[]> {
  const old = await extractFacts(path, before);
  if (!routing(old)) return [];
  const present = await extractFacts(path, after);
  if (routing(old) === routing(present)) return [];
  const view = await GraphView.open(project);
  if (!view.files.has(path)) return [];
  const was = await findBridges(view, withFacts(cache, path, old), signal);
  const is = await findBridges(view, withFacts(cache, path, present), signal);
  const renames = renamedRoutes(was.routes, is.routes);
  if (!renames.size) return [];

  const requests = was.crossings.flatMap(({ route, from, line, tier }) =>
    route && from.path !== path ? { route, path: from.path, line, tier } : [],
  );
  // The edited file's own requests, and other folders', are those that now reach no route.
  const table = new RouteTable(was.routes);
  const add = (outgoing: Bridges["outgoing"], pathOf: (path: string) => string): void => {
    for (const { from, line, endpoint } of outgoing)
      for (const { route, tier } of table.match(endpoint, from.path))
        requests.push({ route, path: pathOf(from.path), line, tier });
  };
  add(
    is.outgoing.filter(({ from }) => from.path === path),
    (own) => own,
  );
  for (const sibling of await project.siblings(signal))
    add((await bridgesOf(sibling.project)).outgoing, (other) => pathInSibling(sibling, other));

  // Routes that moved with their prefix are one change, at the prefix.
  const oldLines = new Set(linesOf(before));
  const isNew = linesOf(after).map((text) => !oldLines.has(text));
  const lineOf = (route: Route): number =>
    route.path === path && isNew[route.line - 1] ? route.line : isNew.indexOf(true) + 1 || 1;
  const changes: UnfinishedChange[] = [];
  const groups = Map.groupBy(renames, ([, to]) => lineOf(to));
  for (const [line, pairs] of groups) {
    const reaching = requests.filter(({ route }) => pairs.some(([from]) => routeKey(from) === routeKey(route)));
    const { callers = [], possible = [] } = Object.groupBy(reaching, ({ tier }) =>
      tier === "inferred" ? "possible" : "callers",
    );
    const sites = await callSites(project, callers, signal);
    const names = (side: 0 | 1): string => pairs.map((pair) => routeName(pair[side])).join(", ");
    changes.push({
      ...{ kind: "route", name: names(1), line, before: names(0), after: names(1) },
      callers: sites,
      possible: without(await callSites(project, possible, signal), sites),
      overrides: [],
    });
  }
  return changes;
}

/** What a file says about addresses, without the line numbers. Empty if it declares no route and no router. */
function routing({ routes, mounts, globalPrefix, bindings }: BridgeFacts): string {
  const named = Object.values(bindings).filter(({ kind }) => kind === "router" || kind === "text");
  if (!routes.length && !mounts.length && !globalPrefix && !named.some(({ kind }) => kind === "router")) return "";
  return JSON.stringify([routes, mounts, globalPrefix, named]).replace(/"line":\d+|@\d+/g, "");
}

function withFacts(cache: FactCache, path: string, facts: BridgeFacts): FactSource {
  return {
    refresh: async (...args) => (await cache.refresh(...args)).set(path, facts),
    withNames: async (view, file) => (file === path ? facts : cache.withNames(view, file)),
    save: () => cache.save(),
  };
}

/** Each route that is gone, with the new one that stands in its place in the same file. */
function renamedRoutes(before: Route[], after: Route[]): Map<Route, Route> {
  // The name of a parameter is no part of the address.
  const address = (route: Route): string => routeKey(route).replace(/\{[^}]*\}/g, "{}");
  const missing = (routes: Route[], others: Route[]): Map<string, Route[]> => {
    const known = new Set(others.map(address));
    const lacking = routes.filter((route) => !known.has(address(route)));
    return Map.groupBy(lacking, ({ path }) => path);
  };
  const added = missing(after, before);
  const renames = new Map<Route, Route>();
  for (const [path, gone] of missing(before, after)) {
    const fresh = added.get(path) ?? [];
    for (const [at, route] of gone.entries()) {
      const to =
        fresh.length === gone.length ? fresh[at] : fresh.find(({ handler }) => handler.id === route.handler.id);
      if (to) renames.set(route, to);
    }
  }
  return renames;
}
