// The slash commands that need no screen of their own, for the terminal and for ACP clients.
import type { Conversation } from "../agent/chat";
import type { Core } from "../app/core";
import { whatIsInForce } from "../app/in-force";
import { ToolError } from "../base/errors";
import { effortChoices } from "../protocol/models";
import { oneOf } from "./model-options";

export interface Session {
  core: Core;
  conversation: Conversation;
}

export interface SlashCommand<Own extends Session = Session> {
  name: string;
  description: string;
  /** What it gives is shown to the user. */
  run(session: Own, rest: string): Promise<string | void> | string | void;
}

export const commonCommands: SlashCommand[] = [
  {
    name: "undo",
    description: "Take back the last turn and its changes",
    run({ conversation }) {
      const last = conversation.items.findLast(({ kind }) => kind === "user");
      if (!last) throw new ToolError("This conversation has no turn to undo.");
      return conversation.restore(last.turnId, "both");
    },
  },
  { name: "redo", description: "Take back the last undo", run: ({ conversation }) => conversation.redo() },
  {
    name: "compact",
    description: "Summarize the conversation to free context",
    run: ({ conversation }) => conversation.compact(),
  },
  {
    name: "effort",
    description: `Set how hard the model reasons: ${effortChoices.join(", ")}`,
    async run({ core }, rest) {
      await core.models.setEffort(oneOf(effortChoices)(rest));
      return `The reasoning effort is ${rest}.`;
    },
  },
  {
    name: "rules",
    description: "See the instructions, commands, roles and hooks that are in force",
    async run({ core }) {
      const { rows, problems } = await whatIsInForce(core);
      const lines = rows.map(({ kind, name, detail, source }) => `- ${kind} ${name} (${source}): ${detail}`);
      return [...problems, ...lines].join("\n") || "No file adds anything here.";
    },
  },
];

/** The command that a message begins with, and what follows it. Any other message goes to the agent. */
export function commandIn<Command extends { name: string }>(
  text: string,
  commands: Command[],
): [Command, string] | undefined {
  const [, name = "", rest = ""] = /^\/([\w-]+)(?:\s+([^]*))?$/.exec(text.trim()) ?? [];
  const command = commands.find((candidate) => candidate.name === name.toLowerCase());
  return command && [command, rest];
}

/** These, and then the skills and MCP prompts, which the agent itself takes. */
export async function offeredCommands(
  core: Core,
  own: { name: string; description: string }[],
): Promise<{ name: string; description: string }[]> {
  const [skills, prompts] = await Promise.all([core.skills.list(), core.mcp.library.prompts()]);
  const all = [...own, ...skills, ...prompts.map(({ reference: name, description = "" }) => ({ name, description }))];
  return all
    .filter(({ name }, at) => all.findIndex((other) => other.name === name) === at)
    .map(({ name, description }) => ({ name, description }));
}
