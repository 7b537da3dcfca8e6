// `npm run refresh-models [-- FILE|URL]`: rewrites the model catalogue from LiteLLM's public list (MIT licence).
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Catalogue } from "../src/agent/models/catalogue";
import type { ModelInfo, Price } from "../src/agent/models/model-info";
import { efforts, type Effort } from "../src/protocol/models";

const published = "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json";

/** Our provider for each of the list's. */
const providers: Record<string, string> = {
  anthropic: "anthropic",
  openai: "openai",
  gemini: "google",
  xai: "xai",
  deepseek: "deepseek",
  zai: "glm",
  dashscope: "qwen",
  groq: "groq",
  mistral: "mistral",
  moonshot: "moonshot",
  openrouter: "openrouter",
  azure: "azure",
  bedrock_converse: "bedrock",
  "vertex_ai-anthropic_models": "vertex",
  "vertex_ai-language-models": "vertex",
};

type Entry = Record<string, unknown>;

const number = (value: unknown) => (typeof value === "number" ? value : undefined);
const perMillion = (value: unknown) => (typeof value === "number" ? Number((value * 1e6).toPrecision(6)) : undefined);

function rates(entry: Entry, suffix = ""): Price | undefined {
  const [input, output, cached, cacheWrite] = [
    "input_cost_per_token",
    "output_cost_per_token",
    "cache_read_input_token_cost",
    "cache_creation_input_token_cost",
  ].map((name) => perMillion(entry[name + suffix]));
  // The list writes 0 where a provider has no charge of its own for writing to the cache.
  return input === undefined || output === undefined
    ? undefined
    : { input, output, cached, cacheWrite: cacheWrite || undefined };
}

function priceOf(entry: Entry): Price | undefined {
  const ranges = (entry.tiered_pricing ?? []) as (Entry & { range: number[] })[];
  const thresholds = Object.keys(entry).flatMap(
    (key) => /^input_cost_per_token_above_(\d+)k_tokens$/.exec(key)?.[1] ?? [],
  );
  const tiers = [
    ...ranges.slice(1).map((tier) => ({ above: tier.range[0]!, price: rates(tier) })),
    ...thresholds.map((k) => ({ above: Number(k) * 1000, price: rates(entry, `_above_${k}k_tokens`) })),
  ].flatMap(({ above, price }) => (price ? [{ above, ...price }] : []));
  const base = rates(entry) ?? (ranges[0] && rates(ranges[0]));
  return base && { ...base, tiers: tiers.length ? tiers : undefined };
}

function effortsOf(entry: Entry): Effort[] {
  const listed = entry.reasoning_effort_levels as string[] | undefined;
  const isUsual = (effort: Effort) => ["low", "medium", "high"].includes(effort);
  return efforts.filter((effort) =>
    listed ? listed.includes(effort) : (entry[`supports_${effort}_reasoning_effort`] ?? isUsual(effort)),
  );
}

function infoOf(entry: Entry): ModelInfo {
  const isClaude = entry.supports_adaptive_thinking !== undefined || entry.litellm_provider === "anthropic";
  return {
    contextTokens: number(entry.max_input_tokens),
    outputTokens: number(entry.max_output_tokens),
    price: priceOf(entry),
    vision: entry.supports_vision === true,
    efforts: entry.supports_reasoning ? effortsOf(entry) : [],
    adaptiveThinking: entry.supports_adaptive_thinking === true || undefined,
    addsTools: (isClaude ? entry.supports_mid_conversation_system : entry.supports_tool_search) === true || undefined,
    retires: entry.deprecation_date as string | undefined,
  };
}

const [source = published] = process.argv.slice(2);
const text =
  URL.canParse(source) && /^https?:/.test(source) ? await (await fetch(source)).text() : readFileSync(source, "utf8");
const catalogue: Catalogue = Object.fromEntries(Object.values(providers).map((provider) => [provider, {}]));
for (const [key, entry] of Object.entries(JSON.parse(text) as Record<string, Entry>).sort(([a], [b]) =>
  a < b ? -1 : 1,
)) {
  const listedAs = String(entry.litellm_provider);
  const models = catalogue[providers[listedAs] ?? ""];
  if (!models || !["chat", "responses"].includes(String(entry.mode)) || !entry.supports_function_calling) continue;
  const name = key.replace(new RegExp(`^(${listedAs}|vertex_ai)/`), "");
  // Azure and Bedrock have a further entry for each region that costs more.
  if (!/^(azure|bedrock)/.test(listedAs) || !name.includes("/")) models[name] = infoOf(entry);
}

// One model to a line, so that a refresh can be reviewed.
const lines = (values: Record<string, string>) =>
  `{\n${Object.entries(values)
    .map(([key, value]) => `${JSON.stringify(key)}:${value}`)
    .join(",\n")}\n}`;
const mapValues = <T>(values: Record<string, T>, write: (value: T) => string) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, write(value)]));
const file = path.join(import.meta.dirname, "../src/agent/models/catalogue.generated.json");
writeFileSync(file, `${lines(mapValues(catalogue, (models) => lines(mapValues(models, JSON.stringify))))}\n`);
console.log(`${Object.values(catalogue).flatMap(Object.keys).length} models`);
