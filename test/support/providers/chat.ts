// Chat Completions, with the rules of each provider that speaks it.
import type {
  ChatCompletionChunk,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionFunctionTool,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import * as wire from "./wire";
import { refuseIf, textOf, type Received, type Wire } from "./wire";

type Body = ChatCompletionCreateParamsStreaming;
type Message = ChatCompletionMessageParam & {
  reasoning_content?: string;
  reasoning_details?: { type: string; text?: string; signature?: string }[];
};
type FinishReason = ChatCompletionChunk.Choice["finish_reason"];

const isSystem = ({ role }: Message) => role === "system" || role === "developer";
const toolsOf = ({ tools = [] }: Body) => tools as ChatCompletionFunctionTool[];
const isMarked = (message: Message) => JSON.stringify(message).includes('"cache_control":');

const finishReasons: Record<wire.Finish, FinishReason> = {
  stop: "stop",
  length: "length",
  refusal: "content_filter",
  malformed: "error" as FinishReason,
  overflow: "model_context_window_exceeded" as FinishReason,
  unknown: "something_new" as FinishReason,
};

const rulesByProvider: Record<string, (request: Received<Body>, answers: (Message & { role: "assistant" })[]) => void> =
  {
    deepseek({ body }, answers) {
      const isMissing = body.tools && answers.some(({ reasoning_content }) => reasoning_content === undefined);
      refuseIf(isMissing, "The `reasoning_content` in the thinking mode must be passed back to the API.");
    },
    groq(_request, answers) {
      refuseIf(
        answers.some((answer) => "reasoning_content" in answer),
        "property 'reasoning_content' is unsupported",
      );
    },
    openrouter({ signed }, answers) {
      for (const { tool_calls: [call] = [], reasoning_details: details } of answers) {
        const [given] = details ?? [];
        const reasoning = call && signed.get(call.id);
        const isWhole =
          details?.length === 1 && given?.text === reasoning && signed.get(given?.signature ?? "") === reasoning;
        refuseIf(reasoning && !isWhole, "Function call is missing a thought_signature. Preserve reasoning_details.");
      }
    },
  };

export const chat: Wire<Body> = {
  path: /\/chat\/completions/,
  contentType: "text/event-stream",
  error: (status, message) => ({ error: { message, type: status === 400 ? "invalid_request_error" : "error" } }),
  fault: wire.data({ error: { code: 502, message: "The upstream provider failed." } }),
  ping: ": PROCESSING\n\n",
  read: ({ body }) => {
    const tools = toolsOf(body);
    return {
      model: body.model,
      system: body.messages
        .filter(isSystem)
        .map(({ content }) => textOf(content))
        .join("\n"),
      messages: body.messages.flatMap((message): wire.SeenMessage[] => {
        const text = textOf(message.content);
        if (message.role === "tool") return [{ role: "tool", text, ids: [message.tool_call_id] }];
        if (message.role === "assistant")
          return [{ role: "assistant", text, ids: message.tool_calls?.map(({ id }) => id) }];
        return message.role === "user" ? [{ role: "user", text }] : [];
      }),
      tools: tools.map((tool) => tool.function.name),
      addedTools: [],
      images: [...JSON.stringify(body.messages).matchAll(/"url":"data:([^;]+);/g)].map(([, type]) => type!),
      blocks: [...tools, ...body.messages].map(wire.withoutMarker),
      markers: /claude/.test(body.model)
        ? body.messages.flatMap((message, index) => (isMarked(message) ? tools.length + index + 1 : []))
        : undefined,
    };
  },
  check(request, seen) {
    const { body, provider } = request;
    wire.checkToolNames(seen.tools, /^[a-zA-Z0-9_-]{1,64}$/);
    for (const tool of toolsOf(body)) wire.checkRootSchema(tool.function.parameters);
    refuseIf(body.tools?.length === 0, "[] is too short - 'tools'");
    wire.checkCallsAnswered(seen, /^.{1,40}$/);
    wire.checkImageTypes(seen);
    refuseIf(
      seen.images.length && /gpt-oss|glm-5\.3$|text-only/.test(seen.model),
      "This model does not support image input.",
    );
    refuseIf(
      body.messages.some((message) => message.role === "tool" && "name" in message),
      "property 'name' is unsupported",
    );
    refuseIf((seen.markers?.length ?? 0) > 4, "A maximum of 4 blocks with cache_control may be provided.");
    refuseIf(
      /^gpt-(5\.[6-9]|[6-9])/.test(seen.model) && body.tools && body.reasoning_effort !== "none",
      `Function tools with reasoning_effort are not supported for ${seen.model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`,
    );
    rulesByProvider[provider]?.(
      request,
      body.messages.filter((message) => message.role === "assistant"),
    );
  },
  write(reply, { input, output, cached, written, cost }, request) {
    const { body, number, provider, signed } = request;
    const frame = { id: `chatcmpl-${number}`, object: "chat.completion.chunk" as const, created: 1, model: body.model };
    const send = (chunk: ChatCompletionChunk) => wire.data(chunk);
    const chunk = (
      delta: ChatCompletionChunk.Choice.Delta | Partial<Message> | { reasoning: string },
      finish_reason: FinishReason = null,
    ) => send({ ...frame, choices: [{ index: 0, delta: delta as ChatCompletionChunk.Choice.Delta, finish_reason }] });
    const { reasoning, text, calls = [], finish = "stop" } = reply;
    const thoughts = wire.words(reasoning).map((word) => {
      if (provider === "openrouter")
        return chunk({ reasoning: word, reasoning_details: [{ type: "reasoning.text", text: word }] });
      return chunk(provider === "groq" ? { reasoning: word } : { reasoning_content: word });
    });
    if (reasoning && provider === "openrouter") {
      thoughts.push(
        chunk({ reasoning_details: [{ type: "reasoning.text", signature: wire.sign(request, reply, reasoning) }] }),
      );
      signed.set(`call_${number}_0`, reasoning);
    }
    const called = calls.flatMap((call, index) => {
      const [name, args] = [call.name, wire.argsText(call)];
      if (call.bare)
        return chunk({
          tool_calls: [{ function: { name, arguments: args } } as ChatCompletionChunk.Choice.Delta.ToolCall],
        });
      return [
        chunk({
          tool_calls: [{ index, id: `call_${number}_${index}`, type: "function", function: { name, arguments: "" } }],
        }),
        ...wire.halves(args).map((part) => chunk({ tool_calls: [{ index, function: { arguments: part } }] })),
      ];
    });
    const usage = {
      prompt_tokens: input,
      completion_tokens: output,
      total_tokens: input + output,
      prompt_tokens_details: { cached_tokens: cached, cache_write_tokens: written },
      cost,
    };
    const unreadable = wire.data({
      error: { message: "Failed to call a function.", type: "invalid_request_error", code: "tool_use_failed" },
    });
    const reason = finish && (finish === "stop" && calls.length ? "tool_calls" : finishReasons[finish]);
    return {
      pieces: [
        chunk({ role: "assistant", content: "" }),
        ...thoughts,
        ...wire.words(text).map((content) => chunk({ content })),
        ...called,
      ],
      end:
        finish === "malformed" && provider === "groq"
          ? [unreadable]
          : [
              chunk({}, reason),
              ...(body.stream_options?.include_usage ? [send({ ...frame, choices: [], usage })] : []),
              "data: [DONE]\n\n",
            ],
    };
  },
};
