// OpenAI's Responses API. Nothing is stored at the provider: reasoning comes back encrypted, and is sent again by us.
import type {
  FunctionTool,
  Response,
  ResponseCreateParamsStreaming,
  ResponseInputItem,
  ResponseOutputItem,
  ResponseStreamEvent,
} from "openai/resources/responses/responses";
import type { OfferedTool } from "../../../tools/tool";
import type { AssistantMessage } from "../../messages";
import type { AnswerBuilder, Ending } from "../answer-builder";
import type { ChatModel } from "../chat-model";
import type { Prompt, PromptMessage } from "../prompt";
import { dataUrl, usualImageTypes, type ModelApi } from "./api";
import { openAiClient } from "./openai-client";

const endings: Record<"completed" | "refusal" | NonNullable<Response.IncompleteDetails["reason"]>, Ending> = {
  completed: "complete",
  refusal: "refused",
  content_filter: "refused",
  max_output_tokens: "length",
  reasoning_deadline_exceeded: "retry",
  max_messages: "failed",
  steered: "failed",
};

/** Without `strict: false` every argument becomes required, and models fill the optional ones with empty values. */
function toTool({ name, description, schema }: OfferedTool): FunctionTool {
  return { type: "function", name, description, parameters: schema, strict: false };
}

/** A reasoning item must be followed by the item that followed it, under that item's id. */
function replayed({ text, calls, native }: AssistantMessage): ResponseInputItem[] {
  const left = calls.map(({ id, name, args }) => ({
    type: "function_call" as const,
    call_id: id,
    name,
    arguments: JSON.stringify(args),
  }));
  const output = native?.metadata.output as ResponseOutputItem[] | undefined;
  if (!output) return [...(text ? [{ role: "assistant" as const, content: text }] : []), ...left];
  const placed = output.flatMap((item): ResponseInputItem[] => {
    if (item.type === "function_call") return left.splice(0, 1).map((call) => ({ ...call, id: item.id }));
    return item.type === "message" || item.type === "reasoning" ? [item] : [];
  });
  return [...placed.slice(0, placed.findLastIndex(({ type }) => type !== "reasoning") + 1), ...left];
}

function toItems(message: PromptMessage): ResponseInputItem[] {
  switch (message.role) {
    case "user": {
      const images = message.images.map((image) => ({
        type: "input_image" as const,
        image_url: dataUrl(image),
        detail: "auto" as const,
      }));
      return [{ role: "user", content: [{ type: "input_text", text: message.text }, ...images] }];
    }
    case "assistant":
      return replayed(message);
    case "tool":
      return message.results.map(({ callId, text }) => ({
        type: "function_call_output",
        call_id: callId,
        output: text,
      }));
    case "added-tools":
      return [{ type: "additional_tools", role: "developer", tools: message.tools.map(toTool) }];
  }
}

function toRequest(model: ChatModel, prompt: Prompt): ResponseCreateParamsStreaming {
  // An Azure deployment's name says nothing of its model, so one that is not known is taken to reason until it objects.
  const reasons = model.info.efforts?.length !== 0 && model.supports("effort");
  return {
    model: model.target.model,
    stream: true,
    store: false,
    instructions: prompt.system.join("\n\n") || undefined,
    tools: prompt.tools.length ? prompt.tools.map(toTool) : undefined,
    input: prompt.messages.flatMap(toItems),
    reasoning: reasons
      ? { effort: model.effort, summary: model.supports("reasoningSummary") ? "auto" : undefined }
      : undefined,
    include: reasons && model.supports("encryptedReasoning") ? ["reasoning.encrypted_content"] : undefined,
    prompt_cache_key: model.supports("cacheControl") ? prompt.cacheKey : undefined,
  };
}

function count({ usage }: Response, answer: AnswerBuilder): void {
  if (!usage) return;
  answer.counts = {
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    cachedTokens: usage.input_tokens_details?.cached_tokens ?? 0,
    cacheWriteTokens: usage.input_tokens_details?.cache_write_tokens ?? 0,
    cost: (usage as { cost?: number }).cost,
  };
}

async function read(events: AsyncIterable<ResponseStreamEvent>, answer: AnswerBuilder): Promise<void> {
  const output: ResponseOutputItem[] = [];
  const streamedCalls = new Set<number>();
  let refusal = "";
  for await (const event of events) {
    switch (event.type) {
      case "response.output_text.delta":
        answer.addText(event.delta);
        break;
      case "response.refusal.delta":
        refusal += event.delta;
        break;
      case "response.reasoning_summary_part.added":
        if (event.summary_index > 0) answer.addReasoning("\n\n");
        break;
      case "response.reasoning_summary_text.delta":
      case "response.reasoning_text.delta":
        answer.addReasoning(event.delta);
        break;
      case "response.output_item.added":
        if (event.item.type === "function_call")
          answer.addCall({ index: event.output_index, id: event.item.call_id, name: event.item.name, args: "" });
        break;
      case "response.function_call_arguments.delta":
        streamedCalls.add(event.output_index);
        answer.addCallPiece({ index: event.output_index, args: event.delta });
        break;
      case "response.output_item.done": {
        const { item, output_index: index } = event;
        if (item.type === "function_call" && !streamedCalls.has(index))
          answer.addCallPiece({ index, id: item.call_id, name: item.name, args: item.arguments });
        // Only the id of a call is kept here, since the message holds its arguments.
        output.push(item.type === "function_call" ? { ...item, arguments: "" } : item);
        break;
      }
      case "response.completed":
      case "response.incomplete": {
        const { status = "no status", incomplete_details } = event.response;
        count(event.response, answer);
        answer.end(refusal ? "refusal" : (incomplete_details?.reason ?? status), endings, refusal);
        break;
      }
      case "response.failed":
        count(event.response, answer);
        throw Object.assign(new Error("The response failed"), event.response.error);
      case "error":
        throw Object.assign(new Error(), event);
      default:
    }
  }
  const reasoning = output.filter((item) => item.type === "reasoning");
  if (reasoning.length && reasoning.every((item) => item.encrypted_content)) answer.native = { metadata: { output } };
}

export const api: ModelApi = {
  name: "responses",
  imageTypes: usualImageTypes,
  async stream(model, prompt, answer, exchange) {
    const client = await openAiClient(model, exchange);
    await read(await client.responses.create(toRequest(model, prompt)), answer);
  },
};
