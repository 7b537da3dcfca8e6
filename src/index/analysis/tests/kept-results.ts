// A cache or a lazily made value runs its code in the first test that needs it. The later tests use the result all the
// same, which coverage cannot show.
import { escapeRegExp } from "../../../base/regexp";
import { list } from "../../../base/sqlite";
import { dependentsOf } from "../../graph/queries/impact";
import { isCallable, type Entity, type GraphView } from "../graph-view";

const memoizer = /(cach|memo(?!ry)|lazy|once)/i;
const instanceMember = /[^.]#/;

/**
 * The code that reads what these definitions keep from one call to the next: the callers of a memoized function, and
 * the users of a variable that one of them writes. `hasRun` narrows them to the functions that matter.
 */
export function readersOfKeptResults(
  view: GraphView,
  ids: number[],
  hasRun: (entity: Entity) => boolean,
): { path: string; symbolId: string }[] {
  const files = new Map<string, string[]>();
  const textOf = (path: string, first: number, last: number): string => {
    if (!files.has(path)) files.set(path, view.linesOf(path));
    const lines = files.get(path)!;
    return lines.slice(first - 1, last).join("\n");
  };
  const isMemoized = (entity: Entity): boolean => {
    const { path, startLine, line, signature } = entity;
    if (!isCallable(entity)) return memoizer.test(/=\s*([\w.]+)[(<]/.exec(signature ?? "")?.[1] ?? "");
    return startLine < line && memoizer.test(textOf(path, startLine, line - 1)) && hasRun(entity);
  };

  const holders = new Map(view.where(`n.id IN ${list}`, JSON.stringify(ids)).map((it) => [it.id, it]));
  const sql = `SELECT DISTINCT source_id AS holder, n.id, n.name, n.symbol_id AS symbolId
    FROM edges JOIN nodes n ON n.id = target_id WHERE source_id IN ${list} AND +n.label = 'Variable'`;
  const written = view
    .rows<{ holder: number; id: number; name: string; symbolId: string }>(sql, JSON.stringify(ids))
    .filter(({ holder, name, symbolId }) => {
      const entity = holders.get(holder);
      if (!entity || !isCallable(entity) || instanceMember.test(symbolId)) return false;
      return writes(textOf(entity.path, entity.line, entity.endLine), name) && hasRun(entity);
    });
  const keepers = [...[...holders.values()].filter(isMemoized), ...written].map(({ id }) => id);
  return keepers.length ? dependentsOf(view.project.db, keepers, false).map(({ symbol }) => symbol) : [];
}

/** Assigning to an instance's attribute leaves the class's variable of that name as it is. */
function writes(code: string, variable: string): boolean {
  const name = String.raw`(?<![\w$])${escapeRegExp(variable)}`;
  const assignment = String.raw`\s*(\?\?|\|\|)?=(?![=>])`;
  const ways = [
    String.raw`(?<!\b(self|this)\.)${name}${assignment}`,
    String.raw`${name}(\[.*\]|\.\w+)${assignment}`,
    String.raw`${name}\.(set|setdefault|put|add|append|push|update)\(`,
  ];
  return new RegExp(ways.join("|")).test(code);
}
