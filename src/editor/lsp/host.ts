import * as vscode from "vscode";
import type { ActiveEditor, LanguageHost } from "../../host/language";
import { textTabs } from "../host/tabs";
import { fileOf } from "../host/uris";
import { toDiagnostics, toPosition, toRange } from "./convert";
import type { EditorProviders } from "./providers";

function activeEditor(): ActiveEditor | undefined {
  // The Output panel is a text editor too, and is the active one while it has focus.
  const candidates = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  const editor = candidates.find(
    (candidate) => candidate && ["file", "untitled"].includes(candidate.document.uri.scheme),
  );
  if (!editor) return undefined;
  const { document, selection, visibleRanges } = editor;
  return {
    file: document.isUntitled ? undefined : fileOf(document.uri),
    title: document.fileName,
    languageId: document.languageId,
    dirty: document.isDirty,
    cursor: toPosition(selection.active),
    selection: toRange(selection),
    selectedText: document.getText(selection),
    visibleRanges: visibleRanges.map(toRange),
  };
}

export function createLanguageHost(): LanguageHost {
  let providers: Promise<EditorProviders> | undefined;
  return {
    activeEditor,
    openFiles: () => [...new Set(textTabs().flatMap(({ uri }) => (uri.scheme === "file" ? [fileOf(uri)] : [])))],
    knownDiagnostics: () =>
      vscode.languages
        .getDiagnostics()
        .flatMap(([uri, listed]) => (uri.scheme === "file" ? toDiagnostics(uri, listed) : [])),
    async open(file, signal, configured) {
      providers ??= import("./providers").then(({ EditorProviders }) => new EditorProviders());
      return (await providers).open(file, signal, configured);
    },
    dispose: async () => (await providers)?.dispose(),
  };
}
