import os from "node:os";
import * as vscode from "vscode";
import { dataHome } from "../../host/data-home";
import type { EditorHost, Host, WorkspaceFolder } from "../../host/host";
import { createDebugHost } from "../debug/host";
import { createLanguageHost } from "../lsp/host";
import { createEditorModels } from "../models/host";
import { createDocuments } from "../review/documents";
import { Terminals } from "../terminal/host";
import { confirm, notify, progress, prompt } from "./dialogs";
import { createEditorSettings } from "./editor-settings";

export function createEditorHost(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  subscriptions: vscode.Disposable[],
): Host {
  const editor = editorFeatures();
  subscriptions.push(...Object.values(editor).filter((part: object): part is vscode.Disposable => "dispose" in part));
  return {
    folders: workspaceFolders(),
    dataHome: dataHome(process.env),
    userHome: os.homedir(),
    env: { ...process.env, ...proxyEnvironment() },
    isTrusted: () => vscode.workspace.isTrusted,
    settings: createEditorSettings(log),
    secrets: {
      get: async (key) => context.secrets.get(key),
      set: async (key, value) => context.secrets.store(key, value),
      delete: async (key) => context.secrets.delete(key),
    },
    log: (level, message) => log[level](message),
    notify,
    progress,
    confirm,
    prompt,
    editor,
  };
}

/** VS Code's proxy settings as the usual variables, for the processes that we start. Its own `fetch` follows them by itself. */
function proxyEnvironment(): NodeJS.ProcessEnv {
  const http = vscode.workspace.getConfiguration("http");
  const proxy = http.get<string>("proxySupport") === "off" ? undefined : http.get<string>("proxy");
  const noProxy = http.get<string[]>("noProxy")?.join(",");
  if (!proxy) return {};
  return {
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    http_proxy: proxy,
    https_proxy: proxy,
    ...(noProxy && { NO_PROXY: noProxy, no_proxy: noProxy }),
  };
}

/** A path leads with its folder's name, so two folders that share a name are told apart by a number. */
function workspaceFolders(): WorkspaceFolder[] {
  const taken = new Set<string>();
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === "file")
    .map((folder) => {
      const plain = folder.name.replace(/[\\/]/g, "-");
      let name = plain;
      for (let copy = 2; taken.has(name); copy++) name = `${plain}-${copy}`;
      taken.add(name);
      return { name, path: folder.uri.fsPath };
    });
}

/** In a remote workspace `localhost` is the other machine, and needs a forwarded port. */
async function reachableUri(url: URL): Promise<vscode.Uri> {
  const given = vscode.Uri.parse(url.href, true);
  // code-server gives an address of its proxy even when that is off, as under `npm start`, where both are one machine.
  if (/^(1|true)$/.test(process.env.CS_DISABLE_PROXY ?? "")) return given;
  // Some editors drop all but the port, so only the origin is given to them.
  const base = await vscode.env.asExternalUri(vscode.Uri.parse(url.origin, true));
  const query = [base.query, given.query].filter(Boolean).join("&");
  return base.with({ path: base.path.replace(/\/$/, "") + given.path, query, fragment: given.fragment });
}

function editorFeatures(): EditorHost {
  return {
    documents: createDocuments(),
    language: createLanguageHost(),
    debug: createDebugHost(),
    terminal: new Terminals(),
    models: createEditorModels(),
    async openUrl(url, where) {
      if (where === "external") return void (await vscode.env.openExternal(vscode.Uri.parse(url, true)));
      await vscode.commands.executeCommand("simpleBrowser.api.open", await reachableUri(new URL(url)), {
        preserveFocus: true,
        viewColumn: vscode.ViewColumn.Beside,
      });
    },
    runCommand: async (command, args) => vscode.commands.executeCommand(command, ...(args === undefined ? [] : [args])),
  };
}
