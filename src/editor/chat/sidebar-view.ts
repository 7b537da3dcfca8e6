import * as vscode from "vscode";
import { draftExtended, screenRequested, type Screen } from "../../protocol/chat";
import { PageChannel } from "../webview/page-channel";

/** The chat's view, which may not exist yet when something is to be shown in it. */
export class SidebarView extends PageChannel {
  private view?: vscode.WebviewView;
  private loaded = Promise.withResolvers<void>();
  private badge?: vscode.ViewBadge;
  private readonly visibility = new vscode.EventEmitter<void>();
  private readonly loads = new vscode.EventEmitter<void>();
  readonly onDidLoad = this.loads.event;
  readonly onDidChangeVisibility = this.visibility.event;

  constructor({ extensionUri, storageUri }: vscode.ExtensionContext) {
    // One browser tab may show several workspaces in turn, and each has a storage folder of its own.
    super(extensionUri, "chat", `codebuddy.chat.${encodeURIComponent(storageUri?.path ?? "")}`);
  }

  get visible(): boolean {
    return this.view?.visible ?? false;
  }

  override attach(view: vscode.WebviewView): void {
    super.attach(view);
    this.view = view;
    view.badge = this.badge;
    view.onDidChangeVisibility(() => this.visibility.fire());
    view.onDidDispose(() => {
      this.view = undefined;
      this.loaded = Promise.withResolvers();
    });
  }

  pageLoaded(): void {
    this.loaded.resolve();
    this.loads.fire();
  }

  /** A value of 0 hides it. Taking it away instead would leave the last number on the icon. */
  setBadge(badge: vscode.ViewBadge): void {
    this.badge = badge;
    if (this.view) this.view.badge = badge;
  }

  /** Only a command of the user's may pass `focus`. */
  async reveal(screen: Screen, { focus }: { focus: boolean }): Promise<void> {
    await vscode.commands.executeCommand("codebuddy.chat.focus", { preserveFocus: !focus });
    await this.loaded.promise;
    this.emit(screenRequested, screen);
  }

  /** For a question that the page brought up. After a quick pick, the editor gives the focus to the code instead. */
  async keepingFocus<Result>(ask: () => Promise<Result>): Promise<Result> {
    try {
      return await ask();
    } finally {
      if (this.visible) await vscode.commands.executeCommand("codebuddy.chat.focus");
    }
  }

  /** Puts the caret in the message being written, after adding `text` to it. */
  async compose(text = ""): Promise<void> {
    await this.reveal("chat", { focus: true });
    this.emit(draftExtended, text);
  }
}
