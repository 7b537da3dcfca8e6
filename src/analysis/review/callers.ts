import { pacer } from "../../base/pacer";
import { count, some } from "../../base/words";
import { linksOf } from "../../graph/queries/links";
import { cite, isCallable, type GraphView } from "../graph-view";
import { mentionsIn } from "../mentions";
import { citeSymbol } from "../modes/report";
import { resolvedTests } from "../modes/tests";
import type { Reach } from "../tests/reach";
import { oldVersionOf, productEntities, type Change, type Remark } from "./change";

/** Callers that the change leaves as they were: first those of removed symbols, then those of changed signatures. */
export async function unchangedCallers(view: GraphView, change: Change, signal: AbortSignal): Promise<Remark[]> {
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
  return [
    ...(await usesOfRemoved(view, change, signal)),
    ...remarks.sort((a, b) => Number(b.signatureChanged) - Number(a.signatureChanged)),
  ];
}

/** The graph has no edge to what is gone, so its name is looked for in the text. */
async function usesOfRemoved(view: GraphView, change: Change, signal: AbortSignal): Promise<Remark[]> {
  const gone = change.files.flatMap((file) =>
    file.oldDefinitions
      .filter(
        ({ name, isTest, label, parent }) =>
          !isTest && (parent === undefined || label === "Method") && view.where("n.name = ?", name).length === 0,
      )
      .map((definition) => ({ ...definition, path: file.oldPath ?? file.path })),
  );
  const byName = new Map(gone.map((definition) => [definition.name, definition]));
  const remarks = new Map<string, Remark>();
  const pace = pacer(signal);
  for (const { path } of gone.length ? view.codeFiles() : []) {
    await pace();
    const source = view.project.readSource(path) ?? "";
    for (const { word, line, kind } of mentionsIn(path, source)) {
      const removed = byName.get(word);
      if (!removed || kind === "string" || (removed.label === "Method") !== (kind === "member")) continue;
      const module = /([^/]+?)(\/(index|__init__))?\.\w+$/.exec(removed.path)?.[1] ?? "";
      if (path !== removed.path && (!removed.isExported || (kind !== "import" && !source.includes(module)))) continue;
      const message = `was removed from ${removed.path}, but is still named here`;
      if (!remarks.has(`${word} ${path}`))
        remarks.set(`${word} ${path}`, { symbol: removed.symbolId, path, line, removed: true, message });
    }
  }
  return [...remarks.values()];
}

export function missingTests(view: GraphView, change: Change, reach: Reach): Remark[] {
  const reached = reach.reachedByTests();
  return productEntities(change).flatMap(({ file, entity }) => {
    if (!isCallable(entity) || entity.complexity === null) return [];
    if (reached.has(entity.id) && oldVersionOf(file, entity)) return [];
    if (resolvedTests(view, [entity.id]).length > 0) return [];
    const message = reached.has(entity.id) ? "is new, and no test is known to call it" : "no test reaches it";
    return [{ ...cite(entity), message }];
  });
}
