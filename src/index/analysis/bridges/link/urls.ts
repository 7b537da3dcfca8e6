import { hole } from "./names";

const parameter =
  /\[\[?\.\.\.(?<rest>\w+)\]\]?|<path:(?<rest2>\w+)>|\{(?<rest3>\w+)(?::path|\.\.\.)\}|\{?\*+(?<rest4>\w*)\}?|\[(?<one>\w+)\]|<(?:[^:<>]+:)?(?<one2>\w+)>|\{(?<one3>\w+)(?::(?:[^{}]|\{[^{}]*\})*)?\}|(?<=^|[/.-]):(?<one4>\w+)(?:\([^)]*\)|\{[^}]*\})?(?<optional>\?)?/g;

/** One spelling for every framework's paths: `/users/{id}`, `{id?}` if it is optional, `{rest*}` for all that follows. */
export function routePath(pieces: string[]): string {
  const path = pieces
    .join("/")
    .replace("{$}", "")
    .replace(parameter, (...match) => {
      const found = match.at(-1) as Record<string, string | undefined>;
      const rest = found.rest ?? found.rest2 ?? found.rest3 ?? found.rest4;
      if (rest !== undefined) return `{${rest || "rest"}*}`;
      return `{${found.one ?? found.one2 ?? found.one3 ?? found.one4}${found.optional ?? ""}}`;
    });
  // A prefix that the code does not show, such as one from the environment, is left out.
  const segments = path.split("/").filter((segment) => segment && segment !== hole);
  return `/${segments.join("/").replaceAll(hole, "{value}")}`;
}

export interface RequestUrl {
  segments: string[];
  /** `unknown`: the URL starts with something that the code does not show, which may hold a path of its own. */
  origin: "local" | "remote" | "unknown";
}

const localHost = /^(\[?::1\]?|127\.[\d.]+|0\.0\.0\.0|[\w-]+|.*\.(localhost|local|internal|svc|test))(:.*)?$/;

export function parseRequestUrl(text: string): RequestUrl | undefined {
  const [, host, path = ""] = /^(?:(?:https?|wss?):\/\/([^/?#]*))?([^?#]*)/.exec(text) ?? [];
  const segments = path.split("/").filter((segment) => segment && segment !== ".");
  const hasUnknownStart = host === undefined && path.startsWith(hole);
  if (hasUnknownStart) segments[0] = segments[0]!.replaceAll(hole, "");
  // In `/users${query}` the hole is a query string.
  const last = segments.pop()?.replace(new RegExp(`(?<=[a-z])${hole}+$`, "i"), "");
  const kept = [...segments, last ?? ""].filter(Boolean);
  const hasText = kept.some((segment) => segment.replaceAll(hole, ""));
  if (/\s/.test(path) || (!hasText && (kept.length > 0 || !/\/$/.test(path)))) return undefined;
  const isLocal = host === undefined || host.includes(hole) || localHost.test(host);
  return { segments: kept, origin: hasUnknownStart ? "unknown" : isLocal ? "local" : "remote" };
}

/** How well a request's segments fit a route's: higher for more literal agreement, undefined if they do not fit. */
export function fit(request: string[], route: string[]): number | undefined {
  let score = 0;
  for (const [place, expected] of route.entries()) {
    const given = request[place];
    if (expected.endsWith("*}")) return score - 1;
    if (given === undefined) return route.slice(place).every((segment) => segment.endsWith("?}")) ? score : undefined;
    if (given === expected) score += 3;
    else if (/^\{\w+\??\}$/.test(expected)) score += given.includes(hole) ? 2 : 1;
    else if (expected.includes("{") && fitsMixed(given, expected)) score += 2;
    else return undefined;
  }
  return request.length === route.length ? score : undefined;
}

/** A segment such as `{name}.json`. */
function fitsMixed(given: string, expected: string): boolean {
  return (
    given.startsWith(expected.slice(0, expected.indexOf("{"))) &&
    given.endsWith(expected.slice(expected.lastIndexOf("}") + 1))
  );
}
