import { clipMiddle } from "../../base/words";
import { isObject } from "../../pipeline/arguments";
import type { ToolOutput } from "../../tools/tool";
import type { ToolCall } from "../messages";
import type { Agent } from "./agent";

/** Tools page their own answers. This only catches one that does not. */
const maxResultCharacters = 60_000;

export interface PendingCall {
  call: ToolCall;
  /** Why it must not run. */
  refusal?: string;
}

export interface FinishedCall {
  call: ToolCall;
  result: string;
  durationMs: number;
  /** Why a hook wants the turn ended. */
  halt?: string;
}

/**
 * Runs the calls of one answer. Neighbours that are declared parallel run side by side. Any other waits for those before
 * it and holds up those after it: a model that edits and then tests in one step means them in that order.
 */
export async function runToolCalls(agent: Agent, calls: PendingCall[]): Promise<FinishedCall[]> {
  const started: Promise<FinishedCall>[] = [];
  for (const pending of calls) {
    const isParallel = agent.turn.checkout.tools.isParallel(pending.call.name, pending.call.args);
    if (!isParallel) await Promise.all(started);
    started.push(runToolCall(agent, pending));
    if (!isParallel) await started.at(-1);
  }
  return Promise.all(started);
}

/** Shows a call, takes it through the pipeline, and adds its result to the history. */
async function runToolCall(agent: Agent, { call, refusal }: PendingCall): Promise<FinishedCall> {
  const { turn, parentId, history, context } = agent;
  const { transcript, checkout } = turn;
  const { name, args: given } = checkout.tools.resolve(call.name, call.args);
  const args = isObject(given) ? given : {};
  const row = transcript.show({ kind: "tool", agent: agent.name, parentId, name, args, status: "running", text: "" });
  const caller = turn.callerFor(agent.name, parentId);
  const result = await checkout.tools.call(call.name, call.args, caller, {
    filter: agent.filter,
    refusal,
    emit: (text) => transcript.append(row, "text", text),
    session: {
      tools: context.loader,
      resultOf: (id) => resultOf(agent, id),
      showTasks: (tasks, how) => turn.updateTasks(tasks, how),
      delegate: agent.isMain ? (role, assignment) => turn.delegate(role, assignment, row) : undefined,
      delegateInBackground: (role, assignment) => turn.delegateInBackground(role, assignment, row),
    },
  });
  const { outcome, images, isError, durationMs, paths = [] } = result;
  const instructions = await unseenInstructions(agent, paths);
  // A model that guessed the arguments of a tool that it had not loaded is given the tool, which saves it a step.
  const tools = result.wrongArguments ? context.loader.unknownAmong((tool) => tool.name === name) : result.tools;
  if (isError && checkout.tools.builtIn.some((tool) => tool.name === name && tool.group === "edit"))
    agent.shownLines.forget();
  const text = clipMiddle(result.text, maxResultCharacters);
  const unseen =
    result.linesOf && agent.shownLines.withoutRepeats(result.linesOf, { text, callId: call.id }, history.messages);
  history.add({
    role: "tool",
    callId: call.id,
    name: call.name,
    text: (unseen ?? text) + instructions,
    isError,
    images: images?.length ? images : undefined,
    tools: tools?.length ? tools : undefined,
    pinned: Boolean(result.pinned || instructions || tools?.length) || undefined,
  });
  transcript.update(row, { status: outcome, text: result.text, problem: result.problem, images, durationMs });
  return { call, result: result.text, durationMs, halt: result.halt };
}

function resultOf({ history }: Agent, callId: string): ToolOutput | undefined {
  const found = history.messages
    .filter((message) => message.role === "tool")
    .find((result) => result.callId === callId);
  return found && { text: found.text, images: found.images };
}

/** The instructions for these paths that the agent has not been shown. */
export async function unseenInstructions(
  { turn, history }: Pick<Agent, "turn" | "history">,
  paths: string[],
): Promise<string> {
  const found = await turn.services.guidance.nestedInstructions(paths);
  return found
    .filter((text) => !history.messages.some((message) => "text" in message && message.text.includes(text)))
    .map((text) => `\n\n${text}`)
    .join("");
}
