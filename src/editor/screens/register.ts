import * as vscode from "vscode";
import { whatIsInForce } from "../../app/in-force";
import { messageOf, ToolError } from "../../base/errors";
import * as protocol from "../../protocol/chat-screens";
import type { EditorApp } from "../app";
import type { Chat } from "../chat/chat";
import { pickModel } from "./model-choice";
import { openOwnFile } from "./own-files";

/** Answers the sidebar's screens other than the chat itself. */
export function register(app: EditorApp, chat: Chat): void {
  const { core, sidebar } = app;
  serveModels(app, chat);
  servePermissions(app);
  serveMemory(app);
  serveMcp(app, chat);
  sidebar.handle(protocol.readAudit, async (query) =>
    (await core.audit.read(query)).map((record) => ({
      ...record,
      subject: core.tools.display(record.tool, record.args).subject,
    })),
  );
  sidebar.handle(protocol.getInForce, () => whatIsInForce(core));
  sidebar.handle(protocol.openOwnFile, ({ file }) => openOwnFile(core.workspace, file));
}

function serveModels({ core: { models, host }, sidebar, subscriptions }: EditorApp, chat: Chat): void {
  let localStart: AbortController | undefined;
  const announce = (): void => sidebar.emit(protocol.modelsChanged, undefined);
  subscriptions.push(
    models.onDidChange(announce),
    // The model may be changed in the settings too, by hand or by another window.
    host.settings.onDidChange(announce),
    { dispose: () => localStart?.abort() },
  );
  sidebar.handle(protocol.getModels, () => models.status());
  sidebar.handle(protocol.setUpProvider, async ({ provider, ...values }) => {
    await models.configure(provider, values);
    const { defaultModel } = (await models.status()).providers.find(({ id }) => id === provider) ?? {};
    // Where the address is the user's, listing the models is also what tells them that it is wrong.
    const offered = defaultModel ? [defaultModel] : await models.list(provider);
    if (offered.length === 1 && offered[0]) await models.select({ provider, model: offered[0] });
    else if (!(await chat.view.keepingFocus(() => pickModel(chat, provider))))
      throw new ToolError("It is connected, but no model was chosen. Connect again to choose one.");
  });
  sidebar.handle(protocol.removeProviderKey, ({ provider }) => models.removeKey(provider));
  sidebar.handle(protocol.chooseEffort, ({ effort }) => models.setEffort(effort));
  sidebar.handle(protocol.startLocalModel, async () => {
    localStart?.abort();
    const { signal } = (localStart = new AbortController());
    await models.startLocal(signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
  });
  sidebar.handle(protocol.cancelLocalModel, () => localStart?.abort());
}

function servePermissions({ core: { gate }, sidebar, subscriptions }: EditorApp): void {
  subscriptions.push(gate.onDidChange(() => sidebar.emit(protocol.permissionsChanged, undefined)));
  sidebar.handle(protocol.getPermissions, () => ({
    ...gate.state,
    rules: gate.listRules(),
    workspaceTrusted: vscode.workspace.isTrusted,
  }));
  sidebar.handle(protocol.choosePermissions, (choice) => gate.choose(choice));
  sidebar.handle(protocol.removeAllowRule, ({ id }) => gate.removeRule(id));
  sidebar.handle(protocol.confirmPermissions, async () => void (await gate.confirmWorkspace()));
  sidebar.handle(
    protocol.manageWorkspaceTrust,
    async () => void (await vscode.commands.executeCommand("workbench.trust.manage")),
  );
}

function serveMemory({ core: { memory }, sidebar, subscriptions }: EditorApp): void {
  subscriptions.push(memory.onDidChange(() => sidebar.emit(protocol.memoriesChanged, undefined)));
  sidebar.handle(protocol.getMemories, () => memory.list());
  sidebar.handle(protocol.saveMemory, (draft) => memory.save(draft));
  sidebar.handle(protocol.deleteMemory, ({ id }) => memory.delete(id));
}

/** Servers start when the chat is first shown, not with the editor, and follow their configuration from then on. */
function serveMcp({ core: { mcp, host }, sidebar, subscriptions }: EditorApp, chat: Chat): void {
  let started = false;
  const reload = (): void => {
    if (started)
      mcp.reload().catch((error: unknown) => host.log("error", `MCP servers did not load: ${messageOf(error)}`));
  };
  const files = vscode.workspace.createFileSystemWatcher("**/{.mcp.json,.vscode/mcp.json}");
  subscriptions.push(
    files,
    files.onDidCreate(reload),
    files.onDidChange(reload),
    files.onDidDelete(reload),
    host.settings.onDidChange(reload),
    mcp.onDidChange(() => sidebar.emit(protocol.mcpChanged, undefined)),
    chat.view.onDidLoad(() => {
      started = true;
      reload();
    }),
  );
  sidebar.handle(protocol.getMcpServers, () => mcp.status);
  sidebar.handle(protocol.restartMcpServer, ({ name }) => mcp.restart(name));
  sidebar.handle(protocol.signInToMcpServer, ({ name }) => mcp.signIn(name));
}
