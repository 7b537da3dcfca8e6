import path from "node:path";
import type { ConversationStore } from "../agent/conversation/conversations";
import type { AgentServices } from "../agent/environment";
import { ModelRegistry } from "../agent/models/registry";
import { messageOf } from "../base/errors";
import type { Disposable } from "../base/events";
import type { EditorHost, Host } from "../host/host";
import type { Gate } from "../permissions/gate";
import { AuditLog } from "../pipeline/audit";
import { bindTool } from "../pipeline/bound-tool";
import { Hooks } from "../pipeline/hooks/hooks";
import { McpServers } from "../pipeline/mcp/servers";
import { ToolProvider } from "../pipeline/tool-provider";
import { catalogue } from "../tools/catalogue";
import type { ToolDefinition } from "../tools/tool";
import { Workspace } from "../workspace/workspace";
import type { Core, Services } from "./core";
import { checkHealth } from "./health";
import { wireChange } from "./wiring/changes";
import { wireDebug } from "./wiring/debug";
import { wireGate } from "./wiring/gate";
import { wireIndex } from "./wiring/code-index";
import { wireKnowledge } from "./wiring/knowledge";
import { wireLsp } from "./wiring/lsp";
import { wireShell } from "./wiring/shell";
import { wireVerify } from "./wiring/verify";
import { wireWeb } from "./wiring/web";

/** Each step is given all that was made before it. */
async function createServices(host: Host, models: ModelRegistry, mainGate?: Gate): Promise<Services> {
  const base = { host, workspace: new Workspace(host.folders, host.dataHome), models };
  const gated = { ...base, ...(await wireGate(base, mainGate)) };
  const editing = { ...gated, ...(await wireChange(gated)) };
  const running = { ...editing, ...(await wireShell(editing)) };
  const indexed = { ...running, ...(await wireIndex(running)) };
  const served = { ...indexed, ...wireLsp(indexed) };
  return { ...served, ...wireVerify(served), ...wireDebug(indexed), ...wireWeb(indexed), ...wireKnowledge(indexed) };
}

function createPipeline(
  services: Services,
  { mcp, audit, workspace }: Pick<Core, "mcp" | "audit" | "workspace">,
): Pick<Core, "tools" | "hooks"> {
  const hooks = new Hooks({ ...services, audit }, workspace.root);
  const definitions: ToolDefinition<Services>[] = catalogue;
  services.gate.knowTools(definitions.flatMap(({ name, aliases = [] }) => [name, ...aliases]));
  const absent = definitions.filter(({ needsEditor }) => needsEditor && !services.host.editor);
  const tools = new ToolProvider(
    definitions.filter((tool) => !absent.includes(tool)).map((tool) => bindTool(tool, services)),
    new Map(absent.map(({ name }) => [name, `This tool needs the editor. Use it from CodeBuddy's chat in VS Code.`])),
    { ...services, mcp, audit, hooks },
  );
  return { tools, hooks };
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

/**
 * The editor's own language servers and debuggers serve only the folders that it has open, and belong to the main core.
 * Elsewhere CodeBuddy starts its own, as on the command line.
 */
function outsideItsFolders(editor: EditorHost): EditorHost {
  return { ...editor, language: undefined, debug: undefined };
}

/** The same tools in another checkout of the project. It shares this core's rules, audit log, MCP servers and models. */
async function openCheckout(
  folder: string,
  { host, workspace, gate, models, mcp, audit }: Pick<Core, "host" | "workspace" | "gate" | "models" | "mcp" | "audit">,
): ReturnType<AgentServices["openCheckout"]> {
  const own = {
    ...host,
    folders: [{ name: path.basename(folder), path: folder }],
    editor: host.editor && outsideItsFolders(host.editor),
  };
  const services = await createServices(own, models, gate);
  const dispose = (): Promise<void> => disposeAll(own, { ...services, models: undefined });
  return { ...services, ...createPipeline(services, { mcp, audit, workspace }), dispose };
}

/** The composition root: the editor, the command line and tests differ only in the Host that they pass. */
export async function createCore(host: Host): Promise<Core> {
  const services = await createServices(host, new ModelRegistry(host));
  const mcp = new McpServers(host, services.workspace, services.gate);
  const audit = new AuditLog(services.workspace, host);
  const pipeline = createPipeline(services, { ...services, mcp, audit });
  let conversations: Promise<ConversationStore> | undefined;
  const loadAgent = async (): Promise<ConversationStore> => {
    const { ConversationStore } = await import("../agent/conversation/conversations");
    return new ConversationStore({
      ...services,
      mcp,
      ...pipeline,
      openCheckout: (folder) => openCheckout(folder, { ...services, mcp, audit }),
    });
  };
  return {
    ...{ ...services, ...pipeline, mcp, audit },
    conversations: () => (conversations ??= loadAgent()),
    checkHealth: () => checkHealth(host, { ...services, mcp }),
    dispose: async () =>
      disposeAll(host, { audit, ...services, mcp, conversations: await conversations?.catch(() => undefined) }),
  };
}
