import { Ollama, type Message } from "ollama";
import type { Ending } from "../answer-builder";
import type { PromptMessage } from "../prompt";
import type { ModelApi } from "./api";

const endings: Record<string, Ending> = { stop: "complete", length: "length" };

function toMessages(message: PromptMessage): Message[] {
  switch (message.role) {
    case "user":
      return [
        {
          role: "user",
          content: message.text,
          images: message.images.length ? message.images.map(({ data }) => data) : undefined,
        },
      ];
    case "assistant": {
      const tool_calls = message.calls.map(({ name, args }) => ({ function: { name, arguments: args } }));
      const thinking = message.native?.extras.reasoning_content as string | undefined;
      return [
        { role: "assistant", content: message.text, thinking, tool_calls: tool_calls.length ? tool_calls : undefined },
      ];
    }
    case "tool":
      return message.results.map(({ name, text }) => ({ role: "tool", tool_name: name, content: text }));
    case "added-tools":
      return [];
  }
}

export const api: ModelApi = {
  name: "ollama",
  imageTypes: ["image/png", "image/jpeg", "image/webp"],
  async stream(model, { system, tools, messages }, answer, { fetch }) {
    const { baseUrl, model: name } = model.target;
    const parts = await new Ollama({ host: baseUrl, fetch }).chat({
      model: name,
      stream: true,
      messages: [
        ...(system.length ? [{ role: "system", content: system.join("\n\n") }] : []),
        ...messages.flatMap(toMessages),
      ],
      tools: tools.map(({ name, description, schema }) => ({
        type: "function",
        function: { name, description, parameters: schema },
      })),
      think: model.effort && model.effort !== "none",
      // Without this, Ollama silently cuts a prompt at 4,096 tokens.
      options: { num_ctx: model.contextTokens },
    });
    let reasoning = "";
    for await (const {
      message,
      done,
      done_reason,
      prompt_eval_count: inputTokens = 0,
      eval_count: outputTokens = 0,
    } of parts) {
      reasoning += message.thinking ?? "";
      answer.addReasoning(message.thinking);
      answer.addText(message.content);
      for (const { function: call } of message.tool_calls ?? [])
        answer.addCall({ name: call.name, args: JSON.stringify(call.arguments) });
      if (!done) continue;
      answer.counts = { inputTokens, outputTokens, cachedTokens: 0, cacheWriteTokens: 0 };
      answer.end(done_reason ?? "no stop reason", endings);
    }
    if (reasoning) answer.native = { extras: { reasoning_content: reasoning } };
  },
};
