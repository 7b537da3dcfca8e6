import * as vscode from "vscode";
import type { EditorApp } from "../app";
import { registerCommand } from "../host/commands";
import { terminalName } from "./mirror-terminal";

export function register({ subscriptions }: EditorApp): void {
  subscriptions.push(
    registerCommand("showTerminal", () => {
      const terminal = vscode.window.terminals.findLast(({ name }) => name === terminalName);
      if (terminal) terminal.show();
      else void vscode.window.showInformationMessage("CodeBuddy has not run a command in this window yet.");
    }),
  );
}
