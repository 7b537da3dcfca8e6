import { count, some } from "../../base/words";
import type { StageStatus } from "../../index/graph/stages";
import type { Totals } from "../../index/graph/maintenance";
import type { ResultOf } from "../../index/process/contract";
import { lines } from "../graph/format";

export function describeTotals({ files, parsedFiles, symbols, edges }: Totals): string {
  return `${count(parsedFiles, "source file")} of ${count(files, "file")}, ${count(symbols, "symbol")}, ${count(edges, "edge")}`;
}

export function describeGaps({ partial, skipped, failed }: Totals, limit = 20): string {
  const listed = (files: Totals["failed"], most: number): string =>
    some(
      files.map(({ path, reason }) => `  ${path}: ${reason}`),
      most,
      "\n",
    );
  return lines(
    partial && `${count(partial, "file")} with syntax errors, indexed in part; check_index_coverage gives the lines.`,
    skipped.length && `Skipped (${skipped.length}):\n${listed(skipped, limit)}`,
    failed.length && `Failed (${failed.length}):\n${listed(failed, 100)}`,
  );
}

export function describeStages(stages: StageStatus[]): string {
  const describe = ({ name, state, done, total, error }: StageStatus): string =>
    `${name} ${state}${total ? ` ${done}/${total}` : ""}${error ? ` (${error})` : ""}`;
  return stages.length ? `Stages: ${stages.map(describe).join(", ")}` : "";
}

export function describeIndexRun(run: ResultOf<"reindex">): string {
  const { parsed, removed, resolved, milliseconds, stages } = run;
  const work =
    parsed || removed || resolved
      ? `Parsed ${count(parsed, "file")}, removed ${removed} and resolved ${resolved}`
      : "No source file had changed. Checked";
  return lines(
    `${work} in ${(milliseconds / 1000).toFixed(1)} s. The index has ${describeTotals(run)}.`,
    describeGaps(run),
    describeStages(stages.filter(({ state }) => state !== "completed")),
  );
}
