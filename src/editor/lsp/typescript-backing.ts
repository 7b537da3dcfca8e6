import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { FileDiagnostics, Position } from "../../host/language";
import { tsserverDiagnostics } from "../../services/lsp/tsserver";
import { withTab } from "../host/tabs";
import { fileOf } from "../host/uris";
import type { Backing } from "./backing";
import { toDiagnostics } from "./convert";

type Response = { body?: unknown; _serverType?: string } | undefined;

function request(command: string, document: vscode.TextDocument, args?: object): Promise<Response> {
  const answer = vscode.commands.executeCommand<Response>("typescript.tsserverRequest", command, {
    file: document.uri,
    ...args,
  });
  // It fails until the server has started and has been given the document.
  return Promise.resolve(answer).catch(() => undefined);
}

/** The editor's own TypeScript support. */
export class TypeScriptBacking implements Backing {
  static for(document: vscode.TextDocument): TypeScriptBacking | undefined {
    const extension = vscode.extensions.getExtension("vscode.typescript-language-features");
    return extension && /^(java|type)script(react)?$/.test(document.languageId)
      ? new TypeScriptBacking(extension)
      : undefined;
  }

  private constructor(private readonly extension: vscode.Extension<unknown>) {}

  /** Only the full server takes this request, and it answers once the file's project has loaded. */
  async ready(document: vscode.TextDocument, signal: AbortSignal): Promise<void> {
    await this.extension.activate();
    while (!(await request("syntacticDiagnosticsSync", document))?.body) await delay(100, undefined, { signal });
  }

  /**
   * A second server, which sees one file at a time, answers until the editor has heard that the project is loaded.
   * Without a tsconfig.json it hears so only when a file with a tab has been checked.
   */
  async readyAt(document: vscode.TextDocument, { line, character }: Position, signal: AbortSignal): Promise<void> {
    const isPartial = async (): Promise<boolean> =>
      (await request("quickinfo", document, { line: line + 1, offset: character + 1 }))?._serverType === "syntax";
    if (!(await isPartial())) return;
    await withTab(document.uri, async () => {
      while (await isPartial()) await delay(100, undefined, { signal });
    });
  }

  async diagnostics(document: vscode.TextDocument): Promise<FileDiagnostics> {
    const own = await tsserverDiagnostics(fileOf(document.uri), (command) => request(command, document));
    const listed = toDiagnostics(document.uri, vscode.languages.getDiagnostics(document.uri));
    return { diagnostics: [...own, ...listed.filter(({ source }) => source !== "ts")], confirmed: true };
  }
}
