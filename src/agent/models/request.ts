import { setTimeout as sleep } from "node:timers/promises";
import { abortable } from "../../base/async";
import { patientFetch } from "../../base/network";
import type { OfferedTool } from "../../tools/tool";
import { estimateText, estimateTokens, type Message } from "../messages";
import { AnswerBuilder, type ModelAnswer } from "./answer-builder";
import type { ChatModel } from "./chat-model";
import { costOf, type TokenCounts } from "./cost";
import { explainFailure } from "./failures";
import { Exchange } from "./http";
import { ModelError, type Feature } from "./model-error";
import { portableTools, promptMessages, type Prompt } from "./prompt";
import { retriesSetting, stallTimeoutSetting } from "./settings";

export interface ModelRequest {
  system: string[];
  messages: readonly Message[];
  tools?: OfferedTool[];
  cacheKey?: string;
  signal: AbortSignal;
  onDelta?(field: "text" | "reasoning", text: string): void;
  /** What was streamed so far is void, and the request will be sent again. */
  onRetry?(notice: string): void;
  /** Called for each request that the provider took, however it ended. */
  onUsage?(counts: TokenCounts): void;
}

const firstBackoffMs = 1000;
const maxBackoffMs = 30_000;
/** A provider that asks for a longer wait is not waited for. */
const maxRetryAfterMs = 300_000;
/** A local server is silent while it loads its model and reads the prompt. */
const localPatience = 5;

/** The provider's counts. Where the stream ended before they came, they are estimated. */
function countsOf(answer: AnswerBuilder, { system, tools, messages }: ModelRequest): TokenCounts {
  const { inputTokens, outputTokens = 0, ...rest } = answer.counts ?? {};
  const written = estimateText(" ".repeat(answer.length));
  return {
    cachedTokens: 0,
    cacheWriteTokens: 0,
    ...rest,
    inputTokens: inputTokens || estimateText(JSON.stringify([system, tools])) + estimateTokens(messages),
    outputTokens: answer.hasEnded && outputTokens ? outputTokens : Math.max(outputTokens, written),
  };
}

async function attempt(model: ChatModel, request: ModelRequest, prompt: Prompt): Promise<ModelAnswer> {
  const { provider, model: name } = model.target;
  const isLocal = provider.isLocal || provider.id === "local";
  const patienceMs = model.host.settings.get(stallTimeoutSetting) * (isLocal ? localPatience : 1);
  // A controller for each request, since SDKs leave their listeners on the signal that they are given.
  const ended = new AbortController();
  const stop = (): void => ended.abort(request.signal.reason);
  request.signal.throwIfAborted();
  request.signal.addEventListener("abort", stop);
  const stall = setTimeout(
    () => ended.abort(new ModelError(`${name} was silent for ${patienceMs / 1000} s.`, "transient", "retry")),
    patienceMs,
  );
  const exchange = new Exchange(ended.signal, () => stall.refresh(), isLocal ? patientFetch : fetch);
  const answer = new AnswerBuilder((field, text) => ended.signal.aborted || request.onDelta?.(field, text));
  try {
    await abortable(model.api.stream(model, prompt, answer, exchange), ended.signal);
    ended.signal.throwIfAborted();
  } catch (error) {
    request.signal.throwIfAborted();
    const cause: unknown = ended.signal.aborted ? ended.signal.reason : (exchange.failure ?? error);
    const failure = explainFailure(cause, model.target, { model: name, wasAccepted: exchange.wasAccepted });
    if (failure.fix === "set-key") model.options.onKeyChecked(false);
    throw failure;
  } finally {
    clearTimeout(stall);
    request.signal.removeEventListener("abort", stop);
    ended.abort();
    if (exchange.wasAccepted) {
      const counts = countsOf(answer, request);
      request.onUsage?.({ ...counts, cost: costOf(counts, model.price) });
    }
  }
  model.options.onKeyChecked(true);
  const usedIds = request.messages.flatMap((one) => (one.role === "assistant" ? one.calls.map(({ id }) => id) : []));
  return answer.finish(name, model.origin, new Set(usedIds));
}

/** The feature to leave out of the next try, if the provider's refusal names one that this request can do without. */
function refusedFeature({ details }: ModelError, model: ChatModel, prompt: Prompt): Feature | undefined {
  const hasImages = prompt.messages.some((message) => message.role === "user" && message.images.length);
  return details.refused?.find((feature) => model.canGoWithout(feature) && (feature !== "images" || hasImages));
}

/** Streams one answer. A failure that may pass is tried again with backoff; any other throws a `ModelError`. */
export async function requestAnswer(model: ChatModel, request: ModelRequest): Promise<ModelAnswer> {
  const retries = model.host.settings.get(retriesSetting);
  const { cacheKey, tools = [], messages } = request;
  const system = request.system.filter(Boolean);
  const dropped: Feature[] = [];
  for (let retry = 1; ;) {
    const prompt = { system, cacheKey, tools: portableTools(tools, model), messages: promptMessages(messages, model) };
    try {
      return await attempt(model, request, prompt);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      const feature = refusedFeature(error, model, prompt);
      if (feature) {
        model.host.log("info", `${error.message} Trying without ${feature}.`);
        dropped.push(feature);
        await model.goWithout(feature);
        continue;
      }
      if (error.kind !== "transient" || retry > retries) {
        // Leaving them out did not help, so they were not the cause.
        if (error.kind === "final") for (const innocent of dropped) model.options.refused.delete(innocent);
        throw error;
      }
      const backoffMs = Math.min(firstBackoffMs * 2 ** (retry - 1), maxBackoffMs) * (1 + Math.random() / 4);
      const waitMs = error.details.retryAfterMs ?? backoffMs;
      if (waitMs > maxRetryAfterMs) {
        const message = `${error.message.slice(0, -1)}, and asks to wait ${Math.ceil(waitMs / 60_000)} minutes.`;
        throw new ModelError(message, "transient", "retry");
      }
      request.onRetry?.(
        `${error.message} Trying again in ${Math.max(1, Math.round(waitMs / 1000))} s (${retry} of ${retries}).`,
      );
      retry++;
      await sleep(waitMs, undefined, { signal: request.signal });
    }
  }
}
