import { mkdtemp, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { messageOf } from "../../base/errors";
import { shorten } from "../../base/words";
import type { Host } from "../../host/host";
import type { CommandAccess, ProgramAccess } from "../../permissions/access";
import { commandLine } from "../../permissions/commands/quoting";
import { describeEnd, type Job } from "../shell/job";
import { plainText, storedBytes } from "../shell/output-log";
import type { RunOptions, Shell } from "../shell/shell";
import type { Workspace } from "../../workspace/workspace";
import { planTests, type TestPlan, type TestRequest } from "./detect";
import { textOf } from "./project-files";
import type { Failure, Report } from "./runner";
import { nameArguments } from "./runners/npm";
import { testCommand, testTimeout } from "./settings";

export interface TestResult {
  framework: string;
  command: string;
  success: boolean;
  passed: number;
  failed: number;
  skipped: number;
  total: number;
  /** Milliseconds. */
  duration: number;
  failures: Failure[];
  rawOutput: string;
  /** Why the counts are missing, or do not tell the whole story. */
  parseWarning?: string;
  timedOut?: boolean;
}

export interface TestServices {
  host: Host;
  workspace: Workspace;
  shell: Shell;
}

const rawOutputLimit = 15_000;
const saysNoTests =
  /no tests? (files? )?(were )?(found|ran|to run)|\b0 passing|\btests 0\b|\bran 0 tests|collected 0 items/i;

/** What would run, for the gate. The options that only ask for a report are left out. */
export async function testAccess(request: TestRequest, services: TestServices): Promise<CommandAccess | ProgramAccess> {
  const command = ownCommand(request, services);
  if (command) return { kind: "command", command };
  const { argv, cwd } = await planTests(services.workspace, request, services.shell.environment());
  return { kind: "program", argv, cwd };
}

export async function runTests(request: TestRequest, services: TestServices, options: RunOptions): Promise<TestResult> {
  const { host, workspace, shell } = services;
  const running = { ...options, timeoutMs: options.timeoutMs ?? host.settings.get(testTimeout) };
  const command = ownCommand(request, services);
  if (command)
    return resultOf(
      "custom",
      command,
      await shell.run({ command, cwd: workspace.root }, running),
      undefined,
      workspace,
    );

  const plan = await planTests(workspace, request, shell.environment());
  const folder = await mkdtemp(path.join(os.tmpdir(), "codebuddy-tests-"));
  try {
    const file = path.join(folder, "report");
    const argv = plan.runner.withReport?.(plan.argv, file) ?? plan.argv;
    const job = await shell.run({ argv, cwd: plan.cwd, env: plan.env }, running);
    return resultOf(plan.framework, commandLine(plan.argv), job, readReport(plan, job, file), workspace);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function ownCommand(
  { framework, testPath, testName, args = [] }: TestRequest,
  { host, workspace, shell }: TestServices,
): string | undefined {
  const command = host.settings.get(testCommand).trim();
  if (!command || framework) return undefined;
  const chosen = testPath
    ? [path.relative(workspace.root, workspace.resolve(testPath, "read").absolute).replace(/^(?=-|$)/, "./")]
    : [];
  return [command, ...[...chosen, ...nameArguments(command, testName), ...args].map(shell.dialect.quote)].join(" ");
}

export function readReport(
  { runner, cwd }: TestPlan,
  { log, startedAt }: Job,
  file: string,
): Report | Error | undefined {
  try {
    const output = plainText(log.bytes(0, Math.min(log.size, storedBytes)));
    return runner.read({ folder: cwd, output, report: textOf(file), startedAt });
  } catch (error) {
    return new Error(`The runner's report could not be read: ${shorten(messageOf(error), 200)}`);
  }
}

function resultOf(
  framework: string,
  command: string,
  job: Job,
  read: Report | Error | undefined,
  workspace: Workspace,
): TestResult {
  const report = read instanceof Error ? undefined : read;
  const { passed = 0, skipped = 0, failures = [] } = report ?? {};
  const rawOutput = (report?.output ?? job.log.tail(4 * rawOutputLimit)).slice(-rawOutputLimit).toWellFormed();
  const exitedWell = job.end?.kind === "exited" && job.end.code === 0;
  const uncounted = framework === "custom" || framework === "npm";
  const success = exitedWell && (uncounted ? !saysNoTests.test(rawOutput) : passed > 0 && failures.length === 0);

  let parseWarning: string | undefined;
  if (job.end?.kind !== "exited")
    parseWarning = `${describeEnd(job.end)}. Run fewer tests, or give a longer timeoutMs.`;
  else if (read instanceof Error) parseWarning = read.message;
  else if (
    !success &&
    failures.length === 0 &&
    passed === 0 &&
    (exitedWell || saysNoTests.test(rawOutput) || /deselected/.test(rawOutput))
  ) {
    parseWarning = "No tests ran, which is not a pass. Check testPath and testName.";
  } else if (uncounted)
    parseWarning = `${describeEnd(job.end)}. This command gives no report, so tests are not counted.`;
  else if (!success && failures.length === 0)
    parseWarning = `${describeEnd(job.end)}, with no failed test to show for it. See the output.`;

  return {
    ...{ framework, command, success, passed, failed: failures.length, skipped },
    total: passed + failures.length + skipped,
    duration: job.durationMs,
    failures: failures.map((failure) => ({
      ...failure,
      file: failure.file && workspace.display(failure.file),
      message: shorten(failure.message, 4000),
    })),
    rawOutput,
    ...(parseWarning && { parseWarning }),
    ...(job.end?.kind === "timed-out" && { timedOut: true }),
  };
}
