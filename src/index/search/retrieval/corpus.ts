import type { Chunk } from "../chunks/chunk";
import type { ChunkFilter } from "../filters";
import type { SearchResult } from "../request";
import type { ChunkStore } from "../store/chunk-store";
import type { VectorIndex } from "../store/vector-index";
import type { CodeGraph } from "./code-graph";

/** A project's code, or a collection's documents. */
export interface Corpus {
  chunks: ChunkStore;
  vectors: VectorIndex;
  isProse: boolean;
  /** Wait for the model and for the vectors. Either returns at once where that work is switched off. */
  fetchModel(signal: AbortSignal): Promise<unknown>;
  fillVectors(signal: AbortSignal): Promise<unknown>;
  graph?: CodeGraph;
  /** From 0 to 1: how often a chunk's file changes. */
  churnOf?(chunk: Chunk): number;
}

export interface Match {
  chunk: Chunk;
  /** From 0 to 1. */
  score: number;
  /** Asked only of the results that are shown. */
  why?(): string;
}

export interface RetrievalOptions {
  wanted: number;
  accept: ChunkFilter | undefined;
  /** Whether the filters ask for tests. */
  wantsTests?: boolean;
  signal: AbortSignal;
}

export interface Retrieved extends Pick<SearchResult, "mode" | "coverage" | "notes"> {
  /** Best first. */
  matches: Match[];
  similarityOf?(chunk: Chunk): number | undefined;
  /** The same search for more candidates. Absent when these are all that match. */
  wider?(): Promise<Retrieved>;
}

export interface Batch extends Retrieved {
  /** Whether a list was as long as it was allowed to be. */
  isCut: boolean;
}
