import * as vscode from "vscode";
import type { Core } from "../../app/core";
import { lazy } from "../../base/async";
import { count } from "../../base/words";
import { runTestFiles, showTestOutput, type TestRun } from "../../protocol/graph";
import type { TestResult } from "../../testing/run";
import type { WebviewChannel } from "../app";
import { callTool } from "../host/tool-calls";
import { signalOf } from "./saved-file";

/** Runs test files for a button, through `run_tests`: under the same rules and in the same sandbox as for the agent. */
export class TestRuns {
  private readonly output: () => vscode.OutputChannel;

  constructor(
    private readonly core: Core,
    subscriptions: vscode.Disposable[],
  ) {
    this.output = lazy(() => {
      const channel = vscode.window.createOutputChannel("CodeBuddy Tests");
      subscriptions.push(channel);
      return channel;
    });
  }

  serve(channel: WebviewChannel): void {
    channel.handle(runTestFiles, ({ paths }) => this.run(paths));
    channel.handle(showTestOutput, () => this.output().show(true));
  }

  async runAndTell(paths: string[]): Promise<void> {
    if (!paths.length) return void vscode.window.showInformationMessage("No test is known to reach it.");
    const { passed, summary } = await this.run(paths);
    const tell = passed ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
    void tell(`Tests: ${summary}.`, "Show Output").then((choice) => choice && this.output().show(true));
  }

  private async run(paths: string[]): Promise<TestRun> {
    const location = vscode.ProgressLocation.Notification;
    return vscode.window.withProgress(
      { location, title: "Running tests", cancellable: true },
      async (progress, token) => {
        const signal = signalOf(token);
        const tally = { passed: 0, failed: 0, broken: 0 };
        this.output().clear();
        for (const testPath of paths) {
          progress.report({ message: `${paths.indexOf(testPath) + 1} of ${count(paths.length, "file")}` });
          const { text, data, isError } = await callTool(this.core, "run_tests", { testPath }, signal);
          if (signal.aborted) return { passed: false, summary: "stopped" };
          this.output().appendLine(`${testPath}\n${text}\n`);
          const { passed = 0, failed = 0 } = (data ?? {}) as Partial<TestResult>;
          tally.passed += passed;
          tally.failed += failed;
          if (isError && !failed) tally.broken++;
        }
        const parts = [
          tally.failed > 0 && `${tally.failed} failed`,
          tally.broken > 0 && `${count(tally.broken, "file")} could not run`,
          `${tally.passed} passed`,
        ];
        return { passed: tally.failed + tally.broken === 0, summary: parts.filter(Boolean).join(", ") };
      },
    );
  }
}
