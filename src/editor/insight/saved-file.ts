import * as vscode from "vscode";
import type { Core } from "../../app/core";
import { ToolError } from "../../base/errors";
import { readTextIfExists } from "../../base/files";
import { linesOf } from "../../base/lines";
import { indexOnOpen } from "../../index/graph/settings";
import { lineMap } from "../../index/insight/line-map";
import type { Word } from "../../index/insight/places";
import { graphSubject, type GraphSubject } from "../../protocol/graph";
import { realPath } from "../../workspace/paths";

/** The graph knows files as they are saved. This is a document's file, and how its unsaved lines relate to it. */
export interface SavedFile {
  path: string;
  root: string;
  /** From an editor's line, counted from 0, to the file's, counted from 1. */
  savedLine(line: number): { line: number; isSame: boolean };
  /** The other way. */
  shownLine(line: number): number;
}

export async function savedFileOf({ workspace }: Core, document: vscode.TextDocument): Promise<SavedFile | undefined> {
  const place = document.uri.scheme === "file" ? workspace.locate(realPath(document.uri.fsPath)) : undefined;
  if (!place) return undefined;
  const saved = document.isDirty ? linesOf((await readTextIfExists(place.absolute)) ?? "") : [];
  const shown = document.isDirty ? linesOf(document.getText()) : [];
  const [toSaved, toShown] = [lineMap(shown, saved), lineMap(saved, shown)];
  return {
    path: place.display,
    root: place.root.path,
    savedLine: (line) => toSaved(line + 1),
    shownLine: (line) => Math.max(0, toShown(line).line - 1),
  };
}

export function wordAt(file: SavedFile, document: vscode.TextDocument, position: vscode.Position): Word {
  const range = document.getWordRangeAtPosition(position) ?? new vscode.Range(position, position);
  const { line } = file.savedLine(position.line);
  return { path: file.path, line, column: range.start.character + 1, text: document.getText(range) };
}

/** The symbol at an editor's cursor, or else its file. */
export async function subjectAtCursor(
  core: Core,
  editor: vscode.TextEditor | undefined,
  signal: AbortSignal,
): Promise<GraphSubject | undefined> {
  const file = editor && (await savedFileOf(core, editor.document));
  if (!file) return undefined;
  const word = wordAt(file, editor.document, editor.selection.active);
  const { result } = await core.index.call("symbolAround", word, {
    target: { root: file.root },
    paths: [word.path],
    signal,
  });
  return result ? { path: result.path, symbol: result.symbolId } : { path: file.path };
}

/** What a command is about: its argument, as a `path:symbol` that the index takes, or what is at the cursor. */
export async function referenceFor(core: Core, argument: unknown, signal: AbortSignal): Promise<string> {
  const given = argument instanceof vscode.Uri ? undefined : graphSubject.safeParse(argument).data;
  const subject = given ?? (await subjectAtCursor(core, vscode.window.activeTextEditor, signal));
  if (!subject) throw new ToolError("Put the cursor on a symbol, in a file of the workspace.");
  return `${subject.path}:${subject.symbol ?? ""}`;
}

/** Whether something that the user did not ask for, such as a hover, may ask the index, and so start it. */
export function mayAskUnprompted({ host, index }: Core): boolean {
  return host.settings.get(indexOnOpen) || index.pid !== undefined;
}

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}
