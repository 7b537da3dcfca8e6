import { list, type Database } from "../../../base/sqlite";
import { languages } from "../../../languages/registry";
import type { Tier } from "../../../languages/shared/facts";
import { callLinks, maxWalkNodes, splitByTier, walk, type Direction, type Link } from "./links";
import { pageOf, type PageInfo, type PageRequest } from "./paging";
import type { SourceLines } from "./source-lines";
import { withMembers, withNamesakes, type GraphSymbol } from "./symbols";

/** One caller or callee. */
export interface Hop {
  id: number;
  symbolId: string;
  name: string;
  label: string;
  /** Where the symbol is declared. */
  path: string;
  startLine: number;
  depth: number;
  /** The node that it was reached from. */
  from: number;
  type: string;
  tier: Tier;
  confidence: number;
  /** The first place where the call is written, which for a callee is in its caller's file. */
  file: string;
  line: number;
  expression: string;
  /** Every line of that file on which the call is written. */
  lines: number[];
  seenAtRunTime?: boolean;
  stale?: boolean;
}

export interface Side extends PageInfo {
  items: Hop[];
  /** How many are one call away. */
  direct: number;
  /** Inferred; they are in no count. */
  possible: Hop[];
  possibleTotal: number;
  /** The walk stopped at its limit on nodes. */
  truncated: boolean;
}

const httpVerbs = "('get', 'post', 'put', 'patch', 'delete', 'head', 'options')";
const showingHandlers = languages.filter((it) => it.showsHandlers).map(({ id }) => `'${id}'`);
const maxPossible = 5;
const maxPaths = 20;

/** Walks calls. */
export class Tracer {
  constructor(
    private readonly db: Database,
    private readonly lines: SourceLines,
    private readonly types: string[],
  ) {}

  side(
    symbol: GraphSymbol,
    direction: Direction,
    depth: number,
    paging: PageRequest & { allPossible?: boolean },
  ): Side {
    const start = this.nodesOf(symbol, direction);
    const { steps, possible } = walk(start, depth, (frontier) => this.links(frontier, direction));
    // A caller's call is written in its own file, so only callees need the path of where they were reached from.
    const pathOf = new Map(direction === "inbound" ? [] : steps.map((step) => [step.symbol.id, step.symbol.path]));
    const hop = (link: Link & { depth?: number }): Hop =>
      this.hop(link, direction, pathOf.get(link.origin) ?? symbol.path);
    const page = pageOf(steps, paging);
    const likeliest = possible.sort((a, b) => b.confidence - a.confidence);
    const shown = paging.allPossible
      ? pageOf(likeliest, paging).items
      : likeliest.slice(0, paging.offset ? 0 : maxPossible);
    return {
      ...page,
      items: page.items.map(hop),
      direct: steps.filter((step) => step.depth === 1).length,
      possible: shown.map(hop),
      possibleTotal: possible.length,
      truncated: steps.length >= maxWalkNodes,
    };
  }

  /** Whether the symbol or a caller of it could be a handler: an entry point, a script, native code or a callback. */
  mayBeCalledFromAfar(symbol: GraphSymbol, depth: number): boolean {
    const start = this.nodesOf(symbol, "inbound");
    const callers = walk(start, depth - 1, (frontier) => this.links(frontier, "inbound")).steps;
    const sql = `SELECT 1 FROM nodes n JOIN files f ON f.id = n.file_id WHERE n.id IN ${list} AND (
      n.is_entry_point OR n.label = 'File' OR f.language NOT IN (${showingHandlers.join()})
      OR instr(f.path, 'route') OR instr(f.path, 'api/') OR (n.label = 'Method' AND lower(n.name) IN ${httpVerbs})
      OR EXISTS (SELECT 1 FROM edges WHERE source_id = n.id AND type = 'HANDLES')
      OR EXISTS (SELECT 1 FROM edges WHERE target_id = n.id AND type IN ('CALL_REFERENCE', 'USAGE', 'DATA_FLOWS')))`;
    return this.db.get(sql, JSON.stringify([...start, ...callers.map((step) => step.symbol.id)])) !== undefined;
  }

  /** Call chains without repeats from one symbol to another, shortest first. */
  paths(from: GraphSymbol, to: GraphSymbol, depth: number): { paths: Hop[][]; has_more: boolean } {
    const goals = new Set(withNamesakes(this.db, to).flatMap((it) => withMembers(this.db, it)));
    const distance = new Map([...goals].map((id) => [id, 0]));
    for (const step of walk([...goals], depth, (ids) => this.links(ids, "inbound")).steps) {
      if (!distance.has(step.symbol.id)) distance.set(step.symbol.id, step.depth);
    }
    const successors = new Map<number, Link[]>();
    const next = (id: number): Link[] => {
      if (!successors.has(id)) successors.set(id, splitByTier(this.links([id], "outbound")).certain);
      return successors.get(id)!;
    };
    const found: Link[][] = [];
    let budget = 200_000;
    const extend = (chain: Link[], links: Link[], length: number): void => {
      for (const link of links) {
        const { id } = link.symbol;
        if (found.length > maxPaths || budget-- < 0) return;
        const toGo = distance.get(id) ?? (link.symbol.label === "Class" ? 1 : Infinity);
        if (toGo > length - chain.length - 1 || chain.some((it) => it.symbol.id === id)) continue;
        if (!goals.has(id)) void (id !== from.id && extend([...chain, link], next(id), length));
        else if (chain.length + 1 === length) found.push([...chain, link]);
      }
    };
    const first = this.nodesOf(from, "outbound").flatMap(next);
    for (let length = 1; length <= depth; length++) extend([], first, length);
    const paths = found
      .slice(0, maxPaths)
      .map((chain) =>
        chain.map((link, at) => this.hop({ ...link, depth: at + 1 }, "outbound", (chain[at - 1]?.symbol ?? from).path)),
      );
    return { paths, has_more: found.length > maxPaths || budget < 0 };
  }

  private nodesOf(symbol: GraphSymbol, direction: Direction): number[] {
    const whole = direction === "outbound" || symbol.label === "File";
    return withNamesakes(this.db, symbol).flatMap((it) => (whole ? withMembers(this.db, it) : [it.id]));
  }

  private links(frontier: number[], direction: Direction): Link[] {
    return callLinks(this.db, frontier, direction, this.types);
  }

  private hop(link: Link & { depth?: number }, direction: Direction, originPath: string): Hop {
    const { symbol, origin, type, tier, confidence, sites, depth = 1 } = link;
    const { id, symbolId, name, label, path, startLine } = symbol;
    const file = direction === "inbound" ? path : originPath;
    const site = sites[0];
    const expression = site ? this.lines.callAt(file, site.line, site.column) : "";
    const lines = sites.map(({ line }) => line).filter((line, at, sorted) => line !== sorted[at - 1]);
    const line = site?.line ?? startLine;
    return {
      id,
      symbolId,
      name,
      label,
      path,
      startLine,
      depth,
      from: origin,
      type,
      tier,
      confidence,
      file,
      line,
      expression,
      lines,
      seenAtRunTime: link.seenAtRunTime,
    };
  }
}
