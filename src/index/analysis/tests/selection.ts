// Chooses the tests for a change: by what they ran, and by the graph where that is not known.
import { impactOfNodes } from "../../graph/queries/impact";
import type { Entity, GraphView } from "../graph-view";
import { coverageOf, type CoverageStore, type RecordedTest } from "./coverage-store";
import { SourceParts, topLevel, type ChangedPart } from "./functions";
import { testsGivenKeptResults } from "./kept-results";
import { testsForLoading } from "./load-effects";
import { ranked, TestWords, type Scored } from "./ranking";
import { testsAmong, type TestReachability } from "./reach";

export interface SelectedTest {
  file: string;
  /** As its runner names it. Absent for a test that has not been seen to run. */
  name?: string;
  symbol: string;
  line?: number;
  /** `ran`: it ran the code. `resolved` and `possible`: the graph leads there. `named`: only its name does. */
  basis: "ran" | "resolved" | "possible" | "named";
  /** It passed when it last ran the base's version of the change. */
  passedOnBase?: boolean;
}

export interface Selection {
  tests: SelectedTest[];
  /** How many tests the project has. */
  total: number;
  /** So many are selected that the whole suite is as quick. */
  runAll: boolean;
  testFiles: string[];
  /** Test files that may run any code, for all that is known: they have not been measured, or start other processes. */
  unmeasuredFiles: string[];
  /** For each changed part that is no function, by its place in the list, the tests that the graph shows to use it. */
  usedBy: Record<number, { file: string; name: string }[]>;
}

export interface SelectionRequest {
  parts: ChangedPart[];
  /** Further nodes whose tests are wanted. */
  also?: number[];
  /** Without it, only resolved calls are followed, which is quick. */
  reach?: () => Promise<TestReachability>;
  signal: AbortSignal;
}

type Candidate = SelectedTest & Scored;

const runAllShare = 0.8;

/** What is kept of a project's tests between two selections. */
export class TestSelector {
  private known?: { key: string; words: TestWords };

  async select(view: GraphView, { parts, also = [], reach, signal }: SelectionRequest): Promise<Selection> {
    const store = coverageOf(view.project);
    const entities = testsAmong(view.where("n.is_test = 1"));
    const bySymbol = new Map(entities.map((test) => [`${test.path}::${test.symbolId}`, test]));
    const entityOf = ({ file, name, symbol }: RecordedTest): Entity | undefined =>
      bySymbol.get(`${file}::${symbol ?? name}`);
    const records = store.tests().filter(({ file }) => view.files.has(file));
    const recorded = records.filter(({ kind }) => kind === "test");
    const testFiles = [...new Set([...entities.map(({ path }) => path), ...recorded.map(({ file }) => file)])];
    const hashes = store.testFiles();
    const unmeasured = new Set(testFiles.filter((file) => hashes.get(file) !== view.files.get(file)?.hash));
    const gone = this.goneParts(view, store, parts);
    // A test that ran code which has been edited since may now go another way, unless those edits were undone.
    const outdatedOnBase = new Set(store.testsOnBaseThrough(gone));
    const outdated = new Set(
      store.testsLastThrough(gone).filter((test) => outdatedOnBase.has(test) || !store.hasBaseRun(test)),
    );

    const nodesOf = ({ path, symbol }: ChangedPart): number[] =>
      (symbol === topLevel
        ? [view.fileEntity(path)]
        : view.definitionsIn(path).filter((it) => it.symbolId === symbol)
      ).flatMap((entity) => entity?.id ?? []);
    const nodes = [...parts.flatMap(nodesOf), ...also];
    const impact = impactOfNodes(view.project.db, nodes, 6);
    const distances = new Map(impact.dependents.map(({ symbol, depth }) => [symbol.id, depth]));
    const resolved = new Set(impact.tests.map(({ id }) => id));
    const callers = impact.dependents.filter(({ symbol, depth }) => depth <= 3 && !view.files.get(symbol.path)?.isTest);
    const words = this.wordsOf(view, entities);
    const likeness = words.match(
      parts,
      callers.map(({ symbol, depth }) => [symbol.symbolId, depth]),
    );
    const nearness = (test?: Entity): number =>
      test ? (likeness.get(test.id) ?? 0) + (resolved.has(test.id) ? 0.6 / (distances.get(test.id) ?? 1) : 0) : 0;

    const chosen = new Map<number | string, Candidate>();
    const choose = (test: RecordedTest, basis: SelectedTest["basis"], more: Partial<Candidate> = {}): void => {
      const entity = entityOf(test);
      const { file, name } = test;
      const score = nearness(entity) + (more.score ?? 0);
      if (chosen.has(test.id) && chosen.get(test.id)!.score >= score) return;
      chosen.set(test.id, { file, name, symbol: entity?.symbolId ?? name, line: entity?.line, basis, ...more, score });
    };
    const byId = new Map(records.map((test) => [test.id, test]));
    for (const part of parts) chooseByCoverage(part, store, byId, recorded, outdatedOnBase, choose);

    const change = { nodes, dependents: [...distances.keys()], tests: new Set(chosen.keys()) };
    for (const test of testsGivenKeptResults(view, store, change).flatMap((id) => byId.get(id) ?? []))
      if (test.kind === "test" && !chosen.has(test.id)) choose(test, "resolved");

    // Coverage says nothing of code that is new, or that is only read, and nothing of tests that it has not seen.
    const isChanged = new Set(parts.filter(({ before, after }) => (before ?? after)!.isFunction).flatMap(nodesOf));
    const isOnlyCalledByChange = (part: ChangedPart): boolean => {
      const { dependents } = impactOfNodes(view.project.db, nodesOf(part), 1);
      const isMember = nodesOf(part).some((id) => view.entity(id)?.label === "Method");
      return !isMember && dependents.every(({ symbol }) => isChanged.has(symbol.id) || symbol.label === "File");
    };
    const uncovered = parts.filter(
      (part) => part.after && (!part.after.isFunction || (!part.before && !isOnlyCalledByChange(part))),
    );
    const doubtful = recorded.filter(({ id, spawns }) => spawns || outdated.has(id));
    const reaching = async (ids: number[], isNeeded: boolean): Promise<Set<number>> => {
      if (!isNeeded || !ids.length) return new Set();
      const found = reach ? testsReachingOrAround(view, await reach(), ids) : [];
      return new Set([...found, ...impactOfNodes(view.project.db, ids, 1).tests].map(({ id }) => id));
    };
    // Code may ask whether a class has a member, without running it.
    const bereft = parts.flatMap((part) => {
      const owner = part.after ? "" : part.symbol.slice(0, -part.before!.name.length - 1);
      return owner && !store.hitsOf(part.path, part.symbol).length ? nodesOf({ ...part, symbol: owner }) : [];
    });
    const forAll = await reaching([...uncovered.flatMap(nodesOf), ...bereft, ...also], recorded.length > 0);
    const forDoubtful = await reaching(nodes, unmeasured.size + doubtful.length > 0);
    const basisOf = ({ id }: Entity): SelectedTest["basis"] => (resolved.has(id) ? "resolved" : "possible");
    const isDoubtful = new Set(doubtful);
    for (const test of recorded) {
      const entity = entityOf(test);
      const mayReach = entity && (forAll.has(entity.id) || (isDoubtful.has(test) && forDoubtful.has(entity.id)));
      if (mayReach && !chosen.has(test.id)) choose(test, basisOf(entity));
    }

    const known = { store, byId, tests: recorded };
    for (const test of reach ? await testsForLoading(view, parts, known, new Set(chosen.keys()), signal) : [])
      if (!chosen.has(test.id)) choose(test, "possible", { score: -1 });

    const seen = new Set(recorded.map(entityOf));
    const unseen = entities.filter((test) => unmeasured.has(test.path) && !seen.has(test));
    const names = parts.flatMap(({ after, inTestFile }) => (after?.isFunction && !inTestFile ? after.name : []));
    for (const test of unseen) {
      const isReaching = forDoubtful.has(test.id);
      if (!isReaching && !names.some((name) => words.names(test, name))) continue;
      const score = nearness(test) + (isReaching ? 0.2 : 0) + (recorded.length ? 1 : 0);
      const basis = isReaching ? basisOf(test) : "named";
      chosen.set(`${test.id}`, { file: test.path, symbol: test.symbolId, line: test.line, basis, score });
    }

    const total = recorded.length + unseen.length;
    return {
      tests: ranked([...chosen.values()]).map(({ score: _score, path: _path, ...test }) => test),
      total,
      runAll: chosen.size > 1 && chosen.size >= total * runAllShare,
      testFiles,
      usedBy: Object.fromEntries(
        [...parts.entries()]
          .filter(([, { after, symbol }]) => after && !after.isFunction && symbol !== topLevel)
          .map(([at, part]) => {
            const { tests } = impactOfNodes(view.project.db, nodesOf(part), 1);
            return [at, tests.map(({ path, name }) => ({ file: path, name }))];
          }),
      ),
      unmeasuredFiles: [...new Set([...unmeasured, ...doubtful.map(({ file }) => file)])],
    };
  }

  private wordsOf(view: GraphView, tests: Entity[]): TestWords {
    const key = tests.map(({ id, path }) => `${id} ${view.files.get(path)?.hash}`).join();
    if (this.known?.key !== key) this.known = { key, words: new TestWords(view, tests) };
    return this.known.words;
  }

  /** The recorded parts that have been edited since, other than by this change. */
  private goneParts(view: GraphView, store: CoverageStore, changed: ChangedPart[]): number[] {
    const gone: number[] = [];
    for (const [path, parts] of Map.groupBy(store.parts(), (part) => part.path)) {
      if (parts.every(({ fileHash }) => fileHash === view.files.get(path)?.hash)) continue;
      const present = SourceParts.indexed(view, path).parts;
      const hashes = new Set(present.map(({ hash }) => hash));
      const settled = new Set([
        ...present.filter(({ isFunction }) => !isFunction).map(({ symbol }) => symbol),
        ...changed.filter((part) => part.path === path).map(({ symbol }) => symbol),
      ]);
      gone.push(...parts.filter(({ symbol, hash }) => !hashes.has(hash) && !settled.has(symbol)).map(({ id }) => id));
    }
    return gone;
  }
}

/** A method that no test is known to reach may be called by a computed name, as a visitor's are, wherever its class is used. */
function testsReachingOrAround(view: GraphView, reach: TestReachability, ids: number[]): Entity[] {
  const reached = reach.reachedByTests();
  const around = (id: number): number[] => {
    const owner = reached.has(id) ? undefined : view.entity(view.entity(id)?.parentId ?? null);
    return owner ? around(owner.id) : [id];
  };
  const callers = (id: number): number[] => (reached.has(id) ? [id] : reach.callersOf(id));
  return reach.testsReaching(ids.flatMap(callers).flatMap(around));
}

function chooseByCoverage(
  { path, symbol, before, after, namesakes }: ChangedPart,
  store: CoverageStore,
  byId: Map<number, RecordedTest>,
  recorded: RecordedTest[],
  outdatedOnBase: Set<number>,
  choose: (test: RecordedTest, basis: "ran", more: Partial<Candidate>) => void,
): void {
  const { isFunction } = (after ?? before)!;
  const all = store
    .hitsOf(path, isFunction ? symbol : undefined)
    .filter(({ hash }) => hash === before?.hash || !namesakes.includes(hash));
  // What lies outside functions, such as a constant or an import, concerns the tests that run the functions beside it.
  const inTests = all.filter((hit) =>
    hit.symbol === symbol ? symbol !== topLevel : byId.get(hit.test)?.kind === "test",
  );
  for (const [id, hits] of Map.groupBy(isFunction || !inTests.length ? all : inTests, ({ test }) => test)) {
    const test = byId.get(id);
    if (!test) continue;
    const onBase = hits.find(({ hash }) => hash === before?.hash);
    const [hit, version] = onBase ? [onBase, before] : [hits.find(({ hash }) => hash === after?.hash), after];
    const missed = JSON.parse(hit?.missed ?? "[]") as number[];
    const lines = version?.lines.map((line) => line - version.startLine) ?? [];
    const share = hit && lines.length ? lines.filter((line) => !missed.includes(line)).length / lines.length : 0.5;
    const score = share ? 2 + share : 0;
    const passedOnBase = !!onBase && !!(onBase.passed || (onBase.in_base_run && !outdatedOnBase.has(id)));
    if (test.kind === "test") choose(test, "ran", { score, path: hit?.missed, passedOnBase });
    else
      for (const each of test.kind === "setup" ? recorded.filter(({ file }) => file === test.file) : recorded)
        choose(each, "ran", { score: score - 0.5 });
  }
}
