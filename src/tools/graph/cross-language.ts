import { z } from "zod";
import { count, some } from "../../base/words";
import type { BridgePair } from "../../index/analysis/cross-language";
import { pathsIn } from "../../index/process/references";
import { footer, located } from "../analysis/shared";
import { defineTool } from "../tool";
import { lines } from "./format";
import { askIndex, pageArgs, targetArgs, type IndexContext } from "./shared";

function describe({ bridge, via, from, to, tier, confidence, direct, seenAtRunTime }: BridgePair): string {
  const basis = [`${tier} ${confidence}`, seenAtRunTime && "seen at run time", !direct && "through calls"]
    .filter(Boolean)
    .join(", ");
  return `${bridge} ${via}: ${located(from)} (${from.language}) → ${located(to)} (${to.language}) [${basis}]`;
}

export const crossLanguage = defineTool({
  name: "cross_language",
  group: "graph",
  effect: "read",
  description: "A symbol's links across processes and languages: HTTP routes, queues and events, subprocesses and FFI.",
  input: z.object({
    symbol: z.string().trim().min(1).describe("A symbol, a file, or a route such as GET /users/{id}"),
    ...pageArgs(20),
    ...targetArgs,
  }),
  display: { icon: "arrow-both", label: "Calls across languages", subject: ({ symbol }) => symbol },
  paths: ({ symbol }) => pathsIn(symbol),
  aliases: ["bb_cross_language"],
  run: (args, context: IndexContext) =>
    askIndex(
      context,
      "crossLanguage",
      { symbol: args.symbol, limit: args.limit, offset: args.offset },
      args,
      (result) =>
        lines(
          result.total
            ? `${result.symbol} has ${count(result.total, "bridge")}.`
            : `No bridge to or from ${result.symbol} was found. A URL or a command that is put together at run time is not seen.`,
          result.routes.length > 0 && `Handles: ${some(result.routes, 20)}`,
          result.pairs.map(describe),
          footer(result, result.pairs),
        ),
    ),
});
