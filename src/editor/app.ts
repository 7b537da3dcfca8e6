import type * as vscode from "vscode";
import type { Core } from "../app/core";
import type { EventType, RequestType } from "../protocol/channel";
import type { UserMessage } from "../protocol/transcript";

/** The extension's end of a webview. */
export interface WebviewChannel {
  handle<Params, Result>(
    type: RequestType<Params, Result>,
    /** `signal` aborts when the page no longer wants the answer. */
    handler: (params: Params, signal: AbortSignal) => Result | Promise<Result>,
  ): void;
  emit<Payload>(type: EventType<Payload>, payload: Payload): void;
}

/** What each editor feature's `register` is given. What it puts in `subscriptions` ends with this core. */
export interface EditorApp {
  context: vscode.ExtensionContext;
  subscriptions: vscode.Disposable[];
  core: Core;
  sidebar: WebviewChannel;
  /** Shows the chat and starts an ordinary turn. */
  ask(message: UserMessage): Promise<void>;
}
