import * as vscode from "vscode";
import type { Finding, Severity } from "../../index/analysis/findings";
import type { SecurityFinding } from "../../index/analysis/taint/scan";
import type { Core } from "../../app/core";
import { count } from "../../base/words";
import { uriOf } from "../host/uris";
import { signalOf } from "./saved-file";

const severities: Record<Severity, vscode.DiagnosticSeverity> = {
  critical: vscode.DiagnosticSeverity.Error,
  high: vscode.DiagnosticSeverity.Error,
  medium: vscode.DiagnosticSeverity.Warning,
  low: vscode.DiagnosticSeverity.Information,
  info: vscode.DiagnosticSeverity.Information,
};

const page = { limit: 1000, offset: 0, recordRun: false };
const patterns = {
  includeOrphaned: true,
  includeAntiPatterns: true,
  includeFramework: false,
  confidenceThreshold: 0.6,
};

/** What `scan_security` and `find_patterns` find with their defaults, in the Problems panel. */
export class Findings implements vscode.Disposable {
  private readonly problems = vscode.languages.createDiagnosticCollection("codebuddy-findings");

  constructor(private readonly core: Core) {}

  async show(): Promise<void> {
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: "Looking for findings",
      cancellable: true,
    };
    const found = await vscode.window.withProgress(options, (_progress, token) =>
      this.find(signalOf(token)).catch((error: unknown) => {
        if (!token.isCancellationRequested) throw error;
      }),
    );
    if (!found) return;
    const findings = found.flatMap((it) => it.findings);
    const total = found.reduce((sum, it) => sum + it.total, 0);
    this.clear();
    for (const [path, inFile] of Map.groupBy(findings, ({ path }) => path)) {
      this.problems.set(
        this.uriAt(path),
        inFile.map((finding) => this.diagnosticOf(finding)),
      );
    }
    if (total) await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
    else void vscode.window.showInformationMessage("CodeBuddy found no unsafe flow, dead code or anti-pattern.");
    if (total > findings.length)
      void vscode.window.showInformationMessage(`Showing ${findings.length} of ${count(total, "finding")}.`);
  }

  clear(): void {
    this.problems.clear();
  }

  dispose(): void {
    this.problems.dispose();
  }

  private async find(signal: AbortSignal): Promise<{ findings: Finding[]; total: number }[]> {
    const { index, workspace } = this.core;
    const found = [];
    for (const { path: root } of workspace.roots) {
      const options = { target: { root }, signal };
      found.push((await index.call("scanSecurity", { ...page, includeTests: false }, options)).result);
      found.push((await index.call("findPatterns", { ...page, ...patterns }, options)).result);
    }
    return found;
  }

  private diagnosticOf(finding: Finding & Partial<SecurityFinding>): vscode.Diagnostic {
    const message = [finding.message, finding.advice].filter(Boolean).join("\n");
    return Object.assign(new vscode.Diagnostic(wholeLine(finding.line), message, severities[finding.severity]), {
      source: "CodeBuddy",
      code: finding.rule,
      relatedInformation: finding.flow?.map(
        ({ path, line, note }) =>
          new vscode.DiagnosticRelatedInformation(new vscode.Location(this.uriAt(path), wholeLine(line)), note),
      ),
    });
  }

  private uriAt(path: string): vscode.Uri {
    return uriOf(this.core.workspace.absolute(path));
  }
}

/** The editor cuts a range to the line's length. */
function wholeLine(line: number): vscode.Range {
  const index = Math.max(0, line - 1);
  return new vscode.Range(index, 0, index, 10_000);
}
