// Runs chosen tests of one project, and tells how each ended and, where the runner allows, which code it ran.
import { readdirSync, realpathSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { shorten } from "../../base/words";
import { relativeInside, toPosix } from "../../workspace/paths";
import { describeEnd, type Job } from "../shell/job";
import type { RunOptions } from "../shell/shell";
import { planTests, type TestPlan } from "./detect";
import { probedRunners } from "./probed-runners";
import { addRan, type LineRanges, type ProbeRecord, type ProbeSettings, type Ran } from "./probes/contract";
import { textOf } from "./project-files";
import { readReport, runTests, type TestServices } from "./run";
import type { Framework, Report, TestCase } from "./runner";

/** A project with a test runner. Paths here are from the workspace's folder, with `/`. */
export interface Suite {
  /** `custom` is the user's own test command. */
  framework: Framework | "custom";
  folder: string;
}

/** By file, the tests to run; null for all in it. Without any file, every test runs. */
export type ChosenTests = Record<string, string[] | null>;

export interface TestOutcome {
  file: string;
  /** Empty when the file did not load or compile. With no file either, the runner did not start. */
  name: string;
  /** The name without a parametrised test's case. */
  group: string;
  status: TestCase["status"];
  message: string;
  ran?: Ran;
  spawns?: boolean;
}

export interface SuiteRun {
  tests: TestOutcome[];
  /** What ran outside any test. */
  loads: { kind: "setup" | "import"; file: string; ran: Ran }[];
  /** Why the run was cut short, if it was. */
  unfinished?: string;
  /** In a scratch copy, the files that were loaded from the working tree all the same. */
  leaked: string[];
}

export interface SuiteOptions extends RunOptions {
  /** The user's folder, when `services.workspace` is a scratch copy of it. */
  original: string;
  measures: boolean;
  /** The only functions whose lines are wanted, which is quicker. */
  lines?: LineRanges;
}

/** Longer lists of files do not fit every system's command line, so the whole suite runs. */
const maxFilesLength = 4000;

export function hasCoverage({ framework }: Suite): boolean {
  return framework in probedRunners;
}

export async function runSuite(
  suite: Suite,
  chosen: ChosenTests,
  services: TestServices,
  options: SuiteOptions,
): Promise<SuiteRun> {
  const { framework } = suite;
  const probed = framework !== "custom" && probedRunners[framework];
  if (!probed) return runUnprobed(suite, chosen, services, options);
  const { workspace, shell } = services;
  const { root } = workspace;
  const files = Object.keys(chosen).join().length > maxFilesLength ? [] : Object.keys(chosen);
  const request = { framework, testPath: path.join(root, files[0] ?? suite.folder) };
  const plan = await planTests(workspace, request, shell.environment());
  const folder = realpathSync(await mkdtemp(path.join(os.tmpdir(), "codebuddy-tests-")));
  try {
    const { original, measures } = options;
    const byAbsolute = <T>(byFile: Record<string, T>): Record<string, T> =>
      Object.fromEntries(Object.entries(byFile).map(([file, value]) => [path.join(root, file), value]));
    const [tests, lines] = [byAbsolute(chosen), options.lines && byAbsolute(options.lines)];
    const settings = path.join(folder, "settings.json");
    await writeFile(
      settings,
      JSON.stringify({ root, original, output: folder, measures, tests, lines } satisfies ProbeSettings),
    );
    const lists = Object.values(chosen);
    const { argv, env } = probed({
      ...{ plan, folder, measures, env: shell.environment() },
      files: files.map((file) => toPosix(path.relative(plan.cwd, path.join(root, file))).replace(/^(?=[-@])/, "./")),
      names: lists.every((names) => names !== null) ? lists.flat() : undefined,
    });
    const reportFile = path.join(folder, "report");
    const reportsItself = framework === "pytest" || framework === "go";
    const job = await shell.run(
      {
        argv: reportsItself ? argv : plan.runner.withReport!(argv, reportFile),
        cwd: plan.cwd,
        env: { ...plan.env, ...env, CODEBUDDY_PROBE: settings, CODEBUDDY_TEST: "" },
      },
      options,
    );
    const report = readReport(plan, job, reportFile);
    return joinResults(readRecords(folder), report instanceof Error ? undefined : report, {
      job,
      plan,
      root,
      original,
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function readRecords(folder: string): ProbeRecord[] {
  const files = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  // A process that was killed may leave half a line at the end.
  return files.flatMap((name) =>
    textOf(folder, name)
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line) as ProbeRecord),
  );
}

function joinResults(
  records: ProbeRecord[],
  report: Report | undefined,
  { job, plan, root, original }: { job: Job; plan: TestPlan; root: string; original: string },
): SuiteRun {
  const relative = (file: string): string => relativeInside(root, path.resolve(file)) ?? "";
  const leaked = new Set<string>();
  const own = (ran: Ran = {}): Ran => {
    const entries = Object.entries(ran).map(([file, functions]) => {
      if (!relative(file)) leaked.add(relativeInside(original, file) ?? "");
      return [relative(file), functions] as const;
    });
    return Object.fromEntries(entries.filter(([file]) => file));
  };
  const keyOf = ({ file, name = "" }: { file: string; name?: string }): string => `${relative(file)}::${name.trim()}`;
  const owners = Map.groupBy(
    records.filter(({ kind, ran }) => ran && kind !== "child"),
    keyOf,
  );
  for (const child of records.filter(({ kind }) => kind === "child"))
    for (const { ran } of owners.get(keyOf(child)) ?? []) addRan(ran!, child.ran ?? {});
  const reported = records.filter(({ kind }) => kind === "test");
  // Each worker of a parallel run reports a file that does not load.
  const unloaded = new Map(reported.filter(({ name }) => !name).map((record) => [record.file, record]));
  const ended = [...unloaded.values(), ...reported.filter(({ name }) => name)];
  const probed = Map.groupBy(ended, keyOf);
  const unbuilt = plan.framework === "go" ? (report?.failures ?? []) : [];
  const cases = [
    ...ended.filter(({ status }) => status).map((record) => ({ ...record, record })),
    ...(report?.cases ?? []).map((it) => ({ ...it, record: probed.get(keyOf(it))?.shift() })),
    ...unbuilt.map(({ file = "", line, message }) => ({
      ...{ file: path.dirname(file), name: "", status: "failed" as const, record: undefined },
      message: `${relative(file)}:${line}: ${message}`,
    })),
  ];
  const tidy = (text: string): string => shorten(text.replaceAll(root + path.sep, "").trim(), 2000);
  const tests = cases.map(({ file, name = "", status, message = "", record }): TestOutcome => ({
    ...{ file: relative(file), name, group: record?.group ?? name, status: status!, message: tidy(message) },
    ...(record?.ran && { ran: own(record.ran), spawns: record.spawns }),
  }));

  const endedKeys = new Set(ended.map(keyOf));
  const open = records.findLast((record) => record.kind === "start" && !endedKeys.has(keyOf(record)));
  const exitCode = job.end?.kind === "exited" ? job.end.code : undefined;
  const foundNoTests = plan.framework === "pytest" && exitCode === 5;
  const hasFailure = tests.some(({ status }) => status === "failed");
  const hasCrashed = open && (plan.framework === "pytest" || !hasFailure);
  if (exitCode && !foundNoTests && (hasCrashed || !hasFailure)) {
    const { name = "", group = name } = open ?? {};
    const message = tidy(`${describeEnd(job.end)}. ${job.log.tail(1500)}`);
    tests.push({ file: open ? relative(open.file) : "", name, group, status: "failed", message });
  }
  const running = open ? `${keyOf(open)} did not finish` : "The tests did not finish";
  return {
    tests,
    loads: records.flatMap(({ kind, file, ran }) =>
      kind === "setup" || kind === "import" ? { kind, file: relative(file), ran: own(ran) } : [],
    ),
    unfinished: exitCode === undefined ? `${running}. ${describeEnd(job.end)}.` : undefined,
    leaked: [...leaked],
  };
}

/** More files than this are quicker in one run of the whole suite. */
const maxSeparateRuns = 3;

/** Other runners name only their failures. One outcome stands for all the tests of a run that passed. */
async function runUnprobed(
  { framework, folder }: Suite,
  chosen: ChosenTests,
  services: TestServices,
  options: SuiteOptions,
): Promise<SuiteRun> {
  const files = Object.keys(chosen);
  const isByFile = files.length > 0 && files.length <= maxSeparateRuns && /mocha|maven/.test(framework);
  const run: SuiteRun = { tests: [], loads: [], leaked: [] };
  for (const target of isByFile ? files : [folder]) {
    const request = framework === "custom" ? {} : { framework, testPath: target };
    const result = await runTests(request, services, options);
    if (result.timedOut) return { ...run, unfinished: `The tests did not finish. ${result.parseWarning}` };
    const file = isByFile ? target : "";
    const add = (name: string, status: TestCase["status"], message = ""): void =>
      void run.tests.push({ file, name, group: name, status, message });
    for (const { testName, message } of result.failures) add(testName, "failed", message);
    if (result.success || result.passed) add(result.command, "passed");
    else if (!result.failed) add("", "failed", result.rawOutput.slice(-1500));
  }
  return run;
}
