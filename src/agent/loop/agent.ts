import { AIMessage } from "@langchain/core/messages";
import { z } from "zod";
import { ToolError } from "../../base/errors";
import { didYouMean, similarNames } from "../../base/similar";
import { clipMiddle } from "../../base/words";
import type { Role } from "../../knowledge/custom-roles";
import type { BoundTool } from "../../pipeline/bound-tool";
import type { ToolScope } from "../../pipeline/role-filter";
import type { ToolSelection } from "../../pipeline/selection";
import { PipelineTool } from "../../pipeline/structured-tool";
import type { ToolResult } from "../../pipeline/tool-provider";
import type { Task } from "../../protocol/transcript";
import type { Message, ToolCall } from "../messages";
import { mainPrompt, planPrompt, rolePrompt } from "../prompts";
import { scopeOf } from "../roles";
import { ModelStep, type Speaker } from "./model-step";
import { RepetitionWatch } from "./repetition";
import { Round } from "./round";
import { TurnPaused, type History, type Turn } from "./turn";

/** Tools page their own answers. This only catches one that does not. */
const maxResultCharacters = 60_000;

/** Runs a subagent's graph to its end, with `agent` as the one who speaks in it. */
export type RunSubagent = (agent: Agent, assignment: string) => Promise<unknown>;

export interface AgentOptions {
  role?: Role;
  parentId?: string;
  history: History;
  scope: ToolScope;
  loadedTools: Set<string>;
}

function passingHistory(assignment: string): History {
  let messages: Message[] = [{ role: "user", text: assignment }];
  return {
    get messages() {
      return messages;
    },
    add: (message) => void messages.push(message),
    replace: (next) => void (messages = next),
  };
}

/** The paths that a call names, for the instructions that may lie beside them. */
const namedPaths = z.object({
  filePath: z.string().optional(),
  relativePath: z.string().optional(),
  edits: z.array(z.object({ filePath: z.string().optional() })).optional(),
});

/** Whether a call changes nothing and asks nothing. Where a tool's operations differ, its arguments decide. */
function mayRunBeside({ name, args }: ToolCall, permitted: BoundTool[]): boolean {
  if (name === "task") return true;
  const tool = permitted.find((candidate) => candidate.name === name);
  if (tool?.effect !== "read" || name === "ask_user") return false;
  try {
    return tool.effectOf(tool.parse(args)) === "read";
  } catch {
    // The pipeline will refuse it, and say why.
    return true;
  }
}

/** The main agent or one subagent, for one turn. The graph asks it for each answer and hands it each call. */
export class Agent {
  readonly name: string;
  readonly step: ModelStep;
  private readonly selection: ToolSelection;
  private readonly repetition = new RepetitionWatch();
  private round?: Round;
  private report = "";
  private seesImages = false;

  constructor(
    private readonly turn: Turn,
    private readonly options: AgentOptions,
  ) {
    const { role, parentId, history, scope, loadedTools } = options;
    this.name = role?.name ?? "main";
    const own = [role ? rolePrompt(role) : mainPrompt(turn.roles), ...(turn.readOnly && !role ? [planPrompt] : [])];
    const sections = [...own.map((text) => ({ label: "Instructions", text })), ...turn.sections];
    const speaker: Speaker = { name: this.name, role, parentId, history, sections };
    this.step = new ModelStep(turn, speaker);
    this.selection = turn.place.tools.select(scope, () => turn.readOnly, loadedTools);
  }

  /** The text of its latest answer. */
  get lastWords(): string {
    return this.report;
  }

  /** The tools that its model is shown now. */
  tools(): PipelineTool[] {
    const offered = this.selection.offered().filter(({ name }) => name !== "task" || !this.options.role);
    return offered.map((tool) => new PipelineTool(tool, (call) => this.call(call.id)));
  }

  /** The tool for a call, whether or not the model was shown it. The pipeline decides what becomes of the call. */
  toolFor(name: string, runSubagent: RunSubagent): PipelineTool {
    return new PipelineTool({ name, description: "", schema: {} }, (call) => this.call(call.id, runSubagent));
  }

  async answer(): Promise<AIMessage> {
    const { turn } = this;
    const { role, history, parentId } = this.options;
    const results = (await this.round?.results()) ?? [];
    turn.signal.throwIfAborted();
    const wasSteered = !role && turn.takeSteering();
    if (results.length && this.repetition.isStuckAfter(results) && !wasSteered) {
      const names = [...new Set(results.map(({ call }) => call.name))].join(", ");
      throw new TurnPaused(
        `Paused: ${role ? this.name : "the agent"} keeps repeating ${names} with the same result. Tell it what to try instead.`,
      );
    }
    await turn.mayGoOn();
    const tools = this.tools();
    const { model, message, refusals, isCut } = await this.step.next(tools);
    const isEmpty = !message.text.trim() && !message.calls.length;
    if (!isEmpty) history.add(message);
    if (!message.calls.length && (isCut || (isEmpty && !results.length))) {
      const text = isCut ? "The answer was cut off at the model's output limit." : "The model gave an empty answer.";
      turn.stage.show({ kind: "notice", level: "warn", text, fix: "retry", parentId });
    }
    if (!role) turn.noteContext(this.step.contextUse(model, tools));
    this.seesImages = model.seesImages;
    this.report = message.text;
    const permitted = turn.place.tools.permitted();
    this.round = new Round(message.calls, refusals, (call) => mayRunBeside(call, permitted));
    // The graph only routes on this message, so it is given no text or arguments to keep.
    return new AIMessage({ content: "", tool_calls: message.calls.map(({ id, name }) => ({ id, name, args: {} })) });
  }

  private call(id: string | undefined, runSubagent?: RunSubagent): Promise<ToolResult> {
    if (!this.round) throw new Error("The graph ran a tool before the model had answered.");
    return this.round.run(id, (call, refusal) => this.execute(call, refusal, runSubagent));
  }

  private async execute(
    { id: callId, name, args }: ToolCall,
    refusal?: string,
    runSubagent?: RunSubagent,
  ): Promise<ToolResult> {
    const { turn, selection } = this;
    const { role, parentId, scope, history } = this.options;
    const { stage, signal, conversationId, readOnly } = turn;
    const row = stage.show({ kind: "tool", agent: this.name, parentId, name, args, status: "running", text: "" });
    const { seesImages } = this;
    const caller = {
      agent: this.name,
      conversationId,
      turnId: turn.id,
      user: turn.userFor(parentId),
      signal,
      readOnly,
      seesImages,
    };
    const result = await turn.place.tools.call(name, args, caller, {
      scope,
      refusal,
      emit: (text) => stage.append(row, "text", text),
      session: {
        loadTools: (names) => selection.load(names, signal),
        delegate:
          role || !runSubagent
            ? undefined
            : (wanted, assignment) => this.delegate(wanted, assignment, row, runSubagent),
      },
    });
    const { outcome, images, isError, durationMs } = result;
    selection.noteCall(name);
    if (name === "manage_tasks" && args.action !== "list" && !isError)
      turn.noteTasks((result.data as { tasks: Task[] }).tasks);
    const text =
      clipMiddle(result.text, maxResultCharacters) + (outcome === "denied" ? "" : await this.nearbyInstructions(args));
    history.add({ role: "tool", callId, name, text, isError, images: images?.length ? images : undefined });
    stage.update(row, { status: outcome, text: result.text, images, durationMs });
    return result;
  }

  /** The AGENTS.md files above the paths in a call that this agent has not been shown. */
  private async nearbyInstructions(args: ToolCall["args"]): Promise<string> {
    const { filePath, relativePath, edits = [] } = namedPaths.safeParse(args).data ?? {};
    const paths = [filePath, relativePath, ...edits.map((edit) => edit.filePath)].filter((path) => path !== undefined);
    const found = await this.turn.services.guidance.nestedInstructions(paths);
    const isNew = (text: string): boolean =>
      !this.options.history.messages.some((message) => message.text.includes(text));
    return found
      .filter(isNew)
      .map((text) => `\n\n${text}`)
      .join("");
  }

  private async delegate(
    wanted: string,
    assignment: string,
    parentId: string,
    runSubagent: RunSubagent,
  ): Promise<string> {
    const { turn } = this;
    const role = turn.roles.find(({ name }) => name === wanted.toLowerCase());
    const names = turn.roles.map(({ name }) => name);
    if (!role)
      throw new ToolError(
        `There is no role "${wanted}".${didYouMean(similarNames(wanted, names, 1)) || ` Roles: ${names.join(", ")}.`}`,
      );
    const scope = scopeOf(role);
    // A role's few tools are all shown at once; one that has everything loads groups as the main agent does.
    const loadedTools = new Set(
      scope ? turn.place.tools.permitted(scope).flatMap(({ name, mcp }) => (mcp ? [] : [name])) : [],
    );
    const agent = new Agent(turn, { role, parentId, scope, loadedTools, history: passingHistory(assignment) });
    try {
      await runSubagent(agent, assignment);
    } catch (error) {
      throw error instanceof TurnPaused || error instanceof ToolError
        ? new ToolError(`${role.name} did not finish. ${error.message}`, { cause: error })
        : error;
    }
    return agent.lastWords.trim() || `${role.name} finished without a report.`;
  }
}
