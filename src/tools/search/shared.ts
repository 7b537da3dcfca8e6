import { z } from "zod";
import type { IndexTarget } from "../../index/process/contract";
import { parseRanking, presetNames } from "../../index/search/ranking/presets";
import {
  asText,
  filterArgs,
  maxQueryLength,
  type SearchRequest,
  type SearchResult,
  type SearchSubject,
} from "../../index/search/request";
import { askIndex, pageArgs, targetArgs, targetOf, type IndexContext } from "../graph/shared";
import type { ToolOutput } from "../tool";

/** A preset's name, or custom weights as an object or as JSON. */
export const rerankArg = asText(z.string().min(1).max(2000)).describe(
  `${presetNames.join(", ")}; or {"custom": {"churn": 0.5, …}}`,
);

export const queryArg = z
  .string()
  .trim()
  .min(1, "it is empty; say what to look for")
  .max(maxQueryLength, "at most 2,000,000 characters; of a log, give the part around the error");

export const searchArgs = {
  rerank: rerankArg.optional(),
  metaOnly: z.boolean().optional().describe("Places without their text"),
  ...filterArgs,
  ...pageArgs(10, 200),
  ...targetArgs,
};

type SearchArgs = Omit<SearchRequest, "subject" | "within"> & IndexTarget;

/** Whether `collection` names documents that a user added, and not a project's index. */
export async function namesDocuments(collection: string, { index }: Pick<IndexContext, "index">): Promise<boolean> {
  return !(await index.projects()).some(
    (it) => it.collection === collection || (it.registered && it.name === collection),
  );
}

/** Searches the project or the collection that the arguments name. */
export async function runSearch(
  context: IndexContext,
  subject: SearchSubject,
  { collection, project, path, refresh, ...options }: SearchArgs,
  format: (result: SearchResult) => ToolOutput | string | Promise<ToolOutput | string>,
): Promise<ToolOutput> {
  // A wrong preset is refused before a first index is built for it.
  parseRanking(options.rerank);
  const request: SearchRequest = { ...options, subject };
  const { index, signal } = context;
  if (collection !== undefined && (await namesDocuments(collection, context))) {
    const { result } = await index.call("searchCollection", { name: collection, request }, { signal });
    const output = await format(result);
    return typeof output === "string" ? { text: output, data: result } : output;
  }
  const target = targetOf({ collection, project, path, refresh });
  if (path !== undefined) request.within = (await index.places(target))[0]?.within;
  return askIndex(context, "searchChunks", request, target, format);
}
