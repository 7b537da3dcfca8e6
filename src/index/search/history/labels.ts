import { numericSignals, rounded, type GitSignals, type NumericSignal } from "./signals";

export interface Percentiles {
  count: number;
  min: number;
  p25: number;
  p50: number;
  p75: number;
  p95: number;
  max: number;
}

export type Distributions = Partial<Record<NumericSignal, Percentiles>>;

type Step = "p25" | "p50" | "p75" | "p95";

export const scales = {
  commitCount: { p25: "low", p50: "typical", p75: "high", p95: "extreme" },
  ageDays: { p25: "recent", p50: "typical", p75: "old", p95: "legacy" },
  bugFixRate: { p50: "healthy", p75: "concerning", p95: "critical" },
  churnVolatility: { p75: "stable", p95: "erratic" },
  relativeChurn: { p75: "normal", p95: "high" },
} satisfies Partial<Record<NumericSignal, Partial<Record<Step, string>>>>;

export type Labels = Partial<Record<keyof typeof scales, string>>;

export function percentilesOf(values: readonly number[]): Percentiles | undefined {
  if (!values.length) return undefined;
  const sorted = Float64Array.from(values).sort();
  const at = (share: number): number => {
    const place = share * (sorted.length - 1);
    const below = sorted[Math.floor(place)]!;
    return rounded(below + (sorted[Math.ceil(place)]! - below) * (place % 1));
  };
  return { count: sorted.length, min: at(0), p25: at(0.25), p50: at(0.5), p75: at(0.75), p95: at(0.95), max: at(1) };
}

export function distributionsOf(all: readonly GitSignals[]): Distributions {
  const distributions: Distributions = {};
  for (const name of numericSignals) {
    const values: number[] = [];
    for (const signals of all) if (signals[name] !== undefined) values.push(signals[name]);
    if (values.length) distributions[name] = percentilesOf(values);
  }
  return distributions;
}

/** The label of the highest percentile that each value reaches among its peers, or else the first. */
export function labelsOf(signals: GitSignals, peers: Distributions): Labels {
  const labels: Labels = {};
  for (const [name, scale] of Object.entries(scales) as [keyof Labels, Record<Step, string>][]) {
    const [value, percentiles] = [signals[name], peers[name]];
    if (value === undefined || !percentiles) continue;
    const steps = Object.keys(scale) as Step[];
    // Where most values are equal, they reach every percentile. A tie with the least or the median is not high.
    const reaches = (step: Step): boolean =>
      value >= percentiles[step] && value > percentiles.min && (step <= "p50" || value > percentiles.p50);
    labels[name] = scale[steps.findLast(reaches) ?? steps[0]!];
  }
  return labels;
}

/** What a reviewer should know, in a few words each. One or two commits are too few to judge by. */
export function risksOf(signals: GitSignals, labels: Labels): string[] {
  if (signals.commitCount < 3) return [];
  return [
    ["high", "extreme"].includes(labels.commitCount ?? "") && `${labels.commitCount} churn`,
    ["concerning", "critical"].includes(labels.bugFixRate ?? "") && `${labels.bugFixRate} bug-fix rate`,
    labels.churnVolatility === "erratic" && "erratic changes",
    labels.relativeChurn === "high" && "often rewritten",
  ].filter((risk) => risk !== false);
}
