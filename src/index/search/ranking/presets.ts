import { ToolError } from "../../../base/errors";
import { didYouMean, similarNames } from "../../../base/similar";

export const weightKeys = [
  "similarity",
  "age",
  "recency",
  "churn",
  "stability",
  "burstActivity",
  "chunkChurn",
  "chunkRelativeChurn",
  "chunkSize",
  "chunkDensity",
  "imports",
  "documentation",
  "pathRisk",
  "headingRelevance",
  "blockPenalty",
  "bugFix",
  "volatility",
  "density",
  "relativeChurnNorm",
  "ownership",
  "recentActivityConcentration",
  "knowledgeSilo",
] as const;
export type WeightKey = (typeof weightKeys)[number];
export type Weights = Partial<Record<WeightKey, number>>;

export interface Ranking {
  name: string;
  weights: Weights;
  /** Scores by the file's history alone. */
  fileLevel: boolean;
}

// prettier-ignore
export const presets = {
  relevance: { similarity: 100 },
  recent: { similarity: 50, recency: 20, burstActivity: 15, density: 10, churn: 5 },
  stable: { similarity: 45, stability: 20, age: 15, bugFix: -15, volatility: -10 },
  proven: { similarity: 20, stability: 30, age: 30, bugFix: -15, knowledgeSilo: -10, volatility: -5 },
  onboarding: { similarity: 30, documentation: 20, stability: 20, age: 10, recentActivityConcentration: 10, ownership: -10, volatility: -10 },
  hotspots: { similarity: 20, chunkChurn: 15, chunkRelativeChurn: 15, burstActivity: 15, volatility: 15, chunkSize: 10, bugFix: 10, blockPenalty: -15 },
  bugHunt: { similarity: 25, burstActivity: 20, volatility: 20, relativeChurnNorm: 15, bugFix: 15, recency: 5, blockPenalty: -5 },
  dangerous: { similarity: 10, bugFix: 35, volatility: 25, knowledgeSilo: 20, burstActivity: 10, blockPenalty: -5 },
  techDebt: { similarity: 15, age: 15, bugFix: 15, churn: 10, chunkChurn: 10, volatility: 10, knowledgeSilo: 10, density: 10, blockPenalty: -5 },
  securityAudit: { similarity: 25, volatility: 20, age: 15, bugFix: 15, pathRisk: 15, ownership: 10 },
  codeReview: { similarity: 30, recency: 15, chunkChurn: 15, recentActivityConcentration: 15, burstActivity: 10, density: 10, chunkRelativeChurn: 10, blockPenalty: -10 },
  refactoring: { similarity: 15, chunkSize: 30, chunkChurn: 15, chunkDensity: 10, chunkRelativeChurn: 10, volatility: 10, bugFix: 5, age: 5, blockPenalty: -10 },
  ownership: { similarity: 35, ownership: 35, knowledgeSilo: 30 },
  decomposition: { similarity: 40, chunkSize: 40, chunkDensity: 20 },
  documentationRelevance: { similarity: 50, headingRelevance: 30, documentation: 20 },
} satisfies Record<string, Weights>;

export type PresetName = keyof typeof presets;
export const presetNames = Object.keys(presets) as PresetName[];

const fileLevelPresets: PresetName[] = ["proven", "onboarding", "securityAudit", "ownership"];
const keysWithoutGit: string[] = [
  "similarity",
  "chunkSize",
  "chunkDensity",
  "imports",
  "documentation",
  "pathRisk",
  "headingRelevance",
] satisfies WeightKey[];

/** Reads a preset's name, or `{"custom": {key: weight}}` as JSON. */
export function parseRanking(rerank = "relevance"): Ranking {
  if (rerank.trimStart().startsWith("{")) return { name: "custom", weights: parseWeights(rerank), fileLevel: false };
  const name = presetNames.find((preset) => preset === rerank);
  if (name) return { name, weights: presets[name], fileLevel: fileLevelPresets.includes(name) };
  const hint = didYouMean(similarNames(rerank, presetNames));
  throw new ToolError(`Unknown rerank preset "${rerank}".${hint} The presets are ${presetNames.join(", ")}.`);
}

function parseWeights(json: string): Weights {
  let custom: unknown;
  try {
    custom = (JSON.parse(json) as { custom?: unknown }).custom;
  } catch {
    // Reported below, with the right form.
  }
  const entries = custom && typeof custom === "object" ? Object.entries(custom) : [];
  for (const [key, weight] of entries) {
    if (!weightKeys.includes(key as WeightKey)) {
      const hint = didYouMean(similarNames(key, weightKeys));
      throw new ToolError(`Unknown rerank weight "${key}".${hint} The weights are ${weightKeys.join(", ")}.`);
    }
    if (!Number.isFinite(weight)) throw new ToolError(`The rerank weight "${key}" must be a number.`);
  }
  const used = entries.filter(([, weight]) => weight !== 0);
  if (used.length) return Object.fromEntries(used);
  throw new ToolError('Custom weights need one that is not zero, as in {"custom": {"similarity": 0.6, "churn": 0.4}}.');
}

export function usesHistory({ weights }: Ranking): boolean {
  return Object.keys(weights).some((key) => !keysWithoutGit.includes(key));
}

export function usesBlame({ weights }: Ranking): boolean {
  return "ownership" in weights || "knowledgeSilo" in weights;
}
