import type { Database } from "../../../base/sqlite";
import { tiers } from "../../../languages/shared/facts";
import { edgeProperties, edgeTypes, nodeLabels, nodeProperties } from "../vocabulary";

export interface GraphSchema {
  labels: { label: string; count: number; properties: string[] }[];
  /** An edge is counted once for each pair of nodes; `inferred` ones are counted apart. */
  edgeTypes: { type: string; count: number; inferred: number; properties: string[]; patterns: string[] }[];
  nodeProperties: string[];
  edgeProperties: string[];
  tiers: readonly string[];
}

/** The keys that stages have put in `properties`, by label or edge type. */
export function derivedKeys(db: Database, table: "nodes" | "edges"): { kind: string; key: string }[] {
  const kind = table === "nodes" ? "label" : "type";
  return db.all(
    `SELECT DISTINCT t.${kind} AS kind, j.key FROM ${table} t, json_each(t.properties) j WHERE t.origin NOT NULL ORDER BY 2`,
  );
}

export function graphSchema(db: Database): GraphSchema {
  const keysOf = (keys: { kind: string; key: string }[], kind: string): string[] =>
    keys.filter((it) => it.kind === kind).map(({ key }) => key);
  const [nodeKeys, edgeKeys] = [derivedKeys(db, "nodes"), derivedKeys(db, "edges")];
  const counts = db.all<{ label: string; n: number }>("SELECT label, count(*) AS n FROM nodes GROUP BY 1");
  const shapes = db.all<{
    type: string;
    pattern: string;
    n: number;
    inferred: number;
  }>(`SELECT e.type, s.label || '->' || t.label AS pattern, sum(certain) AS n, sum(NOT certain) AS inferred
     FROM (SELECT type, source_id, target_id, max(tier != 'inferred' OR origin NOT NULL) AS certain FROM edges GROUP BY source_id, target_id, type) e
     JOIN nodes s ON s.id = e.source_id JOIN nodes t ON t.id = e.target_id GROUP BY 1, 2 ORDER BY n DESC, 2`);
  return {
    labels: nodeLabels.map((label) => ({
      label,
      count: counts.find((it) => it.label === label)?.n ?? 0,
      properties: keysOf(nodeKeys, label),
    })),
    edgeTypes: edgeTypes.map((type) => {
      const own = shapes.filter((it) => it.type === type);
      const sum = (key: "n" | "inferred"): number => own.reduce((total, it) => total + it[key], 0);
      return {
        type,
        count: sum("n"),
        inferred: sum("inferred"),
        properties: keysOf(edgeKeys, type),
        patterns: own.slice(0, 3).map(({ pattern }) => pattern),
      };
    }),
    nodeProperties: Object.keys(nodeProperties),
    edgeProperties: Object.keys(edgeProperties),
    tiers,
  };
}
