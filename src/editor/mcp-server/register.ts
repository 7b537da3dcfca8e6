import * as vscode from "vscode";
import { mcpClients, refreshLauncher, serverCommand, writeMcpSetup, type McpClient } from "../../app/mcp-setup";
import { productVersion } from "../../base/assets";
import { messageOf } from "../../base/errors";
import type { EditorApp } from "../app";
import { registerCommand } from "../host/commands";
import { uriOf } from "../host/uris";

async function setUpClient({ core }: EditorApp, given?: McpClient): Promise<void> {
  const choices = Object.entries(mcpClients).map(([id, { label, file }]) => ({
    id: id as McpClient,
    label,
    description: file,
  }));
  const client =
    given ??
    (await vscode.window.showQuickPick(choices, { title: "Which agent should get CodeBuddy's graph and search?" }))?.id;
  if (client) await vscode.window.showTextDocument(uriOf(await writeMcpSetup(core, client, false)));
}

/** Offers `codebuddy mcp` to VS Code's own chat, and to other agents on request. */
export function register(app: EditorApp): void {
  const { core, subscriptions } = app;
  subscriptions.push(
    vscode.lm.registerMcpServerDefinitionProvider("codebuddy", {
      provideMcpServerDefinitions: () => {
        if (!vscode.workspace.workspaceFolders?.length || !vscode.workspace.isTrusted) return [];
        const { command, args, env } = serverCommand(core);
        return [new vscode.McpStdioServerDefinition("CodeBuddy", command, args, env, productVersion())];
      },
    }),
    registerCommand("setUpMcpClient", (client?: McpClient) => setUpClient(app, client)),
  );
  refreshLauncher(core.host.dataHome).catch((error: unknown) =>
    core.host.log("warn", `The MCP launcher is out of date: ${messageOf(error)}`),
  );
}
