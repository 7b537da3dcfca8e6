// Google's generateContent API, at Google AI and on Vertex.
import {
  GoogleGenAI,
  ThinkingLevel,
  type Content,
  type GenerateContentParameters,
  type GenerateContentResponse,
  type ThinkingConfig,
} from "@google/genai";
import type { AnswerBuilder, Ending } from "../answer-builder";
import type { ChatModel } from "../chat-model";
import type { Exchange } from "../http";
import type { Prompt, PromptMessage } from "../prompt";
import { noKey, type ModelApi } from "./api";

const refusals = [
  "SAFETY",
  "RECITATION",
  "LANGUAGE",
  "BLOCKLIST",
  "PROHIBITED_CONTENT",
  "SPII",
  "IMAGE_SAFETY",
  "BLOCKED",
];
const badSamples = ["MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS"];
const endings: Record<string, Ending> = {
  STOP: "complete",
  MAX_TOKENS: "length",
  ...Object.fromEntries(refusals.map((reason) => [reason, "refused"])),
  ...Object.fromEntries(badSamples.map((reason) => [reason, "retry"])),
};

/** Gemini wants a signature on the first call of every answer, and takes this one where another model made the call. */
const foreignSignature = "skip_thought_signature_validator";

/** Gemini 1 and 2 take a budget of tokens and no call ids; later ones take a level, and match results by id. */
const isBeforeGemini3 = ({ target }: ChatModel): boolean => /gemini-[12]\b/.test(target.model);

function thinkingConfig(model: ChatModel): ThinkingConfig | undefined {
  const { effort, info } = model;
  if (info.efforts?.length === 0 || !model.supports("effort")) return undefined;
  if (!effort) return { includeThoughts: true };
  const { MINIMAL, LOW, MEDIUM, HIGH } = ThinkingLevel;
  const [thinkingLevel, thinkingBudget] = (
    {
      none: [MINIMAL, 0],
      low: [LOW, 2048],
      medium: [MEDIUM, 8192],
      high: [HIGH, 24_000],
      xhigh: [HIGH, 24_000],
      max: [HIGH, 24_000],
    } as const
  )[effort];
  return { includeThoughts: true, ...(isBeforeGemini3(model) ? { thinkingBudget } : { thinkingLevel }) };
}

function toContent(message: PromptMessage, model: ChatModel): Content[] {
  const idOf = (id: string): string | undefined => (isBeforeGemini3(model) ? undefined : id);
  switch (message.role) {
    case "user":
      return [
        {
          role: "user",
          parts: [...message.images.map((inlineData) => ({ inlineData })), { text: message.text || "(no text)" }],
        },
      ];
    case "assistant": {
      const { text, calls, native } = message;
      const said = text ? [{ text, thoughtSignature: native?.extras.textSignature as string | undefined }] : [];
      const called = calls.map(({ id, name, args }, index) => ({
        functionCall: { id: idOf(id), name, args },
        thoughtSignature: native?.signatures?.[id] ?? (index === 0 ? foreignSignature : undefined),
      }));
      return [{ role: "model", parts: [...said, ...called] }];
    }
    case "tool": {
      const parts = message.results.map(({ callId, name, text, isError }) => ({
        functionResponse: { id: idOf(callId), name, response: isError ? { error: text } : { output: text } },
      }));
      return [{ role: "user", parts }];
    }
    case "added-tools":
      return [];
  }
}

function toRequest(model: ChatModel, { system, tools, messages }: Prompt): GenerateContentParameters {
  const functionDeclarations = tools.map(({ name, description, schema }) => ({
    name,
    description,
    parametersJsonSchema: schema,
  }));
  return {
    model: model.target.model,
    contents: messages.flatMap((message) => toContent(message, model)),
    config: {
      systemInstruction: system.join("\n\n") || undefined,
      tools: tools.length ? [{ functionDeclarations }] : undefined,
      thinkingConfig: thinkingConfig(model),
    },
  };
}

async function read(chunks: AsyncIterable<GenerateContentResponse>, answer: AnswerBuilder): Promise<void> {
  for await (const { candidates: [candidate] = [], usageMetadata: usage, promptFeedback } of chunks) {
    if (usage?.promptTokenCount)
      answer.counts = {
        inputTokens: usage.promptTokenCount,
        outputTokens: (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0),
        cachedTokens: usage.cachedContentTokenCount ?? 0,
        cacheWriteTokens: 0,
      };
    for (const { text, thought, functionCall: call, thoughtSignature: signature } of candidate?.content?.parts ?? []) {
      if (call) answer.addCall({ id: call.id, name: call.name, args: JSON.stringify(call.args), signature });
      else if (thought) answer.addReasoning(text);
      else answer.addText(text);
      if (signature && !call) answer.native = { extras: { textSignature: signature } };
    }
    if (promptFeedback?.blockReason) answer.end("BLOCKED", endings, promptFeedback.blockReason);
    if (candidate?.finishReason) answer.end(candidate.finishReason, endings);
  }
}

async function clientFor({ target, signIn }: ChatModel, { fetch }: Exchange): Promise<GoogleGenAI> {
  const httpOptions = { baseUrl: target.baseUrl || undefined, fetch, retryOptions: { attempts: 1 } };
  if (target.provider.id !== "vertex")
    return new GoogleGenAI({ vertexai: false, apiKey: target.apiKey ?? noKey, httpOptions });
  const { authClient, project, location } = await signIn.google();
  return new GoogleGenAI({ vertexai: true, project, location, googleAuthOptions: { authClient }, httpOptions });
}

export const api: ModelApi = {
  name: "gemini",
  imageTypes: ["image/png", "image/jpeg", "image/webp", "image/heic", "image/heif"],
  async stream(model, prompt, answer, exchange) {
    const client = await clientFor(model, exchange);
    await read(await client.models.generateContentStream(toRequest(model, prompt)), answer);
  },
};
