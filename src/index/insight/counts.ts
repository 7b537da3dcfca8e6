import { count } from "../../base/words";
import type { Counts } from "../../protocol/graph";
import type { IndexedProject } from "../graph/extension";
import { impactOf, type Impact } from "../graph/queries/impact";
import { calleesOf, callersOf, type Link } from "../graph/queries/links";
import { withNamesakes, type GraphSymbol } from "../graph/queries/symbols";
import { recordedUses } from "../graph/queries/unresolved-uses";

/** The default of `impact` and `analyze_code`. */
export const impactDepth = 3;

export interface Measured {
  counts: Counts;
  callers: GraphSymbol[];
  callees: GraphSymbol[];
  impact: Impact;
}

const distinct = (links: Link[]): GraphSymbol[] => [
  ...new Map(links.map(({ symbol }) => [symbol.id, symbol])).values(),
];

/** A symbol's figures, from the queries that the tools run. */
export function measure(project: IndexedProject, symbol: GraphSymbol, depth = impactDepth): Measured {
  const { db } = project;
  const ids = withNamesakes(db, symbol).map(({ id }) => id);
  const inbound = callersOf(db, ...ids);
  const [callers, callees] = [distinct(inbound.certain), distinct(calleesOf(db, ...ids).certain)];
  const impact = impactOf(db, [symbol], depth);
  const counts = {
    callers: callers.length,
    callees: callees.length,
    possible: distinct(inbound.possible).length + recordedUses(project, symbol).uses.length,
    dependents: impact.dependents.length,
    files: impact.files.length,
    tests: impact.tests.length,
  };
  return { counts, callers, callees, impact };
}

export function describeCalls({ callers, callees, possible }: Counts): string {
  return `${count(callers, "caller")}${possible ? ` (and ${possible} possible)` : ""} · ${count(callees, "callee")}`;
}

export function describeImpact({ dependents, files, tests }: Pick<Counts, "dependents" | "files" | "tests">): string {
  return `${count(dependents, "dependent")} in ${count(files, "file")} · ${count(tests, "test")}`;
}

export function filesOf(symbols: { path: string }[]): { path: string }[] {
  return [...new Set(symbols.map(({ path }) => path))].map((path) => ({ path }));
}
