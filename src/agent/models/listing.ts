import { z } from "zod";
import type { Connection } from "./target";

const listing = z.object({
  data: z.array(z.object({ id: z.string() })).optional(),
  models: z
    .array(z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()).optional() }))
    .optional(),
});

const notForChat = /embed|whisper|tts|dall-e|moderation|image|audio|realtime|transcribe|rerank/i;

function requestFor({ provider, baseUrl, apiKey = "" }: Connection): [url: string, headers: Record<string, string>] {
  switch (provider.protocol) {
    case "anthropic":
      return [`${baseUrl}/v1/models?limit=1000`, { "x-api-key": apiKey, "anthropic-version": "2023-06-01" }];
    case "google":
      return [`${baseUrl}/v1beta/models?pageSize=1000`, { "x-goog-api-key": apiKey }];
    case "ollama":
      return [`${baseUrl}/api/tags`, {}];
    default:
      return [`${baseUrl}/models`, apiKey ? { authorization: `Bearer ${apiKey}` } : {}];
  }
}

/** The chat models that a provider says it has. A refusal throws an error with its `status`. */
export async function listModels(connection: Connection, timeoutMs: number): Promise<string[]> {
  const [url, headers] = requestFor(connection);
  const response = await fetch(url, { headers, redirect: "error", signal: AbortSignal.timeout(timeoutMs) });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  const { data, models = [] } = listing.parse(await response.json());
  const names =
    data?.map(({ id }) => id) ??
    models
      .filter(({ supportedGenerationMethods }) => supportedGenerationMethods?.includes("generateContent") ?? true)
      .map(({ name }) => name.replace(/^models\//, ""));
  return names.filter((name) => !notForChat.test(name));
}
