import * as vscode from "vscode";
import { ToolError, userMust } from "../../base/errors";
import { splicesBetween, toLineFeeds } from "../../services/changes/text/lines";
import type { Documents } from "../../host/documents";
import { realPath } from "../../workspace/paths";
import { closeStrayTab, tabOf } from "../host/tabs";

const RELOAD_PATIENCE_MS = 3000;

const beingEdited = new WeakSet<vscode.TextDocument>();
const realPaths = new WeakMap<vscode.TextDocument, string>();

/** The core names files by their real paths, while the editor keeps the path by which a file was opened. */
export function fileOf(document: vscode.TextDocument): string | undefined {
  if (document.uri.scheme !== "file") return undefined;
  if (!realPaths.has(document)) realPaths.set(document, realFile(document.uri));
  return realPaths.get(document);
}

function realFile(uri: vscode.Uri): string {
  try {
    return realPath(uri.fsPath);
  } catch {
    return uri.fsPath;
  }
}

function find(file: string): vscode.TextDocument | undefined {
  const open = vscode.workspace.textDocuments.filter((document) => !document.isClosed && fileOf(document) === file);
  return open.find(({ isDirty }) => isDirty) ?? open[0];
}

function isUnsavedElsewhere(file: string): boolean {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.some(
    ({ isDirty, input }) =>
      isDirty &&
      (input instanceof vscode.TabInputNotebook || input instanceof vscode.TabInputCustom) &&
      realFile(input.uri) === file,
  );
}

function withEndingsOf(document: vscode.TextDocument, text: string): string {
  return document.eol === vscode.EndOfLine.CRLF ? toLineFeeds(text).replaceAll("\n", "\r\n") : toLineFeeds(text);
}

async function edit(file: string, expected: string, text: string): Promise<boolean> {
  const document = find(file);
  if (!document || document.getText() !== withEndingsOf(document, expected)) return false;
  if (!tabOf(document.uri) && !document.isDirty) closeStrayTab(document.uri);
  const change = new vscode.WorkspaceEdit();
  for (const splice of splicesBetween(document.getText(), withEndingsOf(document, text))) {
    const range = new vscode.Range(document.positionAt(splice.start), document.positionAt(splice.end));
    change.replace(document.uri, range, splice.text);
  }
  // The editor refuses the edit if a keystroke has reached the document since this version.
  if (change.size === 0) return true;
  beingEdited.add(document);
  try {
    return await vscode.workspace.applyEdit(change);
  } finally {
    beingEdited.delete(document);
  }
}

/** Whether a change that is reported now is CodeBuddy's own, and not the user's. */
export function isOwnEdit(document: vscode.TextDocument): boolean {
  return beingEdited.has(document);
}

function savesExactly(file: string, text: string): boolean {
  const document = find(file);
  if (!document || withEndingsOf(document, text) !== text) return false;
  if (!document.encoding.startsWith("utf") && /\P{ASCII}/u.test(text)) return false;
  const settings = vscode.workspace.getConfiguration(undefined, document);
  const actions = Object.values(settings.get<object>("editor.codeActionsOnSave") ?? {});
  const rewriters = [
    "editor.formatOnSave",
    "files.trimTrailingWhitespace",
    "files.insertFinalNewline",
    "files.trimFinalNewlines",
  ];
  return !rewriters.some((key) => settings.get(key)) && actions.every((when) => when === false || when === "never");
}

async function save(file: string): Promise<void> {
  const document = find(file);
  if (document?.isDirty && !(await document.save()) && document.isDirty) {
    throw new ToolError(`The editor could not save ${file}, so no file was changed.`, {
      advice: userMust("check it."),
    });
  }
}

function reloaded(file: string, text: string): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      listener.dispose();
      resolve();
    };
    const timer = setTimeout(finish, RELOAD_PATIENCE_MS);
    const listener = vscode.workspace.onDidChangeTextDocument(({ document }) => fileOf(document) === file && finish());
    const document = find(file);
    if (!document || toLineFeeds(document.getText()) === toLineFeeds(text)) finish();
  });
}

type Touched = { files: readonly (vscode.Uri | { oldUri: vscode.Uri; newUri: vscode.Uri })[] };

function filesOf({ files }: Touched): string[] {
  const uris = files.flatMap((file) => ("oldUri" in file ? [file.oldUri, file.newUri] : [file]));
  return uris.filter(({ scheme }) => scheme === "file").map(realFile);
}

export function createDocuments(): Documents {
  const { workspace } = vscode;
  return {
    get(file) {
      const document = find(file);
      return document && { text: document.getText(), dirty: document.isDirty };
    },
    unsaved: () =>
      vscode.workspace.textDocuments.flatMap((document) => {
        const file = document.isDirty && fileOf(document);
        return file ? [{ file, text: document.getText() }] : [];
      }),
    isUnsavedElsewhere,
    edit,
    savesExactly,
    save,
    reloaded,
    onWillWrite(listener) {
      const tell = (touched: Touched, event: { waitUntil(work: Thenable<unknown>): void }): void =>
        listener({ files: filesOf(touched), waitUntil: (work) => event.waitUntil(work) });
      return vscode.Disposable.from(
        workspace.onWillSaveTextDocument((event) => tell({ files: [event.document.uri] }, event)),
        workspace.onWillSaveNotebookDocument((event) => tell({ files: [event.notebook.uri] }, event)),
        workspace.onWillCreateFiles((event) => tell(event, event)),
        workspace.onWillDeleteFiles((event) => tell(event, event)),
        workspace.onWillRenameFiles((event) => tell(event, event)),
      );
    },
    onDidWrite(listener) {
      const tell = (touched: Touched): void => listener(filesOf(touched));
      return vscode.Disposable.from(
        workspace.onDidSaveTextDocument(({ uri }) => tell({ files: [uri] })),
        workspace.onDidSaveNotebookDocument(({ uri }) => tell({ files: [uri] })),
        workspace.onDidCreateFiles(tell),
        workspace.onDidDeleteFiles(tell),
        workspace.onDidRenameFiles(tell),
      );
    },
  };
}
