import type { BetaThinkingConfigParam } from "@anthropic-ai/sdk/resources/beta/messages/messages";
import type {
  ContentBlockDelta,
  ConverseStreamOutput,
  ConverseStreamRequest,
  Message,
  StopReason,
} from "@aws-sdk/client-bedrock-runtime";
import { EventStreamCodec } from "@smithy/eventstream-codec";
import { checkSignature, checkThinkingConfig } from "./anthropic";
import * as wire from "./wire";
import { refuseIf, textOf, type SeenMessage, type Wire } from "./wire";

type Body = Omit<ConverseStreamRequest, "modelId">;

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes as Uint8Array).toString(),
  (text) => Buffer.from(text),
);

function frame(kind: "event" | "exception", name: string, payload: unknown): Uint8Array {
  const headers = { ":message-type": kind, [`:${kind}-type`]: name, ":content-type": "application/json" };
  return codec.encode({
    headers: Object.fromEntries(
      Object.entries(headers).map(([key, value]) => [key, { type: "string" as const, value }]),
    ),
    body: Buffer.from(JSON.stringify(payload)),
  });
}

const event = (value: ConverseStreamOutput) => frame("event", ...(Object.entries(value)[0] as [string, unknown]));
const specsOf = ({ toolConfig }: Body) => (toolConfig?.tools ?? []).flatMap(({ toolSpec }) => toolSpec ?? []);
const claudeFieldsOf = (body: Body) =>
  (body.additionalModelRequestFields ?? {}) as { thinking?: BetaThinkingConfigParam; anthropic_beta?: string[] };
const prefixOf = (body: Body, messages: Message[]) =>
  wire.hash([
    specsOf(body),
    textOf(body.system),
    messages.map(({ content = [] }) => content.filter((block) => !block.cachePoint && !block.reasoningContent)),
  ]);

const stopReasons: Record<wire.Finish, StopReason> = {
  stop: "end_turn",
  length: "max_tokens",
  refusal: "guardrail_intervened",
  malformed: "malformed_tool_use",
  overflow: "model_context_window_exceeded",
  unknown: "something_new" as StopReason,
};

export const bedrock: Wire<Body> = {
  path: /\/converse-stream/,
  contentType: "application/vnd.amazon.eventstream",
  error: (_status, message) => ({ message }),
  fault: frame("exception", "serviceUnavailableException", { message: "Bedrock is unable to process your request." }),
  ping: event({ messageStart: { role: "assistant" } }),
  read({ body, url }) {
    const { messages = [], system = [] } = body;
    const content = messages.flatMap((message) => message.content ?? []);
    const all = [...specsOf(body), ...system, ...content];
    const isMarker = (block: object) => "cachePoint" in block;
    return {
      model: decodeURIComponent(/model\/([^/]+)/.exec(url)?.[1] ?? ""),
      system: system.flatMap(({ text }) => text ?? []).join("\n\n"),
      messages: messages.flatMap(({ role, content: own = [] }): SeenMessage[] => {
        const results = own.flatMap(({ toolResult }) =>
          toolResult
            ? [{ role: "tool" as const, text: textOf(toolResult.content), ids: [toolResult.toolUseId ?? ""] }]
            : [],
        );
        const ids = own.flatMap(({ toolUse }) => toolUse?.toolUseId ?? []);
        return results.length && !textOf(own)
          ? results
          : [...results, { role: role === "user" ? "user" : "assistant", text: textOf(own), ids }];
      }),
      tools: specsOf(body).map(({ name }) => name ?? ""),
      addedTools: [],
      images: content.flatMap(({ image }) => (image ? `image/${image.format}` : [])),
      blocks: all.filter((block) => !isMarker(block)).map(wire.withoutMarker),
      markers: all.flatMap((block, index) =>
        isMarker(block) ? all.slice(0, index).filter((one) => !isMarker(one)).length : [],
      ),
    };
  },
  check({ body, headers, signed }, seen) {
    const { messages = [] } = body;
    const { thinking, anthropic_beta: betas = [] } = claudeFieldsOf(body);
    refuseIf(
      !/^(AWS4-HMAC-SHA256 Credential=.*\/bedrock\/aws4_request|Bearer )/.test(headers.authorization ?? ""),
      "Missing Authentication Token",
    );
    checkThinkingConfig(seen.model, thinking, body.inferenceConfig?.maxTokens ?? 4096, betas.join());
    wire.checkToolNames(seen.tools, /^[a-zA-Z0-9_-]{1,64}$/);
    for (const { inputSchema } of specsOf(body)) wire.checkRootSchema(inputSchema?.json);
    wire.checkCallsAnswered(seen, /^[a-zA-Z0-9_.:-]{1,64}$/);
    wire.checkImageTypes(seen);
    refuseIf(seen.markers!.length > 4, "A maximum of 4 blocks with cache_control may be provided.");
    refuseIf(
      !body.toolConfig && seen.messages.some(({ role }) => role === "tool"),
      "The toolConfig field must be defined when using toolUse and toolResult content blocks.",
    );
    for (const [index, { role, content = [] }] of messages.entries()) {
      refuseIf(
        role !== (index % 2 ? "assistant" : "user"),
        "A conversation must alternate between user and assistant roles.",
      );
      for (const { text, reasoningContent } of content) {
        refuseIf(text !== undefined && !text.trim(), "The text field in the ContentBlock object is blank.");
        const thought = reasoningContent?.reasoningText;
        if (thought)
          checkSignature(
            signed.get(thought.signature ?? ""),
            thought.text ?? "",
            prefixOf(body, messages.slice(0, index)),
            thinking,
          );
      }
    }
  },
  write(reply, { input, output, cached, written }, request) {
    const { body, number } = request;
    let count = 0;
    const block = (deltas: ContentBlockDelta[], toolUse?: { toolUseId: string; name: string }) => {
      const contentBlockIndex = count++;
      return [
        ...(toolUse ? [event({ contentBlockStart: { contentBlockIndex, start: { toolUse } } })] : []),
        ...deltas.map((delta) => event({ contentBlockDelta: { contentBlockIndex, delta } })),
        event({ contentBlockStop: { contentBlockIndex } }),
      ];
    };
    const { reasoning, text, calls = [], finish = "stop" } = reply;
    const signature = () => wire.sign(request, reply, `${prefixOf(body, body.messages ?? [])} ${reasoning}`);
    const usage = {
      inputTokens: input - cached - written,
      outputTokens: output,
      totalTokens: input + output,
      cacheReadInputTokens: cached,
      cacheWriteInputTokens: written,
    };
    return {
      pieces: [
        event({ messageStart: { role: "assistant" } }),
        ...(reasoning
          ? block([
              ...wire.words(reasoning).map((word) => ({ reasoningContent: { text: word } })),
              { reasoningContent: { signature: signature() } },
            ])
          : []),
        ...(text ? block(wire.words(text).map((word) => ({ text: word }))) : []),
        ...calls.flatMap((call, index) =>
          block(
            wire.halves(wire.argsText(call)).map((part) => ({ toolUse: { input: part } })),
            { toolUseId: `tooluse_${number}_${index}`, name: call.name },
          ),
        ),
      ],
      end: [
        event({
          messageStop: {
            stopReason: finish === "stop" && calls.length ? "tool_use" : finish ? stopReasons[finish] : undefined,
          },
        }),
        event({ metadata: { usage, metrics: { latencyMs: 1 } } }),
      ],
    };
  },
};
