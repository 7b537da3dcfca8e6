import type { Accept } from "../filters";
import type { ChunkStore } from "../store/chunk-store";
import type { Neighbour, VectorTable } from "../store/vector-table";
import type { Match } from "./lexical";

/** A filter that lets fewer chunks through than this is sent to the vector table as a list of them. */
const maxListedKeys = 3000;

export async function semanticMatches(
  store: ChunkStore,
  table: VectorTable,
  vector: Float32Array,
  wanted: number,
  accept: Accept | undefined,
): Promise<Match[]> {
  const matchesOf = (neighbours: Neighbour[]): Match[] => {
    const scores = new Map(neighbours.map(({ key, similarity }) => [key, similarity]));
    return store
      .withKeys([...scores.keys()])
      .flatMap((chunk) => (accept?.(chunk) === false ? [] : { chunk, score: scores.get(chunk.key)! }))
      .sort((a, b) => b.score - a.score || a.chunk.row - b.chunk.row)
      .slice(0, wanted);
  };

  const asked = accept ? wanted * 3 : wanted;
  const matches = matchesOf(await table.nearest(vector, asked));
  // Even without a filter there may be too few: the vectors of deleted text stay in the table for a while.
  if (matches.length === wanted || asked >= table.keys.size) return matches;
  const among = [...new Set(store.all().flatMap((chunk) => (accept?.(chunk) === false ? [] : chunk.key)))];
  if (among.length <= maxListedKeys) return matchesOf(await table.nearest(vector, wanted, { among }));
  for (let limit = asked * 8; ; limit *= 8) {
    const more = matchesOf(await table.nearest(vector, Math.min(limit, table.keys.size), { exact: true }));
    if (more.length === wanted || limit >= table.keys.size) return more;
  }
}
