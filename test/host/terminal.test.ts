import assert from "node:assert/strict";
import * as vscode from "vscode";
import { callTool, runningApp, until, uriOf, writeFiles } from "./support/app";

const mirrors = () => vscode.window.terminals.filter(({ name }) => name.includes("CodeBuddy"));

async function shownText(terminal: vscode.Terminal) {
  terminal.show();
  await vscode.commands.executeCommand("workbench.action.terminal.selectAll");
  await vscode.commands.executeCommand("workbench.action.terminal.copySelection");
  return vscode.env.clipboard.readText();
}

describe("the terminal", () => {
  after(() => vscode.commands.executeCommand("workbench.action.closePanel"));

  it("mirrors a job while it runs, and stops it on Ctrl+C", async () => {
    for (const terminal of mirrors()) terminal.dispose();
    await until(() => mirrors().length === 0);
    const { data } = await callTool("run_terminal_command", {
      command: "echo $((6 * 7)) apples; sleep 600",
      background: true,
    });
    const job = (await runningApp()).core.shell.job((data as { jobId: string }).jobId);
    const terminal = await until(() => mirrors()[0]);
    await until(async () => (await shownText(terminal)).includes("42 apples"));
    terminal.sendText("\x03", false);
    assert.deepEqual(await job.ended, { kind: "stopped" });
    for (const command of ["echo again", "echo once more"]) await callTool("run_terminal_command", { command });
    assert.deepEqual(
      mirrors().map(({ name }) => name),
      ["echo $((6 * 7)) apples; sleep 600 (CodeBuddy)", "CodeBuddy"],
    );
  });

  it("offers the keys of permissions.json as completions", async () => {
    writeFiles({ "terminal/.codebuddy/permissions.json": "{  }" });
    const { uri } = await vscode.workspace.openTextDocument(uriOf("terminal/.codebuddy/permissions.json"));
    await until(async () => {
      const list = await vscode.commands.executeCommand<vscode.CompletionList>(
        "vscode.executeCompletionItemProvider",
        uri,
        new vscode.Position(0, 2),
      );
      return list.items.some(({ label }) => label === "commandDenyPatterns");
    });
  });
});
