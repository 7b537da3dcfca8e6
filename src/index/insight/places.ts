import type { Database } from "../../base/sqlite";
import { innermostAt, isDefinition, symbolsIn, symbolsWhere, type GraphSymbol } from "../graph/queries/symbols";

/** A word in a saved file. Its line and column count from 1. */
export interface Word {
  path: string;
  line: number;
  column: number;
  text: string;
}

/** The symbol that a word declares, uses or imports. */
export function symbolNamedBy(db: Database, { path, line, column, text }: Word): GraphSymbol | undefined {
  const declared = symbolsWhere(
    db,
    `f.path = ? AND +n.name_line = ? AND +n.name_column BETWEEN ? AND ? AND ${isDefinition} AND n.label != 'Section'`,
    ...[path, line, column - 1, column + text.length - 1],
  );
  if (declared[0]) return declared[0];
  const uses = db.all<{ id: number; name: string; type: string; col: number; fileId: number }>(
    `SELECT t.id, t.name, e.type, e.col, t.file_id AS fileId
     FROM files f CROSS JOIN nodes s ON s.file_id = f.id CROSS JOIN edges e ON e.source_id = s.id JOIN nodes t ON t.id = e.target_id
     WHERE f.path = ?1 AND e.line = ?2 AND e.origin IS NULL AND e.tier != 'inferred'
       AND e.type IN ('CALLS', 'CALL_REFERENCE', 'USAGE', 'INHERITS', 'IMPLEMENTS', 'IMPORTS')
     ORDER BY abs(e.col - ?3)`,
    ...[path, line, column],
  );
  const use = uses.find(({ name, type, col }) => type !== "IMPORTS" && (name === text || col === column));
  if (use) return symbolsWhere(db, "n.id = ?", use.id)[0];
  const imported = uses.filter(({ type }) => type === "IMPORTS");
  return imported.flatMap(({ fileId }) => symbolsWhere(db, "n.symbol_id = ? AND +n.file_id = ?", text, fileId)).at(-1);
}

/** What the cursor means: the symbol that it is on, or else the one that it is in. */
export function symbolAround(db: Database, word: Word): GraphSymbol | undefined {
  return symbolNamedBy(db, word) ?? innermostAt(symbolsIn(db, word.path), word.line);
}
