// A cache or a lazily made value runs its code in the first test that needs it. The later tests use the result all the
// same, which coverage cannot show.
import { escapeRegExp } from "../../../base/regexp";
import { list } from "../../../base/sqlite";
import { dependentsOf } from "../../graph/queries/impact";
import { isCallable, type Entity, type GraphView } from "../graph-view";
import type { CoverageStore } from "./coverage-store";

const memoizer = /cach|memo(?!ry)|lazy|once/i;
/** A result is taken to be stored by a write that is at most this many lines from the call. */
const maxLinesApart = 6;

interface Change {
  nodes: number[];
  dependents: number[];
  /** The recorded tests that ran it. */
  tests: ReadonlySet<unknown>;
}

/** The recorded tests that ran a line which reads what is kept of a change's results. */
export function testsGivenKeptResults(view: GraphView, store: CoverageStore, change: Change): number[] {
  if (!change.tests.size) return [];
  const testsOf = ({ path, symbolId }: Entity): number[] => store.hitsOf(path, symbolId).map(({ test }) => test);
  const keepers = keepersOf(view, change, (entity) => testsOf(entity).some((test) => change.tests.has(test)));
  return keepers.flatMap((keeper) => {
    // A test that ran a memoized method has an instance of its own.
    const fresh = new Set(isCallable(keeper) && /[^.]#/.test(keeper.symbolId) ? testsOf(keeper) : []);
    return dependentsOf(view.project.db, [keeper.id], false).flatMap(({ symbol, sites }) =>
      store.hitsOf(symbol.path, symbol.symbolId).flatMap(({ test, missed }) => {
        const unrun = JSON.parse(missed) as number[];
        return !fresh.has(test) && sites.some(({ line }) => !unrun.includes(line - symbol.startLine)) ? test : [];
      }),
    );
  });
}

/**
 * The memoized functions that lead to a change, and the variables in which such a function stores a result. `hasRun`
 * says whether one did lead to it in a test.
 */
function keepersOf(view: GraphView, { nodes, dependents }: Change, hasRun: (entity: Entity) => boolean): Entity[] {
  const ids = JSON.stringify([...nodes, ...dependents]);
  const chain = new Map(view.where(`n.id IN ${list} AND NOT n.is_test`, ids).map((it) => [it.id, it]));

  const isMemoized = (entity: Entity): boolean => {
    const { startLine, line, signature } = entity;
    if (!isCallable(entity)) return memoizer.test(/=\s*([\w.]+)[(<]/.exec(signature ?? "")?.[1] ?? "");
    const decorators = startLine < line ? view.linesOf(entity.path).slice(startLine - 1, line - 1) : [];
    return memoizer.test(decorators.join()) && hasRun(entity);
  };

  const storesIn = (holder: Entity, variable: Entity): boolean => {
    const pattern = writeTo(variable, view.entity(variable.parentId));
    const writes = view
      .linesOf(holder.path)
      .slice(holder.line - 1, holder.endLine)
      .flatMap((text, at) => (text.includes(variable.name) && pattern?.test(text) ? holder.line + at : []));
    if (!writes.length || !hasRun(holder)) return false;
    if (nodes.includes(holder.id)) return true;
    const leadsOn = (id: number): boolean => chain.has(id) || [...chain.values()].some((it) => it.parentId === id);
    return view
      .linksOf([holder.id], "source", ["CALLS", "CALL_REFERENCE"])
      .some(({ target, line }) => writes.some((at) => Math.abs(at - (line ?? 0)) <= maxLinesApart) && leadsOn(target));
  };

  const sql = `SELECT DISTINCT source_id AS holder, target_id AS variable FROM edges JOIN nodes n ON n.id = target_id
    WHERE source_id IN ${list} AND +n.label = 'Variable' AND n.symbol_id NOT GLOB '*[^.]#*'`;
  const functions = [...chain.values()].filter(isCallable).map(({ id }) => id);
  const stores = view
    .rows<{ holder: number; variable: number }>(sql, JSON.stringify(functions))
    .filter(({ holder, variable }) => view.entity(variable) && storesIn(chain.get(holder)!, view.entity(variable)!));
  return [...[...chain.values()].filter(isMemoized), ...new Set(stores.map(({ variable }) => view.entity(variable)!))];
}

/** Matches a line that writes to a variable of a module or a class. Any other variable ends with its call. */
function writeTo({ name, signature }: Entity, owner: Entity | undefined): RegExp | undefined {
  if (owner && isCallable(owner)) return undefined;
  const own = escapeRegExp(name);
  const isOfClass = owner?.label === "Class";
  const variable = isOfClass
    ? String.raw`\b(cls|${escapeRegExp(owner.name)})\.${own}`
    : String.raw`(?<![\w$.]|(^|[(,])\s*\w+:\s*)${own}`;
  // An instance shares its class's container, but what it assigns is its own.
  const isShared = isOfClass && /=\s*([{[]|.*\()/.test(signature ?? "");
  const container = isShared ? String.raw`\.${own}` : variable;
  const assignment = String.raw`\s+(\?\?|\|\|)?=\s`;
  const addition = String.raw`(\[.*\]|\.\w+)${assignment}|\.(set|setdefault|put|add|append|push|update)\(`;
  return new RegExp(`${variable}${assignment}|${container}(${addition})`);
}
