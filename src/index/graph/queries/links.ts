import { among, type Database } from "../../../base/sqlite";
import { languages } from "../../../languages/registry";
import type { Tier } from "../../../languages/shared/facts";
import { bySourceOrder, symbolColumns, symbolOf, type GraphSymbol, type SymbolRow } from "./symbols";

export type Direction = "inbound" | "outbound";

/** All the edges of one type between two nodes, seen from one of them. */
export interface Link {
  /** The node that the link was followed from. */
  origin: number;
  /** The node at its other end. */
  symbol: GraphSymbol;
  type: string;
  /** Of its strongest edge. */
  tier: Tier;
  confidence: number;
  /** Recorded traces show it. */
  seenAtRunTime?: boolean;
  /** Where it is written, in the file of the edge's source. */
  sites: { line: number; column: number }[];
}

/** Edges along which control passes. All but CALLS are derived by the stage `bridges`. */
export const callTypes = ["CALLS", "DATA_FLOWS", "HTTP_CALLS", "ASYNC_CALLS"];

type Row = [
  ...SymbolRow,
  origin: number,
  type: string,
  tier: Tier,
  confidence: number,
  line: number | null,
  column: number | null,
  stage: string | null,
];

const ends = { inbound: ["target_id", "source_id"], outbound: ["source_id", "target_id"] } as const;

function linkRows(db: Database, ids: number[], direction: Direction, types: readonly string[]): Row[] {
  const [near, far] = ends[direction];
  const { test, value } = among(ids);
  const sql = `SELECT ${symbolColumns}, e.${near}, e.type, e.tier, e.confidence, e.line, e.col, e.origin
    FROM edges e JOIN nodes n ON n.id = e.${far} LEFT JOIN files f ON f.id = n.file_id
    WHERE e.${near} ${test} AND instr(?, ' ' || e.type || ' ')`;
  // Setting up SQLite's sorter costs more than sorting the usual few rows here.
  const rows = db.tuples<Row>(sql, value, ` ${types.join(" ")} `);
  return rows.sort((a, b) => (a[13] ?? 0) - (b[13] ?? 0) || (a[14] ?? 0) - (b[14] ?? 0));
}

/** The links of these nodes, in source order of their far ends. Inferred ones are among them. */
export function linksOf(db: Database, ids: number[], direction: Direction, types: readonly string[]): Link[] {
  const links = new Map<string, Link>();
  const guesses: string[] = [];
  for (const row of linkRows(db, ids, direction, types)) {
    const { 0: id, 9: origin, 10: type, 11: tier, 12: confidence, 13: line, 14: column, 15: stage } = row;
    const pair = `${origin} ${id} ${type}`;
    if (tier === "inferred") guesses.push(pair);
    const key = tier === "inferred" ? `${pair}?` : pair;
    let link = links.get(key);
    if (!link) links.set(key, (link = { origin, symbol: symbolOf(row), type, tier, confidence, sites: [] }));
    else if (confidence > link.confidence) Object.assign(link, { tier, confidence });
    if (stage === "traces") link.seenAtRunTime = true;
    if (line === null) continue;
    // A trace gives only the line of a call, which comes first and yields to the place that parsing found.
    const last = link.sites.at(-1);
    if (last?.line === line && !last.column) last.column = column ?? 0;
    else link.sites.push({ line, column: column ?? 0 });
  }
  for (const pair of guesses) if (links.has(pair)) links.delete(`${pair}?`);
  return [...links.values()].sort((a, b) => bySourceOrder(a.symbol, b.symbol));
}

/** Constructing a class is an edge to the class, so a constructor has its class's callers, and a class its constructor's callees. */
export function callLinks(db: Database, ids: number[], direction: Direction, types: readonly string[]): Link[] {
  const [known, other] = direction === "inbound" ? ["id", "parent_id"] : ["parent_id", "id"];
  const { test, value } = among(ids);
  const sql = `SELECT n.${known}, n.${other} FROM nodes n WHERE n.${known} ${test} AND ${isConstructor}`;
  const twins = db.tuples<[known: number, other: number]>(sql, value).filter(([, id]) => !ids.includes(id));
  const standsFor = new Map(twins.map(([id, twin]) => [twin, id]));
  const links = linksOf(db, [...ids, ...standsFor.keys()], direction, types);
  for (const link of links) link.origin = standsFor.get(link.origin) ?? link.origin;
  return links;
}

const constructorsByLanguage = languages.flatMap(({ id, constructorNames = [] }) =>
  constructorNames.map((name) => `'${id} ${name}'`),
);

/** SQL about a node `n`. A constructor has its language's name for one, or its class's. */
export const isConstructor = `n.label = 'Method' AND n.parent_id NOT NULL AND (
  (SELECT language FROM files WHERE id = n.file_id) || ' ' || n.name IN (${constructorsByLanguage.join()})
  OR n.name = (SELECT name FROM nodes WHERE id = n.parent_id))`;

export interface Neighbours {
  /** Resolved. These are what every count counts. */
  certain: Link[];
  /** Inferred: matched by name alone, or one of several that may be meant. */
  possible: Link[];
}

export function splitByTier(links: Link[]): Neighbours {
  return {
    certain: links.filter(({ tier }) => tier !== "inferred"),
    possible: links.filter(({ tier }) => tier === "inferred"),
  };
}

export function callersOf(db: Database, ...ids: number[]): Neighbours {
  return splitByTier(callLinks(db, ids, "inbound", ["CALLS"]));
}

export function calleesOf(db: Database, ...ids: number[]): Neighbours {
  return splitByTier(callLinks(db, ids, "outbound", ["CALLS"]));
}

export interface Step extends Link {
  depth: number;
}

export interface Walk {
  /** Each node once, at its least depth, with the link by which it was first reached. */
  steps: Step[];
  /** Inferred links of the first hop. They are not followed further. */
  possible: Link[];
  /** Whether there is more beyond the depth or the limit on nodes. */
  cut: boolean;
}

export const maxWalkNodes = 20_000;

/** Breadth first from `start`, along the links that `next` gives for a frontier. */
export function walk(start: number[], maxDepth: number, next: (frontier: number[]) => Link[]): Walk {
  const seen = new Set(start);
  const steps: Step[] = [];
  let possible: Link[] = [];
  let frontier = start;
  for (let depth = 1; depth <= maxDepth && frontier.length && steps.length < maxWalkNodes; depth++) {
    const links = splitByTier(next(frontier));
    if (depth === 1) possible = links.possible;
    frontier = [];
    for (const link of links.certain) {
      const recursive = depth === 1 && start.length === 1 && link.symbol.id === link.origin;
      if (recursive) steps.push({ ...link, depth });
      if (seen.has(link.symbol.id)) continue;
      seen.add(link.symbol.id);
      frontier.push(link.symbol.id);
      steps.push({ ...link, depth });
    }
  }
  return { steps, possible: possible.filter(({ symbol }) => !seen.has(symbol.id)), cut: frontier.length > 0 };
}
