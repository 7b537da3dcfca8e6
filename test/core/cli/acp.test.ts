/** @module-tag integration */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { Readable, Writable } from "node:stream";
import { client, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { expect, onTestFinished, test } from "vitest";
import { eventually, openModel } from "../../support/chat";
import { testEnvironment } from "../../support/core";
import { tempFolder } from "../../support/folders";
import { call } from "../../support/model-server";

test("the SDK's client has a turn with an edit and an approval, cancels one, plans, and loads them again", async () => {
  const cwd = tempFolder({ "a.txt": "one\n" });
  const file = path.join(cwd, "a.txt");
  const model = await openModel([
    { reasoning: "Hm.", ...call("Edit", { file_path: "a.txt", old_string: "one", new_string: "two" }) },
    call("Bash", { command: "mkdir made" }),
    call("mcp__own__echo", { text: "hi" }),
    "Done.",
    call("Bash", { command: "mkdir never" }),
    "The plan.",
    "Carried out.",
    { status: 401 },
  ]);
  const child = spawn(process.execPath, [path.resolve("dist/cli.js"), "acp", ...model.flags()], {
    cwd: tempFolder(),
    env: testEnvironment(tempFolder()),
  });
  onTestFinished(() => void child.kill());
  const [updates, asked]: [any[], any[]] = [[], []];
  const { agent } = client({ name: "test" })
    .onNotification("session/update", ({ params }) => void updates.push(params.update))
    .onRequest("session/request_permission", async ({ params: { sessionId, toolCall } }) => {
      asked.push({ ...toolCall, onDisk: readFileSync(file, "utf8") });
      if (toolCall.title !== "mkdir never") return { outcome: { outcome: "selected", optionId: "once" } };
      await agent.notify("session/cancel", { sessionId });
      return { outcome: { outcome: "cancelled" } };
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as any));
  const said = (kind = "agent_message_chunk") =>
    updates.flatMap((update) => (update.sessionUpdate === kind ? update.content.text : [])).join("");

  expect(await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION })).toMatchObject({
    agentCapabilities: { loadSession: true },
  });
  const mcpServers = [
    { name: "own", command: process.execPath, args: [path.resolve("test/support/mcp-server.mjs")], env: [] },
  ];
  const { sessionId, modes } = await agent.request("session/new", { cwd, mcpServers });
  expect(modes!.currentModeId).toBe("ask");
  const prompt = (text: string, ...more: any[]) =>
    agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }, ...more] });

  const resource = { type: "resource", resource: { uri: `file://${file}`, text: "UNSAVED" } };
  expect(await prompt("Change ", resource)).toEqual({ stopReason: "end_turn" });
  expect(model.requests[0]!.messages[0]!.text).toMatch(/^Change @a\.txt[^]*UNSAVED/);
  const calls = updates.filter(({ sessionUpdate }) => sessionUpdate === "tool_call");
  expect(asked.slice(0, 2)).toMatchObject([
    {
      toolCallId: calls[0].toolCallId,
      onDisk: "one\n",
      content: [{ type: "diff", path: file, oldText: "one\n", newText: "two\n" }],
    },
    { toolCallId: calls[1].toolCallId, onDisk: "two\n", title: "mkdir made" },
  ]);
  expect(
    updates
      .filter(({ sessionUpdate }) => sessionUpdate === "tool_call_update")
      .map(({ kind, status }) => `${kind} ${status}`),
  ).toEqual(["edit completed", "execute completed", "other completed"]);
  expect([said("agent_thought_chunk"), said()]).toEqual(["Hm.", "Done."]);
  await eventually(() =>
    expect(updates.find(({ availableCommands }) => availableCommands).availableCommands).toContainEqual(
      expect.objectContaining({ name: "undo" }),
    ),
  );

  expect(await prompt("More")).toEqual({ stopReason: "cancelled" });
  await agent.request("session/set_mode", { sessionId, modeId: "plan" });
  await prompt("Plan");
  expect(said()).toMatch(/The plan\.Carried out\.$/);
  expect(updates).toContainEqual({ sessionUpdate: "current_mode_update", currentModeId: "ask" });
  await expect(prompt("Fail")).rejects.toThrow(/API key/);

  expect((await agent.request("session/list", { cwd })).sessions).toMatchObject([
    { sessionId, title: "Change @a.txt" },
  ]);
  updates.length = 0;
  await agent.request("session/load", { sessionId, cwd, mcpServers: [] });
  expect(said("user_message_chunk")).toMatch(/^Change @a\.txtMore/);
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
});
