import { cachedPercent, type Usage } from "../../../src/protocol/transcript";

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const relative = new Intl.RelativeTimeFormat("en-US", { style: "narrow" });

export function tokens(count: number): string {
  return compact.format(count).replace("K", "k");
}

export function dollars(cost: number): string {
  return cost > 0 && cost < 0.001 ? "<$0.001" : `$${cost.toFixed(cost > 0 && cost < 0.1 ? 3 : 2)}`;
}

export function usageLine(usage: Usage): string {
  const { inputTokens, outputTokens, cost } = usage;
  const cached = ` (${cachedPercent(usage)}% cached)`;
  return `${tokens(inputTokens)} in${cached} · ${tokens(outputTokens)} out${cost === undefined ? "" : ` · ${dollars(cost)}`}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}

export function ago(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return relative.format(-minutes, "minute");
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), "hour");
  return minutes < 14 * 24 * 60
    ? relative.format(-Math.floor(minutes / (24 * 60)), "day")
    : new Date(time).toLocaleDateString();
}
