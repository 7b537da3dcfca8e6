import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { messageOf, ToolError } from "../../base/errors";
import { splitLines } from "../../base/lines";
import type {
  CodeAction,
  CodeSymbol,
  FileDiagnostics,
  Indentation,
  LanguageDocument,
  Location,
  LocationKind,
  Position,
  Range,
  Signature,
  TextEdit,
  WorkspaceChange,
} from "../../host/language";
import { toSignatures } from "../../services/lsp/servers/convert";
import { overlap } from "../../services/lsp/text-edits";
import { withTab } from "../host/tabs";
import type { Backing } from "./backing";
import { editorPosition, editorRange, toChanges, toLocation, toOutline, toSymbol, toTextEdits } from "./convert";
import type { Proposals } from "./proposals";

const locationProviders: Record<LocationKind, string> = {
  definition: "executeDefinitionProvider",
  declaration: "executeDeclarationProvider",
  type_definition: "executeTypeDefinitionProvider",
  implementation: "executeImplementationProvider",
  references: "executeReferenceProvider",
};

const listingPatienceMs = 10_000;

async function execute<Result>(provider: string, ...args: unknown[]): Promise<Result | undefined> {
  try {
    return await vscode.commands.executeCommand<Result | undefined>(`vscode.${provider}`, ...args);
  } catch (cause) {
    throw new ToolError(`The language server answered: ${messageOf(cause)}`, { cause });
  }
}

/** A file as the editor's language providers see it. */
export class EditorDocument implements LanguageDocument {
  readonly text: string;
  readonly provisional: boolean | undefined;
  private readonly uri: vscode.Uri;

  constructor(
    private readonly document: vscode.TextDocument,
    private readonly backing: Backing,
    private readonly proposals: Proposals,
    private readonly signal: AbortSignal,
  ) {
    this.text = document.getText();
    this.uri = document.uri;
    this.provisional = backing.provisional;
  }

  diagnostics({ quietly = false } = {}): Promise<FileDiagnostics> {
    return this.backing.diagnostics(this.document, quietly, this.signal);
  }

  async hover(position: Position): Promise<string> {
    const hovers = (await this.at<vscode.Hover[]>("executeHoverProvider", position)) ?? [];
    return hovers
      .flatMap(({ contents }) => contents.map((part) => (typeof part === "string" ? part : part.value).trim()))
      .join("\n");
  }

  async signatures(position: Position): Promise<Signature[]> {
    return toSignatures(await this.at<vscode.SignatureHelp>("executeSignatureHelpProvider", position));
  }

  async locations(kind: LocationKind, position: Position): Promise<Location[]> {
    return ((await this.at<(vscode.Location | vscode.LocationLink)[]>(locationProviders[kind], position)) ?? []).map(
      toLocation,
    );
  }

  async calls(direction: "incoming" | "outgoing", position: Position): Promise<CodeSymbol[] | undefined> {
    const item = (await this.at<vscode.CallHierarchyItem[]>("prepareCallHierarchy", position))?.[0];
    if (!item) return undefined;
    if (direction === "outgoing") {
      const calls = (await execute<vscode.CallHierarchyOutgoingCall[]>("provideOutgoingCalls", item)) ?? [];
      return calls.map(({ to }) => toSymbol(to, to.uri, to.selectionRange));
    }
    const calls = (await execute<vscode.CallHierarchyIncomingCall[]>("provideIncomingCalls", item)) ?? [];
    return calls.flatMap(({ from, fromRanges }) => fromRanges.map((range) => toSymbol(from, from.uri, range)));
  }

  async symbols(): Promise<CodeSymbol[]> {
    return toOutline(
      (await execute<vscode.DocumentSymbol[]>("executeDocumentSymbolProvider", this.uri)) ?? [],
      this.uri,
    );
  }

  async workspaceSymbols(query: string): Promise<CodeSymbol[]> {
    const [first] = await this.symbols();
    if (first) await this.backing.readyAt?.(this.document, first.range.start, this.signal);
    const found = (await execute<vscode.SymbolInformation[]>("executeWorkspaceSymbolProvider", query)) ?? [];
    return found.map((symbol) => toSymbol(symbol, symbol.location.uri, symbol.location.range, symbol.containerName));
  }

  async codeActions(range: Range): Promise<CodeAction[]> {
    const problems = (await this.diagnostics({ quietly: true })).diagnostics.filter((problem) =>
      overlap(problem.range, range),
    );
    const selection = new vscode.Selection(editorPosition(range.start), editorPosition(range.end));
    // Quick fixes are offered only for the problems that the editor lists, and it lists those of tabs.
    const actions = await withTab(this.uri, async () => {
      const isListed = ({ message }: { message: string }): boolean =>
        vscode.languages.getDiagnostics(this.uri).some((listed) => listed.message === message);
      for (const end = Date.now() + listingPatienceMs; !problems.every(isListed) && Date.now() < end;)
        await delay(50, undefined, { signal: this.signal });
      // The editor hands the list to providers a moment after it has it.
      if (problems.length) await delay(200, undefined, { signal: this.signal });
      return execute<vscode.CodeAction[]>("executeCodeActionProvider", this.uri, selection, undefined, 100);
    });
    return (actions ?? [])
      .map((action) => ({ action, changes: action.edit && toChanges(action.edit) }))
      .filter(({ action, changes }) => !action.disabled && changes?.length)
      .map(({ action, changes }) => ({ title: action.title, kind: action.kind?.value, changes: async () => changes }));
  }

  async rename(position: Position, newName: string): Promise<WorkspaceChange[]> {
    const edit = await this.at<vscode.WorkspaceEdit>("executeDocumentRenameProvider", position, newName);
    return (edit && toChanges(edit)) ?? [];
  }

  async format(text: string, indentation: Indentation, range?: Range): Promise<TextEdit[] | undefined> {
    const run = async (uri: vscode.Uri): Promise<TextEdit[]> => {
      const edits = range
        ? await execute<vscode.TextEdit[]>("executeFormatRangeProvider", uri, editorRange(range), indentation)
        : await execute<vscode.TextEdit[]>("executeFormatDocumentProvider", uri, indentation);
      return toTextEdits(edits ?? []);
    };
    const isCurrent = splitLines(text).join("\n") === splitLines(this.document.getText()).join("\n");
    return isCurrent ? run(this.uri) : this.proposals.with(this.uri, text, run);
  }

  private async at<Result>(provider: string, position: Position, ...more: unknown[]): Promise<Result | undefined> {
    await this.backing.readyAt?.(this.document, position, this.signal);
    return execute<Result>(provider, this.uri, editorPosition(position), ...more);
  }
}
