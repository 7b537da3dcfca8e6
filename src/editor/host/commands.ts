import * as vscode from "vscode";
import { messageOf } from "../../base/errors";
import { notify } from "./dialogs";

/** Registers `codebuddy.ID`. A failure is shown as its own sentence, not in the editor's dialog for broken commands. */
export function registerCommand<Args extends unknown[]>(
  id: string,
  run: (...args: Args) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(`codebuddy.${id}`, async (...args: Args) => {
    try {
      await run(...args);
    } catch (error) {
      notify("warn", messageOf(error));
    }
  });
}
