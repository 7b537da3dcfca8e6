import type { BoundTool } from "./bound-tool";

/** What an agent may use: tool names, group names and patterns such as `debug_*`. One after a `!` is left out. Undefined is everything. */
export type ToolFilter = readonly string[] | undefined;

export function matchesFilter(
  { name, group, aliases }: Pick<BoundTool, "name" | "group" | "aliases">,
  filter: ToolFilter,
): boolean {
  const matches = (given: string): boolean => {
    const entry = given.toLowerCase();
    if (entry.endsWith("*")) return name.startsWith(entry.slice(0, -1));
    return given === name || entry === name || entry === group || aliases?.includes(entry) === true;
  };
  return !filter || (filter.some(matches) && !filter.some((entry) => entry[0] === "!" && matches(entry.slice(1))));
}

/** Stage 1: the built-in tools that an agent's role gives it. */
export function filterByRole(tools: readonly BoundTool[], filter: ToolFilter): BoundTool[] {
  return tools.filter((tool) => matchesFilter(tool, filter));
}
