import path from "node:path";
import type { Pace } from "../../../base/pacer";
import { hashCount, shapeLikeness, type Fingerprint } from "./fingerprint";

export interface FingerprintedFunction extends Fingerprint {
  nodeId: number;
  path: string;
  language: string;
  startLine: number;
  endLine: number;
  isTest: boolean;
}

export interface Pair {
  type: "SIMILAR_TO" | "SEMANTICALLY_RELATED";
  a: FingerprintedFunction;
  b: FingerprintedFunction;
  score: number;
}

const minShapeLikeness = 0.95;
const minRelatedness = 0.75;
const maxPartners = 10;
/** At 0.95 at most three hashes differ, so at least one of four bands is equal. */
const bands = 4;
const distinctiveWords = 6;
/** How many of a bucket's members each one is compared with, which keeps generated code from taking quadratic time. */
const maxComparisons = 60;

/** Near copies, and functions that do like things with like words. Only pairs with a member of `fresh` are sought. */
export async function findPairs(
  all: FingerprintedFunction[],
  fresh: ReadonlySet<FingerprintedFunction>,
  pace: Pace,
): Promise<Pair[]> {
  const pairs: Pair[] = [];
  await forCandidates(all, fresh, bandKeys, 1, pace, (a, b) => {
    const score = shapeLikeness(a.shape, b.shape);
    if (score >= minShapeLikeness) pairs.push({ type: "SIMILAR_TO", a, b, score });
  });

  const sources = all.filter(({ isTest }) => !isTest);
  const weigh = wordWeigher(sources);
  const wordKeys = (fingerprint: FingerprintedFunction): string[] =>
    [...weigh(fingerprint)]
      .sort((x, y) => y[1] - x[1])
      .slice(0, distinctiveWords)
      .map(([word]) => `${fingerprint.language} ${word}`);
  await forCandidates(sources, fresh, wordKeys, 2, pace, (a, b) => {
    const shape = shapeLikeness(a.shape, b.shape);
    const score = shape < minShapeLikeness ? relatedness(a, b, shape, weigh) : 0;
    if (score >= minRelatedness) pairs.push({ type: "SEMANTICALLY_RELATED", a, b, score });
  });
  return pairs;
}

/** The strongest pairs, such that no function has more than ten of a type. */
export function strongest(pairs: Pair[]): Pair[] {
  const degrees = new Map<string, number>();
  return pairs
    .toSorted((x, y) => y.score - x.score)
    .filter(({ type, a, b }) => {
      const ends = [a, b].map(({ nodeId }) => `${type} ${nodeId}`);
      if (ends.some((end) => degrees.get(end) === maxPartners)) return false;
      for (const end of ends) degrees.set(end, (degrees.get(end) ?? 0) + 1);
      return true;
    });
}

function bandKeys({ shape, path: file }: FingerprintedFunction): string[] {
  const width = hashCount / bands;
  return Array.from({ length: bands }, (_, band) => {
    const folded = shape
      .subarray(band * width, (band + 1) * width)
      .reduce((sum, hash) => (Math.imul(sum, 31) + hash) | 0);
    return `${path.posix.extname(file)} ${band} ${folded}`;
  });
}

/** Visits, once each, the pairs that share at least `minShared` keys. */
async function forCandidates(
  fingerprints: FingerprintedFunction[],
  fresh: ReadonlySet<FingerprintedFunction>,
  keysOf: (fingerprint: FingerprintedFunction) => string[],
  minShared: number,
  pace: Pace,
  visit: (a: FingerprintedFunction, b: FingerprintedFunction) => void,
): Promise<void> {
  const buckets = new Map<string, FingerprintedFunction[]>();
  // Fresh ones come last, so that each of them meets all that came before it.
  for (const fingerprint of fingerprints.toSorted((a, b) => Number(fresh.has(a)) - Number(fresh.has(b)))) {
    const shared = new Map<FingerprintedFunction, number>();
    for (const key of keysOf(fingerprint)) {
      const bucket = buckets.get(key) ?? [];
      if (!bucket.length) buckets.set(key, bucket);
      if (fresh.has(fingerprint)) {
        for (const other of bucket.slice(-maxComparisons)) shared.set(other, (shared.get(other) ?? 0) + 1);
      }
      bucket.push(fingerprint);
    }
    for (const [other, keys] of shared)
      if (keys >= minShared && !overlap(fingerprint, other)) visit(other, fingerprint);
    await pace();
  }
}

function overlap(a: FingerprintedFunction, b: FingerprintedFunction): boolean {
  return a.path === b.path && a.startLine <= b.endLine && b.startLine <= a.endLine;
}

/** Gives a function's words their TF-IDF weights, scaled to length 1. */
type Weigher = (fingerprint: FingerprintedFunction) => Map<string, number>;

function wordWeigher(fingerprints: FingerprintedFunction[]): Weigher {
  const users = new Map<string, number>();
  for (const { words } of fingerprints) for (const word of words.keys()) users.set(word, (users.get(word) ?? 0) + 1);
  // The floor keeps a tiny project from discounting every word that two of its functions share.
  const total = Math.max(100, fingerprints.length);
  const known = new Map<FingerprintedFunction, Map<string, number>>();
  return (fingerprint) => {
    let weights = known.get(fingerprint);
    if (weights) return weights;
    known.set(fingerprint, (weights = new Map()));
    let squares = 0;
    for (const [word, uses] of fingerprint.words) {
      const weight = Math.sqrt(uses) * Math.log(1 + total / users.get(word)!);
      weights.set(word, weight);
      squares += weight ** 2;
    }
    for (const [word, weight] of weights) weights.set(word, weight / Math.sqrt(squares));
    return weights;
  };
}

function relatedness(a: FingerprintedFunction, b: FingerprintedFunction, shape: number, weigh: Weigher): number {
  const others = weigh(b);
  let cosine = 0;
  for (const [word, weight] of weigh(a)) cosine += weight * (others.get(word) ?? 0);
  // The other parts cannot make up for less.
  if (cosine < 0.5) return 0;
  const isNear = path.posix.dirname(a.path) === path.posix.dirname(b.path);
  const parts: [weight: number, value: number | undefined][] = [
    [0.55, cosine],
    [0.2, jaccard(a.callees, b.callees)],
    [0.1, jaccard(a.types, b.types)],
    [0.1, shape],
    [0.05, a.path === b.path ? 1 : isNear ? 0.7 : 0],
  ];
  const known = parts.filter(([, value]) => value !== undefined);
  return known.reduce((sum, [weight, value]) => sum + weight * value!, 0) / known.reduce((sum, [w]) => sum + w, 0);
}

function jaccard(a: Set<string>, b: Set<string>): number | undefined {
  if (!a.size && !b.size) return undefined;
  let both = 0;
  for (const item of a) if (b.has(item)) both++;
  return both / (a.size + b.size - both);
}
