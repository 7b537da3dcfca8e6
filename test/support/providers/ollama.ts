import type { ChatRequest, ChatResponse, Message } from "ollama";
import * as wire from "./wire";
import { refuseIf, type SeenMessage, type Wire } from "./wire";

const line = (message: Partial<Message>, rest: Partial<ChatResponse> = {}) =>
  `${JSON.stringify({ model: "scripted", message: { role: "assistant", content: "", ...message }, done: false, ...rest })}\n`;

export const ollama: Wire<ChatRequest> = {
  path: /\/api\/chat/,
  contentType: "application/x-ndjson",
  error: (_status, error) => ({ error }),
  fault: `${JSON.stringify({ error: "an error was encountered while running the model" })}\n`,
  ping: line({}),
  read: ({ body: { model, messages = [], tools = [] } }) => ({
    model,
    system: messages.find(({ role }) => role === "system")?.content ?? "",
    messages: messages
      .filter(({ role }) => role !== "system")
      .map(({ role, content }) => ({ role, text: content }) as SeenMessage),
    tools: tools.map((tool) => tool.function.name ?? ""),
    addedTools: [],
    images: messages.flatMap(({ images = [] }) => images.map(() => "image/png")),
    blocks: [...tools, ...messages].map(wire.withoutMarker),
  }),
  check({ body: { messages = [], options } }) {
    // The real server cuts the prompt and says nothing.
    refuseIf(!options?.num_ctx, "The prompt was truncated at 4096 tokens.");
    for (const { content, tool_calls = [] } of messages) {
      refuseIf(typeof content !== "string", "json: cannot unmarshal array into a field of type string");
      refuseIf(
        tool_calls.some((call) => typeof call.function.arguments !== "object"),
        "json: cannot unmarshal string into arguments",
      );
    }
  },
  write: ({ reasoning, text, calls = [], finish = "stop" }, { input, output }) => ({
    pieces: [
      ...wire.words(reasoning).map((thinking) => line({ thinking })),
      ...wire.words(text).map((content) => line({ content })),
      ...calls.map(({ name, args = {} }) => line({ tool_calls: [{ function: { name, arguments: args } }] })),
    ],
    end: [
      finish === "malformed"
        ? `${JSON.stringify({ error: "error parsing tool call" })}\n`
        : line({}, { done: true, done_reason: finish ?? undefined, prompt_eval_count: input, eval_count: output }),
    ],
  }),
};
