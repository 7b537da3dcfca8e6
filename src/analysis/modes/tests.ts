import { count, some } from "../../base/words";
import { diffSymbols } from "../../graph/queries/diff";
import { impactOfNodes } from "../../graph/queries/impact";
import { callersOf, linksOf } from "../../graph/queries/links";
import type { GraphSymbol } from "../../graph/queries/symbols";
import { bySeverity } from "../findings";
import { cite, isCallable, type Entity, type GraphView } from "../graph-view";
import { scopeNamed, type Scope } from "../targets";
import { judgeTests } from "../tests/quality";
import type { Reach } from "../tests/reach";
import { citeSymbol, percent, type Report } from "./report";

const noTests = "No tests were found in this project.";

function idsIn(scope: Scope): number[] {
  return [...new Set([...(scope.subject ? [scope.subject] : []), ...scope.definitions()].map(({ id }) => id))];
}

/** The same tests that `impact` names. */
export function resolvedTests(view: GraphView, ids: number[]): GraphSymbol[] {
  return impactOfNodes(view.project.db, ids, 1).tests;
}

export function testMapping(view: GraphView, target: string | undefined): Report {
  const { db } = view.project;
  const scope = scopeNamed(view, target);
  const ids = idsIn(scope);
  if (scope.subject?.isTest || scope.subject?.inTestFile) {
    const used = Map.groupBy(linksOf(db, ids, "outbound", ["TESTS"]), ({ symbol }) => symbol.id);
    return {
      headline: `${scope.name} tests ${count(used.size, "symbol")} directly.`,
      summary: { symbols: used.size },
      items: [...used.values()].map((links) => ({
        ...citeSymbol(links[0]!.symbol),
        tests: links.length,
        detail: count(links.length, "test"),
      })),
    };
  }
  const direct = linksOf(db, ids, "inbound", ["TESTS"]);
  if (!scope.subject) {
    const byFile = [...Map.groupBy(direct, ({ origin }) => view.entity(origin)?.path ?? "")].sort((a, b) =>
      a[0].localeCompare(b[0]),
    );
    const sources = scope.paths.filter((path) => !view.files.get(path)?.isTest).length;
    return {
      headline: `Tests use ${byFile.length} of the ${count(sources, "source file")} in ${scope.name} directly.`,
      summary: { sourceFiles: sources, testedFiles: byFile.length },
      items: byFile.map(([path, links]) => {
        const files = [...new Set(links.map(({ symbol }) => symbol.path))];
        const tests = new Set(links.map(({ symbol }) => symbol.id)).size;
        return {
          path,
          tests,
          files,
          detail: `${count(tests, "test")} in ${some(files, 3)}`,
        };
      }),
    };
  }
  const isDirect = new Set(direct.map(({ symbol }) => symbol.id));
  const tests = resolvedTests(view, ids).sort((a, b) => Number(isDirect.has(b.id)) - Number(isDirect.has(a.id)));
  return {
    headline: `${scope.name} is reached by ${count(tests.length, "test")}, ${isDirect.size} of them directly.`,
    summary: { tests: tests.length, direct: isDirect.size },
    items: tests.map((test) => ({
      ...citeSymbol(test),
      direct: isDirect.has(test.id),
      detail: isDirect.has(test.id) ? "direct" : "through other calls",
    })),
    notes: tests.length ? [] : ["test_impact also follows fixtures and calls that could not be resolved."],
  };
}

export function testGaps(view: GraphView, reach: Reach, target: string | undefined): Report {
  const scope = scopeNamed(view, target);
  const reached = reach.reachedByTests();
  const functions = scope
    .definitions()
    .filter((entity) => isCallable(entity) && entity.complexity !== null && !entity.inTestFile && !entity.isTest);
  const untested = functions.filter(({ id }) => !reached.has(id));
  const weighed = untested.map((entity) => ({ entity, callers: callersOf(view.project.db, entity.id).certain.length }));
  const weight = ({ entity, callers }: { entity: Entity; callers: number }): number =>
    entity.complexity! * (1 + Math.log2(1 + callers));
  return {
    headline: `No test reaches ${untested.length} of the ${count(functions.length, "function")} in ${scope.name} (${percent(untested.length, functions.length)}%). Most complex and most called first.`,
    summary: { functions: functions.length, untested: untested.length, tests: reach.tests.length },
    items: weighed
      .sort((a, b) => weight(b) - weight(a))
      .map(({ entity, callers }) => ({
        ...cite(entity),
        complexity: entity.complexity,
        callers,
        detail: `complexity ${entity.complexity}, ${count(callers, "caller")}`,
      })),
    notes: [
      reach.tests.length
        ? "This is reachability, not measured coverage: a function that is not listed may still never run."
        : noTests,
    ],
  };
}

/** Without a target, the tests for what differs from HEAD. */
export async function testImpact(
  view: GraphView,
  reach: Reach,
  target: string | undefined,
  signal: AbortSignal,
): Promise<Report> {
  const scope = target === undefined ? undefined : scopeNamed(view, target);
  const changed = scope ? [] : (await diffSymbols(view.project, { base: "HEAD" }, signal)).files;
  const ids = scope ? idsIn(scope) : changed.flatMap(({ symbols }) => symbols.map(({ id }) => id));
  const runnable = new Set(reach.tests.map(({ path }) => path));
  const resolved = resolvedTests(view, ids).filter(({ path }) => runnable.has(path));
  const known = new Set(resolved.map(({ id }) => id));
  const possible = reach.testsReaching(ids).filter(({ id }) => !known.has(id));
  const files = [...new Set([...resolved, ...possible].map(({ path }) => path))];
  const subject = scope?.name ?? `the ${count(changed.length, "uncommitted file")}`;
  const unseen = changed
    .filter(({ status, path }) => status === "deleted" || !view.files.get(path)?.language)
    .map(({ path }) => path);
  return {
    headline: `For ${subject}: ${count(resolved.length, "test")} by resolved calls and ${possible.length} more possible, of ${reach.tests.length}, in ${count(files.length, "file")}.`,
    summary: { resolved: resolved.length, possible: possible.length, allTests: reach.tests.length, files },
    items: [
      ...resolved.map((test) => ({ ...citeSymbol(test), basis: "resolved", detail: "resolved" })),
      ...possible.map((test) => ({ ...cite(test), basis: "possible", detail: "possible" })),
    ],
    notes: [
      ...(reach.tests.length ? [] : [noTests]),
      ...(possible.length
        ? ["Possible: through a fixture, an override, or a method of a value whose type is not known."]
        : []),
      ...(unseen.length ? [`Deleted or not code, so not followed: ${some(unseen, 5)}.`] : []),
    ],
  };
}

/** For product code, the quality of the tests that reach it. */
export function testQuality(view: GraphView, reach: Reach, target: string | undefined): Report {
  const scope = scopeNamed(view, target);
  const ids = new Set(idsIn(scope));
  const inside = reach.tests.filter(({ id }) => ids.has(id));
  const reaching = new Set(inside.length ? [] : resolvedTests(view, [...ids]).map(({ id }) => id));
  const tests = inside.length ? inside : reach.tests.filter(({ id }) => reaching.has(id));
  const { assertions, findings } = judgeTests(view, tests);
  return {
    headline: `${count(tests.length, "test")} of ${scope.name}, with ${count(assertions, "assertion")} and ${count(findings.length, "problem")}.`,
    summary: { tests: tests.length, assertions, problems: findings.length },
    items: findings.sort(bySeverity).map((finding) => ({
      ...finding,
      detail: `${finding.severity}: ${finding.message}`,
    })),
    notes: reach.tests.length ? [] : [noTests],
  };
}
