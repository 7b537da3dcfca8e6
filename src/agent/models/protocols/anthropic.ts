// Anthropic's Messages API, at Anthropic and on Vertex.
import Anthropic from "@anthropic-ai/sdk";
import type {
  BetaBase64ImageSource,
  BetaContentBlockParam,
  BetaMessageDeltaUsage,
  BetaMessageParam,
  BetaRawMessageStreamEvent,
  BetaStopReason,
  BetaTool,
  MessageCreateParamsStreaming,
} from "@anthropic-ai/sdk/resources/beta/messages/messages";
import type { OfferedTool } from "../../../tools/tool";
import type { AnswerBuilder, Ending } from "../answer-builder";
import type { ChatModel } from "../chat-model";
import type { Exchange } from "../http";
import type { Prompt, PromptMessage } from "../prompt";
import { noKey, usualImageTypes, type ModelApi } from "./api";
import { claudeThinking } from "./claude-thinking";
import { keepSigned, replayBlocks, type SignedBlock } from "./signed-blocks";

const endings: Record<BetaStopReason, Ending> = {
  end_turn: "complete",
  tool_use: "complete",
  stop_sequence: "complete",
  max_tokens: "length",
  refusal: "refused",
  model_context_window_exceeded: "overflow",
  pause_turn: "retry",
  server_timeout: "retry",
  schema_enforcement_failed: "retry",
  compaction: "failed",
};

const maxOutputTokens = 64_000;
const unknownOutputTokens = 32_000;
const cacheMarker = { type: "ephemeral" } as const;

/** The service adds to the start of the prompt once any tool is deferred. With this one, it does so from the first request. */
const alwaysDeferred: BetaTool = {
  name: "unused",
  description: "Not available.",
  input_schema: { type: "object", properties: {} },
  defer_loading: true,
};

function toTool({ name, description, schema }: OfferedTool, model: ChatModel): BetaTool {
  // Without eager streaming the service holds a call back until it is whole, and a large write looks like silence.
  const eager_input_streaming = model.supports("eagerInput") || undefined;
  return { name, description, input_schema: schema as BetaTool.InputSchema, eager_input_streaming };
}

function toMessage(message: PromptMessage, model: ChatModel): BetaMessageParam {
  switch (message.role) {
    case "user": {
      const images = message.images.map(({ mimeType, data }) => ({
        type: "image" as const,
        source: { type: "base64" as const, media_type: mimeType as BetaBase64ImageSource["media_type"], data },
      }));
      const text = message.text.trim() ? message.text : "(no text)";
      return { role: "user", content: [...images, { type: "text", text }] };
    }
    case "assistant":
      return {
        role: "assistant",
        content: replayBlocks(message).map((block) => {
          if (block.type === "text") return { type: "text", text: block.text };
          if (block.type === "thinking")
            return { type: "thinking", thinking: block.thinking, signature: block.signature };
          if (block.type === "redacted_thinking") return { type: "redacted_thinking", data: block.data };
          return { type: "tool_use", id: block.id, name: block.name, input: block.args };
        }),
      };
    case "tool":
      return {
        role: "user",
        content: message.results.map(({ callId, text, isError }) => ({
          type: "tool_result",
          tool_use_id: callId,
          content: text,
          is_error: isError || undefined,
        })),
      };
    case "added-tools":
      return {
        role: "system",
        content: message.tools.map((tool) => ({
          type: "tool_addition",
          tool: { type: "tool_definition", definition: toTool(tool, model) },
        })),
      };
  }
}

function toRequest(model: ChatModel, prompt: Prompt): MessageCreateParamsStreaming {
  const max_tokens = Math.min(model.info.outputTokens ?? unknownOutputTokens, maxOutputTokens);
  const { betas, ...thinking } = claudeThinking(model, max_tokens);
  const addsTools = model.addsTools && prompt.tools.length > 0;
  const tools = [...prompt.tools.map((tool) => toTool(tool, model)), ...(addsTools ? [alwaysDeferred] : [])];
  const messages = prompt.messages.map((message) => toMessage(message, model));
  // A request without tools is asked once, and writing to the cache costs extra.
  const cache_control = tools.length && model.supports("cacheControl") ? cacheMarker : undefined;
  // Anthropic moves the marker along by itself. On Vertex it must stand on the last block.
  const isVertex = model.target.provider.id === "vertex";
  if (isVertex) Object.assign((messages.at(-1)?.content as BetaContentBlockParam[]).at(-1) ?? {}, { cache_control });
  const allBetas = [...betas, ...(addsTools ? ["inline-tools-2026-09-15"] : [])];
  return {
    model: model.target.model,
    stream: true,
    max_tokens,
    ...thinking,
    betas: allBetas.length ? allBetas : undefined,
    cache_control: isVertex ? undefined : cache_control,
    system: prompt.system.length ? prompt.system.map((text) => ({ type: "text", text, cache_control })) : undefined,
    tools: tools.length ? tools : undefined,
    messages,
  };
}

async function read(events: AsyncIterable<BetaRawMessageStreamEvent>, answer: AnswerBuilder): Promise<void> {
  const blocks = new Map<number, SignedBlock>();
  const tokens = { plain: 0, read: 0, written: 0, output: 0 };
  const count = (usage: Partial<BetaMessageDeltaUsage> = {}): void => {
    tokens.plain = usage.input_tokens ?? tokens.plain;
    tokens.read = usage.cache_read_input_tokens ?? tokens.read;
    tokens.written = usage.cache_creation_input_tokens ?? tokens.written;
    tokens.output = usage.output_tokens ?? tokens.output;
    const { plain, read, written, output } = tokens;
    answer.counts = {
      inputTokens: plain + read + written,
      outputTokens: output,
      cachedTokens: read,
      cacheWriteTokens: written,
    };
  };
  let stop: { reason: string; detail?: string | null } = { reason: "no stop reason" };
  for await (const event of events) {
    if (event.type === "message_start") count(event.message.usage);
    if (event.type === "content_block_start") {
      const { index, content_block: block } = event;
      if (block.type === "tool_use") {
        const whole = Object.keys(block.input ?? {}).length ? JSON.stringify(block.input) : "";
        answer.addCall({ index, id: block.id, name: block.name, args: whole });
        blocks.set(index, { type: "tool_use" });
      }
      if (block.type === "text") answer.addText(block.text);
      if (block.type === "text" || block.type === "thinking" || block.type === "redacted_thinking")
        blocks.set(index, { ...block });
    }
    if (event.type === "content_block_delta") {
      const { index, delta } = event;
      const block = blocks.get(index);
      if (delta.type === "input_json_delta") answer.addCallPiece({ index, args: delta.partial_json });
      if (delta.type === "text_delta" && block?.type === "text") {
        block.text += delta.text;
        answer.addText(delta.text);
      }
      if (delta.type === "thinking_delta" && block?.type === "thinking") {
        block.thinking += delta.thinking;
        answer.addReasoning(delta.thinking);
      }
      if (delta.type === "signature_delta" && block?.type === "thinking") block.signature = delta.signature;
    }
    if (event.type === "message_delta") {
      count(event.usage);
      const { stop_reason: reason, stop_details: details } = event.delta;
      stop = { reason: reason ?? stop.reason, detail: details?.type === "refusal" ? details.explanation : undefined };
    }
    if (event.type === "message_stop") answer.end(stop.reason, endings, stop.detail);
  }
  answer.native = keepSigned([...blocks.values()]);
}

async function clientFor(
  model: ChatModel,
  { fetch }: Exchange,
): Promise<{ beta: { messages: Pick<Anthropic["beta"]["messages"], "create"> } }> {
  const { provider, baseUrl, apiKey = noKey } = model.target;
  if (provider.id !== "vertex")
    return new Anthropic({ baseURL: baseUrl, apiKey, authToken: null, maxRetries: 0, fetch });
  const [{ AnthropicVertex }, { authClient, project, location }] = await Promise.all([
    import("@anthropic-ai/vertex-sdk"),
    model.signIn.google(),
  ]);
  const baseURL = baseUrl ? `${baseUrl}/v1` : undefined;
  return new AnthropicVertex({ authClient, projectId: project, region: location, baseURL, maxRetries: 0, fetch });
}

export const api: ModelApi = {
  name: "anthropic",
  imageTypes: usualImageTypes,
  async stream(model, prompt, answer, exchange) {
    const client = await clientFor(model, exchange);
    await read(await client.beta.messages.create(toRequest(model, prompt)), answer);
  },
};
