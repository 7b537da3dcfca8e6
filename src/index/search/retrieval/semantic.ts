import { ToolError } from "../../../base/errors";
import type { Chunk } from "../chunks/chunk";
import { dot } from "../embedding/embedder";
import type { ChunkFilter } from "../filters";
import { withTimeout } from "../shared-job";
import type { ChunkStore } from "../store/chunk-store";
import type { Vectors } from "../store/vector-index";
import type { Neighbour } from "../store/vector-table";
import type { Match } from "./corpus";

const modelTimeoutMs = 30_000;
/** A filter that lets fewer chunks through than this is sent to the vector table as a list of them. */
const maxListedKeys = 3000;

export async function semanticMatches(
  store: ChunkStore,
  { model: { extent }, table }: Vectors,
  vector: Float32Array,
  wanted: number,
  accept: ChunkFilter | undefined,
): Promise<Match[]> {
  const matchesOf = (neighbours: Neighbour[]): Match[] => {
    const scores = new Map(neighbours.map(({ key, similarity }) => [key, similarity]));
    return store
      .withKeys(extent, [...scores.keys()])
      .flatMap((chunk) => (accept?.(chunk) === false ? [] : { chunk, score: scores.get(chunk.keys[extent])! }))
      .sort((a, b) => b.score - a.score || a.chunk.row - b.chunk.row)
      .slice(0, wanted);
  };

  const asked = accept ? wanted * 3 : wanted;
  const matches = matchesOf(await table.nearest(vector, asked));
  // Even without a filter there may be too few: the vectors of deleted text stay in the table for a while.
  if (matches.length === wanted || asked >= table.keys.size) return matches;
  const among = [...new Set(store.all().flatMap((chunk) => (accept?.(chunk) === false ? [] : chunk.keys[extent])))];
  if (among.length <= maxListedKeys) return matchesOf(await table.nearest(vector, wanted, { among }));
  for (let limit = asked * 8; ; limit *= 8) {
    const more = matchesOf(await table.nearest(vector, Math.min(limit, table.keys.size), { exact: true }));
    if (more.length === wanted || limit >= table.keys.size) return more;
  }
}

export async function embedPromptly<T>(
  { model }: Vectors,
  signal: AbortSignal,
  embed: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const embedded = await withTimeout(modelTimeoutMs, signal, embed);
  if (!embedded) throw new ToolError(`${model.name} did not answer in time.`);
  return embedded;
}

/** The cosine of a chunk's vector and `target`. Those of `nearest` are known already. */
export function similarityTo(
  target: Float32Array,
  { model }: Vectors,
  nearest: Match[] = [],
): (chunk: Chunk) => number | undefined {
  const known = new Map(nearest.map(({ chunk, score }) => [chunk, score]));
  return (chunk) => {
    const vector = known.has(chunk) ? undefined : model.cached(chunk.keys[model.extent]);
    return vector ? dot(vector, target) : known.get(chunk);
  };
}
