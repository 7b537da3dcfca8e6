import * as vscode from "vscode";
import { messageOf } from "../../base/errors";
import { linesOf } from "../../base/lines";
import { count } from "../../base/words";
import { indexOnOpen } from "../../index/graph/settings";
import { describeIndexRun } from "../../tools/index/report";
import type { EditorApp } from "../app";
import { registerCommand } from "../host/commands";
import { callTool } from "../host/tool-calls";
import { ProgressItem } from "./progress-item";

const statusScheme = "codebuddy-index";

export function register({ core, subscriptions }: EditorApp): void {
  const { index, host, workspace } = core;
  const item = new ProgressItem();
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const start = (): Promise<void> =>
    index.start(signal).catch((error: unknown) => {
      if (signal.aborted) return;
      host.log("error", messageOf(error));
      item.fail(messageOf(error));
    });
  const update = async (force: boolean): Promise<void> => {
    for (const { name, path: root } of workspace.roots) {
      const { result } = await index.call("reindex", { force, waitFor: "graph" }, { target: { root }, signal });
      const folder = workspace.roots.length > 1 ? `${name}: ` : "";
      const { length: failed } = result.failed;
      const gaps = failed ? ` ${count(failed, "file")} failed; “Show Index Status” says why.` : "";
      host.notify(failed ? "warn" : "info", folder + linesOf(describeIndexRun(result))[0] + gaps);
    }
    await start();
  };
  const status = vscode.Uri.parse(`${statusScheme}:/Index Status`);
  const statusChanged = new vscode.EventEmitter<vscode.Uri>();
  subscriptions.push(
    item,
    statusChanged,
    { dispose: () => lifetime.abort() },
    index.onProgress((progress) => item.report(progress)),
    vscode.workspace.registerTextDocumentContentProvider(statusScheme, {
      onDidChange: statusChanged.event,
      provideTextDocumentContent: async () => {
        const { text, problem } = await callTool(core, "index_status", { verbose: true, history: true }, signal);
        return problem ?? text;
      },
    }),
    registerCommand("index.update", () => update(false)),
    registerCommand("index.rebuild", () => update(true)),
    registerCommand("index.showStatus", async () => {
      statusChanged.fire(status);
      await vscode.window.showTextDocument(status);
    }),
    // The editor knows of a save before some systems' watchers do.
    vscode.workspace.onDidSaveTextDocument(({ uri }) => index.filesChanged([uri.fsPath])),
  );
  if (host.settings.get(indexOnOpen)) void start();
}
