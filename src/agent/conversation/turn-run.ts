import { abortable } from "../../base/async";
import { messageOf, ToolError } from "../../base/errors";
import { shorten } from "../../base/words";
import type { Caller, UserChannel } from "../../host/caller";
import type { Role } from "../../services/knowledge/custom-roles";
import type { PromptSection } from "../../services/knowledge/guidance";
import type { ContextUse, Task, UserMessage } from "../../protocol/transcript";
import type { TurnEnd } from "../chat";
import { describeEnvironment, type AgentServices, type Checkout } from "../environment";
import { Agent } from "../loop/agent";
import { runAgent } from "../loop/graph";
import { Spending } from "../loop/spending";
import { delegate, roleNamed } from "../loop/subagents";
import { TurnPaused, type MessageHistory, type Transcript, type Turn } from "../loop/turn";
import type { ChatModel } from "../models/chat-model";
import { ModelError } from "../models/model-error";
import { noUsage } from "../models/cost";
import { fallbackModelSetting, roleModelsSetting } from "../models/settings";
import { allRoles } from "../roles";
import type { BackgroundAgents } from "./background";
import type { ConversationLock } from "./conversation-lock";
import { Intake, MessageBlocked } from "./intake";
import type { Journal } from "./journal";
import type { MessageQueue } from "./message-queue";
import { offerPlan } from "./plans";
import type { Metadata } from "./records";
import { interrupted } from "./replay";

/** Why a turn is aborted when the window closes. The user did not stop it, so it can be continued. */
export class Closing extends Error {
  override name = "AbortError";
}

export interface TurnParts {
  id: string;
  conversationId: string;
  signal: AbortSignal;
  services: AgentServices;
  checkout: Checkout;
  journal: Journal;
  queue: MessageQueue;
  lock: ConversationLock;
  background: BackgroundAgents;
  userFor(transcript: Transcript, parentId?: string): UserChannel;
}

/** One turn of a conversation, from the user's message to the agent's last answer. */
export class TurnRun implements Turn {
  readonly id: string;
  readonly conversationId: string;
  readonly signal: AbortSignal;
  readonly services: AgentServices;
  readonly checkout: Checkout;
  readonly readOnly: boolean;
  readonly transcript: Transcript;
  readonly spending: Spending;
  roles: Role[] = [];
  sections: PromptSection[] = [];
  private readonly journal: Journal;
  private readonly history: MessageHistory;
  private readonly models = new Map<string | undefined, Promise<ChatModel>>();
  private readonly intake: Intake;

  constructor(private readonly parts: TurnParts) {
    this.id = parts.id;
    this.conversationId = parts.conversationId;
    this.signal = parts.signal;
    this.services = parts.services;
    this.checkout = parts.checkout;
    this.journal = parts.journal;
    this.readOnly = this.journal.metadata.planMode;
    this.transcript = this.journal.transcript(this.id);
    this.history = this.journal.history(this.id);
    this.intake = new Intake(this, this.history, this.journal);
    const { journal } = this;
    const account = {
      get usage() {
        return journal.metadata.usage;
      },
      get capBase() {
        return journal.metadata.capBase;
      },
      update: (change: Partial<Metadata>) => journal.setMetadata(change),
    };
    this.spending = new Spending(this.services.host.settings, account, () => this.userFor(), this.signal);
  }

  get message(): UserMessage | undefined {
    const first = this.journal.contents.items.find(({ kind, turnId }) => kind === "user" && turnId === this.id);
    return first?.kind === "user" ? first.message : undefined;
  }

  /** Puts the user's message on record. That comes before anything that can fail, so that what they typed is kept. */
  async addUserMessage(message: UserMessage, isFirst: boolean): Promise<void> {
    this.transcript.show({ kind: "user", message });
    const source = this.history.messages.length ? "resume" : "startup";
    const started = isFirst
      ? await this.checkout.hooks.run("SessionStart", { subject: source, input: { source } }, this.callerFor("main"))
      : undefined;
    if (started?.context) this.history.add({ role: "note", text: `A hook says: ${started.context}` });
    await this.intake.take(message);
  }

  /** Goes on with a turn that failed or paused, with no more tools than it began with. */
  async resume(): Promise<TurnEnd> {
    const { message } = this;
    if (!message) return this.run();
    // A turn may have been cut off before its message reached the model.
    if (this.journal.contents.lastPromptedTurn === this.id) await this.intake.takeSkill(message);
    else await this.intake.take(message);
    return this.run();
  }

  /** Lets the agent work until it is done. A failure becomes a notice. */
  run(): Promise<TurnEnd> {
    return this.guarded(async (agent) => {
      await this.modelFor();
      const isAnswered =
        this.history.messages.findLast(({ role }) => role !== "system" && role !== "note")?.role === "assistant";
      if (!this.takeReports() && isAnswered) this.history.add({ role: "user", text: "Go on." });
      const answer = await runAgent(agent);
      if (this.readOnly) offerPlan(this.journal, this.id, answer);
    });
  }

  compact(): Promise<TurnEnd> {
    return this.guarded(async (agent) => {
      const model = await this.modelFor();
      if (!(await agent.step.summarize(model, model.contextTokens * 0.7, false)))
        this.transcript.show({ kind: "notice", level: "info", text: "The history is as short as it can be." });
      this.setContextUse(agent.step.contextUse(model));
    });
  }

  modelFor(role?: Role): Promise<ChatModel> {
    return this.model(role && (this.services.host.settings.get(roleModelsSetting)[role.name] ?? role.model));
  }

  async fallbackFor(failed: ChatModel): Promise<ChatModel | undefined> {
    const reference = this.services.host.settings.get(fallbackModelSetting);
    const model = reference ? await this.model(reference) : undefined;
    return model?.origin === failed.origin ? undefined : model;
  }

  delegate(role: string, assignment: string, parentId: string): Promise<string> {
    return delegate(this, role, assignment, parentId);
  }

  delegateInBackground(wanted: string, assignment: string, id: string): void {
    const role = roleNamed(this, wanted);
    const { background, lock } = this.parts;
    background.start({ id, role, assignment }, (signal) =>
      lock.run(async () => {
        // It belongs to this turn's undo, and outlives this turn's signal.
        const own = new TurnRun({ ...this.parts, signal });
        Object.assign(own, { roles: this.roles, sections: this.sections, readOnly: this.readOnly });
        let text = `${role} did not finish.`;
        try {
          return (text = await own.delegate(role, assignment, id));
        } finally {
          this.transcript.update(id, { text });
          this.transcript.show({
            kind: "notice",
            level: "info",
            text: `${role} has ${signal.aborted ? "been stopped" : "ended"} in the background.`,
          });
        }
      }),
    );
  }

  callerFor(agent: string, parentId?: string): Caller {
    const { conversationId, id: turnId, signal, readOnly } = this;
    return { agent, conversationId, turnId, user: this.userFor(parentId), signal, readOnly, inTurn: true };
  }

  userFor(parentId?: string): UserChannel {
    return this.parts.userFor(this.transcript, parentId);
  }

  updateTasks(changed: Task[], how: "merge" | "replace"): void {
    // A checklist that is all done makes way for the next one.
    const { tasks } = this.journal.metadata;
    const isFresh =
      how === "replace" ||
      tasks.every(({ id, status }) => status === "completed" && !changed.some((task) => task.id === id));
    this.journal.setMetadata({
      tasks: [...new Map([...(isFresh ? [] : tasks), ...changed].map((task) => [task.id, task])).values()],
    });
  }

  setContextUse(context: ContextUse): void {
    this.journal.setMetadata({ context });
  }

  async takeSteering(): Promise<boolean> {
    let isTaken = this.takeReports();
    for (let next; (next = this.parts.queue.nextSteering);) {
      const { id, message } = next;
      this.transcript.show({ kind: "user", message, steering: true });
      this.parts.queue.remove(id);
      try {
        await this.intake.take(message);
        isTaken = true;
      } catch (error) {
        if (!(error instanceof MessageBlocked)) throw error;
        this.transcript.show({ kind: "notice", level: "error", text: error.message });
      }
    }
    return isTaken;
  }

  private takeReports(): boolean {
    // A restore may have taken away the call that a report answers.
    const reports = this.parts.background.takeReports().filter(({ id }) => this.journal.contents.item(id));
    for (const { role, assignment, text } of reports)
      this.history.add({
        role: "note",
        text: `The subagent ${role} has ended its work in the background on "${shorten(assignment, 100)}". Its report:\n${text}`,
      });
    return reports.length > 0;
  }

  private model(reference?: string): Promise<ChatModel> {
    const model = this.models.get(reference) ?? this.services.models.open(reference, this.signal);
    this.models.set(reference, model);
    return abortable(model, this.signal);
  }

  private async guarded(work: (agent: Agent) => Promise<void>): Promise<TurnEnd> {
    const { guidance, mcp } = this.services;
    try {
      const [sections, roles] = await Promise.all([guidance.sections(), guidance.roles(), mcp.reload()]);
      this.sections = [...sections, { label: "Environment", text: describeEnvironment(this.checkout) }];
      this.roles = allRoles(roles);
      await work(new Agent(this, { history: this.history, skill: () => this.intake.skill }));
      return "done";
    } catch (error) {
      return this.failed(error);
    } finally {
      const { usage } = this.spending;
      if (usage !== noUsage) this.transcript.show({ kind: "usage", usage });
    }
  }

  private failed(error: unknown): TurnEnd {
    if (this.signal.aborted) {
      this.transcript.show(
        this.signal.reason instanceof Closing ? interrupted : { kind: "notice", level: "info", text: "Stopped." },
      );
      return "stopped";
    }
    if (error instanceof TurnPaused) {
      this.transcript.show({ kind: "notice", level: "warn", text: error.message, fix: "retry" });
      return "paused";
    }
    const cause = error instanceof ToolError ? error.cause : error;
    if (cause)
      this.services.host.log("error", cause instanceof Error ? (cause.stack ?? cause.message) : messageOf(cause));
    this.transcript.show({
      kind: "notice",
      level: "error",
      text: messageOf(error),
      fix: error instanceof ModelError ? error.fix : "retry",
    });
    return "failed";
  }
}
