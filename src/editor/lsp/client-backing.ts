import path from "node:path";
import * as vscode from "vscode";
import * as lc from "vscode-languageclient/node";
import { messageOf, ToolError } from "../../base/errors";
import type { FileDiagnostics, ServerLaunch } from "../../host/language";
import { toDiagnostic } from "../../services/lsp/servers/convert";
import { Readiness } from "../../services/lsp/servers/readiness";
import { fileOf } from "../host/uris";
import type { Backing } from "./backing";
import type { DiagnosticsWatch } from "./diagnostics-watch";

/** Failures go to the agent that asked and to the server's log. They never raise a notification or a panel. */
class QuietClient extends lc.LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** A server that the user's settings name. Its features reach the editor's providers, and so the user too. */
export class ClientBacking implements Backing {
  private readonly client: lc.LanguageClient;
  private readonly readiness: Readiness;
  private readonly name: string;

  constructor(
    { argv: [command = "", ...args], env, extensions, initializationOptions }: ServerLaunch,
    private readonly watch: DiagnosticsWatch,
  ) {
    this.name = path.parse(command).name;
    this.readiness = new Readiness(this.name);
    // Windows starts the scripts that npm installs only through its shell.
    const shell = /\.(cmd|bat)$/i.test(command);
    this.client = new QuietClient(
      `codebuddy-${this.name}`,
      `CodeBuddy: ${this.name}`,
      { command: shell ? `"${command}"` : command, args, options: { env, shell } },
      {
        documentSelector: extensions.map((ending) => ({ scheme: "file", pattern: `**/*${ending}` })),
        initializationOptions,
        revealOutputChannelOn: lc.RevealOutputChannelOn.Never,
        initializationFailedHandler: () => false,
        middleware: {
          handleWorkDoneProgress: (token, params, next) => {
            this.readiness.progress(token, params.kind);
            next(token, params);
          },
        },
      },
    );
    this.client.onNotification(lc.LogMessageNotification.type, ({ message }) => {
      this.readiness.log(message);
      this.client.outputChannel.appendLine(message);
    });
  }

  async start(): Promise<this> {
    try {
      await this.client.start();
      return this;
    } catch (cause) {
      throw new ToolError(
        `The language server ${this.name} did not start: ${messageOf(cause)}. Its log is under Output, "CodeBuddy: ${this.name}".`,
        { cause },
      );
    }
  }

  ready(_document: vscode.TextDocument, signal: AbortSignal): Promise<void> {
    if (this.client.state === lc.State.Stopped) {
      throw new ToolError(
        `The language server ${this.name} keeps stopping. Its log is under Output, "CodeBuddy: ${this.name}".`,
      );
    }
    return this.readiness.wait(signal);
  }

  async diagnostics(document: vscode.TextDocument, quietly: boolean, signal: AbortSignal): Promise<FileDiagnostics> {
    const pulls = this.client.getFeature(lc.DocumentDiagnosticRequest.method)?.getProvider(document);
    if (!pulls) return this.watch.settled(document, quietly, signal);
    const textDocument = this.client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    const report = await this.client.sendRequest<lc.FullDocumentDiagnosticReport>(lc.DocumentDiagnosticRequest.method, {
      textDocument,
    });
    return { diagnostics: report.items.map((item) => toDiagnostic(fileOf(document.uri), item)), confirmed: true };
  }

  dispose(): Promise<void> {
    return this.client.dispose();
  }
}
