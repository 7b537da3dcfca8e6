import { pacer } from "../../../base/pacer";
import { findCycles, stronglyConnected } from "../../graph/queries/cycles";
import type { FactCache } from "../bridges/fact-cache";
import { bySeverity } from "../findings";
import type { GraphView } from "../graph-view";
import { importsBetweenFiles, LoadOrder } from "../imports";
import { antiPatternsIn, type PatternFinding } from "./anti-patterns";
import { findOrphans } from "./orphans";

export interface PatternOptions {
  includeOrphaned: boolean;
  includeAntiPatterns: boolean;
  confidenceThreshold: number;
}

/** The findings that are sure enough, surest first, and how many others there were. */
export async function findPatterns(
  view: GraphView,
  cache: FactCache,
  options: PatternOptions,
  signal: AbortSignal,
): Promise<{ findings: PatternFinding[]; belowThreshold: number }> {
  const all: PatternFinding[] = [];
  for (const { entity, confidence, reason } of options.includeOrphaned ? await findOrphans(view, cache, signal) : []) {
    const { symbolId: symbol, path, line, label } = entity;
    all.push({
      category: "orphaned",
      rule: "orphaned",
      severity: "low",
      confidence,
      message: `${label} ${symbol}: ${reason}`,
      symbol,
      path,
      line,
    });
  }
  if (options.includeAntiPatterns) {
    const pace = pacer(signal);
    for (const { path, isTest } of view.codeFiles()) {
      await pace();
      if (!isTest) all.push(...antiPatternsIn(view, path));
    }
    all.push(...importCycles(view));
  }
  const findings = all.filter(({ confidence }) => confidence >= options.confidenceThreshold);
  return {
    findings: findings.sort((a, b) => b.confidence - a.confidence || bySeverity(a, b)),
    belowThreshold: all.length - findings.length,
  };
}

function importCycles(view: GraphView): PatternFinding[] {
  const order = new LoadOrder(view, importsBetweenFiles(view));
  const suspects = findCycles(view.project.db, "file").flatMap(({ members }) => members.map(({ path }) => path));
  const groups = stronglyConnected(new Map(suspects.map((path) => [path, order.importsOf(path).map(({ to }) => to)])));
  return groups.map((group) => {
    const edge = order.importsOf(group.sort()[0]!).find(({ to }) => group.includes(to))!;
    const message = `Import cycle among ${group.length} files: ${order.cycleThrough(edge)!.join(" → ")}`;
    return {
      category: "anti-pattern",
      rule: "import-cycle",
      severity: "low",
      confidence: 0.8,
      message,
      path: edge.from,
      line: edge.line,
    };
  });
}
