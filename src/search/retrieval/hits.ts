import type { Chunk } from "../chunks/chunk";
import { rounded } from "../history/signals";
import type { Hit, SearchRequest } from "../request";
import type { ChunkStore } from "../store/chunk-store";

/** How many candidates each way of searching is asked for. It is the same for the first pages, so they do not overlap. */
export function candidatesFor({ limit, offset }: SearchRequest, isReranked: boolean): number {
  const step = isReranked ? 100 : 50;
  return Math.ceil((offset + limit + 1) / step) * step;
}

/** The best-placed piece of each definition, or of each file. */
export function onePer<T>(unit: "symbol" | "source", ranked: T[], chunkOf: (item: T) => Chunk): T[] {
  const seen = new Set<string>();
  return ranked.filter((item) => {
    const { source, symbolId, row } = chunkOf(item);
    const key = unit === "source" ? source.path : `${source.path}\0${symbolId || row}`;
    return !seen.has(key) && seen.add(key);
  });
}

export function hitOf(chunk: Chunk, score: number, similarity: number | undefined, store?: ChunkStore): Hit {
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
    ...(similarity !== undefined && { similarity: rounded(similarity, 3) }),
    ...(store && { content: store.text(chunk) }),
    ...(setup?.length && { setup }),
  };
}
