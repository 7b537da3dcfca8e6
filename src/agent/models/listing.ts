// What a provider says of its own models.
import { z } from "zod";
import type { Effort } from "../../protocol/models";
import { refusalIn } from "./http";
import type { ModelInfo, Price } from "./model-info";
import type { Connection } from "./target";

/** A field that is absent, null or of another type on some server must not spoil the rest. */
const loose = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);
const tokens = loose(z.number().positive());
const supported = loose(z.object({ supported: z.boolean() }).transform((it) => it.supported));
const perMillion = loose(
  z
    .union([z.string(), z.number()])
    .transform((it) => Number(it) * 1e6)
    .pipe(z.number().min(0)),
);

/** The fields that Anthropic, Google, OpenRouter, Groq and vLLM use. */
const entry = z.object({
  id: loose(z.string()),
  name: loose(z.string()),
  supportedGenerationMethods: loose(z.array(z.string())),
  max_input_tokens: tokens,
  inputTokenLimit: tokens,
  context_length: tokens,
  context_window: tokens,
  max_model_len: tokens,
  max_tokens: tokens,
  outputTokenLimit: tokens,
  capabilities: loose(
    z.object({
      image_input: supported,
      thinking: loose(z.object({ types: loose(z.object({ adaptive: supported })) })),
    }),
  ),
  architecture: loose(z.object({ input_modalities: z.array(z.string()) })),
  supported_parameters: loose(z.array(z.string())),
  pricing: loose(
    z.object({
      prompt: perMillion,
      completion: perMillion,
      input_cache_read: perMillion,
      input_cache_write: perMillion,
    }),
  ),
});
type Entry = z.infer<typeof entry>;
const listing = z.object({ data: loose(z.array(entry)), models: loose(z.array(entry)) });

const notForChat = /embed|whisper|tts|dall-e|moderation|image|audio|realtime|transcribe|rerank/i;

function priceIn({ pricing }: Entry): Price | undefined {
  if (pricing?.prompt === undefined || pricing.completion === undefined) return undefined;
  const { prompt: input, completion: output, input_cache_read: cached, input_cache_write: cacheWrite } = pricing;
  return { input, output, cached, cacheWrite };
}

function infoIn(listed: Entry): ModelInfo {
  const noEfforts: Effort[] = [];
  const info: ModelInfo = {
    contextTokens:
      listed.max_input_tokens ??
      listed.inputTokenLimit ??
      listed.context_length ??
      listed.context_window ??
      listed.max_model_len,
    outputTokens: listed.max_tokens ?? listed.outputTokenLimit,
    vision: listed.capabilities?.image_input ?? listed.architecture?.input_modalities.includes("image"),
    adaptiveThinking: listed.capabilities?.thinking?.types?.adaptive,
    efforts: listed.supported_parameters?.includes("reasoning") === false ? noEfforts : undefined,
    price: priceIn(listed),
  };
  return Object.fromEntries(Object.entries(info).filter(([, value]) => value !== undefined));
}

function requestFor({ provider, baseUrl, apiKey = "" }: Connection): [url: string, headers: Record<string, string>] {
  switch (provider.api) {
    case "anthropic":
      return [`${baseUrl}/v1/models?limit=1000`, { "x-api-key": apiKey, "anthropic-version": "2023-06-01" }];
    case "gemini":
      return [`${baseUrl}/v1beta/models?pageSize=1000`, { "x-goog-api-key": apiKey }];
    case "ollama":
      return [`${baseUrl}/api/tags`, {}];
    default:
      return [`${baseUrl}/models`, apiKey ? { authorization: `Bearer ${apiKey}` } : {}];
  }
}

/** The chat models that a provider says it has, by name. A refusal throws an `HttpRefusal`. */
export async function listModels(connection: Connection, timeoutMs: number): Promise<Map<string, ModelInfo>> {
  const [url, headers] = requestFor(connection);
  const response = await fetch(url, { headers, redirect: "manual", signal: AbortSignal.timeout(timeoutMs) });
  const refusal = await refusalIn(response);
  if (refusal) throw refusal;
  const { data, models = [] } = listing.parse(await response.json());
  return new Map(
    (data ?? models)
      .filter(({ supportedGenerationMethods }) => supportedGenerationMethods?.includes("generateContent") ?? true)
      .map((listed) => [listed.id ?? listed.name?.replace(/^models\//, "") ?? "", infoIn(listed)] as const)
      .filter(([name]) => name && !notForChat.test(name)),
  );
}
