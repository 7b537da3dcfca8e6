import path from "node:path";
import type {
  AgentContext,
  ContentBlock,
  ListSessionsResponse,
  NewSessionRequest,
  SessionModeState,
  StopReason,
} from "@agentclientprotocol/sdk";
import type { Conversation } from "../../agent/chat";
import type { Core } from "../../app/core";
import { createCore } from "../../app/create-core";
import { ToolError } from "../../base/errors";
import type { Host } from "../../host/host";
import { mcpServers } from "../../pipeline/settings";
import { approvalModes } from "../../protocol/permissions";
import type { GlobalOptions } from "../cli";
import { applyAgentOptions, type AgentOptions } from "../conversation-options";
import { createHeadlessHost } from "../headless-host";
import { commandIn, commonCommands, offeredCommands } from "../slash-commands";
import { ClientView } from "./client-view";
import { messageOfPrompt, serverSettings } from "./translate";

const availableModes = [
  { id: "ask", name: "Ask", description: "Edits wait for review, and commands for approval" },
  { id: "auto", name: "Auto", description: "What can be undone runs without asking" },
  { id: "full", name: "Full", description: "Nothing asks" },
  { id: "plan", name: "Plan", description: "Only reads, and ends with a plan" },
];

export async function listSessions(folder: string): Promise<ListSessionsResponse> {
  const core = await createCore(createHeadlessHost({ workspace: folder, trustWorkspace: false, env: process.env }));
  try {
    const all = await (await core.conversations()).list();
    const cwd = path.resolve(folder);
    return {
      sessions: all.map(({ id, title, updated }) => ({
        sessionId: id,
        cwd,
        title,
        updatedAt: new Date(updated).toISOString(),
      })),
    };
  } finally {
    await core.dispose();
  }
}

/** One conversation of an ACP client. Each has its own core, since its folder, mode and MCP servers are its own. */
export class AcpSession {
  private readonly view: ClientView;
  private stop = new AbortController();

  private constructor(
    client: AgentContext,
    readonly core: Core,
    readonly conversation: Conversation,
  ) {
    this.view = new ClientView(client, this);
    conversation.answerThrough(this.view.user);
    conversation.onEvent((event) => this.view.follow(event));
    // A client takes no update for a session before it has the answer that names it.
    setImmediate(() => void this.offerCommands().catch(() => undefined));
  }

  static async open(
    client: AgentContext,
    request: NewSessionRequest & { sessionId?: string },
    options: GlobalOptions & AgentOptions,
  ): Promise<AcpSession> {
    const { trustWorkspace = false } = options;
    const headless = createHeadlessHost({ workspace: request.cwd, trustWorkspace, env: process.env });
    const { settings } = headless;
    settings.override(mcpServers, { ...settings.get(mcpServers), ...serverSettings(request.mcpServers) });
    let session: AcpSession | undefined = undefined;
    const host: Host = {
      ...headless,
      notify: (level, message) => (session ? session.view.say(message) : headless.notify(level, message)),
      confirm: async (question, detail) =>
        trustWorkspace ||
        ((await session?.view.confirm(question, detail, session.stop.signal).catch(() => false)) ?? false),
    };
    const core = await createCore(host);
    try {
      applyAgentOptions(core, options);
      const conversations = await core.conversations();
      session = new AcpSession(
        client,
        core,
        await (request.sessionId ? conversations.open(request.sessionId) : conversations.create()),
      );
      return session;
    } catch (error) {
      await core.dispose();
      throw error;
    }
  }

  get id(): string {
    return this.conversation.id;
  }

  get modes(): SessionModeState {
    return { availableModes, currentModeId: this.conversation.state.planMode ? "plan" : this.core.gate.state.mode };
  }

  setMode(id: string): void {
    const mode = approvalModes.find((known) => known === id);
    if (!mode && id !== "plan") throw new ToolError(`There is no mode "${id}".`);
    this.conversation.setPlanMode(!mode);
    this.core.gate.choose({ mode });
  }

  async replay(): Promise<void> {
    for (const item of this.conversation.items) this.view.showItem(item, true);
    await this.view.flush();
  }

  async prompt(blocks: ContentBlock[]): Promise<StopReason> {
    const { conversation, core, view } = this;
    const { signal } = (this.stop = new AbortController());
    const message = messageOfPrompt(blocks, core.workspace);
    const [command, rest = ""] = commandIn(message.text, commonCommands) ?? [];
    try {
      if (command) {
        const said = await command.run(this, rest);
        if (said) view.say(said);
        return "end_turn";
      }
      if (!conversation.items.length && core.gate.state.awaitsConfirmation) await core.gate.confirmWorkspace();
      signal.throwIfAborted();
      void conversation.send(message);
      let end = await conversation.settled();
      if (await this.isPlanApproved(signal)) end = await conversation.settled();
      const failure = conversation.items.findLast((item) => item.kind === "notice" && item.level === "error");
      if (end === "failed") throw new ToolError(failure?.kind === "notice" ? failure.text : "The turn failed.");
      return end === "stopped" || signal.aborted ? "cancelled" : "end_turn";
    } catch (error) {
      if (signal.aborted) return "cancelled";
      throw error;
    } finally {
      await view.flush();
    }
  }

  async cancel(): Promise<void> {
    this.stop.abort();
    await this.conversation.stop("all");
  }

  async close(): Promise<void> {
    await this.cancel();
    await this.core.dispose();
  }

  private async isPlanApproved(signal: AbortSignal): Promise<boolean> {
    const plan = this.conversation.items.findLast(({ kind }) => kind === "plan");
    if (plan?.kind !== "plan" || plan.status !== "waiting") return false;
    const approved = await this.view.confirm("Carry out this plan?", plan.text, signal);
    this.conversation.answer(plan.id, { kind: "plan", approved, text: plan.text });
    if (approved) this.view.send({ sessionUpdate: "current_mode_update", currentModeId: this.modes.currentModeId });
    return approved;
  }

  private async offerCommands(): Promise<void> {
    const availableCommands = await offeredCommands(this.core, commonCommands);
    this.view.send({ sessionUpdate: "available_commands_update", availableCommands });
  }
}
