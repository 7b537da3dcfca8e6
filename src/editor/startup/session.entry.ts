import type * as vscode from "vscode";
import { createCore } from "../../app/create-core";
import { messageOf } from "../../base/errors";
import { register as actions } from "../actions/register";
import { register as annotations } from "../annotations/register";
import type { EditorApp } from "../app";
import { register as branchReview } from "../branch-review/register";
import { Chat } from "../chat/chat";
import { register as conversation } from "../chat/register";
import { register as completion } from "../completion/register";
import { register as debug } from "../debug/register";
import { register as finishChange } from "../finish-change/register";
import { createEditorHost } from "../host/editor-host";
import { register as indexing } from "../indexing/register";
import { register as insight } from "../insight/register";
import { register as mcpServer } from "../mcp-server/register";
import { register as review } from "../review/register";
import { register as screens } from "../screens/register";
import { register as search } from "../search/register";
import { register as terminal } from "../terminal/register";
import { register as web } from "../web/register";

const features = {
  conversation,
  screens,
  actions,
  completion,
  finishChange,
  branchReview,
  review,
  terminal,
  debug,
  indexing,
  insight,
  annotations,
  search,
  web,
  mcpServer,
};

/** A core and the editor features on it, for as long as the workspace's folders and trust stay the same. */
export interface Session {
  app: EditorApp;
  show(view: vscode.WebviewView): void;
  dispose(): Promise<void>;
}

/** `freeCommands` is called just before the features register theirs. */
export async function startSession(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  freeCommands: () => void,
): Promise<Session> {
  const subscriptions: vscode.Disposable[] = [];
  const core = await createCore(createEditorHost(context, log, subscriptions));
  const chat = new Chat(core, context);
  subscriptions.push(chat);
  const app: EditorApp = { context, subscriptions, core, sidebar: chat.view, ask: (message) => chat.ask(message) };

  freeCommands();
  for (const [name, register] of Object.entries(features)) {
    try {
      register(app, chat);
    } catch (error) {
      log.error(`The ${name} feature could not start: ${messageOf(error)}`);
    }
  }
  return {
    app,
    show: (view) => chat.view.attach(view),
    async dispose() {
      // Commands are freed at once, for the next session. The core goes on until its processes have ended.
      const ending = core.dispose();
      for (const subscription of subscriptions.splice(0).reverse()) subscription.dispose();
      await ending;
    },
  };
}
