import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as vscode from "vscode";
import { callTool, runningApp, testCaller, until, uriOf, writeFiles } from "./support/app";

const disk = (file: string) => readFileSync(uriOf(file).fsPath, "utf8");

async function show(file: string, content: string) {
  writeFiles({ [file]: content });
  return (await vscode.window.showTextDocument(uriOf(file))).document;
}

async function type(document: vscode.TextDocument, line: number, text: string) {
  const edit = new vscode.WorkspaceEdit();
  edit.insert(document.uri, new vscode.Position(line, 0), text);
  assert.ok(await vscode.workspace.applyEdit(edit));
}

async function replace(filePath: string, search: string, replace: string, caller = testCaller()) {
  const result = await callTool("edit_file", { filePath, mode: "replace", search, replace }, caller);
  assert.equal(result.outcome, "ok", result.text);
  return result.text;
}

async function pressUndo(document: vscode.TextDocument, expected: string) {
  await vscode.commands.executeCommand("undo");
  await until(() => document.getText() === expected);
}

describe("editing open documents", () => {
  afterEach(() => vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor"));

  it("reads and keeps unsaved work, through an edit, the editor's undo and a restore", async () => {
    const file = "changes/unsaved.txt";
    const document = await show(file, "one\ntwo\n");
    await type(document, 0, "mine\n");
    assert.match((await callTool("analyze_files_for_question", { filePath: file })).text, /mine/);
    assert.match(await replace(file, "two", "2"), /unsaved changes/);
    assert.deepEqual([document.getText(), disk(file)], ["mine\none\n2\n", "one\ntwo\n"]);
    await pressUndo(document, "mine\none\ntwo\n");

    const caller = testCaller();
    await replace(file, "two", "2", caller);
    await (await runningApp()).core.checkpoints.restore([caller.turnId]);
    assert.equal(document.getText(), "mine\none\ntwo\n");
    const removal = await callTool("compose_files", { label: "Remove", edits: [{ filePath: file, mode: "delete" }] });
    assert.match(removal.text, /unsaved changes/);
  });

  it("takes an edit back on disk too when the user has typed since, and can still save", async () => {
    const file = "changes/typed.txt";
    const document = await show(file, "one\ntwo\n");
    const caller = testCaller();
    await replace(file, "two", "2", caller);
    await type(document, 0, "mine\n");
    await (await runningApp()).core.checkpoints.restore([caller.turnId]);
    assert.deepEqual([document.getText(), document.isDirty, disk(file)], ["mine\none\ntwo\n", true, "one\ntwo\n"]);
    assert.ok(await document.save());
  });

  it("saves a document that was clean, with its mark and line endings", async () => {
    const file = "changes/clean.txt";
    const document = await show(file, "\ufeffone\r\ntwo");
    await replace(file, "two", "2\né");
    assert.deepEqual(
      [document.getText(), document.isDirty, disk(file)],
      ["one\r\n2\r\né", false, "\ufeffone\r\n2\r\né"],
    );
    await pressUndo(document, "one\r\ntwo");
  });

  it("keeps mixed line endings, which a save would not", async () => {
    const file = "changes/mixed.txt";
    const document = await show(file, "one\r\ntwo\nthree\n");
    await replace(file, "three", "3");
    assert.equal(disk(file), "one\r\ntwo\n3\n");
    await until(() => document.getText() === "one\ntwo\n3\n");
    await pressUndo(document, "one\ntwo\nthree\n");
  });

  it("keeps what the user saved while a command ran, in the command's own file too", async () => {
    const file = "changes/shared.txt";
    const document = await show(file, "one\ntwo\nthree\n");
    const { checkpoints } = (await runningApp()).core;
    const caller = testCaller();
    await checkpoints.track(caller, { sandboxed: false }, async () => {
      writeFiles({ [file]: "command\ntwo\nthree\n" });
      await until(() => document.getText().startsWith("command"));
      await type(document, 2, "mine\n");
      await document.save();
    });
    await checkpoints.restore([caller.turnId], { confirm: async () => true });
    assert.equal(disk(file), "one\ntwo\nmine\nthree\n");
  });
});
