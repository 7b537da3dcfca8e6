import type { BoundTool } from "./bound-tool";

/** The MCP servers' tools. Each server is a group. */
export interface McpTools {
  /** The groups of all servers that are, or may become, usable. */
  groups(): string[];
  /** The tools of the servers that are connected now. */
  tools(): BoundTool[];
  /** What these servers say about how to use their tools. */
  instructions(servers: string[]): string[];
  /** Waits for the servers that these group or tool names may belong to, and tells why any of them is not usable. */
  waitFor(names: string[], signal: AbortSignal): Promise<string[]>;
}

/** Stage 2: every agent gets every MCP tool, whatever its role. */
export function appendMcp(tools: readonly BoundTool[], mcp: McpTools): BoundTool[] {
  return [...tools, ...mcp.tools()];
}
