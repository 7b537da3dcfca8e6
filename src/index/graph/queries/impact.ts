import { list, type Database } from "../../../base/sqlite";
import { languageOf } from "../../../languages";
import { isConstructor, linksOf, walk, type Direction, type Link, type Step } from "./links";
import { bySourceOrder, symbolsWhere, withMembers, withNamesakes, type GraphSymbol } from "./symbols";

/** Edges whose source may break when their target changes. */
export const dependencyTypes = ["CALLS", "DATA_FLOWS", "CALL_REFERENCE", "USAGE", "INHERITS", "IMPLEMENTS"];

export interface Dependent extends Step {
  /** Set when it uses this base or interface method, and so may reach the changed override at run time. */
  through?: string;
}

export interface Impact {
  /** Nearest first. An OVERRIDE link is a method that overrides or implements a changed one. */
  dependents: Dependent[];
  /** Direct callers that are only inferred. */
  possible: Link[];
  files: string[];
  /** Routes that the changed code or a dependent handles. */
  routes: GraphSymbol[];
  /** Tests that reach the changed code, at any depth. A file stands for code in a test file that is in no test. */
  tests: GraphSymbol[];
  /** Whether there are dependents beyond the depth asked for. */
  deeper: boolean;
}

const testDepth = 10;
const noNode = 0;

/**
 * What depends on these symbols, their members included; with `outbound`, what they depend on. Routes and calls across
 * processes are there only once the stage `bridges` has settled.
 */
export function impactOf(
  db: Database,
  changed: GraphSymbol[],
  depth: number,
  direction: Direction = "inbound",
): Impact {
  const start = [...new Set(changed.flatMap((it) => withNamesakes(db, it)).flatMap((it) => withMembers(db, it)))];
  return impactOfNodes(db, start, depth, direction);
}

/** The same for exactly these nodes. `known` are direct dependents that the graph has no edge for. */
export function impactOfNodes(
  db: Database,
  start: number[],
  depth: number,
  direction: Direction = "inbound",
  known: Link[] = [],
): Impact {
  // A walk needs somewhere to begin, even if no node changed.
  const first = start.length ? start : [noNode];
  const next = (frontier: number[]): Link[] =>
    direction === "inbound"
      ? [...(frontier === first ? known : []), ...dependentsOf(db, frontier, frontier === first)]
      : linksOf(db, frontier, direction, dependencyTypes);
  const { steps, possible } = walk(first, direction === "inbound" ? Math.max(depth, testDepth) : depth + 1, next);
  const inside = new Set(start);
  const reached = steps.filter(({ symbol }) => !inside.has(symbol.id));
  const dependents = reached.filter((step) => step.depth <= depth);
  const all = direction === "inbound" ? [...start, ...reached.map(({ symbol }) => symbol.id)] : start;
  const routes = linksOf(db, all, "outbound", ["HANDLES"]).map(({ symbol }) => symbol);
  return {
    dependents,
    possible,
    files: [...new Set(dependents.map(({ symbol }) => symbol.path))].filter(Boolean).sort(),
    routes: [...new Map(routes.map((route) => [route.id, route])).values()],
    tests: testsAmong(db, all),
    deeper: reached.length > dependents.length,
  };
}

export function dependentsOf(db: Database, frontier: number[], isStart: boolean): Omit<Dependent, "depth">[] {
  // A change to a method concerns its overrides; that a method merely calls changed code does not.
  const direct = linksOf(
    db,
    frontier,
    "inbound",
    isStart ? [...dependencyTypes, "OVERRIDE", "IMPORTS"] : dependencyTypes,
  );
  const bases = walk(frontier, 20, (ids) => linksOf(db, ids, "outbound", ["OVERRIDE"])).steps.filter(
    ({ symbol }) => !languageOf(symbol.path)?.constructorNames?.includes(symbol.name),
  );
  const baseById = new Map(bases.map((base) => [base.symbol.id, base]));
  const overrideOf = (id: number): number => (baseById.has(id) ? overrideOf(baseById.get(id)!.origin) : id);
  const dispatched = linksOf(db, [...baseById.keys()], "inbound", ["CALLS", "CALL_REFERENCE"])
    .filter(({ tier }) => tier !== "inferred")
    // An override that calls the base method means `super`, which never leads to a sibling.
    .filter(({ symbol, origin }) => symbol.name !== baseById.get(origin)!.symbol.name || !overrides(db, symbol.id))
    .map((link) => ({ ...link, origin: overrideOf(link.origin), through: baseById.get(link.origin)!.symbol.symbolId }));
  // Constructing a class is an edge to the class, and runs its constructor.
  const constructors = symbolsWhere(
    db,
    `n.id IN (SELECT parent_id FROM nodes n WHERE n.id IN ${list} AND ${isConstructor})`,
    JSON.stringify(frontier),
  );
  const constructions = linksOf(
    db,
    constructors.map(({ id }) => id),
    "inbound",
    ["CALLS"],
  );
  const strongestFirst = (link: Link): number => (link.type === "CALLS" ? 0 : 1);
  return [...direct.sort((a, b) => strongestFirst(a) - strongestFirst(b)), ...constructions, ...dispatched];
}

function overrides(db: Database, id: number): boolean {
  return linksOf(db, [id], "outbound", ["OVERRIDE"]).length > 0;
}

/** TESTS edges are made from the same calls that the walk follows, so they would add nothing but a wait. */
function testsAmong(db: Database, reached: number[]): GraphSymbol[] {
  const ids = JSON.stringify(reached);
  const tests = symbolsWhere(db, `n.id IN ${list} AND n.is_test AND n.label != 'File'`, ids);
  const covered = new Set(tests.map(({ path }) => path));
  const files = symbolsWhere(
    db,
    `f.is_test AND n.id = f.node_id AND f.id IN (SELECT file_id FROM nodes WHERE id IN ${list})
      AND EXISTS (SELECT 1 FROM nodes t WHERE t.file_id = f.id AND t.is_test AND t.label != 'File')`,
    ids,
  );
  return [...tests, ...files.filter(({ path }) => !covered.has(path))].sort(bySourceOrder);
}
