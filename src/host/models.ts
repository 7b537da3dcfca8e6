export type EditorModelPart =
  | { type: "text"; text: string }
  | { type: "image"; mimeType: string; data: string }
  | { type: "call"; id: string; name: string; args: object }
  | { type: "result"; id: string; text: string };

export interface EditorModelRequest {
  /** The editor's models have no system role: instructions go first, as the user's. */
  messages: { role: "user" | "assistant"; parts: EditorModelPart[] }[];
  tools: { name: string; description: string; inputSchema: object }[];
}

/** The language models that the editor itself offers. */
export interface EditorModels {
  /** False in a VS Code whose API has no part for images. */
  takesImages: boolean;
  list(): Promise<{ id: string; maxInputTokens: number }[]>;
  stream(model: string, request: EditorModelRequest, signal: AbortSignal): AsyncIterable<EditorModelPart>;
}
