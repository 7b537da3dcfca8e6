import { httpMethod, type BridgeFacts, type RequestFact } from "../../../../languages/shared/bridges/facts";
import type { Tier } from "../../../../languages/shared/facts";
import { hole, type Names } from "./names";
import { best, nearest } from "./nearest";
import type { Route } from "./routes";
import { fit, parseRequestUrl } from "./urls";

export interface RouteMatch {
  route: Route;
  tier: Tier;
  confidence: number;
}

export interface Endpoint {
  method?: string;
  url: string;
}

const mostMatches = 4;

/** Finds the routes that a request reaches. */
export class RouteTable {
  private readonly entries: { route: Route; segments: string[] }[];

  constructor(routes: Route[]) {
    this.entries = routes.map((route) => ({ route, segments: route.url.split("/").filter(Boolean) }));
  }

  match({ method, url }: Endpoint, from = "", isVisible = (_route: Route) => true): RouteMatch[] {
    const request = parseRequestUrl(url);
    if (!request) return [];
    const { segments, origin } = request;
    const literals = segments.filter((segment) => !segment.includes(hole)).length;
    if (origin === "remote" && literals < 2) return [];
    const attempt = (
      scoreOf: (route: string[]) => number | undefined,
      tier: Tier,
      confidence: number,
    ): RouteMatch[] => {
      const fitting = this.entries.flatMap(({ route, segments: expected }) => {
        const score = !method || route.method === "ANY" || route.method === method ? scoreOf(expected) : undefined;
        // A route of parameters alone would take any request.
        const isVague = literals > 0 && expected.every((part) => part.includes("{")) && route.path !== from;
        return score === undefined || isVague || !isVisible(route) ? [] : [{ route, score }];
      });
      const routes = nearest(
        from,
        best(fitting, ({ score }) => score),
        ({ route }) => route.path,
      ).map(({ route }) => route);
      const rivals = new Set(routes.map(({ handler }) => handler.id)).size;
      return routes
        .slice(0, mostMatches)
        .map((route) => ({ route, tier, confidence: rivals > 1 ? Math.min(confidence, 0.6) : confidence }));
    };
    const exactly = (route: string[]): number | undefined => fit(segments, route);
    if (origin === "remote") return attempt(exactly, "inferred", 0.4);
    const found = attempt(exactly, "reference_qualified", method ? 0.9 : 0.8);
    if (found.length > 0 || literals === 0) return found;
    // The base URL may hold the route's first segments, and a development proxy often strips `/api`.
    const asSuffix = (route: string[]): number | undefined => {
      const score = route.length > segments.length ? fit(segments, route.slice(-segments.length)) : undefined;
      return score !== undefined && score >= 3 * literals ? score - route.length : undefined;
    };
    if (origin === "unknown") return attempt(asSuffix, "usage_contextual", 0.7);
    return segments[0] === "api" && literals > 1
      ? attempt((route) => fit(segments.slice(1), route), "inferred", 0.5)
      : [];
  }
}

/** The requests that a call makes: directly, through a client with a base URL, or through the project's own wrappers. */
export async function endpointsOf(
  names: Names,
  files: Map<string, BridgeFacts>,
  path: string,
  request: RequestFact,
  given: string[] = [],
  depth = 0,
): Promise<Endpoint[]> {
  const callee = await names.resolve(path, request.callee);
  const wrapped = callee.binding?.kind === "definition" && callee.rest.length === 0 ? callee.binding.line : undefined;
  const inner =
    depth < 3
      ? (files.get(callee.path)?.requests ?? []).filter(({ wrapper }) => wrapper && wrapper.line === wrapped)
      : [];
  const stated = httpMethod(given[request.wrapper?.methodParameter ?? -1]) ?? request.method;
  if (inner.length > 0) {
    const args = await Promise.all(request.args.map((arg) => names.text(path, arg, given)));
    if (
      names.view.analysisOf(callee.path).program?.hasReceiverParameter &&
      request.callee.includes(".") &&
      names.view.at(callee.path, wrapped!)?.label === "Method"
    )
      args.unshift(hole);
    const nested = await Promise.all(
      inner.map((fact) => endpointsOf(names, files, callee.path, fact, args, depth + 1)),
    );
    if (nested.flat().length > 0) return nested.flat().map(({ url, method }) => ({ url, method: stated ?? method }));
  }
  const client = await names.value(path, request.callee);
  if (!request.known && client.binding?.kind !== "client") return [];
  const url = await names.text(path, request.url, given);
  if (client.binding?.kind === "client" && !/^\w+:\/\//.test(url)) {
    const base = await names.text(client.path, client.binding.base);
    return url.replaceAll(hole, "") ? [{ method: stated, url: `${base}/${url}` }] : [];
  }
  if (!url.includes("/")) return [];
  // An instance of unknown make may have a base URL of its own.
  const mayHaveBase = client.binding && client.binding.kind !== "import" && url.startsWith("/");
  return [{ method: stated, url: mayHaveBase ? hole + url : url }];
}
