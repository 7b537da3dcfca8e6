import type { LineRange } from "../history/line-tracking";

/** How much of a chunk an embedding model reads: the local one its start, an endpoint all of it. */
export type Extent = "start" | "whole";

export const chunkTypes = [
  "function",
  "class",
  "interface",
  "enum",
  "type",
  "variable",
  "block",
  "section",
  "test",
  "test_setup",
  "document",
] as const;
export type ChunkType = (typeof chunkTypes)[number];

/** A piece of a file, as the chunker cuts it. */
export interface ChunkContent {
  type: ChunkType;
  /** Empty for a block. */
  name: string;
  symbolId: string;
  /** The names of what encloses it. */
  owner: string;
  startLine: number;
  endLine: number;
  /** The lines that are its own, when it is an outline that leaves its members out. */
  ranges?: LineRange[];
  /** Which piece of a long definition it is, from 0, and of how many. */
  part: number;
  parts: number;
  /** The length of the whole definition. */
  symbolLines: number;
  isTest: boolean;
  isExported: boolean;
  /** Defined inside a function, which usually holds its text too. */
  isLocal: boolean;
  /** The first line of the enclosing suite's setup, which is a chunk of its own. */
  setupLine?: number;
  /** A section's heading level. */
  depth?: number;
  /** The start of its docstring. */
  summary?: string;
  text: string;
}

/** A file, or a collection's document. */
export interface ChunkSource {
  path: string;
  hash: string;
  language: string;
  lines: number;
  isTest: boolean;
  isDocumentation: boolean;
  /** Written by a program, or copied in from another project. */
  isGenerated: boolean;
  /** Code that shows or measures the product, and is no part of it. */
  isExample: boolean;
  imports: number;
}

/** A stored chunk. Its text is read apart, since ranking needs none. */
export interface Chunk extends Omit<ChunkContent, "text" | "summary"> {
  row: number;
  /** Stays the same while the symbol keeps its name and file. */
  chunkId: string;
  /** Hashes of what is embedded. That holds no path, so moving a file costs nothing. */
  keys: Record<Extent, string>;
  characters: number;
  source: ChunkSource;
}

export function rangesOf(chunk: Chunk): LineRange[] {
  return chunk.ranges ?? [[chunk.startLine, chunk.endLine]];
}

/** Whether a file is something other than the project's own source. */
export function isSecondary({ isTest, isDocumentation, isGenerated, isExample }: ChunkSource): boolean {
  return isTest || isDocumentation || isGenerated || isExample;
}
