// A plan is a row of the conversation. What becomes of it is recorded inside the turn that decides it, so that a
// restore takes the decision back together with the turn.
import type { TranscriptItem, UserMessage } from "../../protocol/transcript";
import type { Journal } from "./journal";

export type Plan = Extract<TranscriptItem, { kind: "plan" }>;

export function lastPlan(items: readonly TranscriptItem[]): Plan | undefined {
  return items.findLast((item) => item.kind === "plan");
}

export function waitingPlan(items: readonly TranscriptItem[]): Plan | undefined {
  const plan = lastPlan(items);
  return plan?.status === "waiting" ? plan : undefined;
}

export function editPlan(journal: Journal, plan: Plan, text: string): void {
  if (text !== plan.text) journal.update(plan.id, { text, seenByModel: plan.seenByModel ?? plan.text });
}

/** Records what a message does to the last plan, and gives what the model must be told about that plan. */
export function applyMessageToPlan(journal: Journal, message: UserMessage): string | undefined {
  const plan = lastPlan(journal.contents.items);
  if (!plan) return undefined;
  const approved = message.approvesPlan === plan.id;
  if (approved) journal.update(plan.id, { status: "answered", approved });
  else if (plan.status === "waiting" && !journal.metadata.planMode) journal.update(plan.id, { status: "cancelled" });

  if ((plan.seenByModel ?? plan.text) === plan.text) return approved ? "I approve the plan." : undefined;
  journal.update(plan.id, { seenByModel: plan.text });
  return `${approved ? "I approve the plan as I have edited it" : "I have edited the plan. It now reads"}:\n\n${plan.text}`;
}

/** Makes a plan card of a turn's last answer, in place of the plan that was waiting. Any other answer stays an answer. */
export function offerPlan(journal: Journal, turnId: string, answer: string): void {
  const { items } = journal.contents;
  const asked = items.findLast((item) => item.kind === "user")?.message.text ?? "";
  const earlier = lastPlan(items);
  if (!isPlan(answer, asked, !earlier || earlier.approved === true)) return;
  if (earlier?.status === "waiting") journal.update(earlier.id, { status: "cancelled" });
  const streamed = items.findLast(({ kind, parentId }) => kind === "assistant" && !parentId);
  if (streamed) journal.update(streamed.id, { text: "" });
  journal.transcript(turnId).show({ kind: "plan", text: answer.replace(/^\s*#+ Plan\s*\n/i, ""), status: "waiting" });
}

/** The model is told to head a plan with "# Plan". Where it leaves that out, two of three other signs will do. */
function isPlan(answer: string, asked: string, isFirst: boolean): boolean {
  if (/^#+ (\w+ )?Plan\b/im.test(answer)) return true;
  const hasSteps = /^[\s#*]*(Step )?1[.):]/im.test(answer);
  const isQuestion = /[?？]\s*$/.test(asked);
  return answer.trim() !== "" && [hasSteps, !isQuestion, isFirst].filter(Boolean).length >= 2;
}
