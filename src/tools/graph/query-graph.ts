import { z } from "zod";
import { ArgumentError } from "../../base/errors";
import { count, shorten } from "../../base/words";
import { defineTool, type ToolOutput } from "../tool";
import { answerBudget } from "./budget";
import { lines } from "./format";
import { askIndex, pageArgs, paging, targetArgs, type IndexContext } from "./shared";

const input = z.object({
  query: z
    .string()
    .trim()
    .min(1)
    .max(20_000)
    .optional()
    .describe("MATCH (a)-[:CALLS]->(b {name: 'x'}) RETURN a.name, a.file_path"),
  operation: z.enum(["imported_by", "imports_of"]).optional(),
  filePath: z.string().min(1).optional(),
  ...pageArgs(100_000, 100_000),
  ...targetArgs,
});
type Args = z.output<typeof input>;

export const queryGraph = defineTool({
  name: "query_graph",
  group: "graph",
  effect: "read",
  description:
    "Run a read-only Cypher query on the code graph, or with operation and filePath list a file's imports or importers.",
  input,
  display: { icon: "database", label: "Query the graph", subject: ({ query, operation }) => query ?? operation },
  paths: ({ filePath }) => [filePath],
  run: (args, context: IndexContext) => {
    const { query, operation, filePath } = args;
    if (query !== undefined) {
      const stray = operation ? "operation" : filePath && "filePath";
      if (stray)
        throw new ArgumentError(`${stray} does not go with query. Give query alone, or operation with filePath.`);
      return cypher(query, args, context);
    }
    if (!operation || !filePath) throw new ArgumentError("Give query (Cypher), or both operation and filePath.");
    return imports(filePath, operation === "imported_by", args, context);
  },
});

function cypher(query: string, args: Args, context: IndexContext): Promise<ToolOutput> {
  return askIndex(context, "cypher", { query, limit: args.limit, offset: args.offset }, args, (found) => {
    const rows: string[] = [];
    let used = 0;
    for (const row of found.rows) {
      const text = row.map(cell).join(" | ");
      if ((used += text.length + 1) > answerBudget - 200 && rows.length) break;
      rows.push(text);
    }
    return lines(
      found.columns.join(" | "),
      rows.join("\n"),
      paging({ ...found, shown: rows.length }) || `(${count(found.total, "row")})`,
      found.truncated &&
        `The query has more than ${count(found.total, "row")}, which is the limit. Narrow it, or aggregate.`,
      found.warnings,
    );
  });
}

function cell(value: unknown): string {
  if (typeof value === "string") return shorten(value.replace(/\s*\n\s*/g, " "), 300);
  const node = value as { symbol_id?: string; label?: string; file_path?: string; start_line?: number } | null;
  if (node?.symbol_id === undefined || !node.label) return shorten(JSON.stringify(value), 1000);
  return `${node.symbol_id} (${node.label})${node.file_path && node.label !== "File" ? ` ${node.file_path}:${node.start_line}` : ""}`;
}

function imports(filePath: string, inbound: boolean, args: Args, context: IndexContext): Promise<ToolOutput> {
  const request = {
    filePath,
    direction: inbound ? ("inbound" as const) : ("outbound" as const),
    limit: Math.min(args.limit, 300),
    offset: args.offset,
  };
  return askIndex(context, "imports", request, args, (found) => {
    const footing = found.commit ? `working tree at commit ${found.commit.slice(0, 8)}` : "working tree, no commit";
    return lines(
      `${found.path} ${inbound ? "is imported by" : "imports"} ${count(found.total, "file")} of the project (${footing})${found.total ? ":" : "."}`,
      found.results.map(({ path, line }) => `  ${path}${inbound && line ? `:${line}` : ""}`),
      paging({ ...found, shown: found.results.length }),
      found.external.length && `From outside the project: ${found.external.join(", ")}`,
    );
  });
}
