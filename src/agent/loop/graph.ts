// The agent loop: ask the model, run its calls, and ask again, until it answers without a call and may stop.
import { Annotation, END, START, StateGraph, type Runtime } from "@langchain/langgraph";
import { ModelError } from "../models/model-error";
import { emptyAnswerPrompt } from "../prompts";
import type { Agent } from "./agent";
import { isSentBackByTests } from "./hand-back";
import { isSentBackByHook } from "./stop-hooks";
import { runToolCalls, type FinishedCall, type PendingCall } from "./tool-calls";
import { TurnPaused } from "./turn";

/**
 * What passes between the nodes. The messages are not here: the conversation's journal is the only history, since
 * checkpoints of a growing state would grow with the square of a conversation's length.
 */
const State = Annotation.Root({
  /** The text of the model's latest answer. */
  answer: Annotation<string>,
  calls: Annotation<PendingCall[]>,
  results: Annotation<FinishedCall[]>,
  /** The latest answer had neither text nor calls, so the model is asked once more. */
  wasEmpty: Annotation<boolean>,
  isDone: Annotation<boolean>,
  /** How often a hook has sent the agent back. */
  objections: Annotation<number>,
  /** How often a broken test has. */
  handBacks: Annotation<number>,
});
type State = typeof State.State;

const Context = Annotation.Root({ agent: Annotation<Agent> });
type Step = (state: State, runtime: Runtime<typeof Context.State>) => Promise<Partial<State>>;

const callModel: Step = async ({ results, wasEmpty }, { context }) => {
  const { agent } = context!;
  const { turn } = agent;
  turn.signal.throwIfAborted();
  const halt = results.find((result) => result.halt)?.halt;
  if (halt) throw new TurnPaused(`A hook ended the turn: ${halt}`);
  const wasSteered = await agent.takeSteering();
  if (results.length && agent.repetition.isStuckAfter(results) && !wasSteered) {
    throw new TurnPaused(
      `Paused: ${agent.isMain ? "the agent" : agent.name} keeps repeating a step with the same result. Tell it what to try instead.`,
    );
  }

  const { model, message, refusals, isCut } = await agent.step.next();
  const { text, calls } = message;
  const isEmpty = !text.trim() && !calls.length;
  if (!isEmpty) agent.history.add(message);
  if (agent.isMain) turn.setContextUse(agent.step.contextUse(model));
  if (isCut && !calls.length)
    throw new ModelError("The answer was cut off at the model's output limit.", "final", "retry");
  if (isEmpty && wasEmpty) throw new ModelError(`${model.target.model} gave an empty answer twice.`, "final", "retry");
  if (isEmpty) agent.history.add({ role: "note", text: emptyAnswerPrompt });
  return {
    answer: text,
    calls: calls.map((call) => ({ call, refusal: refusals.get(call.id) })),
    results: [],
    wasEmpty: isEmpty,
  };
};

const callTools: Step = async ({ calls }, { context }) => ({ results: await runToolCalls(context!.agent, calls) });

/** The model has answered without a call. It goes on if more has come for it, a hook objects, or it broke a test. */
const finish: Step = async ({ answer, objections, handBacks }, { context }) => {
  const { agent } = context!;
  if (await agent.takeSteering()) return { isDone: false };
  if (await isSentBackByHook(agent, answer, objections)) return { isDone: false, objections: objections + 1 };
  if (await isSentBackByTests(agent, handBacks)) return { isDone: false, handBacks: handBacks + 1 };
  // The user may have written while the tests ran.
  return { isDone: !(await agent.takeSteering()) };
};

const graph = new StateGraph(State, Context)
  .addNode("model", callModel)
  .addNode("tools", callTools)
  .addNode("finish", finish)
  .addEdge(START, "model")
  .addConditionalEdges("model", ({ calls, wasEmpty }) => (calls.length ? "tools" : wasEmpty ? "model" : "finish"), [
    "tools",
    "model",
    "finish",
  ])
  .addEdge("tools", "model")
  .addConditionalEdges("finish", ({ isDone }) => (isDone ? END : "model"), ["model", END])
  .compile();

/** A turn ends by itself, by Stop, by the repetition check or by the spending cap, and never by a count of steps. */
const recursionLimit = 1_000_000;

/** Runs the main agent or a subagent to its end, and gives its last answer. */
export async function runAgent(agent: Agent): Promise<string> {
  const { answer } = await graph.invoke(
    { results: [], objections: 0, handBacks: 0 },
    { context: { agent }, recursionLimit },
  );
  return answer;
}
