import type { GraphSymbol } from "../../graph/queries/symbols";
import type { Cited } from "../graph-view";

export const analysisModes = [
  "callers",
  "callees",
  "trace",
  "dependencies",
  "stats",
  "complexity",
  "impact",
  "test_mapping",
  "test_gaps",
  "test_impact",
  "test_quality",
] as const;
export type AnalysisMode = (typeof analysisModes)[number];

/** A row of a report. `detail` says in words what its further fields say to a program. */
export type Item = Partial<Cited> & { detail: string } & Record<string, unknown>;

export interface Report {
  headline: string;
  summary: Record<string, unknown>;
  items: Item[];
  notes?: string[];
}

export function citeSymbol({ label, symbolId, path, nameLine, startLine }: GraphSymbol): Cited {
  return { symbol: label === "File" ? "(top level)" : symbolId, path, line: nameLine || startLine };
}

export function percent(part: number, whole: number): number {
  return whole ? Math.round((100 * part) / whole) : 0;
}
