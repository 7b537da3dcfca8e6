import { pageOf, type PageInfo, type PageRequest } from "../../graph/queries/paging";
import { rounded } from "../history/signals";
import type { Hit, SearchRequest } from "../request";
import type { ChunkStore } from "../store/chunk-store";
import { symbolKey } from "./candidates";
import type { Match, Retrieved } from "./corpus";

/** How many candidates each way of searching is asked for. It is the same for the first pages, so they do not overlap. */
export function candidatesFor({ limit, offset }: SearchRequest, isReranked: boolean): number {
  const step = isReranked ? 100 : 50;
  return Math.ceil((offset + limit + 1) / step) * step;
}

/**
 * A page with one result for each definition or file. Many candidates can be of one file, so the search is widened until
 * a result lies beyond the page or none is left. What that adds goes last, and so moves no earlier result.
 */
export async function pageOfMatches<T extends Match>(
  found: Retrieved,
  unit: "symbol" | "source",
  page: PageRequest,
  rank: (matches: Match[]) => T[] | Promise<T[]>,
): Promise<PageInfo & { items: T[] }> {
  const best = new Map<string, T>();
  for (let batch = found, ceiling = Infinity; ; batch = await batch.wider()) {
    for (const match of await rank(batch.matches)) {
      const key = unit === "source" ? match.chunk.source.path : symbolKey(match.chunk);
      if (!best.has(key)) best.set(key, match.score > ceiling ? { ...match, score: ceiling } : match);
    }
    const ranked = [...best.values()];
    if (!batch.wider || ranked.length > page.offset + page.limit) return pageOf(ranked, page);
    // Scores are relative to their batch, and must not rise down the list.
    ceiling = ranked.at(-1)?.score ?? Infinity;
  }
}

export function hitOf({ chunk, score, why }: Match, similarity: number | undefined, store?: ChunkStore): Hit {
  const { chunkId, source, startLine, endLine, name, symbolId, isTest } = chunk;
  const setup = store?.setupOf(chunk);
  return {
    chunkId,
    path: source.path,
    startLine,
    endLine,
    chunkType: chunk.type,
    ...(name && { name, symbolId }),
    ...(chunk.parts > 1 && { part: `${chunk.part + 1}/${chunk.parts}` }),
    ...(source.language && { language: source.language }),
    isTest,
    isDocumentation: source.isDocumentation,
    score: rounded(score, 3),
    ...(why && { why: why() }),
    ...(similarity !== undefined && { similarity: rounded(similarity, 3) }),
    ...(store && { content: store.text(chunk) }),
    ...(setup?.length && { setup }),
  };
}
