import { z } from "zod";
import { ArgumentError, ToolError } from "../../base/errors";
import { edgeTypes } from "../../index/graph/vocabulary";
import { asMermaid, asText, omissions } from "../../index/insight/export/text";
import { pathsIn } from "../../index/process/references";
import type { Graph } from "../../protocol/graph";
import { defineTool } from "../tool";
import { lines } from "./format";
import { askIndex, targetArgs, type IndexContext } from "./shared";

const targets = { file: "a file's path", module: "a folder", symbol: "a symbol", feature: "a few words" };

const formats: Record<"text" | "json" | "mermaid" | "html", (graph: Graph) => string | Promise<string>> = {
  text: (graph) => lines(asText(graph), remarks(graph)),
  json: (graph) => JSON.stringify(graph),
  mermaid: (graph) =>
    lines(
      asMermaid(graph),
      remarks(graph).map((remark) => `%% ${remark.replace(/\s+/g, " ")}`),
    ),
  html: async (graph) => (await import("../../index/insight/export/picture")).asHtml(graph),
};

export const visualize = defineTool({
  name: "visualize",
  group: "graph",
  effect: "read",
  description:
    "Draw a part of the code graph. project and module give files and their imports; file, symbol and feature give symbols and their calls.",
  input: z.object({
    scope: z.enum(["project", "file", "module", "symbol", "feature"]).default("project"),
    target: z
      .string()
      .trim()
      .min(1)
      .max(1000)
      .optional()
      .describe("A file, folder or symbol; for feature, a few words"),
    depth: z.number().int().min(1).max(10).optional().describe("For file, symbol and feature"),
    maxNodes: z.number().int().min(1).max(5000).default(200),
    maxLinks: z.number().int().min(0).max(50_000).default(5000),
    relationshipTypes: z.array(z.string().toUpperCase()).min(1).optional().describe("Such as CALLS, IMPORTS, INHERITS"),
    languages: z.array(z.string().min(1)).min(1).optional(),
    format: z.enum(["text", "json", "mermaid", "html"]).default("text").describe("html is one self-contained page"),
    ...targetArgs,
  }),
  display: { icon: "graph", label: "Draw", subject: ({ target, scope }) => target ?? scope },
  paths: ({ target }) => pathsIn(target),
  aliases: ["bb_visualize"],
  run({ format, collection, project, path, refresh, ...args }, context: IndexContext) {
    const { scope, target, depth, relationshipTypes } = args;
    if (scope === "project" && target !== undefined)
      throw new ArgumentError(
        '"target" does not belong to the scope project. Set scope to file, module, symbol or feature.',
      );
    if (scope !== "project" && target === undefined)
      throw new ToolError(`The scope ${scope} needs "target": ${targets[scope]}.`);
    if ((scope === "project" || scope === "module") && depth !== undefined)
      throw new ToolError(`"depth" does not belong to the scope ${scope}.`);
    const unknown = relationshipTypes?.find((type) => !edgeTypes.includes(type));
    if (unknown !== undefined)
      throw new ToolError(`${unknown} is no relationship type. They are ${edgeTypes.join(", ")}.`);
    return askIndex(context, "visualize", args, { collection, project, path, refresh }, formats[format]);
  },
});

function remarks(graph: Graph): string[] {
  const omitted = omissions(graph);
  return [...(omitted ? [`${omitted} Raise maxNodes or maxLinks, or narrow the scope.`] : []), ...graph.notes];
}
