import { count, some } from "../../../base/words";
import { deletedButUsed, type Deleted } from "../../graph/queries/deleted";
import { linksOf } from "../../graph/queries/links";
import { cite, isCallable, type GraphView } from "../graph-view";
import { citeSymbol } from "../modes/report";
import { resolvedTests } from "../modes/tests";
import type { TestReachability } from "../tests/reach";
import { oldVersionOf, productEntities, type Change, type Remark, type Remarks } from "./change";

/** Callers that the change leaves as they were: first those of removed symbols, then those of changed signatures. */
export async function unchangedCallers(view: GraphView, change: Change, signal: AbortSignal): Promise<Remarks> {
  const touched = new Set(change.files.flatMap(({ symbols }) => symbols.map(({ id }) => id)));
  const remarks = productEntities(change).flatMap(({ file, entity }) => {
    const old = oldVersionOf(file, entity);
    const callees = /^(constructor|__init__)$/.test(entity.name) ? [entity.id, entity.parentId ?? -1] : [entity.id];
    const links =
      old && isCallable(entity) ? linksOf(view.project.db, callees, "inbound", ["CALLS", "DATA_FLOWS"]) : [];
    const left = links.filter(({ symbol, tier }) => tier !== "inferred" && !touched.has(symbol.id));
    if (left.length === 0) return [];
    const signatureChanged = old!.signature !== entity.signature;
    const callers = left.map(({ symbol, sites }) => ({
      ...citeSymbol(symbol),
      line: sites[0]?.line ?? symbol.nameLine,
    }));
    const named = callers.map(({ symbol, path, line }) => `${symbol} ${path}:${line}`);
    const message = `${signatureChanged ? "its signature changed; " : ""}${count(left.length, "caller")} not changed: ${some(named, 4)}`;
    return [{ ...cite(entity), signatureChanged, callers: callers.slice(0, 50), message }];
  });
  remarks.sort((a, b) => Number(b.signatureChanged) - Number(a.signatureChanged));
  const { deleted, warnings } = await deletedButUsed(view.project, change, signal);
  return { remarks: [...deleted.flatMap(usesOfRemoved), ...remarks], notes: warnings };
}

function usesOfRemoved({ symbolId, path, users }: Deleted): Remark[] {
  const message =
    symbolId === path ? `imports ${path}, which is gone` : `was removed from ${path}, but is still used here`;
  return [...Map.groupBy(users, ({ symbol }) => symbol.path)].map(([user, links]) => {
    const line = Math.min(...links.flatMap(({ sites }) => sites.map((site) => site.line)));
    return { ...(symbolId !== path && { symbol: symbolId }), path: user, line, removed: true, message };
  });
}

export function missingTests(view: GraphView, change: Change, reach: TestReachability): Remark[] {
  const reached = reach.reachedByTests();
  return productEntities(change).flatMap(({ file, entity }) => {
    if (!isCallable(entity) || entity.complexity === null) return [];
    if (reached.has(entity.id) && oldVersionOf(file, entity)) return [];
    if (resolvedTests(view, [entity.id]).length > 0) return [];
    const message = reached.has(entity.id) ? "is new, and no test is known to call it" : "no test reaches it";
    return [{ ...cite(entity), message }];
  });
}
