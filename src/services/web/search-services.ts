import { z } from "zod";

export interface SearchRequest {
  query: string;
  maxResults: number;
  includeRawContent: boolean;
  timeout: number;
}

export interface SearchResult {
  title: string;
  url: string;
  snippet: string;
  content?: string;
}

/** A search service is data: how to ask it, and how to read its answer. */
export interface SearchService {
  id: "tavily" | "brave" | "firecrawl";
  name: string;
  baseUrl: string;
  keyVariables: string[];
  maxQueryLength: number;
  maxQueryWords?: number;
  givesRawContent: boolean;
  request(search: SearchRequest, key: string): { path: string; headers: Record<string, string>; body?: object };
  results: z.ZodType<SearchResult[]>;
}

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? "");

const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#x27": "'", "#39": "'" };

function unescapeHtml(html: string): string {
  return html.replace(/<\/?strong>/g, "").replace(/&(#?\w+);/g, (whole, name: string) => entities[name] ?? whole);
}

const tavily: SearchService = {
  id: "tavily",
  name: "Tavily",
  baseUrl: "https://api.tavily.com",
  keyVariables: ["TAVILY_API_KEY"],
  maxQueryLength: 400,
  givesRawContent: true,
  request: ({ query, maxResults, includeRawContent }, key) => ({
    path: "/search",
    headers: { authorization: `Bearer ${key}` },
    body: { query, max_results: maxResults, search_depth: "basic", include_raw_content: includeRawContent },
  }),
  results: z
    .object({ results: z.array(z.object({ title: text, url: z.string(), content: text, raw_content: text })) })
    .transform(({ results }) =>
      results.map(({ title, url, content, raw_content }) => ({
        title,
        url,
        snippet: content,
        content: raw_content || undefined,
      })),
    ),
};

const brave: SearchService = {
  id: "brave",
  name: "Brave",
  baseUrl: "https://api.search.brave.com",
  keyVariables: ["BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY"],
  maxQueryLength: 400,
  maxQueryWords: 50,
  givesRawContent: false,
  request: ({ query, maxResults }, key) => ({
    path: `/res/v1/web/search?${new URLSearchParams({ q: query, count: String(maxResults), text_decorations: "false" })}`,
    headers: { "x-subscription-token": key },
  }),
  // With nothing found, the answer has no `web` at all.
  results: z
    .object({
      type: z.literal("search").optional(),
      web: z.object({ results: z.array(z.object({ title: text, url: z.string(), description: text })) }).nullish(),
    })
    .transform(({ web }) =>
      (web?.results ?? []).map(({ title, url, description }) => ({
        title: unescapeHtml(title),
        url,
        snippet: unescapeHtml(description),
      })),
    ),
};

const firecrawl: SearchService = {
  id: "firecrawl",
  name: "Firecrawl",
  baseUrl: "https://api.firecrawl.dev",
  keyVariables: ["FIRECRAWL_API_KEY"],
  maxQueryLength: 500,
  givesRawContent: true,
  request: ({ query, maxResults, includeRawContent, timeout }, key) => ({
    path: "/v2/search",
    headers: { authorization: `Bearer ${key}` },
    body: {
      query,
      limit: maxResults,
      timeout,
      scrapeOptions: includeRawContent ? { formats: ["markdown"] } : undefined,
    },
  }),
  results: z
    .object({
      data: z.object({
        web: z.array(z.object({ title: text, url: z.string(), description: text, markdown: text })).nullish(),
      }),
    })
    .transform(({ data }) =>
      (data.web ?? []).map(({ title, url, description, markdown }) => ({
        title,
        url,
        snippet: description,
        content: markdown || undefined,
      })),
    ),
};

export const searchServices = [tavily, brave, firecrawl];

/** Where the editor keeps a service's key. */
export function secretName(service: SearchService): string {
  return service.keyVariables[0]!;
}

/** The three services' ways to word an error. */
export const errorDetail = z.union([
  z.object({ detail: z.object({ error: z.string() }) }).transform(({ detail }) => detail.error),
  z
    .object({ error: z.object({ code: text, detail: text }) })
    .transform(({ error }) => `${error.code} ${error.detail}`.trim()),
  z.object({ error: z.string() }).transform(({ error }) => error),
]);
