import { statSync } from "node:fs";
import * as vscode from "vscode";
import type { Core } from "../../app/core";
import { lazy } from "../../base/async";
import { count } from "../../base/words";
import { isCodeFile } from "../../languages";
import { lastEditsChanged, runTestFiles, showTestOutput, type LastEdits, type TestRun } from "../../protocol/graph";
import type { TestResult } from "../../services/testing/run";
import type { WebviewChannel } from "../app";
import { callTool } from "../host/tool-calls";
import { onDidChangeFile } from "./file-changes";
import { signalOf } from "./saved-file";

/** Runs test files for a button, through `run_tests`: under the same rules and in the same sandbox as for the agent. */
export class TestRuns {
  private readonly output: () => vscode.OutputChannel;
  /** Starts with the first run, since until then there is no result that an edit could outdate. */
  private readonly watchEdits: () => void;
  private readonly channels: WebviewChannel[] = [];
  private readonly lastEdits: LastEdits = { code: 0, anyFile: 0 };

  constructor(
    private readonly core: Core,
    subscriptions: vscode.Disposable[],
  ) {
    this.output = lazy(() => {
      const channel = vscode.window.createOutputChannel("CodeBuddy Tests");
      subscriptions.push(channel);
      return channel;
    });
    this.watchEdits = lazy(() => void subscriptions.push(onDidChangeFile((uri) => this.noteEdit(uri))));
  }

  serve(channel: WebviewChannel): void {
    this.channels.push(channel);
    channel.handle(runTestFiles, async ({ paths }) => {
      this.watchEdits();
      const began = Date.now();
      return { ...(await this.run(paths)), began, ended: Date.now() };
    });
    channel.handle(showTestOutput, () => this.output().show(true));
  }

  async runAndTell(paths: string[]): Promise<void> {
    if (!paths.length) return void vscode.window.showInformationMessage("No test is known to reach it.");
    const { passed, summary } = await this.run(paths);
    const tell = passed ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
    void tell(`Tests: ${summary}.`, "Show Output").then((choice) => choice && this.output().show(true));
  }

  /** A watcher reports late, so the time of an edit is the file's own where there is one. */
  private noteEdit({ fsPath }: vscode.Uri): void {
    const stats = statSync(fsPath, { throwIfNoEntry: false });
    const isCode = isCodeFile(fsPath);
    // Test runners make folders and delete their temporary files.
    if (stats ? stats.isDirectory() : !isCode) return;
    const time = Math.min(Math.floor(stats?.ctimeMs ?? Infinity), Date.now());
    for (const kind of isCode ? (["code", "anyFile"] as const) : (["anyFile"] as const))
      this.lastEdits[kind] = Math.max(this.lastEdits[kind], time);
    for (const channel of this.channels) channel.emit(lastEditsChanged, this.lastEdits);
  }

  private async run(paths: string[]): Promise<Pick<TestRun, "passed" | "summary">> {
    const location = vscode.ProgressLocation.Notification;
    return vscode.window.withProgress(
      { location, title: "Running tests", cancellable: true },
      async (progress, token) => {
        const signal = signalOf(token);
        const tally = { passed: 0, failed: 0, broken: 0 };
        this.output().clear();
        for (const testPath of paths) {
          progress.report({ message: `${paths.indexOf(testPath) + 1} of ${count(paths.length, "file")}` });
          const { text, problem, data, isError } = await callTool(this.core, "run_tests", { testPath }, signal);
          if (signal.aborted) return { passed: false, summary: "stopped" };
          this.output().appendLine(`${testPath}\n${problem ?? text}\n`);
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
