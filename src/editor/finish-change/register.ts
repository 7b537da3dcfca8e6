import * as vscode from "vscode";
import { lazy } from "../../base/async";
import type { EditorApp } from "../app";
import type { Chat } from "../chat/chat";
import { registerCommand } from "../host/commands";
import { isOwnEdit } from "../review/documents";

/** The rest is loaded at the first edit. */
export function register({ subscriptions }: EditorApp, chat: Chat): void {
  let ending: vscode.Disposable | undefined;
  const offers = lazy(async () => (ending = new (await import("./offers")).Offers(chat)));
  subscriptions.push(
    { dispose: () => ending?.dispose() },
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme !== "file") return;
      const change = { isOwn: isOwnEdit(document), isDirty: document.isDirty, version: document.version };
      void offers().then((loaded) => loaded.documentChanged(document, change));
    }),
    registerCommand("finishChange", async (uri, key) => (await offers()).finish(uri, key)),
    registerCommand("dismissChange", async (uri, key) => (await offers()).dismiss(uri, key)),
  );
}
