import path from "node:path";
import * as lsp from "vscode-languageserver-protocol/node";
import { abortable } from "../../../base/async";
import { messageOf, ToolError } from "../../../base/errors";
import { Emitter } from "../../../base/events";
import type { Indentation } from "../../../host/language";
import type { StartedProcess } from "../../shell/launcher";
import type { Root } from "../../../workspace/workspace";
import { indentationOf } from "../text-edits";
import { clientCapabilities } from "./capabilities";
import { fileOf, uriOf } from "./convert";
import { Readiness } from "./readiness";

/** The server does not have the feature that was asked for. */
export class UnsupportedError extends ToolError {}

/** The protocol spoken with one server process. */
export class ServerConnection {
  readonly readiness: Readiness;
  readonly published = new Emitter<lsp.PublishDiagnosticsParams>();
  /** The edits that the server asks for while it runs a command. They are collected, never applied here. */
  readonly editRequests = new Emitter<lsp.WorkspaceEdit>();
  /** Aborts, with the reason, when the process has ended. */
  readonly ended: AbortSignal;
  capabilities: lsp.ServerCapabilities = {};
  private readonly registered = new Set<string>();
  private readonly rpc: lsp.MessageConnection;

  constructor(
    readonly name: string,
    private readonly process: StartedProcess,
    private readonly roots: readonly Root[],
    private readonly read: (file: string) => Promise<string | undefined>,
  ) {
    const { child } = process;
    const life = new AbortController();
    let errors = "";
    const die = (why: string): void => {
      life.abort(
        new ToolError(
          `The language server ${name} stopped (${why}). ${errors.trim() || "Check that it runs by itself."}`,
        ),
      );
      this.rpc.dispose();
    };
    this.ended = life.signal;
    this.readiness = new Readiness(name);
    child.stderr?.on("data", (chunk) => (errors = (errors + String(chunk)).slice(-400)));
    child.stdin?.on("error", () => undefined); // The exit that caused it is reported.
    child.on("error", (error) => die(error.message));
    child.on("close", (code, signal) => die(signal ?? `exit code ${code}`));
    this.rpc = lsp.createMessageConnection(
      new lsp.StreamMessageReader(child.stdout!),
      new lsp.StreamMessageWriter(child.stdin!),
    );
    this.listen();
  }

  async initialize(initializationOptions: unknown): Promise<void> {
    const workspaceFolders = this.folders();
    const params: lsp.InitializeParams = {
      // A server ends by itself when this process is gone, however that went.
      processId: globalThis.process.pid,
      clientInfo: { name: "CodeBuddy" },
      rootUri: workspaceFolders[0]!.uri,
      workspaceFolders,
      capabilities: clientCapabilities,
      initializationOptions,
    };
    this.capabilities = (await this.request<lsp.InitializeResult>("initialize", params, this.ended)).capabilities;
    this.notify("initialized", {});
    // Pyright loads nothing until it has been sent this.
    this.notify("workspace/didChangeConfiguration", { settings: null });
  }

  /** Whether the server has asked for a feature after it started. */
  hasRegistered(method: string): boolean {
    return this.registered.has(method);
  }

  notify(method: string, params: object): void {
    // A write fails only when the process has ended, which the next request reports.
    this.send(() => this.rpc.sendNotification(method, params)).catch(() => undefined);
  }

  async request<Result>(method: string, params: object, signal: AbortSignal): Promise<Result> {
    const either = AbortSignal.any([signal, this.ended]);
    for (let attempt = 1; ; attempt++) {
      try {
        return await abortable(
          this.send(() => this.rpc.sendRequest<Result>(method, params)),
          either,
        );
      } catch (cause) {
        either.throwIfAborted();
        const code = cause instanceof lsp.ResponseError ? cause.code : undefined;
        const retry = [
          lsp.LSPErrorCodes.ContentModified,
          lsp.LSPErrorCodes.ServerCancelled,
          lsp.LSPErrorCodes.RequestCancelled,
        ];
        if (attempt < 5 && retry.some((known) => known === code)) continue;
        if (code === lsp.ErrorCodes.MethodNotFound)
          throw new UnsupportedError(`${this.name} does not offer ${path.posix.basename(method)}.`);
        // The exit says more than the broken pipe that comes just before it.
        if (code === undefined || code === lsp.ErrorCodes.MessageWriteError)
          await abortable(new Promise((done) => setTimeout(done, 1000)), either);
        throw new ToolError(`${this.name}: ${messageOf(cause).split("\n")[0]}`, { cause });
      }
    }
  }

  dispose(): Promise<void> {
    return this.process.end();
  }

  private async send<T>(message: () => Promise<T>): Promise<T> {
    return message();
  }

  private folders(): lsp.WorkspaceFolder[] {
    return this.roots.map((root) => ({ name: root.name, uri: uriOf(root.path) }));
  }

  /** The TypeScript server asks how a file is indented before it writes a fix. All else keeps its default. */
  private async settingOf({ section, scopeUri }: lsp.ConfigurationItem): Promise<Indentation | null> {
    const text =
      section === "formattingOptions" && scopeUri && (await this.read(fileOf(scopeUri)).catch(() => undefined));
    return text ? indentationOf(text) : null;
  }

  private listen(): void {
    const { rpc, readiness } = this;
    rpc.onNotification(lsp.PublishDiagnosticsNotification.type, (params) => this.published.fire(params));
    rpc.onNotification(lsp.LogMessageNotification.type, ({ message }) => readiness.log(message));
    rpc.onUnhandledProgress(({ token, value }) => readiness.progress(token, String(value?.kind)));
    rpc.onRequest(lsp.ConfigurationRequest.type, ({ items }) => Promise.all(items.map((item) => this.settingOf(item))));
    rpc.onRequest(lsp.WorkspaceFoldersRequest.type, () => this.folders());
    rpc.onRequest(lsp.RegistrationRequest.type, ({ registrations }) => {
      for (const { method } of registrations) this.registered.add(method);
    });
    rpc.onRequest(lsp.ApplyWorkspaceEditRequest.type, ({ edit }) => {
      this.editRequests.fire(edit);
      return { applied: true };
    });
    // The rest are courtesies, such as a request to refresh or to show a message.
    rpc.onRequest(() => null);
    rpc.listen();
  }
}
