import { z } from "zod";
import { ArgumentError, ToolError } from "../../base/errors";
import { count } from "../../base/words";
import { lines } from "../graph/format";
import { askIndex, pageArgs, targetArgs, type IndexContext } from "../graph/shared";
import { defineTool } from "../tool";
import { footer, located, runArgs, showHistory } from "./shared";

export const findPatterns = defineTool({
  name: "find_patterns",
  group: "analysis",
  effect: "read",
  effectOf: ({ recordRun }) => (recordRun ? "note" : "read"),
  description: "Find dead code, anti-patterns, and the frameworks and design patterns in use.",
  input: z.object({
    scope: z.enum(["orphaned", "all"]).default("all"),
    includeOrphaned: z.boolean().optional(),
    includeFramework: z.boolean().optional(),
    includeAntiPatterns: z.boolean().optional(),
    confidenceThreshold: z.number().min(0).max(1).default(0.6),
    ...runArgs,
    ...pageArgs(20),
    ...targetArgs,
  }),
  display: { icon: "inspect", label: "Find patterns" },
  aliases: ["bb_patterns"],
  run: (args, context: IndexContext) => {
    if (args.history) return showHistory(context, "find_patterns", args);
    const all = args.scope === "all";
    const {
      includeOrphaned = true,
      includeFramework = all,
      includeAntiPatterns = all,
      confidenceThreshold,
      recordRun,
      limit,
      offset,
    } = args;
    const misplaced =
      !all &&
      ((includeFramework && "includeFramework") ||
        (includeAntiPatterns && "includeAntiPatterns") ||
        (!includeOrphaned && "includeOrphaned=false"));
    if (misplaced) throw new ToolError(`${misplaced} belongs to scope "all", not to "orphaned".`);
    if (!includeOrphaned && !includeFramework && !includeAntiPatterns)
      throw new ArgumentError("Every kind of pattern is switched off. Include at least one.");
    const request = {
      includeOrphaned,
      includeFramework,
      includeAntiPatterns,
      confidenceThreshold,
      recordRun,
      limit,
      offset,
    };
    return askIndex(context, "findPatterns", request, args, (result) => {
      const counts = Object.entries(result.counts).map(([rule, total]) => `${rule} ${total}`);
      const conventions = offset
        ? []
        : result.conventions.map(
            ({ name, count: total, examples }) => `${name}: ${total}, such as ${located(examples[0]!)}`,
          );
      return lines(
        (includeOrphaned || includeAntiPatterns) &&
          `${count(result.total, "finding")}${counts.length ? `: ${counts.join(", ")}` : ""}.`,
        result.findings.map(({ path, line, message, confidence }) => `${path}:${line} ${message} (${confidence})`),
        footer(result, result.findings),
        result.belowThreshold > 0 && `${result.belowThreshold} more below confidence ${confidenceThreshold}.`,
        includeFramework &&
          !offset &&
          (conventions.length ? ["In use:", ...conventions] : "No known framework or design pattern is in use."),
        recordRun && "The run was recorded.",
      );
    });
  },
});
