import assert from "node:assert/strict";
import * as vscode from "vscode";
import { callTool, until, uriOf, writeFiles } from "./support/app";

describe("the index in the editor", () => {
  it("is built and watching without being asked", async () => {
    await until(async () => {
      const { data } = await callTool("index_status", {});
      return (data as any).status === "completed" && (data as any).watching;
    });
  });

  it("knows a function as soon as its file is saved", async () => {
    await writeFiles({ "indexing/saved.ts": "" });
    const document = await vscode.workspace.openTextDocument(uriOf("indexing/saved.ts"));
    const edit = new vscode.WorkspaceEdit();
    edit.insert(document.uri, new vscode.Position(0, 0), "export function savedJustNow() {}\n");
    await vscode.workspace.applyEdit(edit);
    await document.save();
    assert.match((await callTool("find_symbol", { symbol: "savedJustNow" })).text, /indexing\/saved\.ts:1/);
  });

  it("parses unchanged files again on Rebuild, and not on Update", async () => {
    const runAfter = async (command: string) => {
      await vscode.commands.executeCommand(`codebuddy.index.${command}`);
      return ((await callTool("index_status", { history: true })).data as any).history[0];
    };
    writeFiles({ "indexing/one.ts": "export const one = 1;\n", "indexing/two.ts": "export const two = 2;\n" });
    const updated = await runAfter("update");
    assert.deepEqual(await runAfter("update"), updated);
    const rebuilt = await runAfter("rebuild");
    assert.ok(rebuilt.time > updated.time && rebuilt.parsed >= 3, JSON.stringify(rebuilt));
  });

  it("shows its status", async () => {
    await vscode.commands.executeCommand("codebuddy.index.showStatus");
    assert.match(vscode.window.activeTextEditor!.document.getText(), /^Status: /);
    await vscode.commands.executeCommand("workbench.action.closeActiveEditor");
  });
});
