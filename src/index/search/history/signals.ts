import { lineCount, type LineRange } from "./line-tracking";
import type { BlameRun } from "./log";
import type { FileRevision } from "./timeline";

export const secondsPerDay = 86_400;
export const fileWindowDays = 365;
export const chunkWindowDays = 183;

export interface GitSignals {
  commitCount: number;
  /** Whole days since the last commit, however long ago. Absent for a chunk that neither hunks nor blame date. */
  ageDays?: number;
  /** Seconds since 1970. */
  lastModifiedAt?: number;
  /** The tickets that the commit messages name. */
  taskIds: string[];
  /** Percent of commits that are fixes, by their message or their branch. Typo, lint, test and CI fixes are not. */
  bugFixRate: number;
  /** Lines added and deleted, per line. */
  relativeChurn: number;
  /** Commits, each fading by a tenth a day. */
  recencyWeightedFreq: number;
  /** Commits a month. */
  changeDensity: number;
  /** The standard deviation of the days between commits. */
  churnVolatility: number;
  /** A chunk's share of its file's commits. */
  churnRatio?: number;
  /** These four count authors by their commits. */
  recentDominantAuthor?: string;
  recentDominantAuthorPct?: number;
  recentAuthors: string[];
  recentContributorCount: number;
  /** These four count authors by the lines that are theirs today. */
  blameDominantAuthor?: string;
  blameDominantAuthorPct?: number;
  blameAuthors?: string[];
  blameContributorCount?: number;
}

export const numericSignals = [
  "commitCount",
  "ageDays",
  "bugFixRate",
  "relativeChurn",
  "recencyWeightedFreq",
  "changeDensity",
  "churnVolatility",
  "churnRatio",
  "recentDominantAuthorPct",
  "recentContributorCount",
  "blameDominantAuthorPct",
  "blameContributorCount",
] as const satisfies (keyof GitSignals)[];
export type NumericSignal = (typeof numericSignals)[number];

export const signalNames: (keyof GitSignals)[] = [
  ...numericSignals,
  "lastModifiedAt",
  "taskIds",
  "recentDominantAuthor",
  "recentAuthors",
  "blameDominantAuthor",
  "blameAuthors",
];

export function rounded(value: number, places = 2): number {
  return Math.round(value * 10 ** places) / 10 ** places;
}

/** The signals of `lines` lines that `revisions` changed. `lastTime` dates them when there is no revision. */
export function signalsOf(
  revisions: readonly FileRevision[],
  lines: number,
  now: number,
  lastTime?: number,
): GitSignals {
  const n = revisions.length;
  const times = revisions.map(({ commit }) => commit.time).sort((a, b) => a - b);
  const last = times.at(-1) ?? lastTime;
  const daysAgo = (time: number): number => Math.max(0, now - time) / secondsPerDay;
  const gaps = times.slice(1).map((time, i) => (time - times[i]!) / secondsPerDay);
  const meanGap = sum(gaps) / gaps.length;
  const authors = shares(revisions.map(({ commit }) => [commit.author, 1]));
  return {
    commitCount: n,
    ...(last !== undefined && { ageDays: Math.floor(daysAgo(last)), lastModifiedAt: last }),
    taskIds: [...new Set(revisions.flatMap(({ commit }) => commit.taskIds))],
    bugFixRate: n && Math.round((100 * revisions.filter(({ isFix }) => isFix).length) / n),
    relativeChurn: rounded(sum(revisions.map(({ changed }) => changed)) / Math.max(1, lines)),
    recencyWeightedFreq: rounded(sum(times.map((time) => Math.exp(-0.1 * daysAgo(time))))),
    changeDensity: rounded(n / Math.max(1, sum(gaps) / 30)),
    churnVolatility: gaps.length && rounded(Math.sqrt(sum(gaps.map((gap) => (gap - meanGap) ** 2)) / gaps.length)),
    ...(n > 0 && { recentDominantAuthor: authors.names[0], recentDominantAuthorPct: authors.topPercent }),
    recentAuthors: authors.names,
    recentContributorCount: authors.names.length,
  };
}

export function chunkSignalsOf(
  revisions: readonly FileRevision[],
  ranges: readonly LineRange[],
  file: GitSignals,
  now: number,
  lastTime?: number,
): GitSignals {
  const lines = lineCount(ranges);
  const signals = signalsOf(revisions, lines, now, lastTime);
  // A one-line change to a three-line function is not much churn.
  signals.relativeChurn = rounded(signals.relativeChurn * (1 - Math.exp(-lines / 30)));
  signals.churnRatio = file.commitCount && rounded(Math.min(1, revisions.length / file.commitCount));
  return signals;
}

/** The parts of `runs` that lie in `ranges`. */
export function runsWithin(runs: readonly BlameRun[], ranges: readonly LineRange[]): BlameRun[] {
  const within: BlameRun[] = [];
  for (const [start, end] of ranges) {
    for (const [first, lines, author, time] of runs) {
      const overlap = Math.min(end, first + lines - 1) - Math.max(start, first) + 1;
      if (overlap > 0) within.push([Math.max(start, first), overlap, author, time]);
    }
  }
  return within;
}

export function blameSignalsOf(runs: readonly BlameRun[] | undefined): Partial<GitSignals> {
  if (!runs?.length) return {};
  const { names, topPercent } = shares(runs.map(([, lines, author]) => [author, lines]));
  return {
    blameDominantAuthor: names[0],
    blameDominantAuthorPct: topPercent,
    blameAuthors: names,
    blameContributorCount: names.length,
  };
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function shares(weights: [name: string, weight: number][]): { names: string[]; topPercent: number } {
  const totals = new Map<string, number>();
  for (const [name, weight] of weights) totals.set(name, (totals.get(name) ?? 0) + weight);
  const ranked = [...totals].sort((a, b) => b[1] - a[1]);
  const topPercent = ranked[0] ? Math.round((100 * ranked[0][1]) / sum([...totals.values()])) : 0;
  return { names: ranked.map(([name]) => name), topPercent };
}
