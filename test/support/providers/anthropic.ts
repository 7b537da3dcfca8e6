import type {
  BetaContentBlock,
  BetaContentBlockParam,
  BetaMessage,
  BetaMessageDeltaUsage,
  BetaMessageParam,
  BetaRawContentBlockDelta,
  BetaRawMessageDeltaEvent,
  BetaRawMessageStreamEvent,
  BetaRequestToolAdditionBlock,
  BetaStopReason,
  BetaThinkingConfigParam,
  BetaTool,
  MessageCreateParamsStreaming,
} from "@anthropic-ai/sdk/resources/beta/messages/messages";
import * as wire from "./wire";
import { refuseIf, textOf, type Received, type SeenMessage, type Wire } from "./wire";

type Body = MessageCreateParamsStreaming;
type Block = BetaContentBlockParam | BetaRequestToolAdditionBlock;

const event = (value: BetaRawMessageStreamEvent) => wire.event(value);
const blocksOf = ({ content }: BetaMessageParam) =>
  (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? [])) as Block[];
const toolsOf = (body: Body) => (body.tools ?? []) as BetaTool[];
const systemOf = ({ system = [] }: Body) =>
  typeof system === "string" ? [{ type: "text" as const, text: system }] : system;
const isThinking = ({ type }: Block) => type === "thinking" || type === "redacted_thinking";

/** What a thinking block is bound to: the tools, the system prompt and the messages before its own. */
const prefixOf = (body: Body, messages: BetaMessageParam[]) =>
  wire.hash(
    wire.withoutMarker([
      toolsOf(body),
      systemOf(body),
      messages.map((one) => blocksOf(one).filter((block) => !isThinking(block))),
    ]),
  );

/** The rules for Claude's thinking, which hold on Bedrock too. */
export function checkThinkingConfig(
  model: string,
  thinking: BetaThinkingConfigParam | undefined,
  maxTokens: number,
  betas: string,
): void {
  const takesBudget = /-(3|4-[0-5])(\D|$)/.test(model);
  refuseIf(
    maxTokens > (takesBudget ? 64_000 : 128_000),
    `max_tokens: ${maxTokens} is above the model's limit of output tokens.`,
  );
  refuseIf(thinking?.type === "adaptive" && takesBudget, "adaptive thinking is not supported on this model");
  refuseIf(
    thinking?.type === "enabled" && /claude-\w+-5/.test(model),
    '"thinking.type.enabled" is not supported for this model.',
  );
  refuseIf(
    thinking?.type === "enabled" && (thinking.budget_tokens < 1024 || thinking.budget_tokens >= maxTokens),
    "budget_tokens is out of range.",
  );
  refuseIf(
    thinking && "block_binding" in thinking && !betas.includes("thinking-binding-controls-2026-08-01"),
    "thinking.block_binding: Extra inputs are not permitted",
  );
}

export function checkSignature(
  stands: string | undefined,
  thinking: string,
  prefix: string,
  config?: BetaThinkingConfigParam,
): void {
  const invalid = "Invalid `signature` in `thinking` block";
  refuseIf(!stands?.endsWith(` ${thinking}`), invalid);
  const drops = config && "block_binding" in config && config.block_binding?.prefix_mismatch_behavior === "drop_block";
  refuseIf(!stands?.startsWith(prefix) && !drops, `${invalid}. The block is bound to a different conversation.`);
}

const stopReasons: Record<wire.Finish, BetaStopReason> = {
  stop: "end_turn",
  length: "max_tokens",
  refusal: "refusal",
  malformed: "schema_enforcement_failed",
  overflow: "model_context_window_exceeded",
  unknown: "something_new" as BetaStopReason,
};

function read({ body, url }: Received<Body>): wire.SeenRequest {
  const blocks = body.messages.flatMap(blocksOf);
  const cached = [...toolsOf(body), ...systemOf(body), ...blocks];
  return {
    model: body.model ?? /models\/([^:]+)/.exec(url)?.[1],
    system: systemOf(body)
      .map(({ text }) => text)
      .join("\n\n"),
    messages: body.messages.flatMap((message): SeenMessage[] => {
      if (message.role === "system") return [];
      const own = blocksOf(message);
      const results = own.flatMap((block) =>
        block.type === "tool_result"
          ? [{ role: "tool" as const, text: textOf(block.content), ids: [block.tool_use_id] }]
          : [],
      );
      const ids = own.flatMap((block) => (block.type === "tool_use" ? block.id : []));
      return results.length === own.length ? results : [...results, { role: message.role, text: textOf(own), ids }];
    }),
    tools: toolsOf(body).flatMap(({ name, defer_loading }) => (defer_loading ? [] : name)),
    addedTools: blocks.flatMap((block) =>
      block.type === "tool_addition" && block.tool.type === "tool_definition"
        ? (block.tool.definition as BetaTool).name
        : [],
    ),
    images: blocks.flatMap((block) =>
      block.type === "image" && block.source.type === "base64" ? block.source.media_type : [],
    ),
    blocks: cached.map(wire.withoutMarker),
    markers: [
      ...cached.flatMap((block, index) => ("cache_control" in block && block.cache_control ? index + 1 : [])),
      ...(body.cache_control ? [cached.length] : []),
    ],
  };
}

export const anthropic: Wire<Body> = {
  path: /\/v1\/messages|:streamRawPredict/,
  contentType: "text/event-stream",
  error: (status, message) => ({
    type: "error",
    error: { type: status === 400 ? "invalid_request_error" : "api_error", message },
  }),
  fault: wire.event({ type: "error", error: { type: "rate_limit_error", message: "Slow down." } } as { type: string }),
  ping: wire.event({ type: "ping" }),
  read,
  check({ body, headers, signed, url }, seen) {
    const betas = String(headers["anthropic-beta"]);
    const isVertex = url.includes("RawPredict");
    refuseIf(!(isVertex ? "anthropic_version" in body : headers["anthropic-version"]), "anthropic-version: required");
    refuseIf(isVertex && body.cache_control, "cache_control: Extra inputs are not permitted");
    checkThinkingConfig(seen.model, body.thinking, body.max_tokens, betas);
    wire.checkToolNames(
      toolsOf(body).map(({ name }) => name),
      /^[a-zA-Z0-9_-]{1,128}$/,
      Infinity,
    );
    for (const { input_schema } of toolsOf(body)) wire.checkRootSchema(input_schema);
    refuseIf(toolsOf(body).length && !seen.tools.length, "At least one tool must have defer_loading=false.");
    wire.checkCallsAnswered(seen, /^[a-zA-Z0-9_-]+$/);
    wire.checkImageTypes(seen);
    refuseIf(seen.markers!.length > 4, "A maximum of 4 blocks with cache_control may be provided.");
    refuseIf(body.messages[0]?.role !== "user", "The first message must use the user role.");
    refuseIf(body.messages.at(-1)?.role === "assistant", "This model does not support assistant message prefill.");
    for (const block of systemOf(body))
      refuseIf(!block.text.trim(), "system: text content blocks must contain non-whitespace text");
    for (const [index, message] of body.messages.entries()) {
      refuseIf(!blocksOf(message).length, `messages.${index}: all messages must have non-empty content`);
      if (message.role === "system") {
        refuseIf(!betas.includes("inline-tools-2026-09-15"), `messages.${index}: tool_addition needs its beta.`);
        const [before, after] = [body.messages[index - 1]?.role, body.messages[index + 1]?.role ?? "assistant"];
        refuseIf(
          before !== "user" || after !== "assistant",
          "A system message must stand between a user message and an answer.",
        );
      }
      for (const block of blocksOf(message)) {
        refuseIf(block.type === "text" && !block.text.trim(), "text content blocks must contain non-whitespace text");
        refuseIf("index" in block, `messages.${index}.content: Extra inputs are not permitted`);
        if (block.type === "thinking")
          checkSignature(
            signed.get(block.signature),
            block.thinking,
            prefixOf(body, body.messages.slice(0, index)),
            body.thinking,
          );
      }
    }
  },
  write(reply, { input, output, cached, written }, request) {
    const { body, number } = request;
    let count = 0;
    const block = (content_block: BetaContentBlock, deltas: BetaRawContentBlockDelta[]) => {
      const index = count++;
      return [
        event({ type: "content_block_start", index, content_block }),
        ...deltas.map((delta) => event({ type: "content_block_delta", index, delta })),
        event({ type: "content_block_stop", index }),
      ];
    };
    const { reasoning, text, calls = [], finish = "stop" } = reply;
    const thinking = () =>
      block({ type: "thinking", thinking: "", signature: "" }, [
        ...wire
          .words(reasoning)
          .map((word) => ({ type: "thinking_delta", thinking: word }) as BetaRawContentBlockDelta),
        {
          type: "signature_delta",
          signature: wire.sign(request, reply, `${prefixOf(body, body.messages)} ${reasoning}`),
        },
      ]);
    const usage = {
      input_tokens: input - cached - written,
      output_tokens: 1,
      cache_read_input_tokens: cached,
      cache_creation_input_tokens: written,
    };
    const message = {
      id: `msg_${number}`,
      type: "message",
      role: "assistant",
      model: body.model,
      content: [] as BetaContentBlock[],
      usage,
    };
    const stop_reason = finish && (finish === "stop" && calls.length ? "tool_use" : stopReasons[finish]);
    return {
      pieces: [
        event({ type: "message_start", message: message as BetaMessage }),
        ...(reasoning ? thinking() : []),
        ...(text
          ? block(
              { type: "text", text: "", citations: null },
              wire.words(text).map((word) => ({ type: "text_delta", text: word })),
            )
          : []),
        ...calls.flatMap((call, index) =>
          block(
            { type: "tool_use", id: `toolu_${number}_${index}`, name: call.name, input: {} },
            wire.halves(wire.argsText(call)).map((partial_json) => ({ type: "input_json_delta", partial_json })),
          ),
        ),
      ],
      end: [
        event({
          type: "message_delta",
          delta: { stop_reason, stop_sequence: null },
          usage: { output_tokens: output } as BetaMessageDeltaUsage,
        } as BetaRawMessageDeltaEvent),
        event({ type: "message_stop" }),
      ],
    };
  },
};
