import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { messageOf, ToolError } from "../../base/errors";
import { Emitter } from "../../base/events";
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
import type { RestoreOptions } from "../../services/changes/contract";
import type { Conversation, TurnEnd } from "../chat";
import type { AgentServices, Checkout } from "../environment";
import { checkTurn } from "../loop/hand-back";
import type { Transcript } from "../loop/turn";
import { BackgroundAgents } from "./background";
import { ConversationLock } from "./conversation-lock";
import { Journal } from "./journal";
import { MessageQueue } from "./message-queue";
import { editPlan, waitingPlan } from "./plans";
import { Questions } from "./questions";
import type { Worktree } from "./records";
import { runningElsewhere } from "./replay";
import { Restorer, type RestoreTarget } from "./restorer";
import { Closing, TurnRun } from "./turn-run";
import { WorktreeCheckout } from "./worktree";

const maxTitleLength = 60;
/** What a set-up command changes is in no conversation's /diff, and no restore takes it back. */
const setupConversation = "worktree-setup";

/** One open conversation. It runs one turn at a time, and keeps what the user sends meanwhile. */
export class OpenConversation implements Conversation {
  private readonly events = new Emitter<ConversationEvent>();
  readonly onEvent = this.events.event;
  readonly journal: Journal;
  private readonly questions = new Questions();
  private running?: { stop: AbortController; ended: Promise<TurnEnd> };
  private readonly queue: MessageQueue;
  private worktreeCheckout?: WorktreeCheckout;
  private ownUser?: UserChannel;
  private readonly restorer: Restorer;
  private readonly lock: ConversationLock;
  private readonly background = new BackgroundAgents(() => this.afterBackground());
  private lastEnd: TurnEnd = "done";
  /** Whether the hooks for a session's start have run, since this window opened it. */
  private hasStarted = false;

  constructor(
    readonly id: string,
    file: string,
    private readonly services: AgentServices,
  ) {
    this.journal = new Journal(file, (message) => services.host.notify("error", message));
    this.queue = new MessageQueue(this.journal);
    this.lock = new ConversationLock(this.journal);
    this.restorer = new Restorer(
      id,
      this.journal,
      () => this.restoreTargets(),
      (work) => this.lock.run(work),
    );
    this.journal.onEvent((event) => this.events.fire(event));
    this.journal.onMetadataChanged(() => this.announce());
    this.questions.onDidChange(() => this.announce());
  }

  get items(): readonly TranscriptItem[] {
    return this.journal.contents.items;
  }

  get state(): ConversationState {
    const { title, planMode, tasks, usage, context, worktree } = this.journal.metadata;
    const activity = this.questions.areWaiting ? "waiting" : this.running ? "running" : "idle";
    return {
      id: this.id,
      title,
      updated: this.journal.updated,
      activity,
      worktree: worktree?.folder,
      planMode,
      queued: this.queue.list,
      tasks,
      background: this.background.list,
      usage,
      context,
    };
  }

  async refresh(): Promise<void> {
    if (!this.running && !this.journal.isLockedHere) await this.journal.reloadIfChanged();
  }

  answerThrough(user: UserChannel): void {
    this.ownUser = user;
  }

  async send(message: UserMessage, whileBusy: "queue" | "steer" = "queue"): Promise<TurnEnd> {
    // A message that follows a Stop is meant for what comes after the stopped turn.
    if (this.running?.stop.signal.aborted) await this.running.ended;
    if (this.running) return this.queue.add(message, whileBusy === "steer");
    if (message.approvesPlan) this.setPlanMode(false);
    let wasRecorded = false;
    const end = await this.begin((turn) => {
      wasRecorded = true;
      return this.startTurn(turn, message);
    });
    // The turn could not begin, and what the user typed must not be lost.
    if (!wasRecorded) this.queue.hold(message);
    return end;
  }

  unqueue(id: string): void {
    this.queue.withdraw(id);
  }

  retry(): Promise<TurnEnd> {
    if (this.running) return this.running.ended;
    const last = this.items.findLast(({ kind }) => kind !== "usage");
    // The only work that offers another try and has no message of the user's is a compaction.
    const wasCompaction =
      last?.kind === "notice" &&
      last.fix &&
      !this.items.some(({ kind, turnId }) => kind === "user" && turnId === last.turnId);
    return wasCompaction ? this.begin((turn) => turn.compact()) : this.resume();
  }

  async stop(what: "turn" | "all" = "turn"): Promise<void> {
    this.running?.stop.abort();
    // With no turn running, a Stop can only be meant for the background.
    await Promise.all([this.running?.ended, (what === "all" || !this.running) && this.background.stop()]);
  }

  stopInBackground(id: string): Promise<void> {
    return this.background.stop(id);
  }

  async settled(): Promise<TurnEnd> {
    for (let work; (work = this.running?.ended ?? this.background.anyEnded);) await work;
    return this.lastEnd;
  }

  answer(itemId: string, answer: Answer): void {
    if (this.journal.runsElsewhere) throw new ToolError(runningElsewhere.text);
    if (answer.kind !== "plan") return this.questions.answer(itemId, answer);
    if (waitingPlan(this.items)?.id !== itemId) return;
    this.editPlan(itemId, answer.text);
    if (!answer.approved) return this.journal.update(itemId, { status: "answered", approved: false });
    if (this.running) throw new ToolError("The agent is working. Wait for it, or stop it, then approve the plan.");
    void this.send({ text: "Carry out the plan.", approvesPlan: itemId });
  }

  editPlan(itemId: string, text: string): void {
    const plan = waitingPlan(this.items);
    if (plan?.id === itemId && text.trim()) editPlan(this.journal, plan, text);
  }

  setPlanMode(planMode: boolean): void {
    this.journal.setMetadata({ planMode });
  }

  async compact(): Promise<void> {
    this.expectIdle();
    if (!this.items.length) throw new ToolError("This conversation is empty, so there is nothing to compact.");
    await this.begin((turn) => turn.compact());
  }

  async verify(itemId: string): Promise<void> {
    this.expectIdle();
    const item = this.journal.contents.item(itemId);
    if (item?.kind === "receipt") await this.begin((turn) => checkTurn(turn, itemId).then(() => "done"), item.turnId);
  }

  async restore(turnId: string, what: Restored, confirm?: RestoreOptions["confirm"]): Promise<string> {
    await this.stop("all");
    return this.keepingPlanMode(() => this.restorer.restore(turnId, what, confirm));
  }

  async redo(): Promise<string> {
    this.expectIdle();
    return this.keepingPlanMode(() => this.restorer.redo());
  }

  async bringBack(): Promise<void> {
    this.expectIdle();
    const worktree = this.worktree();
    if (!worktree) throw new ToolError("This conversation does not run in a worktree.");
    await this.begin(async ({ id: turnId, transcript, signal }) => {
      const caller = {
        agent: "main",
        conversationId: this.id,
        turnId,
        user: this.ownUser ?? this.questions.channel(transcript),
        signal,
      };
      transcript.show({ kind: "notice", level: "info", text: await worktree.bringBack(this.state.title, caller) });
      return "done";
    });
  }

  /** Runs a new worktree's set-up command. A message that is sent meanwhile waits for it. */
  setUpWorktree(): Promise<TurnEnd> {
    return this.begin(async ({ transcript, signal }) => {
      const problem = await this.worktree()?.setUp({
        agent: "editor",
        conversationId: setupConversation,
        turnId: setupConversation,
        signal,
      });
      if (problem) transcript.show({ kind: "notice", level: "error", text: problem });
      return "done";
    });
  }

  async close(): Promise<void> {
    this.running?.stop.abort(new Closing("CodeBuddy is closing."));
    await this.stop("all");
    this.journal.flush();
    await this.worktreeCheckout?.close();
  }

  /** Plan mode comes back with a plan whose approval is undone, and goes when that approval is redone. */
  private async keepingPlanMode(restore: () => Promise<string>): Promise<string> {
    const before = waitingPlan(this.items)?.id;
    const text = await restore();
    const after = waitingPlan(this.items)?.id;
    if (after && after !== before) this.setPlanMode(true);
    else if (this.items.some((item) => item.id === before && item.kind === "plan" && item.approved))
      this.setPlanMode(false);
    return text;
  }

  private async startTurn(turn: TurnRun, message: UserMessage): Promise<TurnEnd> {
    this.restorer.forget();
    if (!this.journal.metadata.title) {
      const words = message.text.trim().replace(/\s+/g, " ") || message.attachments?.[0]?.label || "Image";
      this.journal.setMetadata({ title: shorten(words, maxTitleLength) });
    }
    const isFirst = !this.hasStarted;
    this.hasStarted = true;
    return this.whileOpen(turn, async () => {
      await turn.addUserMessage(message, isFirst);
      return turn.run();
    });
  }

  private resume(): Promise<TurnEnd> {
    const last = this.items.findLast(({ kind }) => kind === "user");
    if (!last) return Promise.resolve("done");
    return this.begin((turn) => this.whileOpen(turn, () => turn.resume()), last.turnId);
  }

  /** Puts on record that a turn is under way, so that one which a crash cuts off does not look finished. */
  private async whileOpen(turn: TurnRun, work: () => Promise<TurnEnd>): Promise<TurnEnd> {
    this.journal.setMetadata({ openTurn: turn.id });
    try {
      return await work();
    } finally {
      this.journal.setMetadata({ openTurn: null });
    }
  }

  private begin(work: (turn: TurnRun) => Promise<TurnEnd>, turnId: string = randomUUID()): Promise<TurnEnd> {
    const stop = new AbortController();
    // Every call and subagent that is under way listens to it.
    setMaxListeners(0, stop.signal);
    const ended = this.runLocked(work, turnId, stop.signal).then((end) => {
      this.running = undefined;
      this.lastEnd = end;
      this.journal.flush();
      // A Stop that came too late to end the turn still holds what waits.
      this.afterTurn(stop.signal.aborted ? "stopped" : end);
      return end;
    });
    this.running = { stop, ended };
    this.announce();
    return ended;
  }

  private async runLocked(
    work: (turn: TurnRun) => Promise<TurnEnd>,
    id: string,
    signal: AbortSignal,
  ): Promise<TurnEnd> {
    const { services, journal } = this;
    const userFor = (transcript: Transcript, parentId?: string): UserChannel => {
      const user = this.ownUser ?? this.questions.channel(transcript, parentId);
      return this.worktreeCheckout?.userIn(user) ?? user;
    };
    try {
      return await this.lock.run(async () => {
        const checkout = await this.checkout();
        const { background, lock, queue } = this;
        return work(
          new TurnRun({
            id,
            conversationId: this.id,
            signal,
            services,
            checkout,
            journal,
            userFor,
            background,
            lock,
            queue,
          }),
        );
      }, signal);
    } catch (error) {
      if (signal.aborted) return "stopped";
      journal.transcript(id).show({ kind: "notice", level: "error", text: messageOf(error) });
      return "failed";
    }
  }

  /** What is brought back from a worktree changes the user's own checkout. */
  private async restoreTargets(): Promise<RestoreTarget[]> {
    const { checkpoints } = await this.checkout();
    if (!this.journal.metadata.worktree) return [{ checkpoints }];
    return [
      { checkpoints: this.services.checkpoints, where: "Your checkout" },
      { checkpoints, where: "The worktree" },
    ];
  }

  /** Only a turn that ended well lets the next queued message go: after a stop or a failure, the user decides. */
  private afterTurn(end: TurnEnd): void {
    this.queue.turnEnded(end);
    const { next } = this.queue;
    if (end !== "done") this.background.holdReports();
    if (!next) return this.afterBackground();
    void this.begin((turn) => {
      this.queue.remove(next.id);
      return this.startTurn(turn, next.message);
    });
  }

  /** A running turn takes a report at its next step. Otherwise the report starts one, unless the user has stopped the last. */
  private afterBackground(): void {
    this.announce();
    if (this.running || !this.background.hasNews) return;
    if (this.lastEnd === "done") void this.resume();
    else this.background.holdReports();
  }

  worktree(): WorktreeCheckout | undefined {
    const { journal } = this;
    const stored = {
      get: () => journal.metadata.worktree!,
      set: (worktree: Worktree) => journal.setMetadata({ worktree }),
    };
    return journal.metadata.worktree && (this.worktreeCheckout ??= new WorktreeCheckout(this.services, stored));
  }

  async checkout(): Promise<Checkout> {
    return (await this.worktree()?.open()) ?? this.services;
  }

  private expectIdle(): void {
    if (this.running || this.background.list.length)
      throw new ToolError("The agent is working. Wait for it, or stop it first.");
  }

  private announce(): void {
    this.events.fire({ type: "state", state: this.state });
  }
}
