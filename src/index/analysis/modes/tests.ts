import { count, some } from "../../../base/words";
import { isCodeFile } from "../../../languages";
import { sourceAt } from "../../graph/queries/base-facts";
import { usersOfDeleted } from "../../graph/queries/changes";
import { diffSymbols, type WorkingDiff } from "../../graph/queries/diff";
import { impactOfNodes } from "../../graph/queries/impact";
import { callersOf, linksOf } from "../../graph/queries/links";
import type { GraphSymbol } from "../../graph/queries/symbols";
import { bySeverity } from "../findings";
import { cite, isCallable, type Entity, type GraphView } from "../graph-view";
import { countBy } from "../tally";
import { partNamed, type ProjectPart } from "../targets";
import { changedParts, SourceParts, type ChangedPart, type TextChange } from "../tests/functions";
import { judgeTests } from "../tests/quality";
import type { TestReachability } from "../tests/reach";
import type { TestSelector } from "../tests/selection";
import { citeSymbol, percent, type Report } from "./report";

const noTests = "No tests were found in this project.";

function idsIn(scope: ProjectPart): number[] {
  return [...new Set([...(scope.subject ? [scope.subject] : []), ...scope.definitions()].map(({ id }) => id))];
}

/** The same tests that `impact` names. */
export function resolvedTests(view: GraphView, ids: number[]): GraphSymbol[] {
  return impactOfNodes(view.project.db, ids, 1).tests;
}

export function testMapping(view: GraphView, target: string | undefined): Report {
  const { db } = view.project;
  const scope = partNamed(view, target);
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

export function testGaps(view: GraphView, reach: TestReachability, target: string | undefined): Report {
  const scope = partNamed(view, target);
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

/** A target counts as changed on every line. */
function partsOf(view: GraphView, scope: ProjectPart): ChangedPart[] {
  const parts: ChangedPart[] = [];
  const wanted = Map.groupBy(scope.definitions(), ({ path }) => path);
  for (const path of scope.paths) {
    const source = SourceParts.indexed(view, path);
    const isWhole = !scope.subject || scope.subject.label === "File";
    const symbols = new Set(wanted.get(path)?.map(({ symbolId }) => symbolId));
    for (const part of source.parts.filter(({ symbol }) => isWhole || symbols.has(symbol))) {
      const version = { ...part, lines: [] };
      const inTestFile = !!view.files.get(path)?.isTest;
      parts.push({
        path,
        symbol: part.symbol,
        inTestFile,
        before: version,
        after: version,
        words: [],
        silentLines: [],
        actsOnLoad: false,
        namesRemoved: [],
        namesakes: [],
      });
    }
  }
  return parts;
}

async function textChanges(view: GraphView, diff: WorkingDiff, signal: AbortSignal): Promise<TextChange[]> {
  const changes: TextChange[] = [];
  for (const { path, status } of diff.files.filter(({ path }) => isCodeFile(path))) {
    const isNew = status === "added" || status === "renamed";
    const before = isNew ? undefined : await sourceAt(view.project, diff.mergeBase, path, signal);
    changes.push({ path, before, after: view.project.readSource(path) });
  }
  return changes;
}

const bases = {
  ran: "ran it when last measured",
  resolved: "by resolved calls",
  possible: "possible",
  named: "by name alone",
};

/** Without a target, the tests for what differs from HEAD. */
export async function testImpact(
  view: GraphView,
  selector: TestSelector,
  reach: () => Promise<TestReachability>,
  target: string | undefined,
  signal: AbortSignal,
): Promise<Report> {
  const scope = target === undefined ? undefined : partNamed(view, target);
  const diff = scope ? undefined : await diffSymbols(view.project, { base: "HEAD" }, signal);
  const changed = diff?.files ?? [];
  const { users = [], warnings = [] } = diff ? await usersOfDeleted(view.project, diff, signal) : {};
  const parts = diff ? (await changedParts(view, await textChanges(view, diff, signal))).parts : partsOf(view, scope!);
  const also = users.map(({ symbol }) => symbol.id);
  const { tests, total, runAll, unmeasuredFiles } = await selector.select(view, { parts, also, reach, signal });
  const counts = { ran: 0, resolved: 0, possible: 0, named: 0, ...countBy(tests, "basis") };
  const kinds = Object.entries(bases).flatMap(([basis, words]) => {
    const found = counts[basis as keyof typeof bases];
    return found ? `${found} ${words}` : [];
  });
  const files = [...new Set(tests.map(({ file }) => file))].sort();
  const subject = scope?.name ?? `the ${count(changed.length, "uncommitted file")}`;
  const unseen = changed
    .filter(({ status, path }) => (status === "deleted" ? !isCodeFile(path) : !view.files.get(path)?.language))
    .map(({ path }) => path);
  const how = tests.length ? ` in ${count(files.length, "file")}, most likely to fail first: ${kinds.join(", ")}` : "";
  return {
    headline: `For ${subject}: ${tests.length} of ${count(total, "test")}${how}.${runAll ? " Selecting saves nothing, so run them all." : ""}`,
    summary: { ...counts, allTests: total, runAll, files },
    items: tests.map(({ file: path, symbol, line, name, basis }) => ({
      symbol,
      path,
      line,
      name,
      basis,
      detail: basis,
    })),
    notes: [
      ...(total ? [] : [noTests]),
      ...(counts.possible
        ? ["Possible: through a fixture, an override, or a method of a value whose type is not known."]
        : []),
      ...(counts.possible && unmeasuredFiles.length ? ["verify measures what tests run, which narrows this."] : []),
      ...(unseen.length ? [`Not parsed as code, so not followed: ${some(unseen, 5)}.`] : []),
      ...warnings,
    ],
  };
}

/** For product code, the quality of the tests that reach it. */
export function testQuality(view: GraphView, reach: TestReachability, target: string | undefined): Report {
  const scope = partNamed(view, target);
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
