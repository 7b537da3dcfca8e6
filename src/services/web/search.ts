import { setTimeout as delay } from "node:timers/promises";
import { codeOf, messageOf, ToolError } from "../../base/errors";
import type { HealthCheck } from "../../base/health";
import { certificateProblem } from "../../base/network";
import { shorten } from "../../base/words";
import type { Host } from "../../host/host";
import {
  errorDetail,
  searchServices,
  secretName,
  type SearchRequest,
  type SearchResult,
  type SearchService,
} from "./search-services";
import { searchBaseUrls, searchProvider } from "./settings";

export interface SearchAnswer {
  service: SearchService;
  results: SearchResult[];
  /** Why the services before this one gave nothing. */
  failures: string[];
}

const longestRetryWaitSeconds = 2;

/** Brave lists one figure for each of its limits, the per-second one first. */
function retryAfter(response: Response): number | undefined {
  const seconds = Number.parseInt(
    response.headers.get("retry-after") ?? response.headers.get("x-ratelimit-reset") ?? "",
  );
  return Number.isNaN(seconds) ? undefined : seconds;
}

function advice(response: Response, detail: string): string {
  const { status } = response;
  // Brave answers 422 to a wrong key; 432 and 433 are Tavily's plan and spending limits.
  if (status === 401 || status === 403 || detail.includes("TOKEN_INVALID"))
    return "The key was not accepted: set it again.";
  if ([402, 432, 433].includes(status) || detail.includes("QUOTA")) return "The plan's credits are used up.";
  if (status === 429) return `Too many requests: try again in ${retryAfter(response) ?? "a few"} seconds.`;
  if (status === 408) return "The search timed out: try a longer timeout.";
  return status >= 500 ? "The service has a problem: try again later." : "Check the query.";
}

export class WebSearch {
  constructor(private readonly host: Host) {}

  /** Asks each service that has a key, until one answers. */
  async search(request: SearchRequest, signal: AbortSignal): Promise<SearchAnswer> {
    const usable = await this.usable();
    if (!usable.length)
      throw new ToolError(`Web search has no key. ${this.howToSetKey()}`, {
        advice: { model: "web_fetch works without one." },
      });
    const failures: string[] = [];
    for (const { service, key } of usable) {
      const deadline = AbortSignal.timeout(request.timeout);
      try {
        const results = await this.ask(service, key, request, AbortSignal.any([signal, deadline]));
        return { service, results: results.slice(0, request.maxResults), failures };
      } catch (error) {
        signal.throwIfAborted();
        const reason = error instanceof Error ? (codeOf(error.cause) ?? error.message) : messageOf(error);
        const untrusted = certificateProblem(service.name, error);
        const problem = deadline.aborted
          ? `did not answer within ${request.timeout / 1000} s.`
          : `could not be reached${untrusted ? `. ${untrusted}` : ` (${reason}).`}`;
        failures.push(
          (error instanceof ToolError ? error.message : `${service.name} ${problem}`).replaceAll(key, "[key]"),
        );
      }
    }
    throw new ToolError(failures.join("\n"));
  }

  async checkHealth(): Promise<HealthCheck[]> {
    const names = (await this.usable()).map(({ service }) => service.name);
    if (names.length) return [{ name: "Web search", status: "ok", detail: `has a key for ${names.join(", ")}` }];
    return [{ name: "Web search", status: "missing", detail: "no key", fix: this.howToSetKey() }];
  }

  private chosen(): SearchService[] {
    const choice = this.host.settings.get(searchProvider);
    return searchServices.filter(({ id }) => choice === "auto" || id === choice);
  }

  private howToSetKey(): string {
    if (this.host.editor) return 'Run "CodeBuddy: Set Web Search Key" with a key from Tavily, Brave or Firecrawl.';
    return `Set ${this.chosen().map(secretName).join(" or ")} in the environment.`;
  }

  private async usable(): Promise<{ service: SearchService; key: string }[]> {
    const found = [];
    for (const service of this.chosen()) {
      const stored = await this.host.secrets.get(secretName(service));
      const key = [stored, ...service.keyVariables.map((name) => this.host.env[name])].find((value) => value?.trim());
      if (key) found.push({ service, key: key.trim() });
    }
    return found;
  }

  private async ask(
    service: SearchService,
    key: string,
    search: SearchRequest,
    signal: AbortSignal,
  ): Promise<SearchResult[]> {
    const { name, maxQueryLength, maxQueryWords } = service;
    if (search.query.length > maxQueryLength || search.query.split(/\s+/).length > (maxQueryWords ?? Infinity)) {
      throw new ToolError(
        `${name} takes at most ${maxQueryLength} characters${maxQueryWords ? ` and ${maxQueryWords} words` : ""}. Shorten the query.`,
      );
    }
    const { path, headers, body } = service.request(search, key);
    const base = (this.host.settings.get(searchBaseUrls)[service.id] ?? service.baseUrl).replace(/\/+$/, "");
    const send = (): Promise<Response> =>
      fetch(base + path, {
        method: body ? "POST" : "GET",
        headers: { accept: "application/json", ...(body && { "content-type": "application/json" }), ...headers },
        body: body && JSON.stringify(body),
        // A redirect would carry the key to wherever it leads.
        redirect: "error",
        signal,
      });

    let response = await send();
    const wait = response.status === 429 ? retryAfter(response) : undefined;
    if (wait !== undefined && wait <= longestRetryWaitSeconds) {
      await response.body?.cancel();
      await delay(wait * 1000, undefined, { signal });
      response = await send();
    }
    const answer: unknown = await response.json().catch(() => signal.throwIfAborted());
    const detail = shorten(errorDetail.safeParse(answer).data ?? "", 300);
    const said = detail && ` (${detail})`;
    if (!response.ok) throw new ToolError(`${name} answered ${response.status}${said}. ${advice(response, detail)}`);
    const results = service.results.safeParse(answer).data;
    if (!results || detail)
      throw new ToolError(`${name} gave an answer that holds no list of results${said}. Try again later.`);
    return results;
  }
}
