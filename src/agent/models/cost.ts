import type { Usage } from "../../protocol/transcript";
import type { Price } from "./model-info";

export interface TokenCounts extends Usage {
  /** Of the input, what was written to the provider's cache. */
  cacheWriteTokens: number;
}

/** One request's cost in US dollars: what the provider says it charged, or else what the price comes to. */
export function costOf(counts: TokenCounts, price: Price | undefined): number | undefined {
  if (counts.cost !== undefined || !price) return counts.cost;
  const { inputTokens, outputTokens, cachedTokens, cacheWriteTokens } = counts;
  const {
    input,
    output,
    cached = input,
    cacheWrite = input,
  } = price.tiers?.findLast(({ above }) => inputTokens > above) ?? price;
  const plainTokens = inputTokens - cachedTokens - cacheWriteTokens;
  return (plainTokens * input + cachedTokens * cached + cacheWriteTokens * cacheWrite + outputTokens * output) / 1e6;
}

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    cost: a.cost === undefined ? b.cost : a.cost + (b.cost ?? 0),
  };
}

export const noUsage: Usage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0 };
