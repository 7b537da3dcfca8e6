import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { FileDiagnostics } from "../../host/language";
import type { Backing } from "./backing";
import type { DiagnosticsWatch } from "./diagnostics-watch";

const startPatienceMs = 15_000;
const provisionalMs = 60_000;

interface Manifest {
  main?: string;
  activationEvents?: string[];
  contributes?: { languages?: { id: string }[] };
}

/** The extensions with code of their own that say that they deal with a language. */
export function extensionsFor(languageId: string): vscode.Extension<unknown>[] {
  if (languageId === "plaintext") return [];
  return vscode.extensions.all.filter(({ packageJSON }) => {
    const { main, activationEvents, contributes } = packageJSON as Manifest;
    return (
      main &&
      (activationEvents?.includes(`onLanguage:${languageId}`) ||
        contributes?.languages?.some(({ id }) => id === languageId))
    );
  });
}

/** Any other extension. None of them tells when it is ready, so its first outline is taken as the sign. */
export class ExtensionBacking implements Backing {
  private readonly startedAt = Date.now();
  private readonly wasActive: boolean;
  private hasAnswered = false;

  constructor(
    private readonly extensions: vscode.Extension<unknown>[],
    private readonly watch: DiagnosticsWatch,
    wasInUse: boolean,
  ) {
    this.wasActive = wasInUse && extensions.every(({ isActive }) => isActive);
  }

  get provisional(): boolean {
    return !this.wasActive && Date.now() - this.startedAt < provisionalMs;
  }

  async ready(document: vscode.TextDocument, signal: AbortSignal): Promise<void> {
    await Promise.allSettled(this.extensions.map((extension) => extension.activate()));
    while (!this.wasActive && !this.hasAnswered && Date.now() - this.startedAt < startPatienceMs) {
      const outline = await vscode.commands.executeCommand<unknown[] | undefined>(
        "vscode.executeDocumentSymbolProvider",
        document.uri,
      );
      this.hasAnswered ||= Boolean(outline?.length) || vscode.languages.getDiagnostics(document.uri).length > 0;
      // The editor keeps an empty outline until the text changes or a provider arrives, so asking again is cheap.
      if (!this.hasAnswered) await delay(200, undefined, { signal });
    }
  }

  diagnostics(document: vscode.TextDocument, quietly: boolean, signal: AbortSignal): Promise<FileDiagnostics> {
    return this.watch.settled(document, quietly, signal);
  }
}
