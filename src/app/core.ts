import type { Conversations } from "../agent/chat";
import type { ModelRegistry } from "../agent/models/registry";
import type { HealthCheck } from "../base/health";
import type { AuditLog } from "../pipeline/audit";
import type { Hooks } from "../pipeline/hooks/hooks";
import type { McpServers } from "../pipeline/mcp/servers";
import type { ToolProvider } from "../pipeline/tool-provider";
import type { BaseServices } from "./wiring/base";
import type { ChangeServices } from "./wiring/changes";
import type { DebugServices } from "./wiring/debug";
import type { GateServices } from "./wiring/gate";
import type { IndexServices } from "./wiring/code-index";
import type { KnowledgeServices } from "./wiring/knowledge";
import type { LspServices } from "./wiring/lsp";
import type { ShellServices } from "./wiring/shell";
import type { VerifyServices } from "./wiring/verify";
import type { WebServices } from "./wiring/web";

/** What tools are made of. */
export type Services = BaseServices &
  GateServices &
  ChangeServices &
  ShellServices &
  IndexServices &
  LspServices &
  VerifyServices &
  DebugServices &
  WebServices &
  KnowledgeServices & { models: ModelRegistry };

/** Everything that runs for one workspace. */
export interface Core extends Services {
  /** The one door for tool calls. */
  tools: ToolProvider;
  hooks: Hooks;
  mcp: McpServers;
  audit: AuditLog;
  /** Loads the agent, which is slow, on first use. */
  conversations(): Promise<Conversations>;
  checkHealth(): Promise<HealthCheck[]>;
  dispose(): Promise<void>;
}

export type IndexCore = Pick<Core, "workspace" | "index" | "dispose">;
