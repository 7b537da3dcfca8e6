import { z } from "zod";
import { ToolError } from "../../base/errors";
import { analysisModes, type Item } from "../../index/analysis/modes/report";
import { pathsIn } from "../../index/process/references";
import { lines } from "../graph/format";
import { askIndex, pageArgs, targetArgs, type IndexContext } from "../graph/shared";
import { defineTool } from "../tool";
import { footer, located } from "./shared";

const describe = (item: Item): string =>
  "  ".repeat(Number(item.indent ?? 0)) + (located(item) ? `${located(item)} (${item.detail})` : item.detail);

export const analyzeCode = defineTool({
  name: "analyze_code",
  group: "analysis",
  effect: "read",
  description:
    "Analyse a symbol, file or folder. callers, callees, trace, dependencies and impact need a target. test_impact gives the tests to run, without a target for the uncommitted changes; test_gaps gives what no test reaches.",
  input: z.object({
    mode: z.enum(analysisModes),
    target: z.string().trim().min(1).optional().describe("A symbol, path:symbol, file or folder"),
    depth: z.number().int().min(1).max(10).optional().describe("For trace and impact; default 3"),
    ...pageArgs(20),
    ...targetArgs,
  }),
  display: { icon: "beaker", label: "Analyze", subject: ({ target, mode }) => target ?? mode },
  paths: ({ target }) => pathsIn(target),
  aliases: ["bb_analyze"],
  run: (args, context: IndexContext) => {
    const { mode, target, depth, limit, offset } = args;
    if (depth !== undefined && mode !== "trace" && mode !== "impact")
      throw new ToolError(`depth belongs to the modes trace and impact, not to ${mode}.`);
    if (!target && ["callers", "callees", "trace", "dependencies", "impact"].includes(mode))
      throw new ToolError(`Mode ${mode} needs a target: a symbol, path:symbol or a file.`);
    return askIndex(context, "analyzeCode", { mode, target, depth: depth ?? 3, limit, offset }, args, (report) => ({
      text: lines(report.headline, report.items.map(describe), footer(report, report.items), report.notes),
      data: { mode, ...report },
    }));
  },
});
