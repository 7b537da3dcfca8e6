import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { codeOf, messageOf, ToolError } from "../../base/errors";
import { Emitter } from "../../base/events";
import { withFileLock } from "../../base/files";
import { shorten } from "../../base/words";
import type { UserChannel } from "../../host/caller";
import type {
  Answer,
  ConversationEvent,
  ConversationState,
  Restored,
  TranscriptItem,
  UserMessage,
} from "../../protocol/transcript";
import type { Conversation, TurnEnd } from "../chat";
import type { AgentServices, WorkPlace } from "../environment";
import type { Stage } from "../loop/turn";
import { Journal } from "./journal";
import { Questions } from "./questions";
import { TurnRun } from "./turn-run";
import { WorktreeCheckout } from "./worktree";

const maxTitleLength = 60;

/** One open conversation. It runs one turn at a time, and keeps what the user sends meanwhile. */
export class Session implements Conversation {
  private readonly events = new Emitter<ConversationEvent>();
  readonly onEvent = this.events.event;
  readonly journal: Journal;
  private readonly questions = new Questions();
  private running?: { stop: AbortController; ended: Promise<TurnEnd> };
  /** Those who wait for a queued message's turn, by the message's id. */
  private readonly senders = new Map<string, (end: TurnEnd) => void>();
  private checkout?: WorktreeCheckout;
  private ownUser?: UserChannel;
  /** What each restore since the last message took back, so that each redo brings back just that. */
  private restores: Restored[] = [];

  constructor(
    readonly id: string,
    file: string,
    private readonly services: AgentServices,
  ) {
    this.journal = new Journal(file, (message) => services.host.notify("error", message));
    this.journal.onEvent((event) => this.events.fire(event));
    this.journal.onFactsChanged(() => this.announce());
    this.questions.onDidChange(() => this.announce());
  }

  get items(): readonly TranscriptItem[] {
    return this.journal.contents.items;
  }

  get state(): ConversationState {
    const { title, planMode, queued, tasks, usage, context, worktree } = this.journal.facts;
    const activity = !this.running ? "idle" : this.questions.areWaiting ? "waiting" : "running";
    return {
      id: this.id,
      title,
      updated: this.journal.updated,
      activity,
      worktree: worktree?.folder,
      planMode,
      queued,
      tasks,
      usage,
      context,
    };
  }

  answerThrough(user: UserChannel): void {
    this.ownUser = user;
  }

  async send(message: UserMessage, whileBusy: "queue" | "steer" = "queue"): Promise<TurnEnd> {
    const id = randomUUID();
    const enqueue = (steer: boolean): void =>
      this.journal.setFacts({ queued: [...this.journal.facts.queued, { id, message, steer }] });
    if (this.running) {
      enqueue(whileBusy === "steer");
      return new Promise((resolve) => this.senders.set(id, resolve));
    }
    let wasHeard = false;
    const end = await this.begin((turn) => {
      wasHeard = true;
      return this.hearAndRun(turn, message);
    });
    // The turn could not begin, and what the user typed must not be lost.
    if (!wasHeard) enqueue(false);
    return end;
  }

  unqueue(id: string): void {
    this.journal.setFacts({ queued: this.journal.facts.queued.filter((entry) => entry.id !== id) });
    this.settleSender(id, "stopped");
  }

  retry(): Promise<TurnEnd> {
    if (this.running) return this.running.ended;
    const last = this.items.findLast(({ kind }) => kind === "user");
    return last ? this.begin((turn) => turn.resume(), last.turnId) : Promise.resolve("done");
  }

  async stop(): Promise<void> {
    this.running?.stop.abort();
    await this.running?.ended;
  }

  answer(itemId: string, answer: Answer): void {
    if (answer.kind !== "plan") return this.questions.answer(itemId, answer);
    const plan = this.journal.contents.item(itemId);
    if (plan?.kind !== "plan" || plan.status !== "waiting" || this.running) return;
    this.journal.update(itemId, {
      status: "answered",
      approved: answer.approved,
      text: answer.approved ? answer.text : plan.text,
    });
    if (!answer.approved) return;
    this.setPlanMode(false);
    const instruction = `I approve ${answer.text === plan.text ? "the plan. Carry it out." : `the plan as I have edited it. Carry it out:\n\n${answer.text}`}`;
    void this.begin((turn) => this.hearAndRun(turn, { text: "Carry out the plan." }, instruction));
  }

  setPlanMode(planMode: boolean): void {
    this.journal.setFacts({ planMode });
  }

  async compact(): Promise<void> {
    this.expectIdle();
    if (this.items.length) await this.begin((turn) => turn.compact());
  }

  async restore(turnId: string, what: Restored): Promise<string> {
    await this.stop();
    await this.journal.catchUp();
    const turnIds = [...new Set(this.items.map((item) => item.turnId))];
    if (!turnIds.includes(turnId)) throw new ToolError("That message is no longer part of this conversation.");
    const later = turnIds.slice(turnIds.indexOf(turnId));
    const files = what === "conversation" ? "" : await (await this.place()).checkpoints.restore(later, this.id);
    if (what !== "files") await this.journal.travel({ type: "rewind", turnId });
    this.restores.push(what);
    return [files, what === "files" ? "" : "The conversation is back to before that message."]
      .filter(Boolean)
      .join(" ");
  }

  async redo(): Promise<string> {
    this.expectIdle();
    const { canRedo } = this.journal.contents;
    const what = this.restores.at(-1) ?? (canRedo ? "both" : "files");
    const files = what === "conversation" ? "" : await (await this.place()).checkpoints.redo(this.id);
    const redoesMessages = what !== "files" && canRedo;
    if (redoesMessages) await this.journal.travel({ type: "redo" });
    this.restores.pop();
    return (
      [files, redoesMessages ? "The messages are back." : ""].filter(Boolean).join(" ") || "There is nothing to redo."
    );
  }

  async bringBack(): Promise<void> {
    this.expectIdle();
    const checkout = this.worktree();
    if (!checkout) throw new ToolError("This conversation does not run in a worktree.");
    await this.begin(async ({ id: turnId, stage, signal }) => {
      const caller = {
        agent: "main",
        conversationId: this.id,
        turnId,
        user: this.ownUser ?? this.questions.channel(stage),
        signal,
      };
      stage.show({ kind: "notice", level: "info", text: await checkout.bringBack(this.state.title, caller) });
      return "done";
    });
  }

  async close(): Promise<void> {
    await this.stop();
    this.journal.flush();
    await this.checkout?.close();
  }

  private async hearAndRun(turn: TurnRun, message: UserMessage, forModel?: string): Promise<TurnEnd> {
    this.restores = [];
    const plan = this.items.findLast((item) => item.kind === "plan" && item.status === "waiting");
    if (plan) this.journal.update(plan.id, { status: "cancelled" });
    if (!this.journal.facts.title) {
      const words = message.text.trim().replace(/\s+/g, " ") || message.attachments?.[0]?.label || "Image";
      this.journal.setFacts({ title: shorten(words, maxTitleLength) });
    }
    await turn.hear(message, forModel);
    return turn.run();
  }

  private begin(work: (turn: TurnRun) => Promise<TurnEnd>, turnId: string = randomUUID()): Promise<TurnEnd> {
    const stop = new AbortController();
    // Every call and subagent that is under way listens to it.
    setMaxListeners(0, stop.signal);
    const ended = this.runLocked(work, turnId, stop.signal).then((end) => {
      this.running = undefined;
      this.journal.flush();
      this.afterTurn(end);
      return end;
    });
    this.running = { stop, ended };
    this.announce();
    return ended;
  }

  /** Two windows may show one conversation, but only one at a time runs a turn in it. */
  private async runLocked(
    work: (turn: TurnRun) => Promise<TurnEnd>,
    id: string,
    signal: AbortSignal,
  ): Promise<TurnEnd> {
    const { services, journal } = this;
    const userFor = (stage: Stage, parentId?: string): UserChannel => {
      const user = this.ownUser ?? this.questions.channel(stage, parentId);
      return this.checkout?.userIn(user) ?? user;
    };
    try {
      return await withFileLock(journal.file, async () => {
        await journal.catchUp();
        const place = await this.place();
        return work(new TurnRun({ id, conversationId: this.id, signal, services, place, journal, userFor }));
      });
    } catch (error) {
      if (signal.aborted) return "stopped";
      const text =
        codeOf(error) === "ELOCKED"
          ? "This conversation is running in another window. Stop it there, or start a new one."
          : messageOf(error);
      journal.stage(id).show({ kind: "notice", level: "error", text });
      return "failed";
    }
  }

  /** Only a turn that ended well lets the next queued message go: after a stop or a failure, the user decides. */
  private afterTurn(end: TurnEnd): void {
    const [next] = this.journal.facts.queued;
    const goesOn = next && end === "done";
    for (const id of this.senders.keys())
      if (!goesOn || !this.journal.facts.queued.some((entry) => entry.id === id)) this.settleSender(id, end);
    if (!goesOn) return this.announce();
    void this.begin((turn) => {
      this.journal.setFacts({ queued: this.journal.facts.queued.filter((entry) => entry.id !== next.id) });
      return this.hearAndRun(turn, next.message);
    });
  }

  private settleSender(id: string, end: TurnEnd): void {
    this.senders.get(id)?.(end);
    this.senders.delete(id);
  }

  private worktree(): WorktreeCheckout | undefined {
    const { worktree } = this.journal.facts;
    return (
      worktree &&
      (this.checkout ??= new WorktreeCheckout(this.services, worktree, (moved) =>
        this.journal.setFacts({ worktree: moved }),
      ))
    );
  }

  private async place(): Promise<WorkPlace> {
    return (await this.worktree()?.open()) ?? this.services;
  }

  private expectIdle(): void {
    if (this.running) throw new ToolError("The agent is working. Wait for it, or stop it first.");
  }

  private announce(): void {
    this.events.fire({ type: "state", state: this.state });
  }
}
