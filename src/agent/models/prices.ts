import { calcPrice } from "@pydantic/genai-prices";
import type { Settings } from "../../host/settings";
import type { Usage } from "../../protocol/transcript";
import { pricesSetting } from "./settings";
import type { ModelTarget } from "./target";

export interface TokenCounts extends Omit<Usage, "cost"> {
  /** Of the input, what was written to the provider's cache. */
  cacheWriteTokens: number;
}

/** The bundled list of public prices and context windows. Nothing is fetched. */
function listed({ provider, model }: ModelTarget, counts: Partial<TokenCounts>): ReturnType<typeof calcPrice> {
  const usage = {
    input_tokens: counts.inputTokens,
    output_tokens: counts.outputTokens,
    cache_read_tokens: counts.cachedTokens,
    cache_write_tokens: counts.cacheWriteTokens,
  };
  try {
    return calcPrice(usage, model, { providerId: provider.id }) ?? calcPrice(usage, model);
  } catch {
    return null;
  }
}

export function listedContextWindow(target: ModelTarget): number | undefined {
  return listed(target, {})?.model.context_window;
}

/** US dollars, or undefined when the price is not known. A model on the user's own machine or plan has none. */
export function costOf(target: ModelTarget, counts: TokenCounts, settings: Settings): number | undefined {
  const price = settings.get(pricesSetting)[target.model];
  if (!price)
    return target.provider.isLocal || target.provider.key === "none" ? undefined : listed(target, counts)?.total_price;
  const { inputTokens, outputTokens, cachedTokens } = counts;
  return (
    ((inputTokens - cachedTokens) * price.input +
      cachedTokens * (price.cached ?? price.input) +
      outputTokens * price.output) /
    1e6
  );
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
