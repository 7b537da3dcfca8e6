import { z } from "zod";
import { ArgumentError } from "../../base/errors";
import type { IndexContext } from "../graph/shared";
import { defineTool } from "../tool";
import { formatResults } from "./format";
import { runSearch, searchArgs } from "./shared";

/** One piece of code or several. */
const examples = z.preprocess(
  (value) => (typeof value === "string" ? [value] : value),
  z.array(z.string().max(100_000).regex(/\S/, "it is empty")).max(20),
);

export const findSimilar = defineTool({
  name: "find_similar",
  group: "search",
  effect: "read",
  live: true,
  description: "Find code that is like an example (positiveCode, or a chunkId from a search) and unlike negativeCode.",
  input: z.object({
    positiveCode: examples.optional(),
    chunkId: z.string().min(1).optional(),
    negativeCode: examples.optional(),
    ...searchArgs,
  }),
  display: { icon: "search-sparkle", label: "Find similar code" },
  paths: ({ pathPattern }) => [pathPattern],
  run: ({ positiveCode = [], negativeCode = [], chunkId, ...args }, context: IndexContext) => {
    if (!positiveCode.length && !chunkId) throw new ArgumentError("Give an example to match: positiveCode or chunkId.");
    return runSearch(context, { kind: "examples", positiveCode, negativeCode, chunkId }, args, (result) =>
      formatResults(result, { similarity: true }),
    );
  },
});
