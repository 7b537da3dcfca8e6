import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import { RunnableLambda } from "@langchain/core/runnables";
import type { StructuredTool } from "@langchain/core/tools";
import { createSubAgentMiddleware, type CompiledSubAgent } from "deepagents";
import { ToolError } from "../../base/errors";
import { didYouMean, similarNames } from "../../base/similar";
import type { Role } from "../../services/knowledge/custom-roles";
import { withMasked, type Message } from "../messages";
import { Agent } from "./agent";
import { runAgent } from "./graph";
import { TurnPaused, type MessageHistory, type Turn } from "./turn";

function inMemoryHistory(assignment: string): MessageHistory {
  let messages: Message[] = [{ role: "user", text: assignment }];
  return {
    get messages() {
      return messages;
    },
    add: (message) => void messages.push(message),
    mask: (callIds) => void (messages = withMasked(messages, callIds)),
    replace: (next) => void (messages = next),
  };
}

/** A role as deepagents runs it: the main agent's graph, with the role's prompt and tools and a history of its own. */
function subagentFor(turn: Turn, role: Role, parentId: string): CompiledSubAgent {
  const run = async ({ messages }: { messages: BaseMessage[] }): Promise<{ messages: BaseMessage[] }> => {
    const history = inMemoryHistory(messages.map(({ text }) => text).join("\n\n"));
    const report = await runAgent(new Agent(turn, { role, parentId, history }));
    return { messages: [new AIMessage(report.trim() || `${role.name} finished without a report.`)] };
  };
  return { name: role.name, description: role.description, runnable: RunnableLambda.from(run) };
}

export function roleNamed({ roles }: Turn, wanted: string): string {
  const names = roles.map((role) => role.name);
  if (names.includes(wanted.toLowerCase())) return wanted.toLowerCase();
  const hint = didYouMean(similarNames(wanted, names, 1)) || ` Roles: ${names.join(", ")}.`;
  throw new ToolError(`There is no role "${wanted}".${hint}`);
}

/** Runs a role through deepagents' `task` tool, once the pipeline has allowed the call, and gives its report. */
export async function delegate(turn: Turn, wanted: string, assignment: string, parentId: string): Promise<string> {
  const name = roleNamed(turn, wanted);
  const { tools } = createSubAgentMiddleware({
    defaultModel: (await turn.modelFor()).target.model,
    generalPurposeAgent: false,
    subagents: turn.roles.map((role) => subagentFor(turn, role, parentId)),
  });
  const [task] = tools as readonly StructuredTool[] as [StructuredTool];
  try {
    return (await task.invoke({ subagent_type: name, description: assignment })) as string;
  } catch (error) {
    throw error instanceof TurnPaused || error instanceof ToolError
      ? new ToolError(`${name} did not finish. ${error.message}`, { cause: error })
      : error;
  }
}
