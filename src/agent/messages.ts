import { z } from "zod";
import { image } from "../protocol/transcript";

const call = z.object({ id: z.string(), name: z.string(), args: z.record(z.string(), z.unknown()) });

/** A provider's own form of an answer, with its signed reasoning. It is replayed unchanged, and only to `origin`. */
const native = z.object({
  origin: z.string(),
  content: z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]),
  extras: z.record(z.string(), z.unknown()),
  metadata: z.record(z.string(), z.unknown()),
  /** Gemini's signatures, by call id. */
  signatures: z.record(z.string(), z.string()).optional(),
});

const tool = z.object({ name: z.string(), description: z.string(), schema: z.record(z.string(), z.unknown()) });

/** A fingerprint of each section of the instructions that a message holds, by the section's label. */
const told = z.record(z.string(), z.string());

/** What a model is shown of a conversation. It is stored in this form, which no library's version can change. */
export const message = z.discriminatedUnion("role", [
  /** The system prompt and the names of the request's tools. A history has one, and its place does not matter. */
  z.object({
    role: z.literal("system"),
    sections: z.array(z.object({ label: z.string(), text: z.string() })),
    told,
    tools: z.array(z.string()),
  }),
  /** What CodeBuddy itself tells the model on the way. */
  z.object({ role: z.literal("note"), text: z.string(), told: told.optional(), tools: z.array(tool).optional() }),
  z.object({ role: z.literal("user"), text: z.string(), images: z.array(image).optional() }),
  z.object({ role: z.literal("assistant"), text: z.string(), calls: z.array(call), native: native.optional() }),
  z.object({
    role: z.literal("tool"),
    callId: z.string(),
    name: z.string(),
    text: z.string(),
    isError: z.boolean().optional(),
    images: z.array(image).optional(),
    tools: z.array(tool).optional(),
    /** It holds instructions, and is never masked. */
    pinned: z.boolean().optional(),
    /** The model is shown only how to read it again. */
    masked: z.boolean().optional(),
  }),
]);

export type Message = z.infer<typeof message>;
export type AssistantMessage = Extract<Message, { role: "assistant" }>;
export type ToolMessage = Extract<Message, { role: "tool" }>;
export type SystemMessage = Extract<Message, { role: "system" }>;
export type ToolCall = z.infer<typeof call>;

const interrupted =
  "CodeBuddy was closed before this call answered. It may or may not have taken effect: check before you repeat it.";

/** Puts exactly one result after each call, in the calls' order, also for calls that a crash left unanswered. */
export function withEveryCallAnswered(messages: readonly Message[]): Message[] {
  const results = new Map(messages.flatMap((one) => (one.role === "tool" ? [[one.callId, one] as const] : [])));
  return messages.flatMap((one): Message[] => {
    if (one.role !== "assistant") return one.role === "tool" ? [] : [one];
    const answers = one.calls.map(
      ({ id, name }): Message =>
        results.get(id) ?? { role: "tool", callId: id, name, text: interrupted, isError: true },
    );
    return [one, ...answers];
  });
}

export function withMasked(messages: readonly Message[], callIds: string[]): Message[] {
  const ids = new Set(callIds);
  return messages.map((one) => (one.role === "tool" && ids.has(one.callId) ? { ...one, masked: true } : one));
}

const charactersPerToken = 3.6;
const tokensPerImage = 1500;
const tokensPerMaskedResult = 35;

export function estimateText(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / charactersPerToken);
}

function estimateMessage(one: Message): number {
  if (one.role === "system") return 0;
  if (one.role === "tool" && one.masked) return tokensPerMaskedResult;
  const structure = one.role === "assistant" ? one.calls : one.role === "user" ? undefined : one.tools;
  const images = "images" in one ? (one.images?.length ?? 0) : 0;
  return 4 + estimateText(one.text) + estimateText(JSON.stringify(structure) ?? "") + images * tokensPerImage;
}

/** Without the system prompt. */
export function estimateTokens(messages: readonly Message[]): number {
  return messages.reduce((total, one) => total + estimateMessage(one), 0);
}
