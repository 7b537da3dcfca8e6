import { z } from "zod";
import { count } from "../../base/words";
import { scales, type Distributions } from "../../index/search/history/labels";
import type { MetricsGroup } from "../../index/search/history/project-signals";
import { askIndex, targetArgs, type IndexContext } from "../graph/shared";
import { defineTool } from "../tool";

const levels = { low: "p25", typical: "p50", high: "p75", extreme: "p95" } as const;
const shownGroups = 6;

function linesOf(level: string, distributions: Distributions, everySignal: boolean): string[] {
  return Object.entries(distributions)
    .filter(([signal]) => everySignal || signal in scales)
    .map(
      ([signal, at]) =>
        `  ${level}.${signal} ${Object.values(levels)
          .map((step) => at[step])
          .join(" / ")}`,
    );
}

function withLevels(distributions: Distributions): object {
  const named = Object.entries(distributions).map(([signal, at]) => {
    const byLevel = Object.entries(levels).map(([level, step]) => [level, at[step]]);
    return [signal, { ...at, ...Object.fromEntries(byLevel) }];
  });
  return Object.fromEntries(named) as object;
}

function describe(group: MetricsGroup, everySignal: boolean): string {
  const head = `${group.language} ${group.scope}: ${count(group.fileCount, "file")}, ${count(group.chunkCount, "chunk")}`;
  return [head, ...linesOf("file", group.file, everySignal), ...linesOf("chunk", group.chunk, everySignal)].join("\n");
}

export const getIndexMetrics = defineTool({
  name: "get_index_metrics",
  group: "index",
  effect: "read",
  // The history may still be being read, so an earlier answer must not be served again.
  live: true,
  description: "What counts as low, typical, high and extreme for each git signal in this project.",
  input: z.object({ language: z.string().optional().describe("One language, with every signal"), ...targetArgs }),
  display: { icon: "dashboard", label: "Index metrics", subject: ({ language }) => language },
  run: ({ language, ...target }, context: IndexContext) =>
    askIndex(context, "signalMetrics", {}, target, ({ groups: all, notes }) => {
      const groups = all.filter((group) => !language || group.language === language.toLowerCase());
      const languages = [...new Set(all.map((group) => group.language))].join(", ") || "none";
      const isWhole = language !== undefined || groups.length <= 2;
      const lines = [
        groups.length ? "low (p25) / typical (p50) / high (p75) / extreme (p95)" : "No such files are indexed.",
        ...groups.slice(0, shownGroups).map((group) => describe(group, isWhole)),
        ...(isWhole && groups.length ? [] : [`For every signal, pass language: ${languages}.`]),
      ];
      const data = groups.map((group) => ({ ...group, file: withLevels(group.file), chunk: withLevels(group.chunk) }));
      return { text: [...lines, ...notes].join("\n"), data: { groups: data, notes } };
    }),
});
