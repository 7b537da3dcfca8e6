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
  /** How far a chunk's own history is trusted over its file's. */
  const alpha: Signal = ({ own }) =>
    fileLevel || !own ? 0 : Math.min(1, (own.churnRatio ?? 0) * Math.min(1, own.commitCount / 3));

  const bounded = (value: (candidate: Candidate) => number | undefined, indexBound = 0): Signal => {
    const values = candidates.map(value).filter((known) => known !== undefined);
    const bound = Math.max(percentilesOf(values)?.p95 ?? 0, indexBound);
    return (candidate) => {
      const x = value(candidate) ?? 0;
      return x && Math.min(1, x / bound);
    };
  };
  const normalised = (name: NumericSignal) => (level: Level) =>
    bounded((candidate) => candidate[level]?.[name], baseline[level][name]?.p95);
  const percent = (name: NumericSignal) => (level: Level) => (candidate: Candidate) =>
    (candidate[level]?.[name] ?? 0) / 100;
  const silo = (level: Level) => (candidate: Candidate) =>
    [0, 1, 0.5][candidate[level]?.blameContributorCount ?? 0] ?? 0;

  const blended = (at: (level: Level) => Signal): Signal => {
    const [own, file] = [at("own"), at("file")];
    return (candidate) => alpha(candidate) * own(candidate) + (1 - alpha(candidate)) * file(candidate);
  };
  /** A rate that rests on fewer than `enough` commits is mostly chance. */
  const damped = (at: (level: Level) => Signal, enough = 5): Signal =>
    blended((level) => {
      const signal = at(level);
      return (candidate) => signal(candidate) * Math.min(1, (candidate[level]?.commitCount ?? 0) / enough) ** 2;
    });
  const inverted =
    (signal: Signal): Signal =>
    (candidate) =>
      candidate.file ? 1 - signal(candidate) : 0;
  const ownOnly =
    (signal: Signal): Signal =>
    (candidate) =>
      alpha(candidate) * signal(candidate);

  return {
    similarity: () => (candidate) => candidate.similarity,
    age: () => blended(normalised("ageDays")),
    recency: () => inverted(blended(normalised("ageDays"))),
    churn: () => blended(normalised("commitCount")),
    stability: () => inverted(blended(normalised("commitCount"))),
    burstActivity: () => blended(normalised("recencyWeightedFreq")),
    chunkChurn: () => ownOnly(normalised("commitCount")("own")),
    chunkRelativeChurn: () => ownOnly(({ own }) => own?.churnRatio ?? 0),
    chunkSize: () => bounded(({ chunk }) => sizeOf(chunk), baseline.size),
    chunkDensity: () => bounded(({ chunk }) => densityOf(chunk), baseline.density),
    imports: () => (candidate) => Math.min(1, candidate.chunk.source.imports / 20),
    documentation: () => (candidate) => Number(candidate.chunk.source.isDocumentation),
    pathRisk: () => (candidate) => Number(namesSecurity(candidate.chunk.source.path)),
    headingRelevance: () => (candidate) => headingRelevance(candidate.chunk, queryWords),
    blockPenalty: () => (candidate) => (candidate.chunk.type === "block" ? 1 - alpha(candidate) : 0),
    bugFix: () => damped(normalised("bugFixRate"), baseline.file.commitCount?.p25 || 10),
    volatility: () => damped(normalised("churnVolatility"), 8),
    density: () => damped(normalised("changeDensity")),
    relativeChurnNorm: () => damped(normalised("relativeChurn")),
    ownership: () => damped(percent("blameDominantAuthorPct")),
    recentActivityConcentration: () => damped(percent("recentDominantAuthorPct")),
    knowledgeSilo: () => damped(silo),
  };
}

function headingRelevance({ type, name, depth = 1 }: Chunk, queryWords: string[]): number {
  if (type !== "section" || !queryWords.length) return 0;
  const heading = new Set(wordsOf(name));
  const share = queryWords.filter((word) => heading.has(word)).length / queryWords.length;
  return (share * Math.max(0, 4 - depth)) / 3;
}
