// A history as one model is sent it. The same history always gives the same prompt, which keeps the provider's cache.
import { signaturesOf } from "../../pipeline/signatures";
import type { OfferedTool } from "../../tools/tool";
import type { Image } from "../../protocol/transcript";
import { withEveryCallAnswered, type AssistantMessage, type Message, type ToolMessage } from "../messages";
import type { ChatModel } from "./chat-model";
import { portableSchema } from "./portable-schema";

export interface ToolResultPart {
  callId: string;
  name: string;
  text: string;
  isError: boolean;
}

export type PromptMessage =
  | { role: "user"; text: string; images: Image[] }
  /** `native` is there only for the model that wrote it. */
  | AssistantMessage
  /** The results of all the calls of one answer. */
  | { role: "tool"; results: ToolResultPart[] }
  /** Tools that are defined from here on. Only for a model that `addsTools`. */
  | { role: "added-tools"; tools: OfferedTool[] };

export interface Prompt {
  /** What is the same in every conversation comes first. */
  system: string[];
  tools: OfferedTool[];
  messages: PromptMessage[];
  /** Requests with the same key are routed to the same cache. */
  cacheKey?: string;
}

/** The most that every provider takes, as base64. */
const maxImageCharacters = 5 * 1024 * 1024;

/** Why a model is not sent an image, if it is not. */
export function imageProblem({ mimeType, data }: Image, model: ChatModel): string | undefined {
  if (!model.seesImages) return `${model.target.model} cannot see`;
  if (!model.api.imageTypes.includes(mimeType)) return `${model.target.model} does not take ${mimeType}`;
  return data.length > maxImageCharacters ? "it is over 3.75 MB" : undefined;
}

function withImages(text: string, images: Image[] = [], model: ChatModel): { text: string; images: Image[] } {
  const problems = new Set(images.flatMap((image) => imageProblem(image, model) ?? []));
  return {
    text: [text, ...[...problems].map((problem) => `[An image was left out: ${problem}.]`)]
      .filter(Boolean)
      .join("\n")
      .toWellFormed(),
    images: images.filter((image) => !imageProblem(image, model)),
  };
}

const distinct = (tools: readonly OfferedTool[]): OfferedTool[] => [
  ...new Map(tools.map((tool) => [tool.name, tool])).values(),
];

function describeTools(tools: OfferedTool[]): string {
  const lines = signaturesOf(distinct(tools));
  return `An argument with no type is as above. Call these with call_tool:\n${lines.join("\n")}`;
}

const maskedText = ({ callId }: ToolMessage): string =>
  `[Old result, hidden to save room. To see it again: call_tool read_result {"id":"${callId}"}]`;

export function promptMessages(history: readonly Message[], model: ChatModel): PromptMessage[] {
  const prompt: PromptMessage[] = [];
  let added: OfferedTool[] = [];
  let images: Image[] = [];
  /** The text that tells a model of new tools, unless its API can define them. */
  const introduce = (tools: OfferedTool[] = []): string[] => {
    if (model.addsTools) added.push(...tools);
    return model.addsTools || !tools.length ? [] : [describeTools(tools)];
  };
  const addTools = (): void => {
    if (added.length) prompt.push({ role: "added-tools", tools: portableTools(added, model) });
    added = [];
  };
  const messages = withEveryCallAnswered(history);
  for (const [index, message] of messages.entries()) {
    const last = prompt.at(-1);
    if (message.role === "user") prompt.push({ role: "user", ...withImages(message.text, message.images, model) });
    if (message.role === "note") {
      const text = `<system-reminder>\n${[message.text, ...introduce(message.tools)].filter(Boolean).join("\n") || "More tools are available."}\n</system-reminder>`;
      // Some chat templates refuse two messages from the user in a row.
      if (last?.role === "user") last.text += `\n\n${text}`;
      else prompt.push({ role: "user", text, images: [] });
    }
    if (message.role === "assistant") {
      addTools();
      const native = message.native?.origin === model.origin ? message.native : undefined;
      prompt.push({ ...message, text: message.text.toWellFormed(), native });
    }
    if (message.role !== "tool") continue;
    const own = message.masked
      ? { text: maskedText(message), images: [] }
      : withImages(message.text, message.images, model);
    const text = [own.text || "(no output)", ...introduce(message.tools)].join("\n");
    const result = { callId: message.callId, name: message.name, text, isError: message.isError ?? false };
    if (last?.role === "tool") last.results.push(result);
    else prompt.push({ role: "tool", results: [result] });
    // Few providers take an image inside a tool's result, and all take one from the user right after.
    images.push(...own.images);
    if (!images.length || messages[index + 1]?.role === "tool") continue;
    prompt.push({ role: "user", text: "The images from the tool results above:", images });
    images = [];
  }
  addTools();
  return prompt;
}

export function portableTools(tools: readonly OfferedTool[], model: ChatModel): OfferedTool[] {
  const isGemini = model.api.name === "gemini" || /gemini/i.test(model.target.model);
  return distinct(tools).map((tool) => ({ ...tool, schema: portableSchema(tool.schema, isGemini) }));
}
