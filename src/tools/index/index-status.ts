import { z } from "zod";
import { ToolError } from "../../base/errors";
import { count } from "../../base/words";
import type { Status } from "../../index/graph/maintenance";
import type { TargetProject } from "../../index/process/contract";
import { describeProgress } from "../../index/process/index-client";
import { lines } from "../graph/format";
import { askIndex, projectArgs, type IndexContext } from "../graph/shared";
import { defineTool } from "../tool";
import { describeGaps, describeStages, describeTotals } from "./report";

export const indexStatus = defineTool({
  name: "index_status",
  group: "index",
  effect: "read",
  live: true,
  description: "The index's state, progress, freshness and health.",
  input: z.object({
    ...projectArgs,
    freshness: z.enum(["sampled", "complete"]).default("sampled"),
    sampleSize: z.number().int().min(1).max(100_000).default(200),
    integrity: z.boolean().optional().describe("Check the store, and discard it if it is damaged"),
    history: z.boolean().optional(),
    includeAnalysisRuns: z.boolean().optional(),
    verbose: z.boolean().optional(),
    refresh: z.boolean().optional().describe("Update the index first"),
    force: z.boolean().optional().describe("Parse every file again first"),
    wait: z.boolean().default(true).describe("false: start that update and answer at once"),
  }),
  display: { icon: "database", label: "Index status", subject: ({ project, path }) => project ?? path },
  aliases: ["get_index_status", "bb_health"],
  run: async (
    { collection, project, path, verbose = false, includeAnalysisRuns, ...request },
    context: IndexContext,
  ) => {
    const { index, signal } = context;
    const target = { collection, project, path };
    const [place] = await index.places(target);
    try {
      return await askIndex(context, "status", request, target, async (status, at) => {
        const recorded = includeAnalysisRuns
          ? await index.call("analysisRuns", { limit: 20, offset: 0 }, { target: { root: at.root }, signal })
          : undefined;
        const analysisRuns = recorded?.result.runs;
        const runs = analysisRuns && [
          `Analysis runs: ${recorded.result.total}`,
          ...analysisRuns.map((run) => `  ${run.time} ${run.tool}: ${count(run.total, "finding")}`),
        ];
        const resolvedAs = at.root === place?.root ? place.how : at.how;
        const crash = index.lastCrash && `The index process was started again after it stopped (${index.lastCrash}).`;
        return {
          text: lines(describe(status, at, verbose), runs, crash),
          data: { ...status, resolvedAs, analysisRuns, pid: index.pid },
        };
      });
    } catch (error) {
      if (!(error instanceof ToolError) || signal.aborted) throw error;
      return {
        text: `Status: unavailable. ${error.forModel}`,
        problem: error.message,
        data: { status: "unavailable", root: place?.root, failure: error.message },
      };
    }
  },
});

function describe(status: Status, { how }: TargetProject, verbose: boolean): string {
  const { freshness, progress, commit } = status;
  const head = `Status: ${status.status}${progress ? ` (${describeProgress(progress)})` : ""}\nProject: ${status.root} (${how})`;
  const failure = status.failure && `The last update failed: ${status.failure}`;
  if (!freshness) return lines(head, failure, status.status === "not_indexed" && "The first query builds it.");
  const checked = `${freshness.mode} check of ${count(freshness.fresh + freshness.stale + freshness.missing, "file")}`;
  return lines(
    head,
    `${describeTotals(status)}; ${(status.bytes / 2 ** 20).toFixed(1)} MB; schema ${status.schemaVersion}`,
    `Indexed ${status.indexedAt}${commit ? ` at commit ${commit.slice(0, 8)}` : ""}; ${status.watching ? "watching for changes" : "checked before each query"}`,
    status.watchFailure && `The watcher stopped: ${status.watchFailure}`,
    freshness.staleRatio
      ? `${freshness.stale} changed and ${freshness.missing} missing in a ${checked}. The next query refreshes them.`
      : `Fresh in a ${checked}.`,
    status.onlyExtensions.length && `Only these are parsed: ${status.onlyExtensions.join(", ")}`,
    failure,
    describeStages(status.stages),
    Object.entries(status.parts).map(
      ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
    ),
    verbose &&
      `Languages: ${Object.entries(status.languages)
        .map((entry) => entry.join(" "))
        .join(", ")}`,
    describeGaps(status, verbose ? 100 : 5),
    status.integrity && `Integrity: ${status.integrity}`,
    status.history?.map(
      (run) =>
        `  ${run.time}: parsed ${run.parsed}, removed ${run.removed}, resolved ${run.resolved}, ${run.milliseconds} ms`,
    ),
  );
}
