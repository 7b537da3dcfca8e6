import type * as vscode from "vscode";
import type { Conversation, Conversations } from "../../agent/chat";
import type { Core } from "../../app/core";
import { Queue } from "../../base/async";
import { messageOf } from "../../base/errors";
import { Emitter, type Disposable } from "../../base/events";
import { feedUpdated, tabsChanged } from "../../protocol/chat";
import type { ConversationSummary } from "../../protocol/transcript";
import type { WebviewChannel } from "../app";
import { TranscriptFeed } from "./transcript-feed";

const shownKey = "chat.shown";
/** A window that dies in a turn changes no file, so watching the file would not be enough. */
const refreshIntervalMs = 1000;

/** The conversations that are open in this window, and the one of them that the sidebar shows. */
export class OpenConversations implements vscode.Disposable {
  private readonly tabs = new Map<string, Conversation>();
  private readonly changes = new Emitter<void>();
  /** Opening takes time, and the last one asked for must be the one that ends up shown. */
  private readonly switches = new Queue();
  private shown?: Conversation;
  private feed?: TranscriptFeed;
  private listener?: Disposable;
  private readonly timer = setInterval(() => this.refresh(), refreshIntervalMs).unref();

  /** A conversation was opened, closed or shown, or its title or activity changed. */
  readonly onDidChange = this.changes.event;

  constructor(
    private readonly core: Core,
    private readonly sidebar: WebviewChannel,
    private readonly memory: vscode.Memento,
  ) {}

  get shownId(): string | undefined {
    return this.shown?.id;
  }

  get summaries(): ConversationSummary[] {
    return [...this.tabs.values()].map(summaryOf);
  }

  async store(): Promise<Conversations> {
    const asked = performance.now();
    const conversations = await this.core.conversations();
    if (!this.listener) this.core.host.log("info", `The agent loaded in ${Math.round(performance.now() - asked)} ms.`);
    this.listener ??= conversations.onDidChange(() => this.changed());
    return conversations;
  }

  async get(id: string): Promise<Conversation> {
    return this.tabs.get(id) ?? (await this.store()).open(id);
  }

  /** The conversation that is shown: at first, the one that this workspace showed last. */
  current(): Promise<Conversation> {
    return this.switches.run(async () => {
      if (this.shown) return this.shown;
      const store = await this.store();
      const last = this.memory.get<string>(shownKey);
      // It is not found if it was deleted since, or never had a message.
      const reopened = last ? await store.open(last).catch(() => undefined) : undefined;
      return this.display(reopened ?? (await store.create()));
    });
  }

  show(id: string): Promise<Conversation> {
    return this.switches.run(async () => this.display(await this.get(id)));
  }

  start(options?: { worktree?: boolean }): Promise<Conversation> {
    return this.switches.run(async () => this.display(await (await this.store()).create(options)));
  }

  /** A new conversation that gets a tab but is not shown. */
  async startHidden(): Promise<Conversation> {
    const conversation = await (await this.store()).create();
    this.tabs.set(conversation.id, conversation);
    return conversation;
  }

  /** Stops a conversation and takes its tab away. It stays in the history. */
  async close(id: string): Promise<void> {
    await this.tabs.get(id)?.stop();
    this.tabs.delete(id);
    if (this.shown?.id !== id) return this.changed();
    const neighbour = [...this.tabs.keys()].at(-1);
    await (neighbour ? this.show(neighbour) : this.start());
  }

  /** Starts the feed again, for a page that has just loaded. */
  async reconnect(): Promise<void> {
    if (this.shown) this.display(this.shown);
    else await this.current();
  }

  loadEarlier(): void {
    this.feed?.earlier();
  }

  dispose(): void {
    clearInterval(this.timer);
    this.feed?.dispose();
    void this.listener?.dispose();
  }

  /** Shows what another window has done in the shown conversation. */
  private refresh(): void {
    this.shown?.refresh().catch((error: unknown) => this.core.host.log("debug", messageOf(error)));
  }

  private display(conversation: Conversation): Conversation {
    const left = this.shown;
    // Tabs are for work that goes on. What is left at rest is found in the history.
    if (left && left !== conversation && !this.tabs.has(conversation.id) && isAtRest(left)) this.tabs.delete(left.id);
    this.tabs.set(conversation.id, conversation);
    this.shown = conversation;
    this.feed?.dispose();
    this.feed = new TranscriptFeed(conversation, this.core.tools, (updates) => {
      this.sidebar.emit(feedUpdated, updates);
      if (
        updates.some((update) => update.type === "snapshot" || (update.type === "item" && update.item.kind === "plan"))
      )
        this.changed();
    });
    void this.memory.update(shownKey, conversation.id);
    this.changed();
    return conversation;
  }

  private changed(): void {
    this.sidebar.emit(tabsChanged, this.summaries);
    this.changes.fire();
  }
}

function summaryOf({ state: { id, title, updated, activity, worktree }, items }: Conversation): ConversationSummary {
  // A plan ends its turn, so the conversation is idle although it needs an answer.
  const awaitsPlan = activity === "idle" && items.findLast((item) => item.kind === "plan")?.status === "waiting";
  return { id, title: title || "New conversation", updated, worktree, activity: awaitsPlan ? "waiting" : activity };
}

function isAtRest(conversation: Conversation): boolean {
  const { activity, worktree } = summaryOf(conversation);
  return activity === "idle" && !worktree;
}
