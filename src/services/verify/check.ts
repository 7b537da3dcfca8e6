import { join, posix } from "node:path";
import { ToolError } from "../../base/errors";
import { some } from "../../base/words";
import type { Index } from "../../index/process/contract";
import { isTestFile } from "../../languages";
import type { FailedTest, Finding, Receipt } from "../../protocol/receipt";
import type { Language } from "../lsp/language";
import type { PoolServices } from "../lsp/servers/server-pool";
import type { TestServices } from "../testing/run";
import { hashOfFiles, mayAffectTests, type Change } from "./change";
import { newDiagnostics } from "./diagnostics";
import { Evidence, gistOf, idOf, type JudgedTest } from "./evidence";
import { findingsOf } from "./findings";
import { emptyReceipt } from "./receipt";
import { ScratchCopy } from "./scratch";
import { isFollowed, Suites, TestRuns, type RunContext } from "./test-runs";

export type CheckServices = TestServices & Pick<PoolServices, "gate"> & { index: Index; language: Language };

/** The files whose suites a check runs first. */
export function startingFiles({ files }: Change, all: boolean): string[] {
  return [...(all ? [""] : []), ...files.filter(mayAffectTests).map(({ path }) => path)];
}

/** Checks the part of a change that lies in one of the workspace's folders. */
export async function checkChange(
  change: Change,
  all: boolean,
  services: CheckServices,
  context: RunContext,
): Promise<Receipt> {
  const { workspace, index } = services;
  const { root, files } = change;
  const { signal, deadline } = context;
  const shown = (path: string): string => (workspace.roots.length > 1 ? posix.join(root.name, path) : path);
  const suites = new Suites(services, root);
  const own = await suites.ofAll(startingFiles(change, all));
  const changed = files.map(({ path }) => shown(path));
  const hashAtStart = await hashOfFiles(workspace, changed);
  let base: Promise<ScratchCopy> | undefined;
  const openBase = (): Promise<ScratchCopy> =>
    (base ??= ScratchCopy.of(root, signal).then(async (copy) => {
      // What was added goes first, since a file may have given way to a folder.
      for (const { path, before } of files.toSorted((a, b) => Number(!!a.before) - Number(!!b.before)))
        await copy.put(path, before);
      return copy;
    }));

  const ended = new AbortController();
  const budget = deadline ? [AbortSignal.timeout(Math.max(deadline - Date.now(), 0))] : [];
  const inTime = AbortSignal.any([signal, ended.signal, ...budget]);
  index.filesChanged(files.map(({ path }) => join(root.path, path)));
  const evidence = new Evidence(change, new TestRuns(suites, context, own), index, inTime);
  const diagnosing = newDiagnostics(change, services, openBase, inTime).catch(() => ({
    diagnostics: [],
    notes: ["The diagnostics could not be compared."],
  }));
  try {
    await evidence.runOnChange(all ? own : []);
    await evidence.compareWithBase(openBase);
    await diagnosing;
    await evidence.tryNewTests(openBase);
  } catch (error) {
    if (signal.aborted || !(inTime.aborted || error instanceof ToolError)) throw error;
    const cause = error instanceof ToolError ? error.message : "The time ran out. Raise codebuddy.verify.timeout.";
    return { ...emptyReceipt, notChecked: [cause], inputs: { paths: changed, hash: "" } };
  } finally {
    ended.abort();
    await diagnosing;
    await (await base?.catch(() => undefined))?.dispose();
  }

  const { tests, causes, selected, inputs } = evidence;
  const { functions, hunks } = await findingsOf(evidence, (file) => suites.of(file));
  const { diagnostics, notes } = await diagnosing;
  const failures = (result: JudgedTest["result"]): FailedTest[] =>
    tests.filter((test) => test.result === result).map((test) => ({ test: shown(idOf(test)), message: test.message }));
  const unstarted = tests.filter(({ file, name, result }) => !file && !name && result === "already failing");
  const lacking = await Promise.all(startingFiles(change, all).map((file) => suites.of(file)));
  const unfollowed = files.filter((file) => mayAffectTests(file) && !isFollowed(file.path) && !isTestFile(file.path));
  const notChecked = [
    ...causes.values(),
    ...functions.flatMap(({ cause }) => cause ?? []),
    ...(own.length ? [] : lacking.slice(0, 1).map((error) => (error as ToolError).message)),
    ...unstarted
      .filter(({ suite }) => own.includes(suite))
      .map((test) => `The test run itself failed: ${gistOf(test)}`),
    ...(tests.length && tests.every(({ name }) => !name) && !functions.length
      ? [`No test could be loaded: ${gistOf(tests[0]!)}`]
      : []),
    ...(hashAtStart === (await hashOfFiles(workspace, changed)) ? [] : ["The files changed while the tests ran."]),
  ];
  const located = <T extends Finding>(finding: T): T => ({
    ...finding,
    path: shown(finding.path),
    tests: finding.tests.map(shown),
  });
  const testsRun = new Set(tests.filter(({ name }) => name).map(({ file, group }) => `${file}::${group}`)).size;
  return {
    ...emptyReceipt,
    functions: functions.map(located),
    hunks: hunks.map(located),
    broke: failures("broke"),
    alreadyFailing: failures("already failing"),
    flaky: failures("flaky"),
    newTests: tests.flatMap((test) =>
      test.passesWithoutChange === undefined
        ? []
        : { test: shown(idOf(test)), passesWithoutChange: test.passesWithoutChange },
    ),
    diagnostics: diagnostics.map((error) => ({ ...error, path: shown(error.path) })),
    notChecked: [...new Set(notChecked)],
    notes: [
      ...failures("undecided")
        .slice(0, 5)
        .map(({ test }) => `${test} fails, and may have failed before.`),
      ...(unfollowed.length && own.length
        ? [
            `All tests ran, since coverage does not show which of them use ${some(
              unfollowed.map(({ path }) => shown(path)),
              3,
            )}.`,
          ]
        : []),
      ...notes,
    ],
    testsRun,
    testsTotal: Math.max(selected.total, testsRun),
    inputs: { paths: [...new Set([...changed, ...[...inputs].map(shown)])], hash: "" },
  };
}
