import { z } from "zod";
import type { RecordedRun } from "../../index/analysis/history/runs";
import { ToolError } from "../../base/errors";
import { count } from "../../base/words";
import type { PageInfo, PageRequest } from "../../index/graph/queries/paging";
import type { IndexTarget } from "../../index/process/contract";
import { lines } from "../graph/format";
import { askIndex, paging, type IndexContext } from "../graph/shared";
import type { ToolOutput } from "../tool";

/** `symbol path:line`, of as much as there is. */
export function located({ symbol, path, line }: { symbol?: string; path?: string; line?: number }): string {
  return [symbol, path && (line ? `${path}:${line}` : path)].filter(Boolean).join(" ");
}

export function footer(page: PageInfo, shown: unknown[]): string {
  return paging({ ...page, shown: shown.length });
}

export const runArgs = {
  recordRun: z.boolean().default(false).describe("Keep this run, to compare later ones with"),
  history: z.boolean().default(false).describe("List the recorded runs instead"),
};

export function showHistory(
  context: IndexContext,
  tool: string,
  args: IndexTarget & PageRequest & { recordRun: boolean },
): Promise<ToolOutput> {
  if (args.recordRun)
    throw new ToolError("history lists earlier runs and makes none, so recordRun does not go with it.");
  const describe = ({ time, commit, total, added, resolved }: RecordedRun): string =>
    `${time}${commit ? ` at ${commit.slice(0, 8)}` : ""}: ${count(total, "finding")}${added === undefined ? "" : `, ${added} new, ${resolved} resolved`}`;
  return askIndex(context, "analysisRuns", { tool, limit: args.limit, offset: args.offset }, args, (result) =>
    result.total
      ? lines(result.runs.map(describe), footer(result, result.runs))
      : `No run of ${tool} has been recorded. Pass recordRun=true to keep one.`,
  );
}
