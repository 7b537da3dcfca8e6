import { setTimeout as delay } from "node:timers/promises";
import type * as lsp from "vscode-languageserver-protocol";
import {
  severities,
  type CodeAction,
  type CodeSymbol,
  type FileDiagnostics,
  type Indentation,
  type LanguageDocument,
  type Location,
  type LocationKind,
  type Position,
  type Range,
  type Signature,
  type TextEdit,
  type WorkspaceChange,
} from "../../../host/language";
import { overlap } from "../text-edits";
import { tsserverDiagnostics } from "../tsserver";
import { UnsupportedError, type ServerConnection } from "./connection";
import { plainText, toCall, toChanges, toDiagnostic, toLocations, toSignatures, toSymbols, uriOf } from "./convert";
import type { DocumentSync } from "./document-sync";

const tsserverRequest = "typescript.tsserverRequest";

/** Commands that do nothing but ask the client for an edit. Any other might write files or run programs unreviewed. */
const editingCommands = ["_typescript.applyRefactoring", "_typescript.organizeImports"];

const pushQuietMs = 400;
const longestPushWaitMs = 10_000;

/** A file in a server that CodeBuddy started. */
export class ServerDocument implements LanguageDocument {
  private readonly textDocument: lsp.TextDocumentIdentifier;

  constructor(
    private readonly file: string,
    readonly text: string,
    private readonly connection: ServerConnection,
    private readonly sync: DocumentSync,
    private readonly signal: AbortSignal,
  ) {
    this.textDocument = { uri: uriOf(file) };
  }

  async diagnostics(): Promise<FileDiagnostics> {
    if (this.connection.capabilities.executeCommandProvider?.commands.includes(tsserverRequest)) {
      const request = (command: string): Promise<unknown> =>
        this.send("workspace/executeCommand", {
          command: tsserverRequest,
          arguments: [command, { file: this.textDocument.uri }],
        });
      return { diagnostics: await tsserverDiagnostics(this.file, request), confirmed: true };
    }
    const items = await this.rawDiagnostics();
    return { diagnostics: (items ?? []).map((item) => toDiagnostic(this.file, item)), confirmed: items !== undefined };
  }

  async hover(position: Position): Promise<string> {
    return plainText((await this.ask<lsp.Hover | null>("hover", { position }))?.contents);
  }

  async signatures(position: Position): Promise<Signature[]> {
    return toSignatures(await this.ask<lsp.SignatureHelp | null>("signatureHelp", { position }));
  }

  async locations(kind: LocationKind, position: Position): Promise<Location[]> {
    const method = kind === "type_definition" ? "typeDefinition" : kind;
    return toLocations(await this.ask(method, { position, context: { includeDeclaration: true } }));
  }

  async calls(direction: "incoming" | "outgoing", position: Position): Promise<CodeSymbol[] | undefined> {
    const item = (await this.ask<lsp.CallHierarchyItem[] | null>("prepareCallHierarchy", { position }))?.[0];
    if (!item) return undefined;
    type Call = lsp.CallHierarchyIncomingCall | lsp.CallHierarchyOutgoingCall;
    const calls = await this.send<Call[] | null>(`callHierarchy/${direction}Calls`, { item });
    return (calls ?? []).flatMap((call) =>
      "to" in call ? [toCall(call.to)] : call.fromRanges.map((range) => toCall(call.from, range)),
    );
  }

  async symbols(): Promise<CodeSymbol[]> {
    return toSymbols(await this.ask("documentSymbol", {}), this.file);
  }

  async workspaceSymbols(query: string): Promise<CodeSymbol[]> {
    return toSymbols(await this.send("workspace/symbol", { query }), this.file);
  }

  async codeActions(range: Range): Promise<CodeAction[]> {
    const diagnostics = (await this.diagnostics()).diagnostics
      .filter((diagnostic) => overlap(diagnostic.range, range))
      .map(({ file: _file, severity, code, ...rest }) => ({
        ...rest,
        severity: severities.indexOf(severity) + 1,
        code: code && /^\d+$/.test(code) ? Number(code) : code,
      }));
    const offered = await this.ask<(lsp.CodeAction | lsp.Command)[] | null>("codeAction", {
      range,
      context: { diagnostics, triggerKind: 1 },
    });
    return (offered ?? [])
      .map((item) => (typeof item.command === "string" ? { title: item.title, command: item } : item) as lsp.CodeAction)
      .filter(({ disabled }) => !disabled)
      .map((action) => ({ title: action.title, kind: action.kind, changes: () => this.changesOf(action) }));
  }

  async rename(position: Position, newName: string): Promise<WorkspaceChange[]> {
    return toChanges(await this.ask("rename", { position, newName }));
  }

  async format(text: string, options: Indentation, range?: Range): Promise<TextEdit[] | undefined> {
    try {
      const method = range ? "rangeFormatting" : "formatting";
      return (
        (await this.sync.withText(this.file, text, () => this.ask<TextEdit[] | null>(method, { range, options }))) ?? []
      );
    } catch (error) {
      if (error instanceof UnsupportedError) return undefined;
      throw error;
    }
  }

  private async changesOf(offered: lsp.CodeAction): Promise<WorkspaceChange[] | undefined> {
    const provider = this.connection.capabilities.codeActionProvider;
    const resolves = !offered.edit && typeof provider === "object" && provider.resolveProvider;
    const { edit, command, kind } = resolves ? await this.send<lsp.CodeAction>("codeAction/resolve", offered) : offered;
    if (edit) return toChanges(edit);
    // To move code to a new file, the TypeScript server creates that file itself.
    if (!command || !editingCommands.includes(command.command) || kind?.startsWith("refactor.move")) return undefined;
    const changes: WorkspaceChange[] = [];
    const listener = this.connection.editRequests.event((requested) => changes.push(...toChanges(requested)));
    await this.send("workspace/executeCommand", command).finally(() => listener.dispose());
    return changes;
  }

  private async rawDiagnostics(): Promise<lsp.Diagnostic[] | undefined> {
    const { connection, sync } = this;
    if (connection.capabilities.diagnosticProvider || connection.hasRegistered("textDocument/diagnostic")) {
      return (await this.ask<lsp.FullDocumentDiagnosticReport>("diagnostic", {})).items;
    }
    // Such a server reports when it likes, at times in several batches.
    for (;;) {
      const published = sync.publishedFor(this.file);
      const quiet = Date.now() - Math.max(published?.time ?? 0, sync.changedAt);
      if (quiet > (published ? pushQuietMs : longestPushWaitMs)) return published?.diagnostics;
      connection.ended.throwIfAborted();
      await delay(50, undefined, { signal: this.signal });
    }
  }

  private ask<Result>(method: string, params: object): Promise<Result> {
    return this.send(`textDocument/${method}`, { textDocument: this.textDocument, ...params });
  }

  private send<Result>(method: string, params: object): Promise<Result> {
    return this.connection.request(method, params, this.signal);
  }
}
