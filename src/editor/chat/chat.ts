import * as vscode from "vscode";
import type { Conversation } from "../../agent/chat";
import type { Core } from "../../app/core";
import { ToolError } from "../../base/errors";
import { restored, type Draft } from "../../protocol/chat";
import type { Restored, UserMessage } from "../../protocol/transcript";
import { uriOf } from "../host/uris";
import { Mentions } from "../mentions/mentions";
import { OpenConversations } from "./open-conversations";
import { SidebarView } from "./sidebar-view";

/** What the page, the slash commands and the palette can do with conversations. */
export class Chat implements vscode.Disposable {
  readonly view: SidebarView;
  readonly conversations: OpenConversations;
  readonly mentions: Mentions;
  private foundModel = false;

  constructor(
    readonly core: Core,
    context: vscode.ExtensionContext,
  ) {
    this.view = new SidebarView(context.extensionUri);
    this.conversations = new OpenConversations(core, this.view, context.workspaceState);
    this.mentions = new Mentions(core);
  }

  /** Looking for a model asks local servers, so a yes is remembered. One that goes away fails its turn, with a fix. */
  private async hasModel(): Promise<boolean> {
    return (this.foundModel ||= (await this.core.models.status()).current !== undefined);
  }

  async requireModel(): Promise<void> {
    if (!(await this.hasModel())) throw new ToolError("Set up a model first, then send this again.");
  }

  async send({ text, images }: Draft, whileBusy: "queue" | "steer"): Promise<void> {
    const conversation = await this.conversations.current();
    await this.requireModel();
    void conversation.send({ text, images, attachments: await this.mentions.resolve(text) }, whileBusy);
  }

  /** Starts a turn for a command, beside the shown conversation if that one is taken up with something else. */
  async ask(message: UserMessage): Promise<void> {
    if (!(await this.hasModel())) return this.view.compose(message.text);
    const attachments = [...(await this.mentions.resolve(message.text)), ...(message.attachments ?? [])];
    const shown = await this.conversations.current();
    const isFree = shown.state.activity === "idle" && !shown.state.worktree && !shown.state.planMode;
    void (isFree ? shown : await this.conversations.start()).send({ ...message, attachments });
    await this.view.reveal("chat", { focus: false });
  }

  /** Goes back to before a message, and sends `text` in its place. */
  async rerun(conversation: Conversation, itemId: string, text: string, restoreFiles: boolean): Promise<void> {
    const item = conversation.items.find(({ id }) => id === itemId);
    if (item?.kind !== "user") throw new ToolError("That message is no longer in this conversation.");
    // What can refuse the message does so before anything is undone. Files are then read as they were.
    await this.requireModel();
    await this.mentions.resolve(text, item.message.attachments);

    await conversation.restore(item.turnId, restoreFiles ? "both" : "conversation");
    const attachments = await this.mentions.resolve(text, item.message.attachments);
    void conversation.send({ ...item.message, text, attachments });
  }

  async restore(conversation: Conversation, turnId: string, what: Restored): Promise<void> {
    const text = await conversation.restore(turnId, what);
    this.view.emit(restored, { conversationId: conversation.id, text, canRedo: true });
  }

  async redo(conversation: Conversation): Promise<void> {
    this.view.emit(restored, { conversationId: conversation.id, text: await conversation.redo(), canRedo: false });
  }

  async export(id: string): Promise<void> {
    const { title } = (await this.conversations.get(id)).state;
    const name =
      title
        .replace(/[^\p{L}\p{N}]+/gu, "-")
        .replace(/^-|-$/g, "")
        .slice(0, 60) || "conversation";
    const target = await vscode.window.showSaveDialog({
      title: "Export the conversation as Markdown (.md) or JSON (.json)",
      defaultUri: vscode.Uri.joinPath(uriOf(this.core.workspace.root), `${name}.md`),
      filters: { Markdown: ["md"], JSON: ["json"] },
    });
    if (!target) return;
    const text = await (
      await this.conversations.store()
    ).export(id, /\.json$/i.test(target.path) ? "json" : "markdown");
    await vscode.workspace.fs.writeFile(target, Buffer.from(text));
    // By now the user may be at the next thing in the history.
    await vscode.window.showTextDocument(target, { preserveFocus: true });
  }

  dispose(): void {
    this.conversations.dispose();
    this.mentions.dispose();
    this.view.dispose();
  }
}
