import { toolKnownAs } from "../permissions/tool-aliases";
import type { BoundTool } from "./bound-tool";

/** What an agent may use: tool names, group names and patterns such as `debug_*`. Undefined is everything. */
export type ToolScope = readonly string[] | undefined;

export function isInScope({ name, group }: Pick<BoundTool, "name" | "group">, scope: ToolScope): boolean {
  if (!scope || scope.includes(name)) return true;
  return scope.some((given) => {
    const entry = given.toLowerCase();
    if (entry.endsWith("*")) return name.startsWith(entry.slice(0, -1));
    return entry === name || entry === group || toolKnownAs(entry) === name;
  });
}

/** Stage 1: the built-in tools that an agent's role gives it. */
export function filterByRole(tools: readonly BoundTool[], scope: ToolScope): BoundTool[] {
  return tools.filter((tool) => isInScope(tool, scope));
}
