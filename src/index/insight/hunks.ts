import { linesOf } from "../../base/lines";
import { diffLines } from "../../services/changes/text/lines";
import type { IndexedProject } from "../graph/extension";
import { innermostAt, symbolsIn, type GraphSymbol } from "../graph/queries/symbols";
import type { ChangedSymbol } from "../../protocol/graph";
import type { ReviewHunk } from "../../protocol/review";
import { filesOf, measure } from "./counts";
import { lineMap } from "./line-map";

export interface ChangedText {
  /** Where the file is now. */
  path: string;
  before: string;
  after: string;
  hunks: (Pick<ReviewHunk, "id" | "oldStart" | "oldLines"> & { isApplied: boolean })[];
}

/** A hunk that rewrites a whole file would otherwise bury its own diff. */
const symbolsPerHunk = 20;

/** By hunk id, the symbols that a change set touches, as the graph knows them today. */
export function hunkImpact(project: IndexedProject, files: ChangedText[]): Record<string, ChangedSymbol[]> {
  const hunks = files.flatMap((file) => touchedSymbols(project, file));
  const changed = new Set(hunks.flatMap(({ symbols }) => symbols.map(({ id }) => id)));
  const describe = (symbol: GraphSymbol, isApplied: boolean): ChangedSymbol => {
    const { counts, callers, impact } = measure(project, symbol);
    return {
      path: symbol.path,
      symbol: symbol.symbolId,
      callers: counts.callers,
      outside: callers.filter(({ id }) => !changed.has(id)).length,
      tests: counts.tests,
      testFiles: filesOf(impact.tests),
      isApplied,
    };
  };
  return Object.fromEntries(
    hunks.map(({ id, symbols, isApplied }) => [
      id,
      symbols
        .slice(0, symbolsPerHunk)
        .map((symbol) => describe(symbol, isApplied))
        .sort((a, b) => b.outside - a.outside),
    ]),
  );
}

function touchedSymbols(
  project: IndexedProject,
  file: ChangedText,
): { id: string; isApplied: boolean; symbols: GraphSymbol[] }[] {
  const symbols = symbolsIn(project.db, file.path).filter(({ label }) => label !== "Section");
  if (!symbols.length) return [];
  const [before, after, now] = [
    linesOf(file.before),
    linesOf(file.after),
    linesOf(project.readSource(file.path) ?? ""),
  ];
  const changes = diffLines(before, after);
  const maps = { before: lineMap(before, now), after: lineMap(after, now) };
  const indentOf = (line = ""): number => line.search(/\S/);

  return file.hunks.map(({ id, oldStart, oldLines, isApplied }) => {
    const own = changes.filter((it) => it.oldStart >= oldStart - 1 && it.oldEnd <= oldStart - 1 + oldLines);
    const touched = own.flatMap((change) => {
      const old = { start: change.oldStart, lines: before.slice(change.oldStart, change.oldEnd) };
      const fresh = { start: change.newStart, lines: after.slice(change.newStart, change.newEnd) };
      const [present, absent, map] = isApplied ? [fresh, old, maps.after] : [old, fresh, maps.before];
      const lines = present.lines.flatMap((text, at) => (text.trim() ? map(present.start + at + 1).line : []));
      if (lines.length) return lines.flatMap((line) => innermostAt(symbols, line) ?? []);
      // Lines that are not in the file belong to the symbol above them, if they are inside it or indented under it.
      const above = map(present.start).line;
      const indent = indentOf(absent.lines.find((text) => text.trim()));
      const holds = ({ startLine, endLine }: GraphSymbol): boolean =>
        startLine <= above && (above < endLine || (above === endLine && indentOf(now[startLine - 1]) < indent));
      return symbols.findLast(holds) ?? [];
    });
    return { id, isApplied, symbols: [...new Set(touched)] };
  });
}
