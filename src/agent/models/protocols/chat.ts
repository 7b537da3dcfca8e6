// Chat Completions, as OpenAI and the many servers that copy it speak it.
import type {
  ChatCompletionChunk,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import { sha256 } from "../../../base/hash";
import type { AssistantMessage } from "../../messages";
import type { AnswerBuilder, Ending } from "../answer-builder";
import type { ChatModel } from "../chat-model";
import type { Exchange } from "../http";
import type { Prompt, PromptMessage } from "../prompt";
import { dataUrl, usualImageTypes, type ModelApi } from "./api";
import { openAiClient } from "./openai-client";

const openAiEndings: Record<NonNullable<ChatCompletionChunk.Choice["finish_reason"]>, Ending> = {
  stop: "complete",
  tool_calls: "complete",
  function_call: "complete",
  length: "length",
  content_filter: "refused",
};
const endings: Record<string, Ending> = {
  ...openAiEndings,
  refusal: "refused",
  // The words of other servers: Together, gateways to Claude, Mistral, OpenRouter, DeepSeek and GLM.
  eos: "complete",
  end_turn: "complete",
  model_length: "length",
  error: "retry",
  insufficient_system_resource: "retry",
  network_error: "retry",
  sensitive: "refused",
  model_context_window_exceeded: "overflow",
};

/** OpenRouter's form of reasoning. It streams in pieces, and must come back whole. */
interface ReasoningDetail {
  type: string;
  index?: number;
  text?: string;
  summary?: string;
  signature?: string | null;
}

/** What other servers add to OpenAI's chunks. */
interface MoreDelta {
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: ReasoningDetail[];
}
interface MoreCall {
  extra_content?: { google?: { thought_signature?: string } };
}
interface MoreUsage {
  cost?: number;
  prompt_cache_hit_tokens?: number;
}

/** OpenAI takes at most 40 characters, and another provider's id may be longer. */
const shortId = (id: string): string => (id.length > 40 ? `call_${sha256(id).slice(0, 24)}` : id);

function toAssistant({ text, calls, native }: AssistantMessage, model: ChatModel): ChatCompletionMessageParam {
  const { provider, model: name } = model.target;
  // DeepSeek wants the field on every answer, also on one that another model wrote.
  const needsReasoning = provider.id === "deepseek" || (/deepseek/i.test(name) && provider.id !== "groq");
  const tool_calls = calls.map(({ id, name, args }) => ({
    id: shortId(id),
    type: "function" as const,
    function: { name, arguments: JSON.stringify(args) },
    ...(native?.signatures?.[id] && { extra_content: { google: { thought_signature: native.signatures[id] } } }),
  }));
  return {
    role: "assistant",
    content: text,
    tool_calls: calls.length ? tool_calls : undefined,
    ...(needsReasoning && { reasoning_content: "" }),
    ...native?.extras,
  };
}

/** With `asParts` all text is in parts, so that moving a cache marker changes nothing else. */
function toMessages(message: PromptMessage, model: ChatModel, asParts: boolean): ChatCompletionMessageParam[] {
  const parts = (text: string): { type: "text"; text: string }[] => [{ type: "text", text }];
  switch (message.role) {
    case "user": {
      const { text } = message;
      const images = message.images.map((image) => ({
        type: "image_url" as const,
        image_url: { url: dataUrl(image) },
      }));
      return [{ role: "user", content: images.length || asParts ? [...images, ...parts(text || "(no text)")] : text }];
    }
    case "assistant":
      return [toAssistant(message, model)];
    case "tool":
      return message.results.map(({ callId, text }) => ({
        role: "tool",
        tool_call_id: shortId(callId),
        content: asParts ? parts(text) : text,
      }));
    case "added-tools":
      return [];
  }
}

function toRequest(model: ChatModel, prompt: Prompt): ChatCompletionCreateParamsStreaming {
  const { provider, model: name } = model.target;
  // Through a gateway, Claude caches only up to a marker. So do Qwen's models on OpenRouter.
  const needsMarkers = /claude/i.test(name) || (provider.id === "openrouter" && /^qwen\/|^openrouter\//.test(name));
  const marks = needsMarkers && prompt.tools.length > 0 && model.supports("cacheControl");
  const text = prompt.system.join("\n\n");
  const system: ChatCompletionMessageParam[] = text
    ? [{ role: "system", content: marks ? [{ type: "text", text }] : text }]
    : [];
  const messages = [...system, ...prompt.messages.flatMap((message) => toMessages(message, model, marks))];
  for (const { content } of marks ? [...system, ...messages.slice(-1)] : [])
    if (Array.isArray(content)) Object.assign(content.at(-1) ?? {}, { cache_control: { type: "ephemeral" } });
  // Recent GPT models take tools here only with reasoning off. That is the last resort where there is no Responses API.
  const effort = model.supports("chatApi") ? model.effort : "none";
  const tools = prompt.tools.map(({ name, description, schema }) => ({
    type: "function" as const,
    function: { name, description, parameters: schema },
  }));
  return {
    model: name,
    stream: true,
    stream_options: model.supports("streamUsage") ? { include_usage: true } : undefined,
    messages,
    tools: tools.length ? tools : undefined,
    ...(provider.id === "openrouter" ? effort && { reasoning: { effort } } : { reasoning_effort: effort }),
    // GLM holds a call back until it is whole unless it is told to stream it.
    ...(provider.id === "glm" && tools.length > 0 && { tool_stream: true }),
  };
}

function addDetail(details: ReasoningDetail[], piece: ReasoningDetail): void {
  const last = details.at(-1);
  const field = piece.type === "reasoning.text" ? "text" : piece.type === "reasoning.summary" ? "summary" : undefined;
  if (!field || last?.type !== piece.type || last.index !== piece.index || last.signature)
    return void details.push({ ...piece });
  last[field] = (last[field] ?? "") + (piece[field] ?? "");
  if (piece.signature) last.signature = piece.signature;
}

async function read(
  chunks: AsyncIterable<ChatCompletionChunk>,
  answer: AnswerBuilder,
  exchange: Exchange,
): Promise<void> {
  const details: ReasoningDetail[] = [];
  let [reasoning, refusal] = ["", ""];
  for await (const chunk of chunks) {
    const usage = chunk.usage as (ChatCompletionChunk["usage"] & MoreUsage) | undefined;
    if (usage)
      answer.counts = {
        inputTokens: usage.prompt_tokens,
        // xAI leaves reasoning out of the completion's count, and has it only in the total.
        outputTokens: Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens),
        cachedTokens: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? 0,
        cacheWriteTokens: usage.prompt_tokens_details?.cache_write_tokens ?? 0,
        cost: typeof usage.cost === "number" ? usage.cost : undefined,
      };
    const choice = chunk.choices?.[0];
    const delta: ChatCompletionChunk.Choice.Delta & MoreDelta = choice?.delta ?? {};
    answer.addReasoning(delta.reasoning_content || delta.reasoning);
    answer.addText(delta.content);
    reasoning += delta.reasoning_content ?? "";
    refusal += delta.refusal ?? "";
    for (const piece of delta.reasoning_details ?? []) addDetail(details, piece);
    for (const call of delta.tool_calls ?? []) {
      const signature = (call as MoreCall).extra_content?.google?.thought_signature;
      answer.addCallPiece({
        index: call.index,
        id: call.id,
        name: call.function?.name,
        args: call.function?.arguments ?? "",
        signature,
      });
    }
    if (choice?.finish_reason) answer.end(choice.finish_reason, endings);
  }
  // Some local servers give no reason, and only mark the end of the stream.
  if (!answer.hasEnded && exchange.tail.includes("[DONE]")) answer.end("stop", endings);
  if (refusal) answer.end("refusal", endings, refusal);
  if (reasoning || details.length)
    answer.native = {
      extras: {
        ...(reasoning && { reasoning_content: reasoning }),
        ...(details.length && { reasoning_details: details }),
      },
    };
}

export const api: ModelApi = {
  name: "chat",
  imageTypes: usualImageTypes,
  async stream(model, prompt, answer, exchange) {
    const client = await openAiClient(model, exchange);
    await read(await client.chat.completions.create(toRequest(model, prompt)), answer, exchange);
  },
};
