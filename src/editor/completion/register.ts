import type * as vscode from "vscode";
import { completionModelSetting } from "../../agent/completion/settings";
import type { EditorApp } from "../app";
import { registerCommand } from "../host/commands";

/** Nothing of completion is loaded until a model is chosen for it. */
export function register({ core, subscriptions }: EditorApp): void {
  const { settings } = core.host;
  let running: Promise<vscode.Disposable> | undefined;
  const stop = (): void => {
    void running?.then((suggestions) => suggestions.dispose());
    running = undefined;
  };
  const followSetting = (): void => {
    if (!settings.get(completionModelSetting)) stop();
    else running ??= import("./suggestions").then(({ showSuggestions }) => showSuggestions(core));
  };
  subscriptions.push(
    { dispose: stop },
    settings.onDidChange(followSetting),
    registerCommand("chooseCompletionModel", async () => (await import("./model-choice")).chooseCompletionModel(core)),
  );
  followSetting();
}
