import { z } from "zod";
import { ArgumentError } from "../../base/errors";
import { count } from "../../base/words";
import type { GraphHit } from "../../index/graph/queries/search-graph";
import { defineTool } from "../tool";
import { heading, lines } from "./format";
import { askIndex, pageArgs, paging, targetArgs, type IndexContext } from "./shared";

const text = z.string().min(1).max(1000).optional();

export const searchGraph = defineTool({
  name: "search_graph",
  group: "graph",
  effect: "read",
  description: "List graph nodes by label, name, file and degree: hubs, unused code, every class in a folder.",
  input: z.object({
    label: text,
    query: text.describe("Words, ranked by BM25; overrides name_pattern"),
    semantic_query: z.array(z.string().trim().min(1)).min(1).max(20).optional().describe("Keywords, ranked by meaning"),
    name_pattern: text.describe("A regex"),
    qn_pattern: text.describe("A regex on the qualified name"),
    file_pattern: text.describe("Glob or folder"),
    relationship: text.describe("The edge type that degrees count"),
    direction: z.enum(["inbound", "outbound", "both"]).optional().describe("The edges that degrees count"),
    min_degree: z.number().int().min(0).optional(),
    max_degree: z.number().int().min(0).optional(),
    exclude_entry_points: z.boolean().optional(),
    include_connected: z.boolean().optional(),
    fields: z.array(z.string()).max(20).optional().describe("More properties to show"),
    ...pageArgs(50),
    ...targetArgs,
  }),
  display: {
    icon: "type-hierarchy",
    label: "Search the graph",
    subject: ({ query, name_pattern, label }) => query ?? name_pattern ?? label,
  },
  paths: ({ file_pattern }) => [file_pattern],
  run: async ({ collection, project, path, refresh, semantic_query, ...filters }, context: IndexContext) => {
    const target = { collection, project, path, refresh };
    if (semantic_query && filters.query) throw new ArgumentError("Give query or semantic_query, not both.");
    const subject = semantic_query && {
      kind: "query" as const,
      query: semantic_query.join(" "),
      mode: "hybrid" as const,
    };
    const near =
      subject &&
      (
        await context.index.call(
          "searchChunks",
          { subject, metaOnly: true, limit: 200, offset: 0 },
          { target, signal: context.signal },
        )
      ).result;
    const among = near?.results.map(({ path, startLine, endLine }) => ({
      path,
      line: Math.floor((startLine + endLine) / 2),
    }));
    return askIndex(context, "searchGraph", { ...filters, among }, target, (found) =>
      lines(
        found.total
          ? `${count(found.total, "node")}:`
          : "No node passes these filters. get_graph_schema shows what the graph holds.",
        found.results.map(row),
        paging({ ...found, shown: found.results.length }),
        found.warnings,
        near?.notes,
      ),
    );
  },
});

function row(hit: GraphHit): string {
  const fields = Object.entries(hit.fields ?? {}).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
  const connected = hit.connected?.length ? `\n  connected: ${hit.connected.join(", ")}` : "";
  return `${heading(hit)} in=${hit.in_degree} out=${hit.out_degree}${fields.join("")}${connected}`;
}
