import { ToolError } from "../../../base/errors";
import { didYouMean, similarNames } from "../../../base/similar";
import { list, type Database, type SqlValue } from "../../../base/sqlite";
import { otherFolders } from "../extension";

/** A node of the graph: a definition, or a file, route or the like. */
export interface GraphSymbol {
  id: number;
  label: string;
  name: string;
  /** For a File, its path. */
  symbolId: string;
  /** Empty for a node that is in no file. */
  path: string;
  startLine: number;
  endLine: number;
  nameLine: number;
  isTest: boolean;
  /** Set in an answer when the file has changed since it was indexed. */
  stale?: boolean;
}

export interface Absent {
  kind: "absent";
  similar: string[];
  /** Files that have the name, and were not parsed. */
  unparsed: string[];
}

export type Lookup = { kind: "found"; symbol: GraphSymbol } | Absent | { kind: "ambiguous"; candidates: GraphSymbol[] };

/** For a query with `nodes n LEFT JOIN files f ON f.id = n.file_id`. */
export const symbolColumns = `n.id, n.label, n.name, n.symbol_id AS symbolId, coalesce(f.path, n.properties ->> 'path', '') AS path,
  coalesce(n.start_line, 0) AS startLine, coalesce(n.end_line, 0) AS endLine, coalesce(n.name_line, 0) AS nameLine,
  n.is_test AS isTest`;

/** `symbolColumns` as a row of `tuples` has them. */
export type SymbolRow = [number, string, string, string, string, number, number, number, number];

export function symbolOf(row: [...SymbolRow, ...unknown[]]): GraphSymbol {
  return {
    id: row[0],
    label: row[1],
    name: row[2],
    symbolId: row[3],
    path: row[4],
    startLine: row[5],
    endLine: row[6],
    nameLine: row[7],
    isTest: row[8] !== 0,
  };
}

/** True of the nodes that parsing found inside files. */
export const isDefinition = "n.origin IS NULL AND n.label NOT IN ('Project', 'Package', 'Folder', 'File')";

/** `condition` is SQL about `n` (nodes) and `f` (files), and may end with ORDER BY or LIMIT. */
export function symbolsWhere(db: Database, condition: string, ...values: SqlValue[]): GraphSymbol[] {
  const sql = `SELECT ${symbolColumns} FROM nodes n LEFT JOIN files f ON f.id = n.file_id WHERE ${condition}`;
  return db.tuples<SymbolRow>(sql, ...values).map(symbolOf);
}

export function symbolsById(db: Database, ids: Iterable<number>): Map<number, GraphSymbol> {
  return new Map(symbolsWhere(db, `n.id IN ${list}`, JSON.stringify([...ids])).map((symbol) => [symbol.id, symbol]));
}

/** A file's definitions, in source order. */
export function symbolsIn(db: Database, path: string): GraphSymbol[] {
  return symbolsWhere(db, `f.path = ? AND ${isDefinition} ORDER BY n.start_line, n.end_line DESC, n.name_column`, path);
}

export function fileSymbol(db: Database, path: string): GraphSymbol | undefined {
  return symbolsWhere(db, "f.path = ? AND n.id = f.node_id", path)[0];
}

/** Among a file's definitions in source order, the innermost that holds a line. */
export function innermostAt(symbols: GraphSymbol[], line: number): GraphSymbol | undefined {
  return symbols.findLast(({ startLine, endLine }) => startLine <= line && line <= endLine);
}

/** A node and all that is declared inside it; for a file, all its definitions. */
export function withMembers(db: Database, symbol: GraphSymbol): number[] {
  if (symbol.label === "File") return [symbol.id, ...symbolsIn(db, symbol.path).map(({ id }) => id)];
  const sql = `WITH RECURSIVE inside(id) AS (SELECT ? UNION SELECT n.id FROM nodes n JOIN inside ON n.parent_id = inside.id)
    SELECT id FROM inside`;
  return db.all<{ id: number }>(sql, symbol.id).map(({ id }) => id);
}

export function bySourceOrder(a: GraphSymbol, b: GraphSymbol): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : a.startLine - b.startLine || a.symbolId.localeCompare(b.symbolId);
}

export function normalizePath(given: string): string {
  return given.replaceAll("\\", "/").replace(/^(\.\/)+|^\.$|\/+$/g, "");
}

/** The indexed files that a path means: itself, or else those whose paths end with it. */
export function filesMatching(db: Database, given: string): string[] {
  const path = normalizePath(given);
  // macOS stores names decomposed, and people type them composed.
  const forms = JSON.stringify([path, path.normalize("NFC"), path.normalize("NFD")]);
  const exact = db.all<{ path: string }>(`SELECT path FROM files WHERE path IN ${list}`, forms);
  const sql = "SELECT path FROM files WHERE substr(path, -length(?)) = ? ORDER BY path";
  return (exact.length ? exact : db.all<{ path: string }>(sql, `/${path}`, `/${path}`)).map((row) => row.path);
}

export function similarFiles(db: Database, given: string): string[] {
  const paths = db.all<{ path: string }>("SELECT path FROM files").map(({ path }) => path);
  const name = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
  const near = similarNames(name(normalizePath(given)), paths.map(name));
  return near.flatMap((it) => paths.filter((path) => name(path) === it)).slice(0, 5);
}

/** What was asked for, taken apart: `id`, `path:id`, `path:line` or `path:line:id`. */
export interface Reference {
  id: string;
  paths?: string[];
  line?: number;
}

export function parseReference(db: Database, text: string): Reference {
  const [, path, line, id = ""] = /^(.+?):(?!:)(?:(\d+)(?:-\d+)?(?::|$))?(.*)$/s.exec(text.trim()) ?? [];
  const paths = path && path !== "doc" ? filesMatching(db, path) : [];
  return paths.length ? { id: id.trim(), paths, line: line ? Number(line) : undefined } : { id: text.trim() };
}

/** Every node that a reference names exactly, from the strictest reading that names any. */
export function exactMatches(db: Database, { id, paths, line }: Reference): GraphSymbol[] {
  if (paths && !id) {
    return paths.flatMap((path) => (line && innermostAt(symbolsIn(db, path), line)) || fileSymbol(db, path) || []);
  }
  const inScope = (symbols: GraphSymbol[]): GraphSymbol[] =>
    symbols
      .filter((it) => !paths || paths.includes(it.path))
      .filter((it) => !line || (it.startLine <= line && line <= it.endLine))
      .sort(bySourceOrder);
  const notStructure = `n.label NOT IN ('Project', 'Package', 'Folder', 'File') AND n.origin IS NOT '${otherFolders}'`;
  const named = (name: string): GraphSymbol[] => inScope(symbolsWhere(db, `n.name = ? AND ${notStructure}`, name));
  const direct = inScope(symbolsWhere(db, `(n.symbol_id = ? OR n.name = ?) AND ${notStructure}`, id, id));
  const byId = direct.filter((it) => it.symbolId === id);
  // A bare name means a method of that name as much as a function, unless a path narrows it to one with that id.
  const byName = paths && byId.length ? [] : direct.filter((it) => it.symbolId !== id);
  if (byId.length || byName.length) return [...byId, ...byName];
  const loose = (text: string): string => `.${text.replace(/#|::|->/g, ".").replace(/\(\)$/, "")}`;
  const qualified = named(loose(id).split(".").at(-1)!).filter((it) =>
    loose(`${it.path.replace(/(\/(index|__init__))?\.\w+$/, "").replaceAll("/", ".")}.${it.symbolId}`).endsWith(
      loose(id),
    ),
  );
  if (qualified.length || paths || !/[./]/.test(id)) return qualified;
  return filesMatching(db, id).flatMap((path) => fileSymbol(db, path) ?? []);
}

/** The one symbol that a reference names. Namesakes in one file, such as overloads, count as one: the last. */
export function lookupSymbol(db: Database, text: string): Lookup {
  const reference = parseReference(db, text);
  const matches = exactMatches(db, reference);
  const code = matches.filter(({ label, isTest, name }) => label !== "Section" && !(isTest && /\s/.test(name)));
  const distinct = new Map((code.length ? code : matches).map((it) => [`${it.path}:${it.symbolId}`, it]));
  const candidates = [...distinct.values()];
  if (candidates.length > 1) return { kind: "ambiguous", candidates };
  if (!candidates[0]) return absent(db, reference.id);
  const namesakes = matches.filter((it) => it.path === candidates[0]!.path && it.symbolId === candidates[0]!.symbolId);
  return {
    kind: "found",
    symbol: namesakes.findLast(({ label }) => /Function|Method|Class/.test(label)) ?? candidates[0],
  };
}

/** A symbol's node and those of its overloads, accessors or merged declarations. */
export function withNamesakes(db: Database, symbol: GraphSymbol): GraphSymbol[] {
  const found = symbolsWhere(db, "n.symbol_id = ? AND +f.path = ?", symbol.symbolId, symbol.path);
  return found.length ? found : [symbol];
}

export function absent(db: Database, id: string): Absent {
  const word = /[\w$]+(?=\W*$)/.exec(id)?.[0];
  const sql =
    "SELECT f.path FROM unresolved u JOIN files f ON f.id = u.rowid WHERE unresolved MATCH ? AND u.uses IS NULL LIMIT 5";
  const unparsed = word ? db.all<{ path: string }>(sql, `"${word}"`).map(({ path }) => path) : [];
  return { kind: "absent", similar: similarSymbols(db, id), unparsed };
}

export function similarSymbols(db: Database, wanted: string): string[] {
  const id = wanted.replace(/^.*\.\w+:/, "");
  const column = /[#.]/.test(id) ? "symbol_id" : "name";
  const rows = db.all<{ name: string }>(
    `SELECT DISTINCT ${column} AS name FROM nodes n WHERE ${isDefinition} AND label != 'Section'`,
  );
  return similarNames(
    id.slice(0, 200),
    rows.map(({ name }) => name),
  );
}

/** `path:id`, which every tool takes back. */
export function referenceTo({ path, symbolId, label }: Pick<GraphSymbol, "path" | "symbolId" | "label">): string {
  return label === "File" ? path : path ? `${path}:${symbolId}` : symbolId;
}

/** What to tell a reader whose reference named no symbol, or several. */
export function lookupError(text: string, lookup: Exclude<Lookup, { kind: "found" }>): ToolError {
  if (lookup.kind === "absent") {
    const unparsed = lookup.unparsed.length
      ? ` Files that are not parsed have its name: ${lookup.unparsed.join(", ")}.`
      : "";
    const advice = lookup.similar.length ? {} : { model: "Try search_code or ripgrep_search." };
    return new ToolError(`Symbol ${text} was not found.${unparsed}${didYouMean(lookup.similar)}`, { advice });
  }
  const shown = lookup.candidates.slice(0, 20).map((it) => `${referenceTo(it)} (${it.label}, line ${it.nameLine})`);
  const rest = lookup.candidates.length - shown.length;
  const more = rest ? [`and ${rest} more; find_symbol lists them all.`] : [];
  return new ToolError(`${text} names ${lookup.candidates.length} symbols.`, {
    advice: {
      model: ["Pass one of these:", ...shown, ...more].join("\n"),
      user: `Choose one, such as ${shown.slice(0, 3).join(" or ")}.`,
    },
  });
}
