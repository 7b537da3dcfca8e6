// Hiding old tool results costs about half of what keeping them does, and solves as many tasks (arXiv 2508.21433).
import { estimateTokens, type Message } from "../messages";

/** The results of this many of the latest answers always stay. */
const recentSteps = 10;
const minResultTokens = 150;
/** Hiding voids the provider's cache from that point on, so it pays only in large batches. */
const minBatchTokens = 40_000;

/** The end of the history, which is not hidden. */
export function recentMessages(messages: readonly Message[]): Message[] {
  const steps = messages.flatMap((message, index) => (message.role === "assistant" ? [index] : []));
  return messages.slice(steps.at(-recentSteps) ?? 0);
}

/** The ids of the results to hide now. `room` is the number of tokens that the history may take. */
export function resultsToMask(messages: readonly Message[], room: number): string[] {
  const old = messages
    .slice(0, messages.length - recentMessages(messages).length)
    .filter((message) => message.role === "tool")
    .filter((result) => !result.masked && !result.pinned && estimateTokens([result]) >= minResultTokens);
  const [freed, total] = [estimateTokens(old), estimateTokens(messages)];
  const isWorthIt = total > room ? total - freed <= room * 0.7 : freed >= minBatchTokens && freed >= total / 2;
  return isWorthIt ? old.map(({ callId }) => callId) : [];
}
