import * as vscode from "vscode";

/** The editor that the user means: the active one, or a file in sight while a page or the Output panel has the focus. */
export function codeEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor: active, visibleTextEditors } = vscode.window;
  if (active && active.document.uri.scheme !== "output") return active;
  return visibleTextEditors.find(({ document }) => ["file", "untitled"].includes(document.uri.scheme));
}

/** The lines that a range covers, from 1. A selection of whole lines ends at the start of the next. */
export function lineSpan({ start, end }: vscode.Range): { line: number; endLine: number } {
  return { line: start.line + 1, endLine: end.character === 0 && end.line > start.line ? end.line : end.line + 1 };
}
