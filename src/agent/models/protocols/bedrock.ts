// Amazon Bedrock's Converse API.
import {
  BedrockRuntimeClient,
  ConverseStreamCommand,
  type ContentBlock,
  type ConverseStreamCommandInput,
  type ConverseStreamOutput,
  type ImageFormat,
  type Message,
  type StopReason,
  type ToolUseBlock,
} from "@aws-sdk/client-bedrock-runtime";
import { FetchHttpHandler } from "@smithy/fetch-http-handler";
import type { AnswerBuilder, Ending } from "../answer-builder";
import type { ChatModel } from "../chat-model";
import type { Prompt, PromptMessage } from "../prompt";
import { usualImageTypes, type ModelApi } from "./api";
import { claudeThinking } from "./claude-thinking";
import { keepSigned, replayBlocks, type SignedBlock } from "./signed-blocks";

const endings: Record<StopReason, Ending> = {
  end_turn: "complete",
  tool_use: "complete",
  stop_sequence: "complete",
  max_tokens: "length",
  content_filtered: "refused",
  guardrail_intervened: "refused",
  model_context_window_exceeded: "overflow",
  malformed_model_output: "retry",
  malformed_tool_use: "retry",
};

/** Bedrock takes the whole limit from the account's quota while a request runs. */
const maxOutputTokens = 32_000;

type Json = NonNullable<ToolUseBlock["input"]>;

function toBlocks(message: PromptMessage): ContentBlock[] {
  switch (message.role) {
    case "user": {
      const images = message.images.map(({ mimeType, data }) => ({
        image: {
          format: mimeType.replace("image/", "") as ImageFormat,
          source: { bytes: Buffer.from(data, "base64") },
        },
      }));
      return [...images, { text: message.text.trim() ? message.text : "(no text)" }];
    }
    case "assistant":
      return replayBlocks(message).map((block): ContentBlock => {
        if (block.type === "text") return { text: block.text };
        if (block.type === "thinking")
          return { reasoningContent: { reasoningText: { text: block.thinking, signature: block.signature } } };
        if (block.type === "redacted_thinking")
          return { reasoningContent: { redactedContent: Buffer.from(block.data, "base64") } };
        return { toolUse: { toolUseId: block.id, name: block.name, input: block.args as Json } };
      });
    case "tool":
      return message.results.map(({ callId, text }) => ({ toolResult: { toolUseId: callId, content: [{ text }] } }));
    case "added-tools":
      return [];
  }
}

function toRequest(model: ChatModel, prompt: Prompt): ConverseStreamCommandInput {
  const { target, info } = model;
  // The two roles must take turns.
  const messages: (Message & { content: ContentBlock[] })[] = [];
  for (const message of prompt.messages) {
    const role = message.role === "assistant" ? "assistant" : "user";
    if (messages.at(-1)?.role !== role) messages.push({ role, content: [] });
    messages.at(-1)?.content.push(...toBlocks(message));
  }
  const isClaude = /claude/i.test(target.model);
  const caches =
    (isClaude || info.price?.cached !== undefined) && prompt.tools.length > 0 && model.supports("cacheControl");
  const marker = caches ? [{ cachePoint: { type: "default" as const } }] : [];
  messages.at(-1)?.content.push(...marker);
  const maxTokens = Math.min(info.outputTokens ?? maxOutputTokens, maxOutputTokens);
  const { betas, ...thinking } = claudeThinking(model, maxTokens);
  const eagerInput = model.supports("eagerInput") ? ["fine-grained-tool-streaming-2025-05-14"] : [];
  const claudeFields: unknown = { ...thinking, anthropic_beta: [...betas, ...eagerInput] };
  const tools = prompt.tools.map(({ name, description, schema }) => ({
    toolSpec: { name, description, inputSchema: { json: schema as Json } },
  }));
  return {
    modelId: target.model,
    system: prompt.system.flatMap((text) => [{ text }, ...marker]),
    messages,
    toolConfig: tools.length ? { tools } : undefined,
    inferenceConfig: isClaude || info.outputTokens ? { maxTokens } : undefined,
    additionalModelRequestFields: isClaude ? (claudeFields as Json) : undefined,
  };
}

async function read(
  events: AsyncIterable<ConverseStreamOutput> | Iterable<never>,
  answer: AnswerBuilder,
): Promise<void> {
  const blocks = new Map<number, SignedBlock>();
  for await (const { contentBlockStart, contentBlockDelta, messageStop, metadata } of events) {
    const index = (contentBlockStart ?? contentBlockDelta)?.contentBlockIndex ?? 0;
    const call = contentBlockStart?.start?.toolUse;
    if (call) {
      answer.addCall({ index, id: call.toolUseId, name: call.name, args: "" });
      blocks.set(index, { type: "tool_use" });
    }
    const { text, toolUse, reasoningContent: thought } = contentBlockDelta?.delta ?? {};
    const before = blocks.get(index);
    if (toolUse) answer.addCallPiece({ index, args: toolUse.input });
    if (text) blocks.set(index, { type: "text", text: (before?.type === "text" ? before.text : "") + text });
    if (thought?.redactedContent) {
      blocks.set(index, { type: "redacted_thinking", data: Buffer.from(thought.redactedContent).toString("base64") });
    } else if (thought) {
      const { thinking = "", signature = "" } = before?.type === "thinking" ? before : {};
      blocks.set(index, {
        type: "thinking",
        thinking: thinking + (thought.text ?? ""),
        signature: signature + (thought.signature ?? ""),
      });
    }
    answer.addReasoning(thought?.text);
    answer.addText(text);
    if (messageStop) answer.end(messageStop.stopReason ?? "no stop reason", { ...endings, refusal: "refused" });
    if (!metadata?.usage) continue;
    const {
      inputTokens = 0,
      outputTokens = 0,
      cacheReadInputTokens: read = 0,
      cacheWriteInputTokens: written = 0,
    } = metadata.usage;
    answer.counts = {
      inputTokens: inputTokens + read + written,
      outputTokens,
      cachedTokens: read,
      cacheWriteTokens: written,
    };
  }
  answer.native = keepSigned([...blocks.values()]);
}

export const api: ModelApi = {
  name: "bedrock",
  imageTypes: usualImageTypes,
  async stream(model, prompt, answer, exchange) {
    const client = new BedrockRuntimeClient({
      ...(await model.signIn.aws(model.target.apiKey)),
      endpoint: model.target.baseUrl || undefined,
      maxAttempts: 1,
      requestHandler: new FetchHttpHandler({ customFetch: exchange.fetch }),
    });
    const { stream = [] } = await client.send(new ConverseStreamCommand(toRequest(model, prompt)));
    await read(stream, answer);
  },
};
