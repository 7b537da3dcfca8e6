import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { Core } from "../../app/core";
import { ToolError } from "../../base/errors";
import { mentionOf } from "../../protocol/mentions";
import { codeEditor, lineSpan } from "../host/selection";
import { shareableName } from "../mentions/live-sources";

/** The code that a command is about. */
export interface CodeTarget {
  document: vscode.TextDocument;
  range: vscode.Range;
  mention: string;
}

const symbolWaitMs = 1500;
const definitionKinds = [
  vscode.SymbolKind.Function,
  vscode.SymbolKind.Method,
  vscode.SymbolKind.Constructor,
  vscode.SymbolKind.Class,
];

/** The selection; without one, the function or class around the cursor; else the file. */
export async function activeTarget(core: Core): Promise<CodeTarget> {
  const editor = codeEditor();
  if (!editor) throw new ToolError("Open a file first, and select the code that you mean.");
  const { document, selection } = editor;
  if (!selection.isEmpty) return targetIn(core, document, selection);
  if (document.isUntitled) throw new ToolError("Select the code that you mean, or save the file first.");
  return targetIn(core, document, await enclosingDefinition(document, selection.active));
}

export function targetIn(core: Core, document: vscode.TextDocument, range: vscode.Range | undefined): CodeTarget {
  const name = shareableName(core, document);
  if (!range) return { document, range: new vscode.Range(0, 0, document.lineCount, 0), mention: mentionOf(name) };
  // Line numbers in a notebook's cell or an old revision are not those of the file.
  if (document.uri.scheme !== "file") return { document, range, mention: "@selection" };
  const { line, endLine } = lineSpan(range);
  return { document, range, mention: mentionOf(`${name}:${line}${endLine > line ? `-${endLine}` : ""}`) };
}

async function enclosingDefinition(
  { uri }: vscode.TextDocument,
  cursor: vscode.Position,
): Promise<vscode.Range | undefined> {
  if (uri.scheme !== "file") return undefined;
  const symbols = await Promise.race([
    vscode.commands.executeCommand<vscode.DocumentSymbol[] | undefined>("vscode.executeDocumentSymbolProvider", uri),
    delay(symbolWaitMs, undefined),
  ]);
  const innermost = (level: vscode.DocumentSymbol[] = []): vscode.Range | undefined => {
    const around = level.find(({ range }) => range.contains(cursor));
    return around && (innermost(around.children) ?? (definitionKinds.includes(around.kind) ? around.range : undefined));
  };
  return innermost(symbols);
}
