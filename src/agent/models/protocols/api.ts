import type { Image } from "../../../protocol/transcript";
import type { AnswerBuilder } from "../answer-builder";
import type { ChatModel } from "../chat-model";
import type { Exchange } from "../http";
import type { Prompt } from "../prompt";

/** One provider API, spoken through its maker's SDK. */
export interface ModelApi {
  name: "anthropic" | "responses" | "chat" | "gemini" | "bedrock" | "ollama" | "editor";
  imageTypes: readonly string[];
  /** Sends the prompt, and feeds the stream into `answer`. */
  stream(model: ChatModel, prompt: Prompt, answer: AnswerBuilder, exchange: Exchange): Promise<void>;
}

export const usualImageTypes = ["image/png", "image/jpeg", "image/webp", "image/gif"];

/** Sent where a server wants no key, so that an SDK does not send one from the environment to a stranger. */
export const noKey = "none";

export const dataUrl = ({ mimeType, data }: Image): string => `data:${mimeType};base64,${data}`;
