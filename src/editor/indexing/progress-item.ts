import path from "node:path";
import * as vscode from "vscode";
import type { Progress } from "../../index/graph/update-scheduler";
import type { IndexProgress } from "../../index/process/contract";
import { describeProgress } from "../../index/process/index-client";

/** Most updates end sooner, and the status bar should not flicker on every save. */
const showAfterMs = 300;

/** Shows in the status bar what the index is doing, while it does it, and why it failed if it did. */
export class ProgressItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("codebuddy.index", vscode.StatusBarAlignment.Left, 0);
  private readonly working = new Map<string, Progress>();
  private timer: NodeJS.Timeout | undefined;

  constructor() {
    this.item.name = "CodeBuddy Index";
    this.item.command = "codebuddy.index.showStatus";
  }

  report({ root, progress }: IndexProgress): void {
    if (progress) this.working.set(root, progress);
    else this.working.delete(root);
    const [first] = this.working;
    if (!first) return this.hide();
    const { done, total } = first[1];
    this.item.text = `$(sync~spin) Indexing: ${first[1].step}${total ? ` ${Math.floor((100 * done) / total)}%` : ""}`;
    const places = [...this.working].map(([folder, at]) => `${path.basename(folder)}: ${describeProgress(at)}`);
    this.item.tooltip = ["CodeBuddy", ...places].join("\n");
    this.timer ??= setTimeout(() => this.item.show(), showAfterMs);
  }

  fail(message: string): void {
    this.working.clear();
    this.hide();
    this.item.text = "$(warning) Not indexed";
    this.item.tooltip = message;
    this.item.show();
  }

  dispose(): void {
    this.hide();
    this.item.dispose();
  }

  private hide(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.item.hide();
  }
}
