import type { Caller } from "../host/caller";
import type { Access, Grant } from "../permissions/access";
import type { Gate } from "../permissions/gate";
import type { Arguments } from "./arguments";
import type { BoundTool } from "./bound-tool";

/** Stage 3, before a request: the tools that the profile lets a model see. */
export function scopeByPermission(tools: readonly BoundTool[], gate: Gate, readOnly?: boolean): BoundTool[] {
  return tools.filter((tool) => gate.permits(tool, readOnly));
}

/** Stage 3, at a call: a model can call what it was never shown, so the gate judges every call. */
export function authorize(
  gate: Gate,
  tool: BoundTool,
  args: Arguments,
  accesses: Access[],
  caller: Caller,
): Promise<Grant> {
  const { name, aliases, harmless, mcp } = tool;
  return gate.authorize(
    { name, label: tool.display.label, aliases, harmless, mcp, effect: tool.effectOf(args), args, accesses },
    caller,
  );
}
