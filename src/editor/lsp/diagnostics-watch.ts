import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { FileDiagnostics } from "../../host/language";
import { tabOf, withTab } from "../host/tabs";
import { toDiagnostics } from "./convert";

const quietMs = 400;
const patienceMs = 5000;
const quietPatienceMs = 1500;

/** Tells whether the diagnostics that the editor holds for a document are newer than its text. */
export class DiagnosticsWatch {
  private readonly changed = new WeakMap<vscode.TextDocument, number>();
  private readonly reported = new WeakMap<vscode.TextDocument, number>();
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument((document) => this.changed.set(document, Date.now())),
    vscode.workspace.onDidChangeTextDocument(
      ({ document, contentChanges }) => contentChanges.length && this.changed.set(document, Date.now()),
    ),
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      const names = new Set(uris.map(String));
      for (const document of vscode.workspace.textDocuments)
        if (names.has(String(document.uri))) this.reported.set(document, Date.now());
    }),
  );

  async settled(document: vscode.TextDocument, quietly: boolean, signal: AbortSignal): Promise<FileDiagnostics> {
    const changedAt = this.changed.get(document) ?? 0;
    if (quietly) return this.wait(document, changedAt, quietPatienceMs, signal);
    if (tabOf(document.uri)) return this.wait(document, changedAt, patienceMs, signal);
    const isListed = vscode.languages.getDiagnostics(document.uri).length > 0;
    // An empty report may be the one that cleared the list when an earlier tab closed.
    return withTab(document.uri, () =>
      this.wait(document, isListed ? changedAt : Date.now() - quietMs, patienceMs, signal),
    );
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async wait(
    document: vscode.TextDocument,
    since: number,
    patience: number,
    signal: AbortSignal,
  ): Promise<FileDiagnostics> {
    for (;;) {
      const reportedAt = this.reported.get(document) ?? -1;
      const confirmed = reportedAt >= since;
      if (confirmed ? Date.now() - reportedAt > quietMs : Date.now() - since > patience) {
        return { diagnostics: toDiagnostics(document.uri, vscode.languages.getDiagnostics(document.uri)), confirmed };
      }
      await delay(50, undefined, { signal });
    }
  }
}
