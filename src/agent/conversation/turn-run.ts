import { abortable } from "../../base/async";
import { messageOf, ToolError } from "../../base/errors";
import type { UserChannel } from "../../host/caller";
import type { Role } from "../../knowledge/custom-roles";
import type { PromptSection } from "../../knowledge/guidance";
import type { ToolScope } from "../../pipeline/role-filter";
import type { ContextUse, Task, Usage, UserMessage } from "../../protocol/transcript";
import type { TurnEnd } from "../chat";
import { describeEnvironment, type AgentServices, type WorkPlace } from "../environment";
import { Agent } from "../loop/agent";
import { runGraph } from "../loop/graph";
import { TurnPaused, type History, type Stage, type Turn } from "../loop/turn";
import { estimateTokens } from "../messages";
import { openChatModel, type ChatModel } from "../models/chat-model";
import { ModelError } from "../models/model-error";
import { addUsage, noUsage } from "../models/prices";
import { fallbackModelSetting, roleModelsSetting, spendingCapSetting } from "../models/settings";
import { allRoles } from "../roles";
import type { Journal } from "./journal";

export interface TurnParts {
  id: string;
  conversationId: string;
  signal: AbortSignal;
  services: AgentServices;
  place: WorkPlace;
  journal: Journal;
  userFor(stage: Stage, parentId?: string): UserChannel;
}

const goOn = "Continue";
const dollars = (amount: number): string => `$${amount.toFixed(amount < 0.1 ? 3 : 2)}`;

/** One turn of a conversation, from the user's message to the agent's last answer. */
export class TurnRun implements Turn {
  readonly id: string;
  readonly conversationId: string;
  readonly signal: AbortSignal;
  readonly services: AgentServices;
  readonly place: WorkPlace;
  readonly readOnly: boolean;
  readonly stage: Stage;
  roles: Role[] = [];
  sections: PromptSection[] = [];
  private readonly journal: Journal;
  private readonly history: History;
  private readonly models = new Map<string | undefined, Promise<ChatModel>>();
  private scope: ToolScope;
  private usage = noUsage;
  private capQuestion?: Promise<void>;

  constructor(private readonly parts: TurnParts) {
    this.id = parts.id;
    this.conversationId = parts.conversationId;
    this.signal = parts.signal;
    this.services = parts.services;
    this.place = parts.place;
    this.journal = parts.journal;
    this.readOnly = this.journal.facts.planMode;
    this.stage = this.journal.stage(this.id);
    this.history = this.journal.history(this.id);
  }

  /** Puts the user's message on record. That comes before anything that can fail, so that what they typed is kept. */
  async hear(message: UserMessage, forModel = message.text): Promise<void> {
    this.stage.show({ kind: "user", message });
    this.addToHistory(message, (await this.takeSkill(message)) ?? forModel);
  }

  /** Goes on with a turn that failed or paused, with no more tools than it began with. */
  async resume(): Promise<TurnEnd> {
    const first = this.journal.contents.items.find(({ kind, turnId }) => kind === "user" && turnId === this.id);
    if (first?.kind === "user") await this.takeSkill(first.message);
    return this.run();
  }

  /** Lets the agent work until it is done. A failure becomes a notice. */
  run(): Promise<TurnEnd> {
    return this.guarded(async (agent) => {
      const { client } = await this.modelFor();
      if (this.history.messages.at(-1)?.role === "assistant") this.history.add({ role: "user", text: "Go on." });
      do await runGraph(agent, client(this.signal), this.roles);
      while (this.takeSteering());
      if (!this.readOnly || !agent.lastWords.trim()) return;
      // The plan takes the place of the answer that streamed in, since the user is to edit it there.
      const streamed = this.journal.contents.items.findLast(({ kind, parentId }) => kind === "assistant" && !parentId);
      if (streamed) this.stage.update(streamed.id, { text: "" });
      this.stage.show({ kind: "plan", text: agent.lastWords, status: "waiting" });
    });
  }

  compact(): Promise<TurnEnd> {
    return this.guarded(async (agent) => {
      const model = await this.modelFor();
      const before = estimateTokens(this.history.messages);
      await agent.step.summarize(model, model.contextTokens * 0.7, false);
      if (estimateTokens(this.history.messages) >= before)
        this.stage.show({ kind: "notice", level: "info", text: "The history is as short as it can be." });
      this.noteContext(agent.step.contextUse(model, agent.tools()));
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

  userFor(parentId?: string): UserChannel {
    return this.parts.userFor(this.stage, parentId);
  }

  /** Agents that reach the cap together share one question, and a no holds for the rest of the turn. */
  async mayGoOn(): Promise<void> {
    const cap = this.services.host.settings.get(spendingCapSetting);
    const { usage, capBase } = this.journal.facts;
    const spent = usage.cost ?? 0;
    if (!cap || spent < capBase + cap) return;
    const question = `This conversation has cost ${dollars(spent)}, and has reached its spending cap. Go on for another ${dollars(cap)}?`;
    await (this.capQuestion ??= this.userFor()
      .ask(question, [goOn, "Stop"], this.signal)
      .then((answer) => {
        if (!/^(continue|go on|y(es)?|ok)\b/i.test(answer?.trim() ?? ""))
          throw new TurnPaused(`Paused at the spending cap, after ${dollars(spent)}.`);
        this.journal.setFacts({ capBase: spent });
        this.capQuestion = undefined;
      }));
  }

  spend(usage: Usage): void {
    if (usage.cost === undefined && this.usage === noUsage && this.services.host.settings.get(spendingCapSetting)) {
      this.services.host.notify(
        "warn",
        "The spending cap cannot count this model, whose price is not known. Give it in codebuddy.model.prices.",
      );
    }
    this.usage = addUsage(this.usage, usage);
    this.journal.setFacts({ usage: addUsage(this.journal.facts.usage, usage) });
  }

  noteTasks(changed: Task[]): void {
    // A checklist that is all done makes way for the next one.
    const { tasks } = this.journal.facts;
    const isFresh = tasks.every(({ id, status }) => status === "completed" && !changed.some((task) => task.id === id));
    this.journal.setFacts({
      tasks: [...new Map([...(isFresh ? [] : tasks), ...changed].map((task) => [task.id, task])).values()],
    });
  }

  noteContext(context: ContextUse): void {
    this.journal.setFacts({ context });
  }

  takeSteering(): boolean {
    const { queued } = this.journal.facts;
    const steering = queued.filter(({ steer }) => steer);
    for (const { message } of steering) {
      this.stage.show({ kind: "user", message, steering: true });
      this.addToHistory(message, message.text);
    }
    if (steering.length) this.journal.setFacts({ queued: queued.filter(({ steer }) => !steer) });
    return steering.length > 0;
  }

  /** Narrows the tools as the skill that a message names asks, and gives its instructions. */
  private async takeSkill({ text }: UserMessage): Promise<string | undefined> {
    const skill = await this.services.guidance.skillFor(text).catch(() => undefined);
    this.scope = skill?.scope;
    return skill?.text;
  }

  private addToHistory({ attachments = [], images }: UserMessage, text: string): void {
    const attached = attachments.map(
      ({ label, text: content }) => `\n\n<attachment name=${JSON.stringify(label)}>\n${content}\n</attachment>`,
    );
    this.history.add({ role: "user", text: text + attached.join(""), images });
  }

  private model(reference?: string): Promise<ChatModel> {
    const { models, host } = this.services;
    const model =
      this.models.get(reference) ??
      models.resolve(reference, this.signal).then((target) => openChatModel(target, host));
    this.models.set(reference, model);
    return abortable(model, this.signal);
  }

  private async guarded(work: (agent: Agent) => Promise<void>): Promise<TurnEnd> {
    const { guidance, mcp } = this.services;
    const loadedTools = new Set(this.journal.facts.loadedTools);
    try {
      const [sections, roles] = await Promise.all([guidance.sections(), guidance.roles(), mcp.reload()]);
      this.sections = [...sections, { label: "Instructions", text: describeEnvironment(this.place) }];
      this.roles = allRoles(roles);
      await work(new Agent(this, { history: this.history, scope: this.scope, loadedTools }));
      return "done";
    } catch (error) {
      return this.failed(error);
    } finally {
      if ([...loadedTools].join() !== this.journal.facts.loadedTools.join())
        this.journal.setFacts({ loadedTools: [...loadedTools] });
      if (this.usage !== noUsage) this.stage.show({ kind: "usage", usage: this.usage });
    }
  }

  private failed(error: unknown): TurnEnd {
    if (this.signal.aborted) {
      this.stage.show({ kind: "notice", level: "info", text: "Stopped." });
      return "stopped";
    }
    if (error instanceof TurnPaused) {
      this.stage.show({ kind: "notice", level: "warn", text: error.message, fix: "retry" });
      return "paused";
    }
    const cause = error instanceof ToolError ? error.cause : error;
    if (cause)
      this.services.host.log("error", cause instanceof Error ? (cause.stack ?? cause.message) : messageOf(cause));
    this.stage.show({
      kind: "notice",
      level: "error",
      text: messageOf(error),
      fix: error instanceof ModelError ? error.fix : "retry",
    });
    return "failed";
  }
}
