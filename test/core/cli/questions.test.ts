/** @module-tag integration */
import { existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openModel } from "../../support/chat";
import { runCli } from "../../support/core";
import { tempFolder } from "../../support/folders";
import { call } from "../../support/model-server";
import { inTerminal } from "../../support/terminal";

const touch = (name) => call("run_terminal_command", { command: `touch ${name}` });

test.skipIf(process.platform === "win32")(
  "a terminal asks for trust, and what was typed before a question does not answer it",
  async () => {
    const root = tempFolder({ ".codebuddy/permissions.json": '{"toolAllowlist": ["think"]}' });
    const typeAhead = () => (terminal.type("y\ny"), touch("refused"));
    const model = await openModel([typeAhead, touch("allowed"), "Done."]);
    const terminal = inTerminal(["run", "Go", ...model.flags()], root);
    await terminal.shows("Allow it? y = yes");
    terminal.type("y\n");
    await terminal.shows("  touch refused");
    terminal.type("\n");
    await terminal.shows("  touch allowed");
    terminal.type("y\n");
    await terminal.ended;
    expect(["refused", "allowed"].map((name) => existsSync(path.join(root, name)))).toEqual([false, true]);
  },
);

test("with no terminal, --allow lets a command through, and the advice is a flag that would help", async () => {
  const [root, home] = [tempFolder(), tempFolder()];
  const outside = (command) => call("run_terminal_command", { command, unsandboxed: true });
  const model = await openModel([outside("touch allowed"), outside("mkdir refused"), "Done."]);
  await runCli(["run", "Go", "--approval", "auto", "--allow", "Bash(touch:*)", ...model.flags()], { root, home });
  expect(["allowed", "refused"].map((name) => existsSync(path.join(root, name)))).toEqual([true, false]);
  expect(model.requests.at(-1).messages.at(-1).text).toContain("run again with --allow mkdir or --yolo.");
});
