import { count } from "../../base/words";
import type { ContextUse } from "../../protocol/transcript";
import { estimateText, estimateTokens, type Message } from "../messages";
import type { ModelAnswer } from "../models/answer-builder";
import type { ChatModel } from "../models/chat-model";
import { ModelError } from "../models/model-error";
import { imageProblem } from "../models/prompt";
import { requestAnswer, type ModelRequest } from "../models/request";
import { compactAtSetting } from "../models/settings";
import { summaryPrompt, withToolNames } from "../prompts";
import type { Agent } from "./agent";
import { clipToFit, compact, type Summarizer } from "./compaction";
import { resultsToMask } from "./masking";

/** History is shortened when the request fills this much of the window. The rest is for the answer. */
const fullShare = 0.8;
const minimumRoom = 500;
const maxShrinks = 4;
/** The parts of the system prompt that the context meter shows by themselves. */
const meteredSections = ["Skills", "Rules", "Memory"];

/** Gets one agent's next answer: it fits the history into the window, streams to the chat, and falls back if it must. */
export class ModelStep {
  private fallback?: ChatModel;
  /** The provider's count of the last request, divided by our estimate of it. */
  private calibration = 1;

  constructor(private readonly agent: Agent) {}

  async next(): Promise<ModelAnswer & { model: ChatModel }> {
    const { turn, role } = this.agent;
    for (let shrinks = 0; ;) {
      const model = this.fallback ?? (await turn.modelFor(role));
      await turn.spending.checkCap(model);
      await this.fit(model);
      try {
        return { ...(await this.stream(model)), model };
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        if (error.kind === "too_long" && shrinks++ < maxShrinks && (await this.shrink(model, error))) continue;
        if (error.kind === "stale_reasoning" && this.dropReasoning()) continue;
        const other = this.fallback ? undefined : await turn.fallbackFor(model);
        if (!other) throw error;
        this.agent.notice("warn", `${error.message} Going on with ${other.target.model}.`);
        this.fallback = other;
      }
    }
  }

  /** Replaces the older history, or with `keepNewest` off all of it, by a summary. Says whether that made it shorter. */
  async summarize(model: ChatModel, room: number, keepNewest = true): Promise<boolean> {
    const { history, context } = this.agent;
    await context.update(model.family);
    const before = history.messages;
    const wasShortened = this.replaceHistory(await compact(before, room, this.summarizer(model), keepNewest));
    await context.update(model.family);
    if (wasShortened) context.reintroduce(before);
    return wasShortened;
  }

  contextUse(model: ChatModel): ContextUse {
    const { context, history } = this.agent;
    const tokensOf = (isWanted: (message: Message) => boolean): number =>
      estimateTokens(history.messages.filter(isWanted));
    const sections = Map.groupBy(context.system?.sections.filter(({ text }) => text) ?? [], ({ label }) =>
      meteredSections.includes(label) ? label : "Instructions",
    );
    const parts = [
      ...[...sections].map(([label, own]) => ({ label, tokens: estimateText(own.map(({ text }) => text).join()) })),
      { label: "Tools", tokens: estimateText(JSON.stringify(context.tools(model.family))) },
      { label: "Messages", tokens: tokensOf(({ role }) => role !== "tool") },
      { label: "Tool results", tokens: tokensOf(({ role }) => role === "tool") },
    ];
    return {
      limit: model.contextTokens,
      parts: parts.map(({ label, tokens }) => ({ label, tokens: Math.round(tokens * this.calibration) })),
    };
  }

  /** Hides old results when that pays, and summarizes when the history is too long all the same. */
  private async fit(model: ChatModel): Promise<void> {
    const { history, context } = this.agent;
    await context.update(model.family);
    const room = this.roomIn(model);
    const old = resultsToMask(history.messages, room);
    if (old.length) {
      history.mask(old);
      this.agent.notice(
        "info",
        `${count(old.length, "old tool result")} hidden from the model, which can read any of them again.`,
      );
    }
    if (estimateTokens(history.messages) > room) await this.summarize(model, room);
  }

  private summarizer(model: ChatModel): Summarizer {
    const write = async (request: ModelRequest): Promise<string | undefined> => {
      try {
        const { message, isCut } = await this.ask(model, request);
        return isCut || message.calls.length ? undefined : message.text.trim() || undefined;
      } catch (error) {
        if (error instanceof ModelError && ["too_long", "stale_reasoning"].includes(error.kind)) return undefined;
        throw error;
      }
    };
    const request = this.request(model);
    const asked: Message = { role: "note", text: summaryPrompt };
    return {
      inPlace: async () =>
        this.estimate(model) < model.contextTokens * 0.95
          ? write({ ...request, messages: [...request.messages, asked] })
          : undefined,
      fromTranscript: (text) =>
        write({ system: [summaryPrompt], messages: [{ role: "user", text }], signal: request.signal }),
    };
  }

  /** The estimated tokens that the history may take. */
  private roomIn(model: ChatModel): number {
    const fixed = this.estimate(model) - estimateTokens(this.agent.history.messages);
    const room = (model.contextTokens * fullShare) / this.calibration - fixed;
    const wanted = model.host.settings.get(compactAtSetting) || Infinity;
    if (room >= minimumRoom) return Math.min(room, Math.max(wanted / this.calibration - fixed, minimumRoom));
    const sizes = `the instructions and tools alone take about ${count(fixed, "token")} of ${model.contextTokens.toLocaleString("en-US")}`;
    throw new ModelError(
      `The context window of ${model.target.model} is too small: ${sizes}, so raise codebuddy.model.contextTokens or pick another model.`,
      "final",
      "pick-model",
    );
  }

  private estimate(model: ChatModel): number {
    return Math.round(this.contextUse(model).parts.reduce((sum, { tokens }) => sum + tokens, 0) / this.calibration);
  }

  /** The provider knows its window better than we do. Says whether the request got any smaller. */
  private async shrink(model: ChatModel, error: ModelError): Promise<boolean> {
    const { history } = this.agent;
    const before = estimateTokens(history.messages);
    // What was just refused does not fit, whatever the catalogue says.
    model.contextTokens = Math.min(model.contextTokens, error.details.contextLimit ?? Infinity);
    const room = Math.min(before * 0.6, this.roomIn(model));
    const results = estimateTokens(history.messages.filter(({ role }) => role === "tool"));
    if (before - results < room / 2) return this.replaceHistory(clipToFit(history.messages, room));
    const { fromTranscript } = this.summarizer(model);
    return this.replaceHistory(await compact(history.messages, room, { fromTranscript }));
  }

  /** Takes signed reasoning out of the history, after the provider has refused it. Says whether there was any. */
  private dropReasoning(): boolean {
    const { history } = this.agent;
    if (!history.messages.some((message) => message.role === "assistant" && message.native)) return false;
    history.replace(
      history.messages.map((message) => (message.role === "assistant" ? { ...message, native: undefined } : message)),
    );
    return true;
  }

  private replaceHistory(messages: Message[]): boolean {
    const { history } = this.agent;
    const [before, after] = [estimateTokens(history.messages), estimateTokens(messages)];
    if (after >= before) return false;
    history.replace(messages);
    this.agent.notice(
      "info",
      `The history was shortened from about ${count(before, "token")} to ${after.toLocaleString("en-US")}. The chat keeps all of it.`,
    );
    return true;
  }

  private request(model: ChatModel): ModelRequest {
    const { context, history, turn, name } = this.agent;
    const [instructions = "", ...rest] = context.system?.sections.map(({ text }) => text).filter(Boolean) ?? [];
    return {
      system: [withToolNames(instructions, turn.checkout.tools.builtIn, model.family), rest.join("\n\n")],
      messages: [...history.messages],
      tools: context.tools(model.family),
      cacheKey: `${turn.conversationId}-${name}`.slice(0, 64),
      signal: turn.signal,
    };
  }

  private async stream(model: ChatModel): Promise<ModelAnswer> {
    const { turn, name, parentId, history } = this.agent;
    const { transcript, signal } = turn;
    let row: { id: string; text: string } | undefined;
    const closeRow = (change = {}): void => {
      if (row) transcript.update(row.id, { streaming: false, ...change });
      row = undefined;
    };
    const estimate = this.estimate(model);
    try {
      const answer = await this.ask(model, {
        ...this.request(model),
        onDelta: (field, text) => {
          row ??= {
            id: transcript.show({ kind: "assistant", agent: name, parentId, text: "", reasoning: "", streaming: true }),
            text: "",
          };
          if (field === "text") row.text += text;
          transcript.append(row.id, field, text);
        },
        onRetry: (notice) => {
          closeRow({ text: "", reasoning: "" });
          this.agent.notice("warn", notice);
        },
        // Never below our own estimate: a server that cuts prompts, or counts only what it had not cached, reports too few.
        onUsage: ({ inputTokens }) => void (this.calibration = Math.min(2, Math.max(1, inputTokens / estimate))),
      });
      this.reportLeftOutImages(model);
      return answer;
    } catch (error) {
      if (signal.aborted && row?.text.trim())
        history.add({ role: "assistant", text: `${row.text}\n[stopped by the user]`, calls: [] });
      throw error;
    } finally {
      closeRow();
    }
  }

  /** Tells the user of the images since the model's last answer that it was not sent. The prompt tells the model. */
  private reportLeftOutImages(model: ChatModel): void {
    const { messages } = this.agent.history;
    const fresh = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const images = fresh.flatMap((message) => ("images" in message && message.images) || []);
    for (const problem of new Set(images.flatMap((image) => imageProblem(image, model) ?? [])))
      this.agent.notice("warn", `An image was left out: ${problem}.`);
  }

  private ask(model: ChatModel, request: ModelRequest): Promise<ModelAnswer> {
    return requestAnswer(model, {
      onRetry: (notice) => this.agent.notice("warn", notice),
      ...request,
      onUsage: (counts) => {
        this.agent.turn.spending.add(model, counts);
        request.onUsage?.(counts);
      },
    });
  }
}
