import { isoDay } from "../base/day";
import type { Changes, Checkpoints } from "../changes/contract";
import type { Host } from "../host/host";
import type { Guidance } from "../knowledge/guidance";
import type { Gate } from "../permissions/gate";
import type { McpServers } from "../pipeline/mcp/servers";
import type { ToolProvider } from "../pipeline/tool-provider";
import type { Workspace } from "../workspace/workspace";
import type { ModelHub } from "./models/hub";

/** The folder that an agent works in, with the services that act on it. */
export interface WorkPlace {
  workspace: Workspace;
  gate: Gate;
  tools: ToolProvider;
  changes: Changes;
  checkpoints: Checkpoints;
  shell: { describe(): string };
}

export interface AgentServices extends WorkPlace {
  host: Host;
  models: ModelHub;
  mcp: McpServers;
  guidance: Guidance;
  /** The same services for another checkout of this project. */
  openPlace(folder: string): Promise<WorkPlace & { dispose(): Promise<void> }>;
}

const systems: Partial<Record<NodeJS.Platform, string>> = { darwin: "macOS", win32: "Windows", linux: "Linux" };

/** What the model is told of the machine. It holds no time of day, so that the prompt stays cacheable. */
export function describeEnvironment({ workspace, shell }: WorkPlace): string {
  const roots =
    workspace.roots.length > 1
      ? ` Paths begin with a root: ${workspace.roots.map(({ name }) => name).join(", ")}.`
      : "";
  const system = systems[process.platform] ?? process.platform;
  return `Workspace: ${workspace.root} (use relative paths).${roots} System: ${system}. Shell: ${shell.describe()}. Date: ${isoDay(new Date())}.`;
}
