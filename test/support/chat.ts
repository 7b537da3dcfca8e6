import { onTestFinished, vi } from "vitest";
import type { Conversation } from "../../src/agent/chat";
import type { TranscriptItem } from "../../src/protocol/transcript";
import { openCore, type CoreOptions } from "./core";
import { startModelServer, type Script, type ServerOptions } from "./model-server";

export function itemsOf<Kind extends TranscriptItem["kind"]>(conversation: Conversation, kind: Kind) {
  return conversation.items.filter((item): item is TranscriptItem & { kind: Kind } => item.kind === kind);
}

export const eventually = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

/** The next row of a kind that waits for the user. */
export function waitingItem<Kind extends "approval" | "review" | "question" | "plan">(
  conversation: Conversation,
  kind: Kind,
) {
  return eventually(() => {
    const item = itemsOf(conversation, kind).find((candidate: any) => candidate.status === "waiting");
    if (!item) throw new Error(`No ${kind} is waiting: ${JSON.stringify(conversation.items.slice(-3))}`);
    return item;
  });
}

/** Answers the question that is waiting, and returns once it no longer waits. */
export async function answerQuestion(conversation: Conversation, text: string) {
  const { id } = await waitingItem(conversation, "question");
  await conversation.answer(id, { kind: "question", text });
  await eventually(() => {
    if (itemsOf(conversation, "question").find((item) => item.id === id)!.status === "waiting")
      throw new Error("It still waits.");
  });
}

export async function openModel(script: Script = [], options?: ServerOptions) {
  const model = await startModelServer(script, options);
  onTestFinished(model.close);
  return model;
}

/** A new conversation in a real core, with a scripted model behind it. */
export async function openChat(
  script: Script,
  options: CoreOptions & { provider?: string; model?: string; server?: ServerOptions } = {},
) {
  const model = await openModel(script, options.server);
  const opened = await openCore({
    ...options,
    settings: { ...model.settings(options.provider, options.model), ...options.settings },
  });
  const conversations = await opened.core.conversations();
  const conversation = await conversations.create();
  return {
    ...{ ...opened, model, conversations, conversation },
    say: (text: string) => conversation.send({ text }),
    notes: () => itemsOf(conversation, "notice").map(({ text }) => text),
  };
}
