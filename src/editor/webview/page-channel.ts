import { randomBytes } from "node:crypto";
import * as vscode from "vscode";
import {
  createMessageConnection,
  ErrorCodes,
  ResponseError,
  type CancellationToken,
  type MessageConnection,
} from "vscode-jsonrpc/node";
import { z } from "zod";
import { messageOf } from "../../base/errors";
import type { Boxed, EventType, PageMessage, RequestType } from "../../protocol/channel";
import { PostedMessageReader, PostedMessageWriter } from "../../protocol/message-port";
import type { WebviewChannel } from "../app";

const envelope = z.object({ pageId: z.string(), message: z.looseObject({}) });

/** One load of the page. */
interface Peer {
  pageId: string;
  reader: PostedMessageReader;
  connection: MessageConnection;
}

/** Shows webview-ui/src/PAGE.page.tsx in a webview and answers it. Handlers outlive the webviews that come and go. */
export class PageChannel implements WebviewChannel, vscode.Disposable {
  private readonly handlers = new Map<string, (params: unknown, signal: AbortSignal) => unknown>();
  private listener?: vscode.Disposable;
  private peer?: Peer;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly page: string,
    /** Names the page's state in the browser tab, for a page that holds typed text. */
    private readonly stateKey = "",
  ) {}

  /** Loads the page in a view or a panel, in place of the one before. */
  attach(holder: vscode.WebviewView | vscode.WebviewPanel): void {
    this.dispose();
    const { webview } = holder;
    const folder = vscode.Uri.joinPath(this.extensionUri, "dist", "webview");
    this.listener = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: unknown) => this.receive(webview, message)),
      holder.onDidDispose(() => this.dispose()),
    );
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    webview.html = pageHtml(webview.cspSource, webview.asWebviewUri(folder).toString(), this.page, this.stateKey);
  }

  handle<Params, Result>(
    type: RequestType<Params, Result>,
    handler: (params: Params, signal: AbortSignal) => Result | Promise<Result>,
  ): void {
    this.handlers.set(type.method, (params, signal) => {
      const parsed = type.params.safeParse(params);
      if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
      return handler(parsed.data, signal);
    });
  }

  emit<Payload>(type: EventType<Payload>, payload: Payload): void {
    void this.peer?.connection.sendNotification(type.event, { value: payload } satisfies Boxed);
  }

  dispose(): void {
    this.listener?.dispose();
    this.peer?.connection.dispose();
    [this.listener, this.peer] = [undefined, undefined];
  }

  private receive(webview: vscode.Webview, posted: unknown): void {
    const { data } = envelope.safeParse(posted);
    if (!data) return;
    if (this.peer?.pageId !== data.pageId) this.connect(webview, data.pageId);
    this.peer?.reader.receive(data.message);
  }

  private connect(webview: vscode.Webview, pageId: string): void {
    this.peer?.connection.dispose();
    const reader = new PostedMessageReader();
    const writer = new PostedMessageWriter(
      (message) => this.peer?.pageId === pageId && webview.postMessage({ pageId, message } satisfies PageMessage),
    );
    const connection = createMessageConnection(reader, writer);
    connection.onRequest((method, params, token) => this.answer(method, (params as Boxed | undefined)?.value, token));
    connection.listen();
    this.peer = { pageId, reader, connection };
  }

  private async answer(method: string, params: unknown, token: CancellationToken): Promise<Boxed> {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    try {
      const handler = this.handlers.get(method);
      if (!handler) throw new Error(`CodeBuddy does not know the request ${method}. Reload the window.`);
      return { value: await handler(params, controller.signal) };
    } catch (error) {
      throw new ResponseError(ErrorCodes.InternalError, messageOf(error));
    }
  }
}

/** The policy allows no connection and no remote image, so text from a model cannot carry data out. */
function pageHtml(source: string, folder: string, page: string, stateKey: string): string {
  const nonce = randomBytes(16).toString("hex");
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${source}`,
    `font-src ${source}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${folder}/style.css">
    <script type="module" nonce="${nonce}" src="${folder}/${page}.js"></script>
  </head>
  <body data-state-key="${stateKey}"></body>
</html>`;
}
