import { z } from "zod";
import { count, some } from "../../base/words";
import { describeUses } from "../../index/graph/queries/unresolved-text";
import { pathsIn } from "../../index/process/references";
import { defineTool } from "../tool";
import { foldEvidence, heading, impactedLines, lines, routesAndTests, unresolved } from "./format";
import { askIndex, pageArgs, paging, targetArgs, type IndexContext } from "./shared";

export const impact = defineTool({
  name: "impact",
  group: "graph",
  effect: "read",
  description: "What may break if a symbol or file changes: dependents by depth, files, routes and the tests to run.",
  input: z.object({
    symbol: z.string().trim().min(1).max(1000),
    depth: z.number().int().min(1).max(10).default(3),
    ...pageArgs(60),
    ...targetArgs,
  }),
  display: { icon: "pulse", label: "Impact", subject: ({ symbol }) => symbol },
  paths: ({ symbol }) => pathsIn(symbol),
  aliases: ["bb_impact"],
  run: ({ symbol, depth, limit, offset, ...target }, context: IndexContext) =>
    askIndex(context, "impact", { symbol, depth, limit, offset }, target, (found) => {
      if (found.kind !== "found") return unresolved(symbol, found);
      const { dependents, total, files, possible } = found;
      const doubts = describeUses(found.unresolved);
      const byDepth = [...Map.groupBy(dependents, ({ hop }) => hop)];
      const text = lines(
        heading(found.symbol),
        total
          ? `${count(total, "dependent")} in ${count(files.length, "file")} within depth ${depth}${found.deeper ? ", and more beyond" : ""}.`
          : possible.length || doubts
            ? "No dependent was resolved."
            : "Nothing in the project is known to depend on it.",
        found.followedOverrides &&
          'Overrides and interfaces were followed: "through X" uses X, which may run this code; OVERRIDE marks a method that overrides it.',
        byDepth.flatMap(([hop, group]) => [`Depth ${hop}:`, ...impactedLines(group)]),
        paging({ total, offset, shown: dependents.length }),
        found.has_more && !offset && `Files: ${some(files, 20)}`,
        !offset &&
          possible.length &&
          `Possible callers, not certain and not counted:\n${some(impactedLines(possible), 10, "\n")}`,
        !offset && doubts,
        !offset && routesAndTests(found),
        found.warnings,
      );
      return foldEvidence(text);
    }),
});
