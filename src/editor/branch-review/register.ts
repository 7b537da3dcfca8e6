import type * as vscode from "vscode";
import { lazy } from "../../base/async";
import type { EditorApp } from "../app";
import type { Chat } from "../chat/chat";
import { registerCommand } from "../host/commands";

export function register({ subscriptions }: EditorApp, chat: Chat): void {
  let ending: vscode.Disposable | undefined;
  const threads = lazy(async () => (ending = new (await import("./threads")).ReviewThreads(chat)));
  subscriptions.push(
    { dispose: () => ending?.dispose() },
    registerCommand("reviewBranch", async () => (await threads()).review()),
    registerCommand("fixFinding", async (id) => (await threads()).fix(Number(id))),
    registerCommand("dismissFinding", async (id) => (await threads()).dismiss(Number(id))),
  );
}
