import { z } from "zod";
import { shorten } from "../../base/words";
import type { WebSearch } from "../../services/web/search";
import { defineTool, type ToolContext } from "../tool";

const contentBudget = 16_000;

export const webSearch = defineTool({
  name: "web_search",
  group: "web",
  effect: "read",
  description: "Search the web. Gives titles, URLs and excerpts; read a result with web_fetch.",
  input: z.object({
    query: z.string().trim().min(1).max(500),
    maxResults: z.number().int().min(1).max(20).default(5),
    includeRawContent: z.boolean().default(false).describe("Add the start of each page"),
    timeout: z.number().int().min(100).max(120_000).default(30_000).describe("Milliseconds"),
  }),
  display: { icon: "globe", label: "Search the web", subject: ({ query }) => query },
  aliases: ["websearch", "google_web_search"],
  translate: ({ allowed_domains: only, blocked_domains: never, ...rest }) => {
    const sites = (domains: unknown, operator: string): string[] =>
      Array.isArray(domains) ? domains.map((domain) => `${operator}${domain}`) : [];
    const filters = [sites(only, "site:").join(" OR "), ...sites(never, "-site:")].filter(Boolean);
    return filters.length ? { ...rest, query: [rest.query, ...filters].join(" ") } : rest;
  },
  async run(request, { webSearch, signal }: ToolContext<{ webSearch: WebSearch }>) {
    const { service, results, failures } = await webSearch.search(request, signal);
    const entries = results.map(({ title, url, snippet, content }, index) =>
      [
        `${index + 1}. ${shorten(title, 200)}`,
        url,
        shorten(snippet.replace(/\s+/g, " "), 500),
        shorten(content ?? "", Math.floor(contentBudget / results.length)),
      ]
        .filter(Boolean)
        .join("\n"),
    );
    if (!results.length)
      entries.push(`${service.name} found nothing for "${request.query}". Try fewer or other words.`);
    else if (request.includeRawContent && !service.givesRawContent)
      entries.push(`${service.name} gives no page text: use web_fetch.`);
    if (failures.length) entries.push(`${failures.join(" ")} ${service.name} was asked instead.`);
    return { text: entries.join("\n\n"), data: { provider: service.id, results } };
  },
});
