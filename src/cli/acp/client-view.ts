// What an ACP client is shown of a conversation, and the questions that it is asked.
import { randomUUID } from "node:crypto";
import type {
  AgentContext,
  PermissionOption,
  RequestPermissionRequest,
  SessionUpdate,
  ToolCallContent,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import { abortable } from "../../base/async";
import type { UserChannel } from "../../host/caller";
import type { ConversationEvent, ConversationState, TranscriptItem } from "../../protocol/transcript";
import type { Session } from "../slash-commands";
import { diffsOf, textBlock, toolCallOf } from "./translate";

const yes: PermissionOption = { optionId: "once", name: "Allow", kind: "allow_once" };
const no: PermissionOption = { optionId: "deny", name: "Reject", kind: "reject_once" };

export class ClientView {
  private readonly shown = new Set<string>();
  private readonly diffs = new Map<string, ToolCallContent[]>();
  private speaking?: string;
  private lastState = { tasks: "[]", context: "" };
  private sending: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly client: AgentContext,
    private readonly session: Session,
  ) {}

  send(update: SessionUpdate): void {
    const sessionId = this.session.conversation.id;
    this.sending = this.client.notify("session/update", { sessionId, update }).catch(() => undefined);
  }

  /** Settles once all so far has been written. */
  async flush(): Promise<void> {
    await this.sending;
  }

  say(text: string): void {
    this.send({ sessionUpdate: "agent_message_chunk", content: textBlock(`\n\n${text}\n\n`) });
  }

  follow(event: ConversationEvent): void {
    if (event.type === "item") this.showItem(event.item);
    else if (event.type === "state") this.showState(event.state);
    else if (event.type === "delta" && event.id === this.speaking) this.showWords(event.field, event.text);
  }

  showItem(item: TranscriptItem, isReplay = false): void {
    const isNew = !this.shown.has(item.id);
    this.shown.add(item.id);
    if (item.kind === "tool") {
      const call = toolCallOf(item, this.session.core);
      const content = [...(this.diffs.get(item.id) ?? []), ...(call.content ?? [])];
      this.send(
        isNew
          ? { ...call, content, sessionUpdate: "tool_call" }
          : { ...call, content, sessionUpdate: "tool_call_update" },
      );
    }
    if (!isNew || item.parentId) return;
    if (item.kind === "user" && isReplay)
      this.send({ sessionUpdate: "user_message_chunk", content: textBlock(item.message.text) });
    // An error ends the prompt as the request's own error.
    if ((item.kind === "notice" && item.level !== "error") || (item.kind === "plan" && isReplay)) this.say(item.text);
    if (item.kind !== "assistant") return;
    this.speaking = item.id;
    this.showWords("reasoning", item.reasoning);
    this.showWords("text", item.text);
  }

  /** Gives the id of the option that was chosen. */
  async choose(
    toolCall: Partial<ToolCallUpdate>,
    options: PermissionOption[],
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const request: RequestPermissionRequest = {
      sessionId: this.session.conversation.id,
      toolCall: { toolCallId: randomUUID(), ...toolCall },
      options,
    };
    const { outcome } = await abortable(this.client.request("session/request_permission", request), signal);
    return outcome.outcome === "selected" ? outcome.optionId : undefined;
  }

  async confirm(title: string, detail: string, signal: AbortSignal): Promise<boolean> {
    return (
      (await this.choose({ title, content: [{ type: "content", content: textBlock(detail) }] }, [yes, no], signal)) ===
      "once"
    );
  }

  readonly user: UserChannel = {
    approve: async ({ tool, title, subject, reason, always }, signal) => {
      const forGood: PermissionOption[] = always
        ? [{ optionId: "always", name: `Always allow ${always}`, kind: "allow_always" }]
        : [];
      const content: ToolCallContent[] = [
        { type: "content", content: textBlock([title, reason].filter(Boolean).join("\n")) },
      ];
      const chosen = await this.choose(
        { toolCallId: this.runningCall(tool), title: subject, content },
        [yes, ...forGood, no],
        signal,
      );
      return { choice: chosen === "once" || (chosen === "always" && always) ? chosen : "deny" };
    },
    review: async (request, signal) => {
      const chosen = await this.choose(
        { ...this.withDiffs(request), title: request.label, kind: "edit" },
        [yes, no],
        signal,
      );
      return { accepted: chosen === "once" ? "all" : "none" };
    },
    showApplied: (request) => void this.withDiffs(request),
    ask: async (question, options, signal) => {
      if (!options.length) return undefined;
      const offered = options.map((name, at): PermissionOption => ({ optionId: `${at}`, name, kind: "allow_once" }));
      return options[Number(await this.choose({ title: question }, offered, signal))];
    },
  };

  private withDiffs(request: Parameters<UserChannel["review"]>[0]): ToolCallUpdate {
    const [toolCallId, content] = [this.runningCall(), diffsOf(request, this.session.core.workspace)];
    this.diffs.set(toolCallId, content);
    return { toolCallId, content };
  }

  private runningCall(name?: string): string {
    const running = (item: TranscriptItem): boolean =>
      item.kind === "tool" && item.status === "running" && (!name || item.name === name);
    return this.session.conversation.items.findLast(running)?.id ?? randomUUID();
  }

  private showWords(field: "text" | "reasoning", text: string): void {
    if (text)
      this.send({
        sessionUpdate: field === "text" ? "agent_message_chunk" : "agent_thought_chunk",
        content: textBlock(text),
      });
  }

  private showState({ tasks, context, usage }: ConversationState): void {
    const now = { tasks: JSON.stringify(tasks), context: JSON.stringify(context) };
    if (now.tasks !== this.lastState.tasks)
      this.send({
        sessionUpdate: "plan",
        entries: tasks.map(({ content, priority, status }) => ({ content, priority, status })),
      });
    if (context && now.context !== this.lastState.context)
      this.send({
        sessionUpdate: "usage_update",
        used: Math.round(context.parts.reduce((sum, { tokens }) => sum + tokens, 0)),
        size: context.limit,
        cost: usage.cost === undefined ? undefined : { amount: usage.cost, currency: "USD" },
      });
    this.lastState = now;
  }
}
