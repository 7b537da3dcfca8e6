import { ArgumentError, ToolError } from "../../../base/errors";
import { didYouMean, similarNames } from "../../../base/similar";
import type { Database } from "../../../base/sqlite";
import { compileRegex } from "./regex";
import { edgeTypes, nodeLabels, nodeProperties, readProperties } from "../vocabulary";
import { linksOf, splitByTier } from "./links";
import { pageOf, type PageInfo, type PageRequest } from "./paging";
import { pathMatcher } from "./path-pattern";
import { bySourceOrder, symbolsWhere, type GraphSymbol } from "./symbols";

export interface SearchGraphArgs extends PageRequest {
  label?: string;
  /** Words, ranked by BM25 over names, signatures and docstrings. It takes the place of `name_pattern`. */
  query?: string;
  /** Keeps only these nodes, in this order. */
  among?: { path: string; line: number }[];
  name_pattern?: string;
  qn_pattern?: string;
  file_pattern?: string;
  relationship?: string;
  /** Which edges `relationship` and the degrees count. */
  direction?: "inbound" | "outbound" | "both";
  min_degree?: number;
  max_degree?: number;
  exclude_entry_points?: boolean;
  include_connected?: boolean;
  fields?: string[];
}

export interface GraphHit extends GraphSymbol {
  in_degree: number;
  out_degree: number;
  connected?: string[];
  fields?: Record<string, unknown>;
}

/** Every node has these, so they would drown a degree. */
const structural = /^(DEFINES|CONTAINS)/;
const countedByDefault = [
  "CALLS",
  "CALL_REFERENCE",
  "USAGE",
  "IMPORTS",
  "INHERITS",
  "IMPLEMENTS",
  "OVERRIDE",
  "HANDLES",
  "HTTP_CALLS",
  "ASYNC_CALLS",
];

export function oneOf(kind: string, given: string, known: readonly string[]): string {
  const found = known.find((it) => it.toLowerCase() === given.toLowerCase());
  if (found) return found;
  throw new ToolError(
    `There is no ${kind} ${given}.${didYouMean(similarNames(given, known)) || ` Use one of ${known.join(", ")}.`}`,
  );
}

export function searchGraph(db: Database, args: SearchGraphArgs): PageInfo & { results: GraphHit[] } {
  const { min_degree: min, max_degree: max, direction = "both" } = args;
  if (min !== undefined && max !== undefined && min > max) throw new ToolError("min_degree is above max_degree.");
  const types = args.relationship ? [oneOf("edge type", args.relationship, edgeTypes)] : countedByDefault;
  const fields = args.fields?.map((field) => oneOf("property", field, Object.keys(nodeProperties)));
  const degreesOf = ({ id }: GraphSymbol): Pick<GraphHit, "in_degree" | "out_degree"> => ({
    in_degree: degree(db, id, "target_id", "source_id", types),
    out_degree: degree(db, id, "source_id", "target_id", types),
  });
  let symbols = matching(db, args);
  if (args.relationship || min !== undefined || max !== undefined) {
    const least = min ?? (max === undefined ? 1 : 0);
    const counted = symbols.map((symbol) => {
      const { in_degree, out_degree } = degreesOf(symbol);
      return {
        symbol,
        degree: (direction === "outbound" ? 0 : in_degree) + (direction === "inbound" ? 0 : out_degree),
      };
    });
    const kept = counted.filter((it) => it.degree >= least && it.degree <= (max ?? Infinity));
    symbols = (args.query || args.among ? kept : kept.sort((a, b) => b.degree - a.degree)).map(({ symbol }) => symbol);
  }
  const { items, ...page } = pageOf(symbols, args);
  const results = items.map((symbol) => ({
    ...symbol,
    ...degreesOf(symbol),
    connected: args.include_connected ? neighbours(db, symbol, types) : undefined,
    fields: fields && readProperties(db, symbol.id, fields),
  }));
  return { results, ...page };
}

function matching(db: Database, args: SearchGraphArgs): GraphSymbol[] {
  const label = args.label === undefined ? null : oneOf("label", args.label, nodeLabels);
  const inFile = pathMatcher(args.file_pattern);
  const named = args.query ? undefined : matcher(args.name_pattern);
  const qualified = matcher(args.qn_pattern);
  const wantsStructure = Number(label !== null || structural.test(args.relationship?.toUpperCase() ?? ""));
  const condition =
    "n.label = coalesce(?, n.label) AND (? OR n.label NOT IN ('Project', 'Folder')) AND NOT (? AND n.is_entry_point)";
  const symbols = symbolsWhere(db, condition, label, wantsStructure, Number(args.exclude_entry_points ?? false))
    .filter(({ path, name }) => inFile(path) && (named?.(name) ?? true))
    .filter(({ id }) => qualified?.(String(readProperties(db, id, ["qualified_name"]).qualified_name)) ?? true)
    .sort(bySourceOrder);
  if (args.among) {
    const byPath = Map.groupBy(symbols, ({ path }) => path);
    const at = ({ path, line }: { path: string; line: number }): GraphSymbol | undefined =>
      byPath.get(path)?.findLast(({ startLine, endLine }) => startLine <= line && line <= endLine);
    return [...new Set(args.among.flatMap((place) => at(place) ?? []))];
  }
  return args.query ? rankByWords(db, symbols, args.query) : symbols;
}

function matcher(pattern: string | undefined): ((text: string) => boolean) | undefined {
  if (pattern === undefined) return undefined;
  // `*Handler` is no regular expression, but it is plain what it means.
  const regex = compileRegex(/^\*/.test(pattern) ? `^${pattern.replaceAll("*", ".*")}$` : pattern);
  return (text) => regex.test(text);
}

/** How many different nodes are at the other end. An inferred edge does not count. */
function degree(db: Database, id: number, near: string, far: string, types: string[]): number {
  const sql = `SELECT count(DISTINCT ${far}) AS n FROM edges WHERE ${near} = ? AND (tier != 'inferred' OR origin NOT NULL) AND instr(?, ' ' || type || ' ')`;
  return db.get<{ n: number }>(sql, id, ` ${types.join(" ")} `)!.n;
}

function neighbours(db: Database, { id }: GraphSymbol, types: string[]): string[] {
  const links = [...linksOf(db, [id], "inbound", types), ...linksOf(db, [id], "outbound", types)];
  return [...new Set(splitByTier(links).certain.map(({ symbol }) => symbol.symbolId))].slice(0, 10);
}

function words(text: string): string[] {
  return (
    text
      .replace(/(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})/gu, "$1$3 $2$4")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** BM25 over the nodes that hold any of the words, with a name's words counted three times. */
function rankByWords(db: Database, symbols: GraphSymbol[], query: string): GraphSymbol[] {
  const terms = [...new Set(words(query))].slice(0, 32);
  if (!terms.length) throw new ArgumentError("query has no words. Give some, or use name_pattern.");
  const sql =
    "SELECT id, name || ' ' || name || ' ' || symbol_id || ' ' || coalesce(signature, '') || ' ' || coalesce(docstring, '') AS text FROM nodes";
  const texts = db.all<{ id: number; text: string }>(sql);
  const averageLength = texts.reduce((sum, { text }) => sum + text.length, 0) / texts.length;
  const mentions = new RegExp(terms.join("|"), "iu");
  const documents = texts
    .filter(({ text }) => mentions.test(text))
    .map(({ id, text }) => {
      const found = words(text);
      return { id, length: text.length, counts: terms.map((term) => found.filter((word) => word === term).length) };
    });
  const rarity = terms.map((_, at) => {
    const holders = documents.filter(({ counts }) => counts[at]).length;
    return Math.log(1 + (texts.length - holders + 0.5) / (holders + 0.5));
  });
  const scores = new Map(
    documents.map(({ id, length, counts }) => {
      const norm = 1.2 * (0.25 + (0.75 * length) / averageLength);
      return [id, counts.reduce((sum, n, at) => sum + (rarity[at]! * n * 2.2) / (n + norm), 0)];
    }),
  );
  return symbols.filter(({ id }) => scores.get(id)).sort((a, b) => scores.get(b.id)! - scores.get(a.id)!);
}
