/** @module-tag integration */
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { openModel } from "../../support/chat";
import { runCli } from "../../support/core";
import { tempFolder } from "../../support/folders";
import { call } from "../../support/model-server";
import { inTerminal } from "../../support/terminal";

const [enter, escape, ctrlD] = ["\r", "\x1b", "\x04"];

test.skipIf(process.platform === "win32")(
  "a conversation in the terminal streams, reviews, asks, stops, undoes and resumes",
  async () => {
    const [root, home] = [tempFolder({ "a.txt": "one\n", ".claude/commands/greet.md": "Greet $1" }), tempFolder()];
    const read = () => readFileSync(path.join(root, "a.txt"), "utf8");
    const model = await openModel([
      call("Edit", { file_path: "a.txt", old_string: "one", new_string: "two" }),
      call("Bash", { command: "mkdir made" }),
      "It is **done**.\x1b[2J",
      { text: "Half an answer", breakOff: "stall" },
      "Hello again.",
    ]);
    const terminal = inTerminal(model.flags(), root, home);
    const send = async (text: string) => (terminal.type(text), await terminal.shows(text.trim()), terminal.type(enter));
    await terminal.shows("/help · scripted · ask");
    await send("Change it");
    await terminal.shows("-one\n+two\n\nApply this change?");
    expect(read()).toBe("one\n");
    await sleep(500);
    terminal.type(enter);
    await terminal.shows("mkdir made");
    await terminal.shows("→ Yes");
    await send("yes, but later");
    await terminal.shows("It is done.");
    expect(terminal.screen()).toContain("✓ Edit a.txt");
    expect([read(), existsSync(path.join(root, "made"))]).toEqual(["two\n", false]);
    expect(model.requests[2]!.lastResult).toContain("yes, but later");

    await terminal.shows("/help ·");
    terminal.type("/gre");
    await terminal.shows("Greet $1");
    await send("et you");
    await terminal.shows("Half an answer");
    expect(model.requests[3]!.messages.at(-1)!.text).toContain("Greet you");
    terminal.type(escape);
    await terminal.shows("Stopped.");
    await send("/undo ");
    await terminal.shows("The conversation is back");
    expect(terminal.screen()).not.toContain("Half an answer");
    terminal.type(ctrlD);
    expect(await terminal.ended).toBe(0);

    await terminal.shows("codebuddy --resume ");
    const id = /--resume (\w+)/.exec(terminal.screen())![1]!;
    const resumed = (name: string) =>
      runCli(["run", "Still there?", "--resume", name, ...model.flags()], { root, home });
    expect(await resumed(id)).toMatchObject({ code: 0, stdout: "Hello again.\n" });
    expect(model.requests.at(-1)!.messages[0]!.text).toBe("Change it");
    expect(await resumed("nothing")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(new RegExp(`names no conversation[^]*${id}.*Change it`)),
    });
  },
);

test("with no terminal it prints the help, and a mistyped command is no prompt", async () => {
  const place = { root: tempFolder(), home: tempFolder() };
  expect(await runCli([], place)).toMatchObject({ code: 1, stderr: expect.stringContaining("Usage: codebuddy") });
  expect(await runCli(["doctr"], place)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no command "doctr".*doctor/),
  });
});
