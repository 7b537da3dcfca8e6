import { randomUUID } from "node:crypto";
import type { Core } from "../../app/core";
import { ToolError } from "../../base/errors";
import { alreadyApproved, nobodyToAsk } from "../../host/standing-answers";
import type { ToolResult } from "../../pipeline/tool-provider";

/** Calls a tool for a button or a command, under the agent's rules and into its audit log. Pressing it is the approval. */
export function callTool(
  { tools }: Pick<Core, "tools">,
  tool: string,
  args: object,
  signal: AbortSignal,
  user = alreadyApproved,
): Promise<ToolResult> {
  return tools.call(tool, args, { agent: "editor", conversationId: "editor", turnId: randomUUID(), user, signal });
}

/** The text of a call that only reads. Throws if it fails. */
export async function readWithTool(core: Core, tool: string, args: object): Promise<string> {
  const { text, problem, isError } = await callTool(
    core,
    tool,
    args,
    AbortSignal.timeout(60_000),
    nobodyToAsk("This only reads."),
  );
  if (isError) throw new ToolError(problem ?? text);
  return text;
}
