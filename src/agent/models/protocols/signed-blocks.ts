import type { AssistantMessage, ToolCall } from "../../messages";

/** A Claude answer as it is stored. A `tool_use` only marks the place of the next call. */
export type SignedBlock =
  | { type: "text"; text: string }
  | { type: "thinking"; thinking: string; signature: string }
  | { type: "redacted_thinking"; data: string }
  | { type: "tool_use" };

/** What must be kept of an answer: its blocks in their order if any is signed, and otherwise nothing. */
export function keepSigned(blocks: SignedBlock[]): { content: SignedBlock[] } | undefined {
  const content = blocks.filter((block) => block.type !== "thinking" || block.signature);
  return content.some(({ type }) => type.endsWith("thinking")) ? { content } : undefined;
}

type ReplayedBlock = Exclude<SignedBlock, { type: "tool_use" }> | ({ type: "tool_use" } & ToolCall);

/** An answer's blocks in the order in which the model wrote them, which a signature depends on. */
export function replayBlocks({ text, calls, native }: AssistantMessage): ReplayedBlock[] {
  const stored = Array.isArray(native?.content) ? (native.content as SignedBlock[]) : [{ type: "text" as const, text }];
  const left = calls.map((call) => ({ type: "tool_use" as const, ...call }));
  const placed = stored.flatMap((block): ReplayedBlock[] => {
    if (block.type === "tool_use") return left.splice(0, 1);
    return block.type === "text" && !block.text.trim() ? [] : [block];
  });
  return [...placed, ...left];
}
