import path from "node:path";
import { ToolError } from "../../../base/errors";
import type { Setting } from "../../../host/settings";
import type { Passage } from "../chunks/passage";
import * as settings from "../settings";

export const defaultModel = "Xenova/all-MiniLM-L6-v2";

export interface Embedder {
  /** Vectors of length 1, in the order of `passages`. */
  embed(passages: Passage[], signal: AbortSignal, pause?: () => Promise<void>): Promise<Float32Array[]>;
  close(): Promise<void>;
}

export type ActiveChoice = { model: string; queryPrefix: string; documentPrefix: string } & (
  { provider: "local"; modelsFolder: string } | { provider: "ollama" | "openai-compatible"; baseUrl: string }
);

export type EmbeddingChoice = { provider: "off" } | ActiveChoice;

/** What the user's settings and environment ask for. */
export function chooseEmbedding(
  setting: <T>(setting: Setting<T>) => T,
  dataHome: string,
  env: NodeJS.ProcessEnv,
): EmbeddingChoice {
  const provider =
    settings.embeddingProviders.find((name) => name === env.CODEBUDDY_EMBEDDINGS) ??
    setting(settings.embeddingProvider);
  const model = setting(settings.embeddingModel).trim();
  const baseUrl = setting(settings.embeddingBaseUrl).trim().replace(/\/+$/, "");
  const prefixes = { queryPrefix: setting(settings.queryPrefix), documentPrefix: setting(settings.documentPrefix) };
  switch (provider) {
    case "off":
      return { provider };
    case "local":
      return { provider, ...prefixes, model: model || defaultModel, modelsFolder: path.join(dataHome, "models") };
    case "ollama":
      return {
        provider,
        ...prefixes,
        model: model || "nomic-embed-text",
        baseUrl: baseUrl || "http://127.0.0.1:11434",
      };
    case "openai-compatible":
      return { provider, ...prefixes, model: model || "text-embedding-3-small", baseUrl };
  }
}

/** Scales it to length 1, in place. */
export function normalise(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector));
  if (!Number.isFinite(length)) throw new ToolError("The embedding model gave a vector that is not all numbers.");
  for (let i = 0; length && i < vector.length; i++) vector[i]! /= length;
  return vector;
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i]! * b[i]!;
  return sum;
}
