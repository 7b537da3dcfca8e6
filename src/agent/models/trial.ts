// `codebuddy doctor --model`: a short real conversation that uses what an agent's turn relies on.
import { randomInt } from "node:crypto";
import { messageOf } from "../../base/errors";
import type { HealthCheck } from "../../base/health";
import { count, shorten } from "../../base/words";
import type { OfferedTool } from "../../tools/tool";
import type { AssistantMessage, Message } from "../messages";
import type { ChatModel } from "./chat-model";
import { addUsage, noUsage } from "./cost";
import { imageProblem } from "./prompt";
import { requestAnswer } from "./request";

const object = (properties: Record<string, object>): OfferedTool["schema"] => ({
  type: "object",
  properties,
  required: Object.keys(properties),
});
const tools: OfferedTool[] = [
  {
    name: "load_tools",
    description: "Load more tools, by group.",
    schema: object({ groups: { type: "array", items: { type: "string" } } }),
  },
  {
    name: "call_tool",
    description: "Call a tool that was loaded.",
    schema: object({ name: { type: "string" }, arguments: { type: "object" } }),
  },
];
const echo: OfferedTool = { name: "echo", description: "Repeat a word.", schema: object({ word: { type: "string" } }) };

/** A red square of 32 pixels. */
const redSquare = {
  mimeType: "image/png",
  data: "iVBORw0KGgoAAAANSUhEUgAAACAAAAAgCAIAAAD8GO2jAAAAJ0lEQVR42u3NsQkAAAjAsP7/tF7hIASyp6lTCQQCgUAgEAgEgi/BAjLD/C5w/SM9AAAAAElFTkSuQmCC",
};

/** Providers cache no prompt under 1,024 to 4,096 tokens. */
const padding = Array.from({ length: 450 }, (_, line) => `Line ${line} is filler, and needs no answer.`).join("\n");

export async function tryModel(model: ChatModel, signal: AbortSignal): Promise<HealthCheck[]> {
  const system = [`This is a connection test (${randomInt(1e9)}). Do exactly what the user asks.\n${padding}`];
  const messages: Message[] = [];
  const checks: HealthCheck[] = [];
  let usage = noUsage;
  const ask = async (...next: Message[]): Promise<AssistantMessage> => {
    const { message } = await requestAnswer(model, {
      ...{ system, tools, signal, cacheKey: "codebuddy-doctor" },
      messages: [...messages, ...next],
      onRetry: (notice) => model.host.notify("warn", notice),
      onUsage: (counts) => (usage = addUsage(usage, counts)),
    });
    messages.push(...next, ...(message.text || message.calls.length ? [message] : []));
    return message;
  };
  const resultsFor = ({ calls }: AssistantMessage, text: string, loaded?: OfferedTool[]): Message[] =>
    calls.map(({ id, name }) => ({ role: "tool", callId: id, name, text, tools: loaded }));
  const said = ({ text, calls }: AssistantMessage): string =>
    `it answered ${JSON.stringify(shorten(text || JSON.stringify(calls), 120))}`;
  const check = async (name: string, work: () => Promise<Omit<HealthCheck, "name">>): Promise<boolean> => {
    const result = await work().catch(
      (error: unknown) => (signal.throwIfAborted(), { status: "broken" as const, detail: messageOf(error) }),
    );
    checks.push({ name, ...result });
    return result.status === "ok";
  };

  let answer: AssistantMessage;
  const calls = await check("Tool call", async () => {
    answer = await ask({
      role: "user",
      text: 'Call load_tools with the group "test". Then call the tool that it loads with the word "ping".',
    });
    if (answer.calls.some(({ name }) => name === "load_tools"))
      return { status: "ok", detail: `${model.target.model} called a tool` };
    return { status: "broken", detail: said(answer), fix: "Pick a model that is trained to call tools." };
  });
  if (calls) {
    await check("Loaded tool", async () => {
      answer = await ask(...resultsFor(answer, "Loaded: echo.", [echo]));
      const [call] = answer.calls;
      const isRight =
        (call?.name === "echo" || call?.args.name === "echo") && JSON.stringify(call.args).includes("ping");
      messages.push(...resultsFor(answer, "ping"));
      const how = model.addsTools ? "defined through the provider's API" : "sent as text";
      return isRight
        ? { status: "ok", detail: `it called a tool that was ${how}` }
        : { status: "broken", detail: said(answer) };
    });
    await check("Image", async () => {
      answer = await ask({
        role: "user",
        text: "What colour is this square? Answer with one English word.",
        images: [redSquare],
      });
      const problem = imageProblem(redSquare, model);
      if (problem) return { status: "missing", detail: `left out: ${problem}` };
      return /red/i.test(answer.text)
        ? { status: "ok", detail: "it saw a red square" }
        : { status: "missing", detail: `shown a red square, ${said(answer)}` };
    });
    await check("Prompt cache", async () =>
      usage.cachedTokens
        ? { status: "ok", detail: `${count(usage.cachedTokens, "token")} of the later requests came from the cache` }
        : { status: "missing", detail: "no cached tokens were reported, so every step may cost its whole input" },
    );
  }
  const cost =
    usage.cost === undefined
      ? model.isFree
        ? "no charge"
        : "at a price that is not known"
      : `$${usage.cost.toFixed(4)}`;
  const left = [...model.options.refused].join(", ");
  const detail = `${count(usage.inputTokens, "token")} in and ${usage.outputTokens} out, ${cost}`;
  return [
    ...checks,
    ...(left ? [{ name: "Refused features", status: "missing" as const, detail: `requests go without ${left}` }] : []),
    { name: "Cost", status: "ok", detail },
  ];
}
