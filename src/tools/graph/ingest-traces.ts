import { stat } from "node:fs/promises";
import { z } from "zod";
import { parseTraces } from "../../index/analysis/history/trace-input";
import { ArgumentError, ToolError } from "../../base/errors";
import { readTextIfExists } from "../../base/files";
import { parseJsonc } from "../../base/jsonc";
import { linesOf } from "../../base/lines";
import { count, shorten } from "../../base/words";
import type { WorkspacePath } from "../../workspace/workspace";
import { lines } from "./format";
import { askIndex, targetArgs, type IndexContext } from "./shared";
import { defineTool } from "../tool";

const largestFile = 50 * 1024 * 1024;

/** One JSON document, or one to a line, as the OpenTelemetry Collector's file exporter writes them. */
async function entriesIn({ absolute, display }: WorkspacePath): Promise<unknown[]> {
  const stats = await stat(absolute).catch(() => undefined);
  if (!stats?.isFile()) throw new ToolError(`${display} is not a file.`);
  if (stats.size > largestFile) throw new ToolError(`${display} is larger than 50 MB. Split it up.`);
  const text = (await readTextIfExists(absolute)) ?? "";
  const isLines = /\}[ \t]*[\r\n]\s*\{/.test(text);
  return (isLines ? linesOf(text) : [text]).flatMap((part, place) => {
    const json = parseJsonc(part);
    if (json.kind === "invalid")
      throw new ToolError(
        `${display} is not valid JSON: ${json.problem} on line ${json.line + place}. Nothing was stored.`,
      );
    return json.value ?? [];
  });
}

export const ingestTraces = defineTool({
  name: "ingest_traces",
  group: "graph",
  effect: "note",
  description:
    "Confirm or add call edges from run-time traces: {caller, callee, count} pairs, or OpenTelemetry JSON spans.",
  input: z.object({
    traces: z.array(z.record(z.string(), z.unknown())).optional().describe("Pairs or spans"),
    resourceSpans: z.array(z.record(z.string(), z.unknown())).optional().describe("An OTLP export's own list"),
    filePath: z.string().min(1).optional().describe("A JSON file of either"),
    ...targetArgs,
  }),
  display: { icon: "pulse", label: "Import traces", subject: ({ filePath }) => filePath },
  paths: ({ filePath }) => [filePath],
  run: async (args, context: IndexContext) => {
    const fromFile = args.filePath ? await entriesIn(context.workspace.resolve(args.filePath, "read")) : [];
    const input = parseTraces([
      ...(args.traces ?? []),
      ...(args.resourceSpans ? [{ resourceSpans: args.resourceSpans }] : []),
      ...fromFile,
    ]);
    if (input.pairs.length + input.spans.length === 0)
      throw new ArgumentError("There are no traces to ingest. Pass traces, resourceSpans or filePath.");
    return askIndex(context, "ingestTraces", input, args, (result) => {
      const { traces_received, confirmed, added, unresolved } = result;
      return {
        text: lines(
          `Received ${count(traces_received, "trace")}: ${count(confirmed, "known call")} confirmed and ${added} added, marked as seen at run time.`,
          unresolved.length > 0 && `${count(unresolved.length, "name")} matched no one symbol:`,
          unresolved
            .slice(0, 10)
            .map(({ name, reason }) => `  ${shorten(name, 100)}: ${shorten(reason.replaceAll("\n", " "), 300)}`),
        ),
        data: { ...result, unresolved: unresolved.slice(0, 100) },
        isError: confirmed + added === 0 && unresolved.length > 0,
      };
    });
  },
});
