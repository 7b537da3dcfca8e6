import type { Database } from "../../../base/sqlite";
import type { Tier } from "../../../languages/shared/facts";
import type { IndexedProject } from "../extension";
import { dependentsOf } from "./impact";
import { callersOf, linksOf, splitByTier, type Link } from "./links";
import { symbolsIn, withMembers, withNamesakes, type GraphSymbol } from "./symbols";
import type { UnresolvedUses } from "./unresolved-text";
import { searchedUses } from "./unresolved-uses";

export interface Use {
  symbolId: string;
  path: string;
  line: number;
  tier: Tier;
  confidence: number;
}

/** Who would be left calling, passing or extending nothing if the declaration at this line were deleted. */
export async function usersOfDeclaration(
  project: IndexedProject,
  { path, name, line }: { path: string; name: string; line: number },
  signal: AbortSignal,
): Promise<{ callers: Use[]; possible: Use[]; unresolved: UnresolvedUses }> {
  const { db } = project;
  const named = symbolsIn(db, path).filter((it) => it.name === name || it.symbolId === name);
  const distance = ({ startLine, endLine }: GraphSymbol): number => Math.max(0, startLine - line, line - endLine);
  const target = named.reverse().sort((a, b) => distance(a) - distance(b))[0];
  const inside = new Set(target && withNamesakes(db, target).flatMap((it) => withMembers(db, it)));
  const uses = (links: Link[]): Use[] =>
    links
      .filter(({ symbol }) => !inside.has(symbol.id))
      .map(({ symbol, sites, tier, confidence }) => ({
        symbolId: symbol.symbolId,
        path: symbol.path,
        line: sites[0]?.line ?? symbol.startLine,
        tier,
        confidence,
      }));
  const { certain, possible } = callersOf(db, ...inside);
  const references = splitByTier(linksOf(db, [...inside], "inbound", ["CALL_REFERENCE", "INHERITS", "IMPLEMENTS"]));
  const dispatched = dependentsOf(db, [...inside], false).filter(({ through }) => through);
  // A declaration that the graph lacks, in a file that was not parsed, is looked for by its name all the same.
  const symbol = target ?? {
    id: 0,
    label: "Function",
    name,
    symbolId: name,
    path,
    startLine: line,
    endLine: line,
    nameLine: line,
    isTest: false,
  };
  return {
    callers: uses([...certain, ...references.certain]),
    possible: uses([...possible, ...dispatched]),
    unresolved: await searchedUses(project, symbol, signal),
  };
}

export interface ExportedCall {
  file: string;
  line: number;
  name: string;
  targetFile: string;
  targetLine: number;
  tier: Tier;
  confidence: number;
}

/** Every call and construction that was resolved, in source order. */
export function resolvedCalls(db: Database): ExportedCall[] {
  return db.all(`SELECT sf.path AS file, e.line, t.name, tf.path AS targetFile, t.name_line AS targetLine, e.tier, e.confidence
     FROM edges e JOIN nodes s ON s.id = e.source_id JOIN files sf ON sf.id = s.file_id
     JOIN nodes t ON t.id = e.target_id JOIN files tf ON tf.id = t.file_id
     WHERE e.type = 'CALLS' AND e.tier != 'inferred' AND e.origin IS NULL ORDER BY 1, 2, e.col, 4, 5`);
}
