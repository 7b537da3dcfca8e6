import * as vscode from "vscode";
import { ToolError } from "../../base/errors";
import type { EditorModelPart, EditorModelRequest, EditorModels } from "../../host/models";

const idOf = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;

type MessagePart = vscode.LanguageModelChatMessage["content"][number];

/** It is newer than the oldest VS Code that we support. */
const dataPart = (vscode as { LanguageModelDataPart?: { image(data: Uint8Array, mime: string): MessagePart } })
  .LanguageModelDataPart;

function toEditorPart(part: EditorModelPart): MessagePart {
  switch (part.type) {
    case "image":
      return dataPart!.image(Buffer.from(part.data, "base64"), part.mimeType);
    case "text":
      return new vscode.LanguageModelTextPart(part.text);
    case "call":
      return new vscode.LanguageModelToolCallPart(part.id, part.name, part.args);
    case "result":
      return new vscode.LanguageModelToolResultPart(part.id, [new vscode.LanguageModelTextPart(part.text)]);
  }
}

async function* stream(
  id: string,
  { messages, tools }: EditorModelRequest,
  signal: AbortSignal,
): AsyncIterable<EditorModelPart> {
  const model = (await vscode.lm.selectChatModels()).find((candidate) => idOf(candidate) === id);
  if (!model) throw Object.assign(new ToolError(`The model ${id} was not found.`), { status: 404 });
  const cancellation = new vscode.CancellationTokenSource();
  const cancel = (): void => cancellation.cancel();
  signal.addEventListener("abort", cancel);
  try {
    const { User, Assistant } = vscode.LanguageModelChatMessageRole;
    const response = await model.sendRequest(
      messages.map(
        ({ role, parts }) =>
          new vscode.LanguageModelChatMessage(role === "user" ? User : Assistant, parts.map(toEditorPart)),
      ),
      { tools, justification: "CodeBuddy answers your chat with this model." },
      cancellation.token,
    );
    for await (const part of response.stream) {
      if (part instanceof vscode.LanguageModelTextPart) yield { type: "text", text: part.value };
      if (part instanceof vscode.LanguageModelToolCallPart)
        yield { type: "call", id: part.callId, name: part.name, args: part.input };
    }
  } finally {
    signal.removeEventListener("abort", cancel);
    cancellation.dispose();
  }
}

export function createEditorModels(): EditorModels {
  return {
    takesImages: dataPart !== undefined,
    list: async () =>
      (await vscode.lm.selectChatModels()).map((model) => ({ id: idOf(model), maxInputTokens: model.maxInputTokens })),
    stream,
  };
}
