import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import { call, startModelServer } from "../support/model-server";
import { folder, runningApp, until, uriOf, writeFiles } from "./support/app";

describe("the editor's own language models", () => {
  it("are listed, and carry a turn with a tool call", async () => {
    const { core } = await runningApp();
    writeFiles({ "models/note.txt": "hello" });
    await until(async () => (await core.models.list("vscode")).includes("sample/one"));
    core.models.override({ provider: "vscode", model: "sample/one" });
    try {
      const conversation = await (await core.conversations()).create();
      assert.equal(await conversation.send({ text: "Read the note" }), "done", JSON.stringify(conversation.items));
      assert.equal(conversation.items.findLast((item) => item.kind === "assistant")?.text, "It says: 1\thello");
      assert.equal(conversation.state.context?.limit, 50_000);
    } finally {
      core.models.override({});
    }
  });
});

describe("the tools that need the editor", () => {
  it("are loaded and called in a turn", async () => {
    const { core } = await runningApp();
    const calls = [{ name: "get_active_editor" }, { name: "open_web_preview", args: { noSuchArgument: true } }];
    const model = await startModelServer([call("load_tools", { groups: ["language", "web"] }), { calls }, "Done."]);
    writeFiles({ "models/shown.txt": "hello" });
    await vscode.window.showTextDocument(uriOf("models/shown.txt"));
    core.models.override({ model: "scripted", baseUrl: model.baseUrl() });
    try {
      assert.equal(await (await (await core.conversations()).create()).send({ text: "Go" }), "done");
      const { results } = model.requests.at(-1)!;
      for (const { name } of calls) assert.ok(results[0]!.includes(name), name);
      assert.match(results[1]!, /models\/shown\.txt/);
      assert.match(results[2]!, /open_web_preview[^]*noSuchArgument/);
    } finally {
      core.models.override({});
      await model.close();
      await vscode.commands.executeCommand("workbench.action.closeAllEditors");
    }
  });
});

describe("CodeBuddy for other agents", () => {
  it("writes a client's set-up", async () => {
    await runningApp();
    await vscode.commands.executeCommand("codebuddy.setUpMcpClient", "cursor");
    const { args } = JSON.parse(readFileSync(path.join(folder, ".cursor/mcp.json"), "utf8")).mcpServers.codebuddy;
    assert.deepEqual(args.slice(1), ["mcp", "--workspace", folder]);
    assert.match(readFileSync(args[0], "utf8"), /dist\/cli\.js/);
    await vscode.commands.executeCommand("workbench.action.closeAllEditors");
    rmSync(path.join(folder, ".cursor"), { recursive: true });
  });
});
