import { expect, test } from "vitest";
import { openCore } from "../../support/core";
import { reply, startSite, type Route } from "./site";

const paths = { tavily: "/search", brave: "/res/v1/web/search", firecrawl: "/v2/search" };
type Service = keyof typeof paths;
const json = (status: number, body: unknown, headers = {}) =>
  reply(status, "application/json", JSON.stringify(body), headers);

async function search(answers: Partial<Record<Service, Route>>, args: object = {}) {
  const services = Object.keys(answers) as Service[];
  const site = await startSite(Object.fromEntries(services.map((id) => [paths[id], answers[id]!])));
  const { call } = await openCore({
    env: Object.fromEntries(services.map((id) => [`${id.toUpperCase()}_API_KEY`, `sample-${id}`])),
    settings: { "web.searchBaseUrls": { tavily: site.url, brave: site.url, firecrawl: site.url } },
  });
  return { ...(await call("web_search", { query: "a & b", ...args })), requests: site.requests };
}

const hit = { title: "Title", url: "https://docs.test/a" };
const found = "1. Title\nhttps://docs.test/a\nAbout it";

test("Tavily", async () => {
  const tavily = json(200, { results: [{ ...hit, content: "About it", score: 0.9, raw_content: "Whole page" }] });
  const { text, requests } = await search({ tavily }, { maxResults: 3, includeRawContent: true });
  expect(text).toBe(`${found}\nWhole page`);
  expect(requests[0]).toMatchObject({ method: "POST", headers: { authorization: "Bearer sample-tavily" } });
  expect(JSON.parse(requests[0].body)).toEqual({
    query: "a & b",
    max_results: 3,
    search_depth: "basic",
    include_raw_content: true,
  });
});

test("Brave", async () => {
  const { text, requests } = await search({
    brave: json(200, {
      type: "search",
      web: { results: [{ ...hit, description: "About <strong>it</strong> &amp; more" }] },
    }),
  });
  expect(text).toBe(`${found} & more`);
  expect(requests[0]).toMatchObject({
    method: "GET",
    url: `${paths.brave}?q=a+%26+b&count=5&text_decorations=false`,
    headers: { "x-subscription-token": "sample-brave" },
  });
});

test("Firecrawl", async () => {
  const firecrawl = json(200, {
    success: true,
    data: { web: [{ ...hit, description: "About it", markdown: "# Page" }] },
  });
  const { text, requests } = await search({ firecrawl }, { includeRawContent: true });
  expect(text).toBe(`${found}\n# Page`);
  expect(requests[0].headers.authorization).toBe("Bearer sample-firecrawl");
  expect(JSON.parse(requests[0].body)).toEqual({
    query: "a & b",
    limit: 5,
    timeout: 30_000,
    scrapeOptions: { formats: ["markdown"] },
  });
});

test.each([
  ["tavily", { results: [] }],
  ["brave", { type: "search", query: {} }],
  ["firecrawl", { success: true, data: {} }],
])("%s finding nothing is an answer", async (service, body) => {
  const { text, outcome } = await search({ [service]: json(200, body) });
  expect([outcome, text]).toEqual(["ok", expect.stringContaining('found nothing for "a & b"')]);
});

test.each([
  ["tavily", json(401, { detail: { error: "Bad key sample-tavily" } }), "(Bad key [key]). The key was not accepted"],
  ["tavily", json(432, { detail: { error: "Over the plan" } }), "credits are used up"],
  ["tavily", json(429, {}, { "retry-after": "60" }), "try again in 60 seconds"],
  [
    "brave",
    json(422, { error: { code: "SUBSCRIPTION_TOKEN_INVALID", detail: "Invalid" } }),
    "The key was not accepted",
  ],
  ["brave", reply(200, "text/html", "<p>Sign in</p>"), "holds no list of results"],
  ["firecrawl", json(402, { success: false, error: "Payment required" }), "credits are used up"],
  ["firecrawl", json(200, { success: false, error: "Failed" }), "holds no list of results (Failed)"],
  ["firecrawl", reply(502, "text/html", "Bad gateway"), "try again later"],
])("an error of %s names its cause (%#)", async (service, route, message) => {
  expect(await search({ [service]: route })).toMatchObject({ isError: true, text: expect.stringContaining(message) });
});

test("waits out Brave's per-second limit", async () => {
  const answers = [
    json(429, {}, { "x-ratelimit-reset": "0, 1419704" }),
    json(200, { web: { results: [{ ...hit, description: "About it" }] } }),
  ];
  expect((await search({ brave: (response) => answers.shift()!(response) })).text).toBe(found);
});

test("goes on to the next service that has a key, and says so", async () => {
  const { text } = await search({ tavily: json(500, {}), brave: json(200, { web: { results: [hit] } }) });
  expect(text).toMatch(/^1\. Title[^]*Tavily answered 500.*Brave was asked instead/);
});

test("a query past a service's limit is not sent, and a silent service times out", async () => {
  expect(await search({ brave: "" }, { query: "a ".repeat(51) })).toMatchObject({
    text: expect.stringContaining("50 words"),
    requests: [],
  });
  expect((await search({ tavily: () => undefined }, { timeout: 200 })).text).toContain("did not answer within 0.2 s");
});

test("without a key, says how to get one in", async () => {
  expect((await search({})).text).toContain("Set TAVILY_API_KEY or BRAVE_API_KEY or FIRECRAWL_API_KEY");
});
