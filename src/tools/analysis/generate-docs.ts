import { z } from "zod";
import { ToolError } from "../../base/errors";
import { audiences, detailLevels, documentModes, type Document } from "../../index/analysis/docs/document";
import { toMarkdown, withinBudget } from "../../index/analysis/docs/markdown";
import { pathsIn } from "../../index/process/references";
import { answerBudget } from "../graph/budget";
import { askIndex, targetArgs, type IndexContext } from "../graph/shared";
import { defineTool } from "../tool";

const targets: Partial<Record<string, string>> = {
  symbol: "a symbol",
  file: "a file",
  module: "a folder",
  feature: "a few words that describe it",
};

export const generateDocs = defineTool({
  name: "generate_docs",
  group: "analysis",
  effect: "read",
  description:
    "Draft documentation from the code graph. Each claim is labelled extracted, inferred, generated or unknown, and cites its place. Writes no file.",
  input: z.object({
    mode: z.enum(documentModes),
    target: z.string().trim().min(1).optional().describe("A symbol, file or folder; for feature, a few words"),
    format: z.enum(["markdown", "json"]).default("markdown"),
    audience: z.enum(audiences).default("developer"),
    detail: z.enum(detailLevels).default("standard"),
    includeExamples: z.boolean().default(false),
    includeDiagrams: z.boolean().default(false),
    includeTests: z.boolean().default(false),
    limit: z.number().int().min(1).max(500).default(20).describe("Claims per section"),
    maxTokens: z
      .number()
      .int()
      .min(200)
      .max(50_000)
      .default(answerBudget / 4),
    ...targetArgs,
  }),
  display: { icon: "book", label: "Generate docs", subject: ({ target, mode }) => target ?? mode },
  paths: ({ target }) => pathsIn(target),
  aliases: ["bb_doc"],
  run: (args, context: IndexContext) => {
    const { mode, target, audience, detail, includeExamples, includeDiagrams, includeTests, limit } = args;
    if (!target && targets[mode]) throw new ToolError(`Mode ${mode} needs a target: ${targets[mode]}.`);
    if (target && mode === "project")
      throw new ToolError('target does not belong to mode project. For a folder, use mode "module".');
    const flags = { includeExamples, includeDiagrams, includeTests };
    const misplaced = mode === "coverage" && Object.entries(flags).find(([, isOn]) => isOn)?.[0];
    if (misplaced) throw new ToolError(`${misplaced} does not belong to mode coverage.`);
    const render = args.format === "json" ? (document: Document): string => JSON.stringify(document) : toMarkdown;
    return askIndex(context, "generateDocs", { mode, target, audience, detail, limit, ...flags }, args, (whole) => {
      const document = withinBudget(whole, args.maxTokens, render);
      return {
        text: render(document),
        data: { ...document, truncated: document.sections.some(({ omitted }) => omitted > 0) },
      };
    });
  },
});
