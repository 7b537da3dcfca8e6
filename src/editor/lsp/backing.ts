import type * as vscode from "vscode";
import type { FileDiagnostics, Position } from "../../host/language";

/** What stands behind the editor's providers for a language. They differ in how to tell that they are ready. */
export interface Backing {
  /** True while it may still be loading, and cannot say. */
  readonly provisional?: boolean;
  ready(document: vscode.TextDocument, signal: AbortSignal): Promise<void>;
  /** Waits until a question about this place is answered from the whole project. */
  readyAt?(document: vscode.TextDocument, position: Position, signal: AbortSignal): Promise<void>;
  diagnostics(document: vscode.TextDocument, quietly: boolean, signal: AbortSignal): Promise<FileDiagnostics>;
}
