import type { Chunk } from "../chunks/chunk";
import { namesSecurity, wordsOf } from "../chunks/words";
import { percentilesOf, type Distributions } from "../history/labels";
import type { GitSignals, NumericSignal } from "../history/signals";
import type { Ranking, WeightKey } from "./presets";

export interface Candidate {
  chunk: Chunk;
  /** From 0 to 1. */
  similarity: number;
  file?: GitSignals;
  own?: GitSignals;
}

/** The whole index, against which a handful of results is measured. */
export interface Baseline {
  file: Distributions;
  own: Distributions;
  /** The 95th percentiles of `sizeOf` and `densityOf`. */
  size: number;
  density: number;
}

export interface Scored<T> {
  candidate: T;
  score: number;
  /** Each weighted signal's value, from 0 to 1. */
  signals: Partial<Record<WeightKey, number>>;
}

type Level = "file" | "own";
type Signal = (candidate: Candidate) => number;

const enoughCommits = 5;

export function sizeOf(chunk: Chunk): number {
  return chunk.type === "function" || chunk.type === "test" ? chunk.symbolLines : 0;
}

export function densityOf(chunk: Chunk): number {
  return chunk.characters / Math.max(1, chunk.endLine - chunk.startLine + 1);
}

/** Scores each candidate as Σ weight × signal / Σ |weight|, best first. Ties keep their order. */
export function rerank<T extends Candidate>(
  candidates: T[],
  ranking: Ranking,
  baseline: Baseline,
  queryWords: string[] = [],
): Scored<T>[] {
  const makers = signalMakers(candidates, ranking.fileLevel, baseline, queryWords);
  const terms = (Object.entries(ranking.weights) as [WeightKey, number][]).map(([key, weight]) => ({
    key,
    weight,
    signal: makers[key](),
  }));
  const total = terms.reduce((sum, { weight }) => sum + Math.abs(weight), 0);
  return candidates
    .map((candidate) => {
      const scored: Scored<T> = { candidate, score: 0, signals: {} };
      for (const { key, weight, signal } of terms) {
        scored.score += (weight * (scored.signals[key] = signal(candidate))) / total;
      }
      return scored;
    })
    .sort((a, b) => b.score - a.score);
}

function signalMakers(
  candidates: Candidate[],
  fileLevel: boolean,
  baseline: Baseline,
  queryWords: string[],
): Record<WeightKey, () => Signal> {
  // A chunk is judged by its own commits. Its file's stand in only where those are not known.
  const level: Level = !fileLevel && candidates.some(({ own }) => own) ? "own" : "file";
  const commits: Signal = (candidate) => candidate[level]?.commitCount ?? 0;

  const bounded = (value: (candidate: Candidate) => number | undefined, indexBound = 0): Signal => {
    const values = candidates.map(value).filter((known) => known !== undefined);
    const bound = Math.max(percentilesOf(values)?.p95 ?? 0, indexBound);
    return (candidate) => {
      const x = value(candidate) ?? 0;
      return x && Math.min(1, x / bound);
    };
  };
  const normalised = (name: NumericSignal): Signal =>
    bounded((candidate) => candidate[level]?.[name], baseline[level][name]?.p95);
  const percent =
    (name: NumericSignal): Signal =>
    (candidate) =>
      (candidate[level]?.[name] ?? 0) / 100;
  /** Most code has one commit or none, so a percentile would give one commit the same score as twenty. */
  const churn: Signal = (candidate) =>
    Math.min(1, Math.log1p(commits(candidate)) / Math.log1p(baseline[level].commitCount?.max || 1));
  /** A chunk that was not changed lately has no age until its blame is read, but is no younger than its file. */
  const age = (): Signal =>
    bounded((candidate) => candidate[level]?.ageDays ?? candidate.file?.ageDays, baseline[level].ageDays?.p95);

  /** A rate that rests on few commits is mostly chance. */
  const damped =
    (signal: Signal): Signal =>
    (candidate) =>
      signal(candidate) * Math.min(1, commits(candidate) / enoughCommits) ** 2;
  const inverted =
    (signal: Signal): Signal =>
    (candidate) =>
      candidate.file ? 1 - signal(candidate) : 0;
  const ownOnly = (signal: Signal): Signal => (level === "own" ? signal : () => 0);

  return {
    similarity: () => (candidate) => candidate.similarity,
    age,
    recency: () => inverted(age()),
    churn: () => churn,
    stability: () => inverted(churn),
    burstActivity: () => damped(normalised("recencyWeightedFreq")),
    chunkChurn: () => ownOnly(churn),
    chunkRelativeChurn: () => ownOnly(damped(({ own }) => own?.churnRatio ?? 0)),
    chunkSize: () => bounded(({ chunk }) => sizeOf(chunk), baseline.size),
    chunkDensity: () => bounded(({ chunk }) => densityOf(chunk), baseline.density),
    imports: () => (candidate) => Math.min(1, candidate.chunk.source.imports / 20),
    documentation: () => (candidate) => Number(candidate.chunk.source.isDocumentation),
    pathRisk: () => (candidate) => Number(namesSecurity(candidate.chunk.source.path)),
    headingRelevance: () => (candidate) => headingRelevance(candidate.chunk, queryWords),
    blockPenalty: () => (candidate) => Number(candidate.chunk.type === "block"),
    bugFix: () => damped(percent("bugFixRate")),
    volatility: () => damped(normalised("churnVolatility")),
    density: () => damped(normalised("changeDensity")),
    relativeChurnNorm: () => damped(normalised("relativeChurn")),
    ownership: () => damped(percent("blameDominantAuthorPct")),
    recentActivityConcentration: () => damped(percent("recentDominantAuthorPct")),
    knowledgeSilo: () => damped((candidate) => [0, 1, 0.5][candidate[level]?.blameContributorCount ?? 0] ?? 0),
  };
}

function headingRelevance({ type, name, depth = 1 }: Chunk, queryWords: string[]): number {
  if (type !== "section" || !queryWords.length) return 0;
  const heading = new Set(wordsOf(name));
  const share = queryWords.filter((word) => heading.has(word)).length / queryWords.length;
  return (share * Math.max(0, 4 - depth)) / 3;
}
