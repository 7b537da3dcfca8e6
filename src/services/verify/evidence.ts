// Runs the tests for a change, and learns of each how it ends with the change and without it.
import { posix } from "node:path";
import { ToolError } from "../../base/errors";
import { shorten } from "../../base/words";
import type { Index, ResultOf } from "../../index/process/contract";
import { isTestFile } from "../../languages";
import { textsOf } from "../changes/content";
import type { LineRanges } from "../testing/probes/contract";
import { hasCoverage, type ChosenTests, type Suite, type SuiteRun, type TestOutcome } from "../testing/run-suite";
import { mayAffectTests, type Change } from "./change";
import type { ScratchCopy } from "./scratch";
import { isFollowed, type TestRuns } from "./test-runs";

export type Selected = ResultOf<"selectTests">;

export interface JudgedTest extends TestOutcome {
  suite: Suite;
  /** The changed parts that it ran, by their place in the selection, with the lines that did not run. */
  reached: Map<number, number[]>;
  /** `undecided` failed, and could not be tried again or on the base. */
  result: "passed" | "fixed" | "broke" | "flaky" | "already failing" | "undecided";
  isNew?: boolean;
  passesWithoutChange?: boolean;
}

/** Tests that pass are tried on the base only to find those that the change fixed, so a few are enough. */
const maxPassingOnBase = 50;
/** In test files. */
const maxBatch = 64;

export const idOf = ({ file, name }: TestOutcome): string => [file, name].filter(Boolean).join("::") || "The test run";
const hasFailed = ({ status }: TestOutcome): boolean => status === "failed";

/** The failure to load or compile that kept a test from running, if one did. */
function loadFailureFor({ file }: TestOutcome, { tests }: SuiteRun): TestOutcome | undefined {
  const places = ["", file, posix.dirname(file)];
  const hasRun = tests.some((test) => test.name && test.file === file);
  return hasRun ? undefined : tests.find((test) => !test.name && places.includes(test.file));
}

export function gistOf({ message }: TestOutcome): string {
  const lines = message.split("\n").filter((line) => line.trim());
  return shorten(
    (lines.findLast((line) => /Error\b|\w(Exception|Warning): |No module/.test(line)) ?? lines[0] ?? "")
      .replace(/^(E|INTERNALERROR>)\s+/, "")
      .trim(),
    200,
  );
}

export class Evidence {
  tests: JudgedTest[] = [];
  selected!: Selected;
  /** Why a suite's results are not the whole story. */
  readonly causes = new Map<Suite, string>();
  /** The files that the tests loaded or ran. */
  readonly inputs = new Set<string>();
  private readonly chosen = new Map<Suite, ChosenTests>();
  /** Once tests are recorded, lines are followed in the changed parts alone. */
  private lines?: LineRanges;

  constructor(
    private readonly change: Change,
    private readonly runs: TestRuns,
    private readonly index: Index,
    private readonly signal: AbortSignal,
  ) {}

  /** `all` runs every test of these suites. */
  async runOnChange(all: Suite[]): Promise<void> {
    const { suites } = this.runs;
    const files = this.change.files.filter(mayAffectTests);
    const changes = files
      .filter(({ path }) => isFollowed(path))
      .map(({ path, before, after }) => {
        const [was, is] = textsOf(before, after);
        return { path, before: before && was, after: after && is };
      });
    this.selected = await this.ask("selectTests", { changes });
    const { tests, runAll, parts, testFiles, unmeasuredFiles } = this.selected;
    const changed = new Set(parts.map(({ path }) => path));
    if (!all.length && tests.some(({ basis }) => basis === "ran")) {
      this.lines = {};
      for (const { path, after } of parts)
        if (after?.hash) (this.lines[path] ??= []).push([after.startLine, after.endLine]);
    }
    const wanted: ChosenTests = {};
    for (const { file, name } of tests)
      wanted[file] = name === undefined || wanted[file] === null ? null : [...(wanted[file] ?? []), name];
    for (const file of testFiles)
      if (changed.has(file) || (file in wanted && unmeasuredFiles.includes(file))) wanted[file] = null;

    const plan = await this.bySuite(wanted);
    const own = await suites.ofAll([...changed]);
    const unfollowed = await suites.ofAll(files.filter(({ path }) => !isFollowed(path)).map(({ path }) => path));
    // Where the graph finds no test at all, the runner may.
    const unseen = own.filter((suite) => !plan.has(suite) && (!testFiles.length || !hasCoverage(suite)));
    const isQuickerWhole = runAll && testFiles.length <= maxBatch;
    // A monorepo's script only hands on to the runners of its packages.
    const packages = all.length && !all.some(hasCoverage) ? (await suites.ofAll(testFiles)).filter(hasCoverage) : [];
    for (const suite of [...all, ...packages, ...unfollowed, ...unseen, ...(isQuickerWhole ? own : [])])
      plan.set(suite, {});
    await this.measure(plan);
    if (this.causes.size || this.tests.some(({ name, result }) => !name && result !== "passed")) return;

    // "No test reaches it" may be said only once every test has been seen.
    const isUnreached = ({ after, inTestFile }: Selected["parts"][number], at: number): boolean =>
      !!after && !inTestFile && !this.tests.some(({ reached }) => reached.has(at));
    // A test whose name is computed may have another one by now.
    const seen = new Set(this.tests.map(({ file, group }) => `${file}::${group}`));
    const renamed = tests.filter(({ file, name }) => name && !seen.has(`${file}::${name}`)).map(({ file }) => file);
    // The graph has no callers for what is gone, nor does it know who reads what a decorator has registered.
    const isBeyondGraph = parts.some(
      ({ after, actsOnLoad, inTestFile, namesRemoved }) => !inTestFile && (!after || actsOnLoad || namesRemoved.length),
    );
    const further = [...renamed, ...(isBeyondGraph || parts.some(isUnreached) ? unmeasuredFiles : [])];
    const rest = await this.bySuite(Object.fromEntries(further.map((file) => [file, null])));
    for (const [suite, chosen] of rest) {
      for (const file of Object.keys(chosen)) if (this.hasRunWhole(suite, file)) delete chosen[file];
      if (!own.includes(suite) || !hasCoverage(suite) || !Object.keys(chosen).length) rest.delete(suite);
    }
    await this.measure(rest);
  }

  /** Tries the failures again, then runs on a copy of the base the tests whose outcome there matters. */
  async compareWithBase(openBase: () => Promise<ScratchCopy>): Promise<void> {
    for (const [suite, tests] of Map.groupBy(this.tests, (test) => test.suite)) {
      await this.retry(suite, tests.filter(hasFailed));
      await this.runOnBase(suite, tests, openBase);
    }
  }

  /** Runs the new tests on the base's code. It leaves the change's tests in the copy. */
  async tryNewTests(openBase: () => Promise<ScratchCopy>): Promise<void> {
    const fresh = this.tests.filter(({ isNew, result }) => isNew && result === "passed");
    const testCode = this.change.files.filter(({ path }) => isTestFile(path));
    if (!fresh.length || this.change.files.every((file) => testCode.includes(file) || !mayAffectTests(file))) return;
    const copy = await openBase();
    for (const { path, after } of testCode) await copy.put(path, after);
    for (const [suite, tests] of Map.groupBy(fresh, (test) => test.suite)) {
      const run = await this.runs.run(suite, choose(tests), { copy });
      if (run.unfinished || this.leakOf(run)) continue;
      const outcomes = new Map(run.tests.map((test) => [idOf(test), test.status]));
      for (const test of tests) {
        test.passesWithoutChange = outcomes.get(idOf(test)) === "passed";
        if (outcomes.get(idOf(test)) === "failed") test.result = "fixed";
      }
    }
  }

  private async retry(suite: Suite, failed: JudgedTest[]): Promise<void> {
    if (!failed.length) return;
    const again = await this.runs.run(suite, this.asBefore(suite, failed), { measures: false, share: 0.85 });
    const stillFailing = new Set(again.tests.filter(hasFailed).map(idOf));
    if (again.unfinished) this.causes.set(suite, this.causes.get(suite) ?? again.unfinished);
    const passed = new Set(again.tests.filter(({ status }) => status === "passed").map(idOf));
    for (const test of failed) {
      const isMissing = hasCoverage(suite) && test.name && !passed.has(idOf(test)) && !again.unfinished;
      // Without coverage, a runner may be able to say which part of the same failure does not build.
      const isUnbuilt = !test.file && !test.name && again.tests.some((it) => !it.name && hasFailed(it));
      if (stillFailing.has(idOf(test)) || isMissing || isUnbuilt || loadFailureFor(test, again)) test.result = "broke";
      else if (!again.unfinished) test.result = "flaky";
    }
  }

  private async runOnBase(suite: Suite, tests: JudgedTest[], openBase: () => Promise<ScratchCopy>): Promise<void> {
    const edited = new Map(this.change.files.map((file) => [file.path, file]));
    const isAtBase = ({ file }: TestOutcome): boolean => !edited.has(file) || !!edited.get(file)!.before;
    const order = new Map(this.selected.tests.map(({ file, name, symbol }, at) => [`${file}::${name ?? symbol}`, at]));
    const rank = ({ file, group }: TestOutcome): number => order.get(`${file}::${group}`) ?? order.size;
    const passing = tests.filter(
      (test) => test.result === "passed" && test.reached.size && !this.selected.tests[rank(test)]?.passedOnBase,
    );
    const failing = tests.filter(({ result }) => result === "broke");
    const inEditedFiles = hasCoverage(suite) ? tests.filter(({ file, name }) => name && edited.has(file)) : [];
    for (const test of inEditedFiles) test.isNew = !isAtBase(test);
    const sampled = passing.sort((a, b) => rank(a) - rank(b)).slice(0, maxPassingOnBase);
    const tried = [...new Set([...failing, ...inEditedFiles, ...sampled])].filter(isAtBase);
    if (!tried.length) return;

    const forFailing = failing.some(isAtBase) ? this.asBefore(suite, failing.filter(isAtBase)) : undefined;
    const chosen = forFailing && !Object.keys(forFailing).length ? {} : { ...choose(tried), ...forFailing };
    for (const file of Object.keys(chosen)) if (edited.has(file)) chosen[file] = null;
    for (const { path, before } of edited.values()) if (!before) delete chosen[path];
    const run = await this.runs.run(suite, chosen, { copy: await openBase() });
    const outcomes = Map.groupBy(run.tests, idOf);
    const problem = this.leakOf(run) ?? (run.unfinished && `On the base: ${run.unfinished}`);
    for (const test of tried) {
      const onBase = outcomes.get(idOf(test));
      const unbuilt = test.name || !onBase ? loadFailureFor(test, run) : undefined;
      // The copy may lack something that the test needs, such as the repository's history.
      const failure = this.selected.tests[rank(test)]?.passedOnBase ? onBase?.find(hasFailed) : undefined;
      const isOdd = failure && test.result === "broke" && failure.message !== test.message;
      const odd = isOdd
        ? `${idOf(test)} passed before, but fails in the copy of the base: ${gistOf(failure)}`
        : undefined;
      const cause = unbuilt ? `The base does not build: ${gistOf(unbuilt)}` : (problem ?? odd);
      if (cause) {
        this.causes.set(suite, this.causes.get(suite) ?? cause);
        if (test.result === "broke") test.result = "undecided";
      } else if (!onBase) test.isNew = !!test.name && edited.has(test.file);
      else if (onBase.some(hasFailed) && test.result !== "flaky")
        test.result = test.result === "passed" ? "fixed" : "already failing";
    }
  }

  private leakOf({ leaked }: SuiteRun): string | undefined {
    const file = this.change.files.find(({ path }) => leaked.includes(path))?.path;
    return file && `The copy of the base loaded ${file} from the working tree, so the two could not be compared.`;
  }

  /** The files of these tests with the same neighbours as in the first run, since a test may depend on those before it. */
  private asBefore(suite: Suite, tests: JudgedTest[]): ChosenTests {
    const first = this.chosen.get(suite) ?? {};
    const isPlaced = ({ file }: TestOutcome): boolean => isFollowed(file);
    return tests.every(isPlaced)
      ? Object.fromEntries(tests.map(({ file }) => [file, first[file] ?? null]))
      : { ...first };
  }

  private hasRunWhole(suite: Suite, file: string): boolean {
    const chosen = this.chosen.get(suite);
    return !!chosen && (chosen[file] === null || !Object.keys(chosen).length);
  }

  private async bySuite(wanted: ChosenTests): Promise<Map<Suite, ChosenTests>> {
    const plan = new Map<Suite, ChosenTests>();
    for (const [file, names] of Object.entries(wanted).filter(([file]) => isFollowed(file))) {
      const suite = await this.runs.suites.of(file);
      if (!(suite instanceof ToolError)) plan.set(suite, Object.assign(plan.get(suite) ?? {}, { [file]: names }));
    }
    return plan;
  }

  private async measure(plan: Map<Suite, ChosenTests>): Promise<void> {
    const batches = [...plan].flatMap(([suite, all]) =>
      (hasCoverage(suite) ? inBatches(all) : [all]).map((chosen) => ({ suite, chosen })),
    );
    for (const { suite, chosen } of batches) {
      if (this.causes.has(suite)) continue;
      // Time is kept back for trying the failures again, and on the base.
      const run = await this.runs.run(suite, chosen, { lines: this.lines, share: 0.7 });
      this.chosen.set(suite, { ...this.chosen.get(suite), ...chosen });
      if (run.unfinished) this.causes.set(suite, run.unfinished);
      for (const { file, ran = {} } of [...run.tests, ...run.loads])
        for (const each of [file, ...Object.keys(ran)]) if (isFollowed(each)) this.inputs.add(each);
      const tests = run.tests.filter(({ status }) => status !== "skipped");
      const reached = hasCoverage(suite) ? await this.record(suite, run, tests) : [];
      const judged = tests.map((test, at): JudgedTest => ({
        ...{ ...test, suite, reached: reached[at] ?? new Map() },
        result: hasFailed(test) ? "undecided" : "passed",
      }));
      const repeated = new Set(judged.map(idOf));
      this.tests = [...this.tests.filter((test) => !repeated.has(idOf(test))), ...judged];
    }
  }

  /** Keeps a run's coverage in the index, and gives what each of `tests` reached, its set-up included. */
  private async record(suite: Suite, run: SuiteRun, tests: TestOutcome[]): Promise<JudgedTest["reached"][]> {
    const { parts, testFiles } = this.selected;
    const named = tests.filter(({ name }) => name);
    const wholeFiles: string[] = [];
    for (const file of run.unfinished ? [] : new Set([...testFiles, ...named.map((test) => test.file)])) {
      const isWhole = this.hasRunWhole(suite, file) && !loadFailureFor({ file } as TestOutcome, run);
      if (isWhole && (await this.runs.suites.of(file)) === suite) wholeFiles.push(file);
    }
    const reached = await this.ask("recordTests", {
      measurements: [
        ...named.map(({ file, group: name, status, ran = {}, spawns }) => ({
          ...{ kind: "test" as const, file, name, ran, spawns },
          passed: status === "passed",
        })),
        ...run.loads.map((load) => ({ ...load, name: "", passed: !tests.some(({ name }) => !name) })),
      ],
      wholeFiles,
      changed: parts.map(({ path, symbol, before, after }) => ({
        ...{ path, symbol },
        hash: after?.hash ?? "gone",
        baseHash: before?.hash,
      })),
    });
    const places = new Map(named.map((test, at) => [test, at]));
    const loads = run.loads
      .map((load, at) => ({ ...load, hits: reached[named.length + at]! }))
      .filter(({ hits }) => hits.length);
    return tests.map((test) => {
      if (!test.name) return new Map();
      const shared = loads
        .filter(({ kind, file }) => kind === "import" || file === test.file)
        .flatMap(({ hits }) => hits);
      const hits = [...reached[places.get(test)!]!, ...shared.filter(({ part }) => parts[part]!.after?.isFunction)];
      const byPart = [...Map.groupBy(hits, ({ part }) => part)];
      return new Map(
        byPart.map(([part, all]) => [
          part,
          all[0]!.missed.filter((line) => all.every(({ missed }) => missed.includes(line))),
        ]),
      );
    });
  }

  private async ask<Name extends "selectTests" | "recordTests">(
    name: Name,
    args: Parameters<typeof this.index.call<Name>>[1],
  ): Promise<ResultOf<Name>> {
    const { result, freshness } = await this.index.call(name, args, {
      target: { root: this.change.root.path },
      signal: this.signal,
    });
    if (freshness) throw new ToolError("The index is still catching up with the files. Try again shortly.");
    return result;
  }
}

/** Many files run in growing batches, likeliest first, so that a check that runs out of time has still learnt something. */
function inBatches(chosen: ChosenTests): ChosenTests[] {
  const rest = Object.entries(chosen);
  if (rest.length <= maxBatch / 2) return [chosen];
  const batches: ChosenTests[] = [];
  for (let size = maxBatch / 8; rest.length; size = Math.min(size * 2, maxBatch))
    batches.push(Object.fromEntries(rest.splice(0, size)));
  return batches;
}

function choose(tests: Pick<TestOutcome, "file" | "group">[]): ChosenTests {
  const byFile = [...Map.groupBy(tests, ({ file }) => file)].filter(([file]) => isFollowed(file));
  return Object.fromEntries(
    byFile.map(([file, own]) => [
      file,
      own.every(({ group }) => group) ? [...new Set(own.map(({ group }) => group))] : null,
    ]),
  );
}
