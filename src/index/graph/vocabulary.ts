// The graph as queries name it.
import type { Database } from "../../base/sqlite";

export const nodeLabels = [
  ...["Project", "Package", "Folder", "File", "Module", "Class", "Function", "Method", "Interface", "Enum", "Type"],
  ...["Variable", "Section", "Route", "Resource"],
];

/** Stored with the files' own parse. */
export const parsedEdgeTypes = [
  ...["CALLS", "CALL_REFERENCE", "USAGE", "IMPORTS", "DEFINES", "DEFINES_METHOD", "IMPLEMENTS", "INHERITS", "OVERRIDE"],
  ...["CONTAINS_FILE", "CONTAINS_FOLDER", "CONTAINS_PACKAGE"],
];

/** Edge types and labels that a stage derives, with that stage's name. */
export const derivedBy: Record<string, string> = {
  ...Object.fromEntries(
    ["HTTP_CALLS", "ASYNC_CALLS", "DATA_FLOWS", "HANDLES", "CONFIGURES", "Route", "Resource"].map((name) => [
      name,
      "bridges",
    ]),
  ),
  TESTS: "tests",
  FILE_CHANGES_WITH: "history",
  SIMILAR_TO: "similarity",
  SEMANTICALLY_RELATED: "similarity",
};

export const edgeTypes = [...parsedEdgeTypes, ...Object.keys(derivedBy).filter((name) => !nodeLabels.includes(name))];

export interface Property {
  type: "string" | "number" | "boolean";
  /** Its value for a row of `nodes` or `edges` with this alias. */
  sql(row: string): string;
}

const column = (type: Property["type"], name: string): Property => ({ type, sql: (row) => `${row}.${name}` });
const ofFile = (row: string, name: string): string => `(SELECT ${name} FROM files WHERE id = ${row}.file_id)`;
const projectName = "(SELECT name FROM nodes WHERE symbol_id = '' AND label = 'Project')";
/** The path up to its last dot. `rtrim` strips every character but dots from the end. */
const stem =
  "CASE WHEN path GLOB '*[^/].*' AND language NOT NULL THEN rtrim(rtrim(path, replace(path, '.', '')), '.') ELSE path END";

export const nodeProperties: Record<string, Property> = {
  name: column("string", "name"),
  qualified_name: {
    type: "string",
    sql: (row) => `(${projectName} || coalesce('.' || replace(${ofFile(row, stem)}, '/', '.'), '') ||
      CASE WHEN ${row}.label IN ('File', 'Project') THEN '' ELSE '.' || replace(replace(${row}.symbol_id, '#', '.'), '/', '.') END)`,
  },
  symbol_id: column("string", "symbol_id"),
  label: column("string", "label"),
  file_path: { type: "string", sql: (row) => `iif(${row}.label = 'Folder', ${row}.symbol_id, ${ofFile(row, "path")})` },
  language: { type: "string", sql: (row) => ofFile(row, "language") },
  start_line: column("number", "start_line"),
  end_line: column("number", "end_line"),
  lines: { type: "number", sql: (row) => `(${row}.end_line - ${row}.start_line + 1)` },
  signature: column("string", "signature"),
  docstring: column("string", "docstring"),
  complexity: column("number", "complexity"),
  is_exported: column("boolean", "is_exported"),
  is_test: column("boolean", "is_test"),
  is_entry_point: column("boolean", "is_entry_point"),
};

export const edgeProperties: Record<string, Property> = {
  tier: column("string", "tier"),
  confidence: column("number", "confidence"),
  line: column("number", "line"),
  column: column("number", "col"),
};

/** The named properties of a node, which must be among `nodeProperties`. */
export function readProperties(db: Database, id: number, names: string[]): Record<string, unknown> {
  const read = (name: string): unknown => {
    const { type, sql } = nodeProperties[name]!;
    const value = db.get<{ value: unknown }>(`SELECT ${sql("n")} AS value FROM nodes n WHERE id = ?`, id)?.value;
    return type === "boolean" ? value === 1 : value;
  };
  return Object.fromEntries(names.map((name) => [name, read(name)]));
}
