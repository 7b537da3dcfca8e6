import { z } from "zod";
import { defineSetting } from "../../host/settings";

export const privateHosts = defineSetting({
  key: "web.privateHosts",
  schema: z.array(z.string()),
  default: [],
  description:
    "Private and link-local places that `web_fetch` and the browser may reach: names (`wiki.corp`, `*.corp`), addresses and ranges (`10.0.0.0/8`).",
  scope: "machine",
});

export const searchProvider = defineSetting({
  key: "web.searchProvider",
  schema: z.enum(["auto", "tavily", "brave", "firecrawl"]),
  default: "auto",
  description: "The service behind `web_search`. `auto` tries those that have a key: Tavily, Brave, then Firecrawl.",
  scope: "machine",
});

export const searchBaseUrls = defineSetting({
  key: "web.searchBaseUrls",
  schema: z.object({ tavily: z.url().optional(), brave: z.url().optional(), firecrawl: z.url().optional() }),
  default: {},
  description: "Another address for a search service, such as a gateway or a Firecrawl that you host.",
  scope: "machine",
});

export const fetchTimeout = defineSetting({
  key: "web.fetchTimeout",
  schema: z.number().int().min(100).max(600_000),
  default: 30_000,
  description: "How long `web_fetch` waits for one response, in milliseconds.",
  scope: "window",
});
