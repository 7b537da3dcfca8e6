import { z } from "zod";
import type { IndexContext } from "../graph/shared";
import { defineTool } from "../tool";
import { formatResults } from "./format";
import { rerankArg, runSearch, searchArgs } from "./shared";

export const rankChunks = defineTool({
  name: "rank_chunks",
  group: "search",
  effect: "read",
  // The history may still be being read, so an earlier answer must not be served again.
  live: true,
  description: "Rank all code by its git history and shape, with no query: hotspots, tech debt, ownership and more.",
  input: z.object({
    ...searchArgs,
    rerank: rerankArg,
    metaOnly: z.boolean().default(true).describe("false adds each chunk's text"),
  }),
  display: { icon: "list-ordered", label: "Rank code", subject: ({ pathPattern }) => pathPattern },
  paths: ({ pathPattern }) => [pathPattern],
  run: (args, context: IndexContext) =>
    runSearch(context, { kind: "everything" }, args, (result) => formatResults(result)),
});
