import * as vscode from "vscode";
import {
  severities,
  type CodeSymbol,
  type Diagnostic,
  type Location,
  type Position,
  type Range,
  type TextEdit,
  type WorkspaceChange,
} from "../../host/language";
import { symbolKinds } from "../../services/lsp/servers/convert";
import { fileOf } from "../host/uris";

export function editorPosition({ line, character }: Position): vscode.Position {
  return new vscode.Position(line, character);
}

export function editorRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(editorPosition(start), editorPosition(end));
}

export function toPosition({ line, character }: vscode.Position): Position {
  return { line, character };
}

export function toRange({ start, end }: vscode.Range): Range {
  return { start: toPosition(start), end: toPosition(end) };
}

export function toDiagnostics(uri: vscode.Uri, diagnostics: readonly vscode.Diagnostic[]): Diagnostic[] {
  return diagnostics.map(({ range, severity, message, source, code }) => ({
    file: fileOf(uri),
    range: toRange(range),
    severity: severities[severity],
    message,
    source,
    code: (typeof code === "object" ? code.value : code)?.toString(),
  }));
}

export function toLocation(item: vscode.Location | vscode.LocationLink): Location {
  if ("uri" in item) return { file: fileOf(item.uri), range: toRange(item.range) };
  return { file: fileOf(item.targetUri), range: toRange(item.targetSelectionRange ?? item.targetRange) };
}

export function toSymbol(
  { name, kind }: { name: string; kind: vscode.SymbolKind },
  uri: vscode.Uri,
  range: vscode.Range,
  container?: string,
): CodeSymbol {
  // TypeScript lists a function as `name()`.
  return {
    name: name.replace(/\(\)$/, ""),
    kind: symbolKinds[kind] ?? "symbol",
    container: container || undefined,
    file: fileOf(uri),
    range: toRange(range),
  };
}

export function toOutline(
  symbols: readonly vscode.DocumentSymbol[],
  uri: vscode.Uri,
  container?: string,
): CodeSymbol[] {
  return symbols.flatMap((symbol) => [
    toSymbol(symbol, uri, symbol.selectionRange, container),
    ...toOutline(symbol.children, uri, container ? `${container}.${symbol.name}` : symbol.name),
  ]);
}

export function toTextEdits(edits: readonly vscode.TextEdit[]): TextEdit[] {
  return edits.map(({ range, newText }) => ({ range: toRange(range), newText }));
}

/** The public `entries()` leaves out the steps that create, move and delete files, which only this method lists. */
interface WithAllEntries {
  _allEntries?(): { from?: vscode.Uri; to?: vscode.Uri; uri?: vscode.Uri; edit?: unknown }[];
}

/** Undefined when the edit holds a step that cannot be read, since part of an edit is worse than none. */
export function toChanges(edit: vscode.WorkspaceEdit): WorkspaceChange[] | undefined {
  const steps = (edit as WithAllEntries)._allEntries?.();
  if (!steps)
    return edit.entries().map(([uri, edits]) => ({ kind: "edit", file: fileOf(uri), edits: toTextEdits(edits) }));
  const changes: WorkspaceChange[] = [];
  for (const { from, to, uri, edit: step } of steps) {
    if (from && to) changes.push({ kind: "move", file: fileOf(from), to: fileOf(to) });
    else if (from ?? to) changes.push({ kind: to ? "create" : "delete", file: fileOf((from ?? to)!) });
    else if (uri && step instanceof vscode.TextEdit) {
      // Until the next step on a file, all text edits refer to the same text, and so belong together.
      const file = fileOf(uri);
      const open = changes
        .slice(changes.findLastIndex(({ kind }) => kind !== "edit") + 1)
        .find((change) => change.file === file);
      if (open?.kind === "edit") open.edits.push(...toTextEdits([step]));
      else changes.push({ kind: "edit", file, edits: toTextEdits([step]) });
    } else return undefined;
  }
  return changes;
}
