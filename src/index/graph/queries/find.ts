import { ToolError } from "../../../base/errors";
import { didYouMean } from "../../../base/similar";
import { list, type Database } from "../../../base/sqlite";
import { pageOf, type PageInfo, type PageRequest } from "./paging";
import type { SourceLines } from "./source-lines";
import {
  absent,
  bySourceOrder,
  exactMatches,
  filesMatching,
  fileSymbol,
  isDefinition,
  normalizePath,
  parseReference,
  similarFiles,
  symbolsById,
  symbolsIn,
  symbolsWhere,
  withMembers,
  type Absent,
  type GraphSymbol,
  type Reference,
} from "./symbols";

export interface FindArgs extends PageRequest {
  symbol?: string;
  relativePath?: string;
  exact?: boolean;
  /** Lists the matches without their source. */
  listOnly?: boolean;
}

export interface OutlineEntry extends GraphSymbol {
  signature: string;
  /** How many of the outline's entries enclose it. */
  level: number;
}

export interface Excerpt {
  startLine: number;
  text: string;
}

export interface Match extends GraphSymbol {
  signature: string;
  docstring?: string;
  exact: boolean;
  source?: Excerpt;
  /** The last line of `source`, when that is not the symbol's last. */
  cutAt?: number;
  outline?: PageInfo & { items: OutlineEntry[] };
  /** For a test, what its suites and its file run or declare around it. */
  setup?: Excerpt[];
  /** Why a file has no outline. */
  skipped?: string;
}

export type Found = ({ kind: "found"; matches: Match[]; others: string[] } & PageInfo) | Absent;

const shownInFull = 3;
const maxSourceLines = 300;
const maxSetupLines = 80;
const outlinePage = 200;

export function findSymbol(db: Database, lines: SourceLines, args: FindArgs): Found {
  const reference: Reference = parseReference(db, args.symbol ?? "");
  if (args.relativePath !== undefined) reference.paths ??= filesAt(db, args.relativePath);
  const exact = exactMatches(db, reference).sort(byLikelihood);
  const partial = args.exact || !reference.id ? [] : partialMatches(db, reference, exact);
  const symbols = exact.length && !args.listOnly ? exact : [...exact, ...partial];
  if (!symbols.length) return absent(db, reference.id);
  // With one match there is no list to page through, so paging applies to its outline.
  const single = symbols.length === 1 && !args.listOnly;
  const { items, ...page } = pageOf(symbols, single ? { limit: 1, offset: 0 } : args);
  const distinct = new Set(symbols.map(({ path, symbolId }) => `${path}:${symbolId}`)).size;
  const inFull = !args.listOnly && distinct <= (exact.length ? shownInFull : 1);
  const outlinePaging = { limit: Math.max(args.limit, outlinePage), offset: single ? args.offset : 0 };
  const matches = items.map((symbol) => ({
    ...symbol,
    ...details(db, symbol),
    exact: exact.includes(symbol),
    ...(inFull && content(db, lines, symbol, outlinePaging)),
  }));
  const others = symbols === exact ? [...new Set(partial.map(({ symbolId }) => symbolId))] : [];
  return { kind: "found", matches, others: others.slice(0, 8), ...page };
}

function filesAt(db: Database, given: string): string[] {
  const files = filesMatching(db, given);
  if (files.length) return files;
  const folder = normalizePath(given) && `${normalizePath(given)}/`;
  const inside = db.all<{ path: string }>("SELECT path FROM files WHERE instr(path, ?) = 1", folder);
  if (inside.length) return inside.map(({ path }) => path);
  const hint = didYouMean(similarFiles(db, given));
  const advice = hint
    ? {}
    : { model: "check_index_coverage says why.", user: "“CodeBuddy: Show Index Status” says what is left out." };
  throw new ToolError(`File ${given} was not found in the index.${hint}`, { advice });
}

/** Code before prose, source before tests, and what can be called before variables. */
function byLikelihood(a: GraphSymbol, b: GraphSymbol): number {
  const rank = ({ label, isTest }: GraphSymbol): number =>
    label === "Section" ? 3 : isTest ? 2 : label === "Variable" ? 1 : 0;
  return rank(a) - rank(b) || bySourceOrder(a, b);
}

function partialMatches(db: Database, { id, paths }: Reference, exact: GraphSymbol[]): GraphSymbol[] {
  const pattern = `%${id.replace(/[\\%_]/g, "\\$&").replace(/[#.]/g, "_")}%`.slice(0, 2000);
  const column = /[#.]/.test(id) ? "symbol_id" : "name";
  // Scanning the narrow index for names is several times faster than scanning the table.
  const condition = `n.id IN (SELECT id FROM nodes WHERE ${column} LIKE ? ESCAPE '\\') AND ${isDefinition}`;
  const known = new Set(exact.map((it) => it.id));
  const wanted = id.toLowerCase();
  const closeness = ({ name }: GraphSymbol): number =>
    name.toLowerCase() === wanted ? 0 : name.toLowerCase().startsWith(wanted) ? 1 : 2;
  const aside = ({ label, isTest }: GraphSymbol): number => Number(label === "Section" || isTest);
  const scope = paths && new Set(paths);
  return symbolsWhere(db, condition, pattern)
    .filter((it) => !known.has(it.id) && (!scope || scope.has(it.path)))
    .sort(
      (a, b) =>
        aside(a) - aside(b) || closeness(a) - closeness(b) || a.name.length - b.name.length || byLikelihood(a, b),
    );
}

interface Details {
  signature: string | null;
  docstring: string | null;
  docLine: number | null;
  parent: number | null;
}

function detailsRow(db: Database, id: number): Details {
  return db.get<Details>(
    "SELECT signature, docstring, doc_line AS docLine, parent_id AS parent FROM nodes WHERE id = ?",
    id,
  )!;
}

function details(db: Database, { id }: GraphSymbol): Pick<Match, "signature" | "docstring"> {
  const { signature, docstring } = detailsRow(db, id);
  return { signature: signature ?? "", docstring: docstring ?? undefined };
}

function content(db: Database, lines: SourceLines, symbol: GraphSymbol, paging: PageRequest): Partial<Match> {
  const isContainer = /^(File|Class|Interface|Module)$/.test(symbol.label) || symbol.isTest;
  const members = isContainer ? outlineOf(db, symbol) : [];
  if (symbol.label === "File") {
    const file = db.get<{ skipped: string | null }>("SELECT skipped FROM files WHERE path = ?", symbol.path);
    return { outline: pageOf(members, paging), skipped: file?.skipped ?? undefined };
  }
  const isOutlined =
    symbol.label === "Function" || symbol.label === "Method"
      ? members.some((it) => it.isTest && /\s/.test(it.name))
      : members.some((it) => it.label !== "Variable");
  if (isOutlined) return { outline: pageOf(members, paging) };
  const startLine = detailsRow(db, symbol.id).docLine ?? symbol.startLine;
  const endLine = Math.min(symbol.endLine, startLine + maxSourceLines - 1);
  return {
    source: excerpt(lines.of(symbol.path), startLine, endLine),
    cutAt: endLine < symbol.endLine ? endLine : undefined,
    setup: symbol.isTest ? setupOf(db, lines.of(symbol.path), symbol) : undefined,
  };
}

function excerpt(lines: string[], startLine: number, endLine: number): Excerpt {
  return { startLine, text: lines.slice(startLine - 1, endLine).join("\n") };
}

/** The members of a file or class, without what is local to a function. */
function outlineOf(db: Database, container: GraphSymbol): OutlineEntry[] {
  const inside = new Set(withMembers(db, container));
  const sql = `SELECT id, parent_id AS parent, signature FROM nodes WHERE id IN ${list}`;
  const rows = new Map(db.all<Details & { id: number }>(sql, JSON.stringify([...inside])).map((row) => [row.id, row]));
  const open = new Map<number | null, number>([[container.label === "File" ? null : container.id, 0]]);
  return symbolsIn(db, container.path).flatMap((symbol) => {
    const row = rows.get(symbol.id);
    const level = row && open.get(row.parent);
    if (!row || level === undefined) return [];
    if (symbol.isTest || !/^(Function|Method)$/.test(symbol.label)) open.set(symbol.id, level + 1);
    return [{ ...symbol, signature: row.signature ?? "", level }];
  });
}

const hook = /^(before|after)(Each|All)?\(/;
const setupMethod = /^(set_?up|tear_?down|async_?set_?up|before|after)/i;

function setupOf(db: Database, lines: string[], test: GraphSymbol): Excerpt[] {
  const symbols = symbolsIn(db, test.path);
  const wanted = new Set<number>();
  const mark = ({ startLine, endLine }: Pick<GraphSymbol, "startLine" | "endLine">, keep = true): void => {
    for (let line = startLine; line <= endLine; line++) void (keep ? wanted.add(line) : wanted.delete(line));
  };
  const parentOf = (id: number): number | null => detailsRow(db, id).parent;
  const suites: GraphSymbol[] = [];
  for (let id = parentOf(test.id); id !== null; id = parentOf(id)) suites.unshift(symbolsById(db, [id]).get(id)!);
  for (const suite of suites) {
    mark(suite);
    const tests = symbols.filter(
      (it) =>
        it.isTest &&
        it.label !== "Variable" &&
        !setupMethod.test(it.symbolId === it.name ? "" : it.name) &&
        parentOf(it.id) === suite.id,
    );
    for (const other of tests) mark(other, false);
  }
  // pytest hands a test the fixtures that its parameters name.
  const parameters = new Set(detailsRow(db, test.id).signature?.match(/(?<=[(,]\s*)\w+/g));
  for (const it of symbols) if (it.label === "Function" && parameters.has(it.name) && it.id !== test.id) mark(it);
  lines.forEach((text, at) => {
    if (!hook.test(text)) return;
    const length = /[;)]\s*$/.test(text) ? 0 : lines.slice(at).findIndex((line) => /^[})]/.test(line));
    mark({ startLine: at + 1, endLine: at + 1 + Math.max(0, length) });
  });
  const runs: [number, number][] = [];
  for (const line of [...wanted]
    .sort((a, b) => a - b)
    .filter((it) => lines[it - 1]?.trim())
    .slice(0, maxSetupLines)) {
    if (runs.at(-1)?.[1] === line - 1) runs.at(-1)![1] = line;
    else runs.push([line, line]);
  }
  return runs.map(([start, end]) => excerpt(lines, start, end)).filter(({ text }) => /\w/.test(text));
}

/** Throws, with close matches, unless the path names exactly one indexed file. */
export function requireFile(db: Database, given: string): GraphSymbol {
  const files = filesAt(db, given);
  if (files.length > 1)
    throw new ToolError(`${given} names ${files.length} files. Pass one, such as ${files.slice(0, 5).join(", ")}.`);
  return fileSymbol(db, files[0]!)!;
}
