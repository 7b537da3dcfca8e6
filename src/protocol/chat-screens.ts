import { z } from "zod";
import { auditQuery, type AuditRow } from "./audit";
import { event, request } from "./channel";
import { memoryDraft, type InForceList, type MemoryList } from "./knowledge";
import type { McpStatus } from "./mcp";
import { effortChoices, type ModelStatus } from "./models";
import { approvalModes, profiles, type AllowRule, type PermissionState } from "./permissions";

const nothing = z.object({});

export const getModels = request<ModelStatus>()("models.status", nothing);
export const modelsChanged = event<void>("models.changed");
/** Tries and stores what is given, then selects the provider's model, asking which where that is not clear. */
export const setUpProvider = request<void>()(
  "models.setUp",
  z.object({ provider: z.string(), apiKey: z.string().optional(), baseUrl: z.string().optional() }),
);
export const removeProviderKey = request<void>()("models.removeKey", z.object({ provider: z.string() }));
export const chooseEffort = request<void>()("models.effort", z.object({ effort: z.enum(effortChoices) }));
export const startLocalModel = request<void>()("models.startLocal", nothing);
export const cancelLocalModel = request<void>()("models.cancelLocal", nothing);

export interface PermissionOverview extends PermissionState {
  rules: AllowRule[];
  workspaceTrusted: boolean;
}

export const getPermissions = request<PermissionOverview>()("permissions.get", nothing);
export const permissionsChanged = event<void>("permissions.changed");
export const choosePermissions = request<void>()(
  "permissions.choose",
  z.object({ profile: z.enum(profiles).optional(), mode: z.enum(approvalModes).optional() }),
);
export const removeAllowRule = request<void>()("permissions.removeRule", z.object({ id: z.string() }));
export const confirmPermissions = request<void>()("permissions.confirm", nothing);
export const manageWorkspaceTrust = request<void>()("permissions.trust", nothing);

export const readAudit = request<AuditRow[]>()("audit.read", auditQuery);

export const getMemories = request<MemoryList>()("memory.list", nothing);
export const memoriesChanged = event<void>("memory.changed");
export const saveMemory = request<unknown>()("memory.save", memoryDraft);
export const deleteMemory = request<unknown>()("memory.delete", z.object({ id: z.string() }));

export const getInForce = request<InForceList>()("rules.list", nothing);

export const getMcpServers = request<McpStatus>()("mcp.status", nothing);
export const mcpChanged = event<void>("mcp.changed");
export const restartMcpServer = request<void>()("mcp.restart", z.object({ name: z.string() }));
export const signInToMcpServer = request<void>()("mcp.signIn", z.object({ name: z.string() }));

/** Opens a file that the user edits by hand, starting it from a template if there is none. */
export const openOwnFile = request<void>()(
  "editor.openOwn",
  z.object({ file: z.enum(["permissions", "ignore", "audit", "mcp"]) }),
);
