// What the tools ask of the index process, and what comes back. This is plain data, loaded on both sides.
import { z } from "zod";
import { chunkTypes, type ChunkType } from "./chunks/chunk";
import type { Labels } from "./history/labels";
import type { GitSignals } from "./history/signals";

/** Some model providers refuse a union in a schema, so a value that may take several forms is carried as text. */
export function asText<Schema extends z.ZodType<string>>(schema: Schema): z.ZodType<string> {
  const toText = (value: unknown): unknown =>
    value == null || typeof value === "string" ? value : JSON.stringify(value);
  return z.preprocess(toText, schema);
}

const condition = z
  .strictObject({
    key: z.string().min(1),
    match: z.strictObject({ value: asText(z.string()).optional(), text: z.string().optional() }).optional(),
    range: z.strictObject({ gte: z.number().optional(), lte: z.number().optional() }).optional(),
  })
  .refine(
    ({ match, range }) => [match?.value, match?.text, range?.gte ?? range?.lte].some((part) => part !== undefined),
    "give match.value, match.text, range.gte or range.lte",
  );
const conditions = z.array(condition).max(100).optional();
const inclusion = z.enum(["only", "exclude", "include"]).optional();
const date = z
  .string()
  .refine((text) => /^\d{4}-\d\d-\d\d/.test(text) && !!Date.parse(text), "give a date as 2026-01-31");

export const filterArgs = {
  pathPattern: z.string().min(1).max(1000).optional().describe("Glob or folder"),
  language: z.string().optional(),
  fileExtension: z.string().optional(),
  chunkType: z.enum(chunkTypes).optional(),
  symbolId: z.string().optional().describe("Part of a symbol id"),
  testFile: inclusion,
  documentation: inclusion,
  author: z.string().optional(),
  taskId: z.string().optional(),
  modifiedAfter: date.optional(),
  modifiedBefore: date.optional(),
  minAgeDays: z.number().min(0).optional(),
  maxAgeDays: z.number().min(0).optional(),
  minCommitCount: z.number().min(0).optional(),
  level: z
    .enum(["chunk", "file"])
    .optional()
    .describe("chunk: history filters test the chunk's own commits; file: one result per file"),
  filter: z
    .strictObject({ must: conditions, should: conditions, must_not: conditions })
    .optional()
    .describe("Conditions on result fields, such as git.file.bugFixRate, or on a document's metadata"),
};

export const maxQueryLength = 2_000_000;

export type Filters = z.output<z.ZodObject<typeof filterArgs>>;
export type Condition = z.output<typeof condition>;
export type SearchMode = "hybrid" | "semantic" | "lexical";

export type SearchSubject =
  | { kind: "query"; query: string; mode: SearchMode }
  | {
      kind: "examples";
      chunkId?: string;
      positiveCode: string[];
      negativeCode: string[];
      /** Where the example was selected, so that it is not found itself. */
      origin?: { path: string; startLine: number; endLine: number };
    }
  | { kind: "everything" };

export interface SearchRequest extends Filters {
  subject: SearchSubject;
  /** The part of the project that `path` named. */
  within?: string;
  rerank?: string;
  metaOnly?: boolean;
  limit: number;
  offset: number;
}

export interface Hit {
  chunkId: string;
  /** For a collection's document, its id. */
  path: string;
  startLine: number;
  endLine: number;
  chunkType: ChunkType;
  name?: string;
  symbolId?: string;
  /** Such as `2/3`, for a piece of a long definition. */
  part?: string;
  language?: string;
  isTest: boolean;
  isDocumentation: boolean;
  /** What the order rests on. */
  score: number;
  /** Why it was found, in a few words. */
  why?: string;
  /** The cosine of the chunk's vector and the query's, where both exist. */
  similarity?: number;
  content?: string;
  /** The setup of the suites around a test, outermost first. */
  setup?: string[];
  git?: { file: GitSignals; chunk?: GitSignals; labels: Labels; chunkLabels?: Labels };
  /** The value of each signal that the ranking weighed. */
  signals?: Record<string, number>;
  documentId?: string;
  metadata?: Record<string, unknown>;
}

export interface SearchResult {
  results: Hit[];
  /** The mode that was used, which is lexical where there are no vectors. */
  mode?: SearchMode;
  rerank: string;
  /** How many chunks were ranked. For a query these are the best candidates, not every chunk that is a little alike. */
  total: number;
  offset: number;
  has_more: boolean;
  coverage?: { embedded: number; total: number };
  /** Vectors are missing, and can be made. */
  vectorsPending?: boolean;
  notes: string[];
}
