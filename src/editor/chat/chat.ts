import * as vscode from "vscode";
import type { Conversation, TurnEnd } from "../../agent/chat";
import type { Core } from "../../app/core";
import { ToolError } from "../../base/errors";
import { restoreChanged, type Draft, type RestoreReport } from "../../protocol/chat";
import type { Restored, UserMessage } from "../../protocol/transcript";
import { uriOf } from "../host/uris";
import { Mentions } from "../mentions/mentions";
import { confirmUncertain } from "../review/questions";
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
    this.view = new SidebarView(context);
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
    const message = { text, images, attachments: await this.mentions.resolve(text) };
    const question = conversation.items.find((item) => item.kind === "question" && item.status === "waiting");
    if (!question) return void conversation.send(message, whileBusy);
    // An answer is plain text. What else the message holds reaches the model in the same step, as steering.
    const holdsMore = images.length > 0 || message.attachments.length > 0 || text.startsWith("/");
    conversation.answer(question.id, { kind: "question", text: text || "See the image." });
    if (holdsMore) void conversation.send(message, "steer");
  }

  /** Starts a turn for a command, beside the shown conversation if that one is taken up with something else. */
  async ask(message: UserMessage, onEnd?: (end: TurnEnd, conversation: Conversation) => void): Promise<void> {
    if (!(await this.hasModel())) return this.view.compose(message.text);
    const attachments = [...(await this.mentions.resolve(message.text)), ...(message.attachments ?? [])];
    const shown = await this.conversations.current();
    const isFree = shown.state.activity === "idle" && !shown.state.worktree && !shown.state.planMode;
    const conversation = isFree ? shown : await this.conversations.start();
    void conversation.send({ ...message, attachments }).then((end) => onEnd?.(end, conversation));
    await this.view.reveal("chat", { focus: false });
  }

  /** Goes back to before a message, and sends `text` in its place. */
  async rerun(conversation: Conversation, itemId: string, text: string, restoreFiles: boolean): Promise<void> {
    const item = conversation.items.find(({ id }) => id === itemId);
    if (item?.kind !== "user") throw new ToolError("That message is no longer in this conversation.");
    // What can refuse the message does so before anything is undone. Files are then read as they were.
    await this.requireModel();
    await this.mentions.resolve(text, item.message.attachments);

    await this.restore(conversation, item.turnId, restoreFiles ? "both" : "conversation");
    const attachments = await this.mentions.resolve(text, item.message.attachments);
    void conversation.send({ ...item.message, text, attachments });
  }

  /** A message of the user's goes into the new conversation's message box, to be sent as it is or changed. */
  async fork(id: string, itemId: string): Promise<void> {
    const item = (await this.conversations.get(id)).items.find((candidate) => candidate.id === itemId);
    await this.conversations.show((await (await this.conversations.store()).fork(id, itemId)).id);
    await this.view.compose(item?.kind === "user" ? item.message.text : "");
  }

  restore(conversation: Conversation, turnId: string, what: Restored): Promise<void> {
    return this.reportRestore(conversation, "restored", () => conversation.restore(turnId, what, confirmUncertain));
  }

  redo(conversation: Conversation): Promise<void> {
    return this.reportRestore(conversation, "redone", () => conversation.redo());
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

  private async reportRestore(
    { id }: Conversation,
    end: "restored" | "redone",
    work: () => Promise<string>,
  ): Promise<void> {
    const report = (stage: RestoreReport["stage"], text: string): void =>
      this.view.emit(restoreChanged, { conversationId: id, stage, text });
    report("working", "Restoring…");
    try {
      report(end, await work());
    } catch (error) {
      report("failed", "");
      throw error;
    }
  }
}
