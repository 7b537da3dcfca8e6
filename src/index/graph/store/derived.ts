import { BulkInsert, list, type Database } from "../../../base/sqlite";
import type { DerivedEdge, DerivedNode } from "../extension";
import { countUp, readMeta, writeMeta } from "./database";
import { repeatFinder } from "./repeats";

const parsedCall =
  "SELECT 1 FROM edges WHERE source_id = ? AND +target_id = ? AND type = 'CALLS' AND tier != 'inferred' AND origin IS NULL";

const asJson = (properties: object | undefined): string | null => (properties ? JSON.stringify(properties) : null);

/** Replaces what one stage derived. An edge to a symbol that went while the stage was working is dropped. */
export function writeDerived(db: Database, origin: string, nodes: DerivedNode[], edges: DerivedEdge[]): void {
  const previous = db.all<{ id: number; key: string }>(
    "SELECT id, symbol_id AS key FROM nodes WHERE origin = ?",
    origin,
  );
  const oldIds = new Map(previous.map(({ key, id }) => [key, id]));
  db.run("DELETE FROM edges WHERE origin = ?", origin);
  db.run("DELETE FROM nodes WHERE origin = ?", origin);

  let nextId = readMeta(db, "nextNodeId") ?? 1;
  const ids = new Map<string, number>();
  const nodeRows = new BulkInsert(
    db,
    "nodes",
    "id, label, name, symbol_id, file_id, start_line, end_line, name_line, is_exported, is_test, is_entry_point, origin, properties",
  );
  for (const { key, label, name, symbolId = key, isTest = false, path, line = null, properties } of nodes) {
    if (ids.has(key)) continue;
    const id = oldIds.get(key) ?? nextId++;
    ids.set(key, id);
    const file = path === undefined ? undefined : db.get<{ id: number }>("SELECT id FROM files WHERE path = ?", path);
    nodeRows.add(
      id,
      label,
      name,
      symbolId,
      file?.id ?? null,
      line,
      line,
      line,
      0,
      Number(isTest),
      0,
      origin,
      asJson(properties),
    );
  }
  nodeRows.flush();
  const gone = JSON.stringify(previous.filter(({ key }) => !ids.has(key)).map(({ id }) => id));
  db.run(`DELETE FROM edges WHERE source_id IN ${list} OR target_id IN ${list}`, gone, gone);

  const named = new Set(
    edges.flatMap(({ source, target }) => [source, target]).filter((end) => typeof end === "number"),
  );
  const rows = db.all<{ id: number }>(`SELECT id FROM nodes WHERE id IN ${list}`, JSON.stringify([...named]));
  const present = new Set(rows.map(({ id }) => id));
  const idOf = (end: number | string): number | undefined =>
    typeof end === "string" ? ids.get(end) : present.has(end) ? end : undefined;
  const edgeRows = new BulkInsert(
    db,
    "edges",
    "type, source_id, target_id, line, tier, confidence, origin, properties, is_repeat",
  );
  const isRepeat = repeatFinder();
  for (const edge of edges.toSorted((a, b) => b.confidence - a.confidence)) {
    const [source, target] = [idOf(edge.source), idOf(edge.target)];
    if (source === undefined || target === undefined) continue;
    edgeRows.add(
      edge.type,
      source,
      target,
      edge.line ?? null,
      edge.tier,
      edge.confidence,
      origin,
      asJson(edge.properties),
      // A call seen at run time repeats one that parsing found.
      isRepeat(edge.type, source, target) || Number(edge.type === "CALLS" && !!db.get(parsedCall, source, target)),
    );
  }
  edgeRows.flush();
  writeMeta(db, "nextNodeId", nextId);
  countUp(db, "generation");
}
