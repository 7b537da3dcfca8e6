// The models that other extensions give VS Code.
import type { EditorModelPart, EditorModelRequest, EditorModels } from "../../../host/models";
import type { PromptMessage } from "../prompt";
import { usualImageTypes, type ModelApi } from "./api";

function toMessages(message: PromptMessage): EditorModelRequest["messages"] {
  const said = (text: string): EditorModelPart[] => (text ? [{ type: "text", text }] : []);
  switch (message.role) {
    case "user":
      return [
        {
          role: "user",
          parts: [...said(message.text), ...message.images.map((image) => ({ type: "image" as const, ...image }))],
        },
      ];
    case "assistant":
      return [
        {
          role: "assistant",
          parts: [...said(message.text), ...message.calls.map((call) => ({ type: "call" as const, ...call }))],
        },
      ];
    case "tool":
      return [
        { role: "user", parts: message.results.map(({ callId, text }) => ({ type: "result", id: callId, text })) },
      ];
    case "added-tools":
      return [];
  }
}

export function editorApi(models: EditorModels): ModelApi {
  return {
    name: "editor",
    imageTypes: models.takesImages ? usualImageTypes : [],
    async stream(model, { system, tools, messages }, answer, exchange) {
      const instructions: PromptMessage[] = system.length
        ? [{ role: "user", text: system.join("\n\n"), images: [] }]
        : [];
      const request = {
        messages: [...instructions, ...messages].flatMap(toMessages),
        tools: tools.map(({ name, description, schema }) => ({ name, description, inputSchema: schema })),
      };
      for await (const part of models.stream(model.target.model, request, exchange.signal)) {
        exchange.wasAccepted = true;
        exchange.onActivity();
        if (part.type === "text") answer.addText(part.text);
        if (part.type === "call") answer.addCall({ id: part.id, name: part.name, args: JSON.stringify(part.args) });
      }
      // The editor gives no stop reason. It throws for every end but the usual one.
      answer.end("done", { done: "complete" });
    },
  };
}
