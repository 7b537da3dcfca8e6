import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";
import { ToolError } from "../../base/errors";
import { Emitter } from "../../base/events";
import { some } from "../../base/words";
import type { ConversationSummary } from "../../protocol/transcript";
import type { Conversation, Conversations } from "../chat";
import type { AgentServices } from "../environment";
import { exportMarkdown } from "./export";
import { writeFork } from "./fork";
import { conversationFile, listStored, mentions } from "./listing";
import { formatVersion } from "./records";
import { OpenConversation } from "./open-conversation";
import { worktreeSetup } from "./settings";
import { createWorktree } from "./worktree";

/** A workspace's conversations: one append-only file each, in the user's data folder. */
export class ConversationStore implements Conversations {
  private readonly changed = new Emitter<ConversationSummary>();
  readonly onDidChange = this.changed.event;
  private readonly instances = new Map<string, OpenConversation>();
  private readonly folder: string;

  constructor(private readonly services: AgentServices) {
    this.folder = path.join(services.workspace.dataFolder, "conversations");
  }

  async list(query = ""): Promise<ConversationSummary[]> {
    const found: ConversationSummary[] = [];
    for (const summary of await listStored(this.folder)) {
      const matches =
        summary.title.toLowerCase().includes(query.toLowerCase()) ||
        (await mentions(conversationFile(this.folder, summary.id), query));
      if (matches) found.push({ ...summary, activity: this.instances.get(summary.id)?.state.activity ?? "idle" });
    }
    return found.sort((a, b) => b.updated - a.updated);
  }

  async create({ worktree = false } = {}): Promise<Conversation> {
    const id = randomUUID();
    const checkout = worktree ? await createWorktree(this.services, id) : undefined;
    const conversation = this.instance(id);
    if (checkout) conversation.journal.setMetadata({ worktree: checkout });
    if (checkout && this.services.host.settings.get(worktreeSetup).trim()) void conversation.setUpWorktree();
    return conversation;
  }

  async open(id: string): Promise<OpenConversation> {
    if (!this.instances.has(id) && !(/^[\w-]+$/.test(id) && existsSync(conversationFile(this.folder, id)))) {
      throw new ToolError("That conversation does not exist any more.");
    }
    const conversation = this.instance(id);
    await conversation.refresh();
    return conversation;
  }

  async fork(id: string, itemId: string): Promise<Conversation> {
    const forkId = randomUUID();
    await writeFork((await this.open(id)).journal, itemId, conversationFile(this.folder, forkId));
    return this.open(forkId);
  }

  async rename(id: string, title: string): Promise<void> {
    if (!title.trim()) throw new ToolError("A conversation's title cannot be empty.");
    (await this.open(id)).journal.setMetadata({ title: title.trim() });
  }

  async delete(id: string, confirm?: (unmerged: string[]) => Promise<boolean>): Promise<boolean> {
    const conversation = await this.open(id);
    await conversation.stop("all");
    const unmerged = (await conversation.worktree()?.unmergedWork()) ?? [];
    if (unmerged.length && !confirm) {
      throw new ToolError(`Its worktree has work that was not brought back: ${some(unmerged)}. Bring that back first.`);
    }
    if (unmerged.length && !(await confirm?.(unmerged))) return false;
    await conversation.close();
    this.instances.delete(id);
    await conversation.worktree()?.delete();
    await rm(conversation.journal.file, { force: true });
    this.changed.fire(conversation.state);
    return true;
  }

  async export(id: string, format: "markdown" | "json"): Promise<string> {
    const { state, items } = await this.open(id);
    if (format === "markdown") return exportMarkdown(state.title, items);
    return `${JSON.stringify({ version: formatVersion, id, title: state.title, usage: state.usage, items }, null, 2)}\n`;
  }

  async dispose(): Promise<void> {
    await Promise.all([...this.instances.values()].map((conversation) => conversation.close()));
  }

  private instance(id: string): OpenConversation {
    const known = this.instances.get(id);
    if (known) return known;
    const conversation = new OpenConversation(id, conversationFile(this.folder, id), this.services);
    let last = "";
    conversation.onEvent((event) => {
      const now = event.type === "state" ? `${event.state.activity} ${event.state.title}` : last;
      if (now !== last) this.changed.fire(conversation.state);
      last = now;
    });
    this.instances.set(id, conversation);
    return conversation;
  }
}
