import { z } from "zod";
import { shorten } from "../../base/words";
import type { IndexContext } from "../graph/shared";
import { defineTool } from "../tool";
import { formatResults } from "./format";
import { queryArg, runSearch, searchArgs } from "./shared";

export const searchVectorDb = defineTool({
  name: "search_vector_db",
  group: "search",
  effect: "read",
  core: true,
  coreArgs: ["query", "pathPattern"],
  // The same query finds more once the vectors have filled in, so an earlier answer must not be served again.
  live: true,
  description: "Find code by meaning, from a question or a whole bug report, stack trace or test failure.",
  input: z.object({
    query: queryArg,
    mode: z.enum(["hybrid", "semantic", "lexical"]).default("hybrid"),
    ...searchArgs,
  }),
  display: { icon: "search-sparkle", label: "Search by meaning", subject: ({ query }) => query && shorten(query, 200) },
  paths: ({ pathPattern }) => [pathPattern],
  aliases: ["semantic_search", "hybrid_search", "codebase_search"],
  run: ({ query, mode, ...args }, context: IndexContext) =>
    runSearch(context, { kind: "query", query, mode }, args, (result) =>
      formatResults(result, { similarity: mode === "semantic" }),
    ),
});
