import path from "node:path";
import type { ConversationStore } from "../agent/conversation/conversations";
import type { AgentServices } from "../agent/environment";
import { ModelHub } from "../agent/models/hub";
import { messageOf } from "../base/errors";
import type { Disposable } from "../base/events";
import type { Host } from "../host/host";
import { AuditLog } from "../pipeline/audit";
import { bindTool } from "../pipeline/bound-tool";
import { McpServers } from "../pipeline/mcp/servers";
import { ToolProvider } from "../pipeline/tool-provider";
import { catalogue } from "../tools/catalogue";
import type { ToolDefinition } from "../tools/tool";
import { Workspace } from "../workspace/workspace";
import type { Core, Services } from "./core";
import { checkHealth } from "./health";
import { wireChange } from "./wiring/changes";
import { wireCheck } from "./wiring/checks";
import { wireGate } from "./wiring/gate";
import { wireIndex } from "./wiring/indexer";
import { wireKnowledge } from "./wiring/knowledge";
import { wireShell } from "./wiring/shell";

/** Each step is given all that was made before it. */
async function createServices(host: Host, models: ModelHub): Promise<Services> {
  const base = { host, workspace: new Workspace(host.folders, host.dataHome), models };
  const gated = { ...base, ...(await wireGate(base)) };
  const editing = { ...gated, ...(await wireChange(gated)) };
  const running = { ...editing, ...(await wireShell(editing)) };
  const indexed = { ...running, ...(await wireIndex(running)) };
  const checking = { ...indexed, ...(await wireCheck(indexed)) };
  return { ...checking, ...wireKnowledge(checking) };
}

function createTools(services: Services, mcp: McpServers, audit: AuditLog): ToolProvider {
  const definitions: ToolDefinition<Services>[] = catalogue;
  services.gate.knowTools(definitions.map(({ name }) => name));
  const absent = definitions.filter(({ needsEditor }) => needsEditor && !services.host.editor);
  return new ToolProvider(
    definitions.filter((tool) => !absent.includes(tool)).map((tool) => bindTool(tool, services)),
    new Map(absent.map(({ name }) => [name, `${name} needs the editor. Use it from CodeBuddy's chat in VS Code.`])),
    { ...services, mcp, audit },
  );
}

/** Ends the services, the last made first. One that fails does not keep the others alive. */
async function disposeAll(host: Host, services: object): Promise<void> {
  for (const service of new Set(Object.values(services).reverse() as Partial<Disposable>[])) {
    try {
      await service?.dispose?.();
    } catch (error) {
      host.log("error", `A service did not close: ${messageOf(error)}`);
    }
  }
}

/** The same tools in another checkout of the project. It shares this core's audit log, MCP servers and models. */
async function openPlace(
  folder: string,
  { host, models, mcp, audit }: Pick<Core, "host" | "models" | "mcp" | "audit">,
): ReturnType<AgentServices["openPlace"]> {
  // The editor's documents and language servers know only the folders that it has open.
  const own = { ...host, folders: [{ name: path.basename(folder), path: folder }], editor: undefined };
  const services = await createServices(own, models);
  const dispose = (): Promise<void> => disposeAll(own, { ...services, models: undefined });
  return { ...services, tools: createTools(services, mcp, audit), dispose };
}

/** The composition root: the editor, the command line and tests differ only in the Host that they pass. */
export async function createCore(host: Host): Promise<Core> {
  const services = await createServices(host, new ModelHub(host));
  const mcp = new McpServers(host, services.workspace, services.gate);
  const audit = new AuditLog(services.workspace, host);
  const tools = createTools(services, mcp, audit);
  let conversations: Promise<ConversationStore> | undefined;
  const loadAgent = async (): Promise<ConversationStore> => {
    const { ConversationStore } = await import("../agent/conversation/conversations");
    return new ConversationStore({
      ...services,
      mcp,
      tools,
      openPlace: (folder) => openPlace(folder, { ...services, mcp, audit }),
    });
  };
  return {
    ...{ ...services, mcp, audit, tools },
    conversations: () => (conversations ??= loadAgent()),
    checkHealth: () => checkHealth(host, { ...services, mcp }),
    dispose: async () =>
      disposeAll(host, { audit, ...services, mcp, conversations: await conversations?.catch(() => undefined) }),
  };
}
