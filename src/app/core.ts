import type { Conversations } from "../agent/chat";
import type { ModelHub } from "../agent/models/hub";
import type { HealthCheck } from "../base/health";
import type { AuditLog } from "../pipeline/audit";
import type { McpServers } from "../pipeline/mcp/servers";
import type { ToolProvider } from "../pipeline/tool-provider";
import type { BaseServices } from "./wiring/base";
import type { ChangeServices } from "./wiring/changes";
import type { CheckServices } from "./wiring/checks";
import type { GateServices } from "./wiring/gate";
import type { IndexServices } from "./wiring/indexer";
import type { KnowledgeServices } from "./wiring/knowledge";
import type { ShellServices } from "./wiring/shell";

/** What tools are made of. */
export type Services = BaseServices &
  GateServices &
  ChangeServices &
  ShellServices &
  IndexServices &
  CheckServices &
  KnowledgeServices & { models: ModelHub };

/** Everything that runs for one workspace. */
export interface Core extends Services {
  /** The one door for tool calls. */
  tools: ToolProvider;
  mcp: McpServers;
  audit: AuditLog;
  /** Loads the agent, which is slow, on first use. */
  conversations(): Promise<Conversations>;
  checkHealth(): Promise<HealthCheck[]>;
  dispose(): Promise<void>;
}

export type IndexCore = Pick<Core, "workspace" | "index" | "dispose">;
