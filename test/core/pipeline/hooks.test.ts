import { existsSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { matcherFits } from "../../../src/pipeline/hooks/config";
import { answerOf } from "../../../src/pipeline/hooks/process";
import { ruleFits } from "../../../src/pipeline/hooks/tool-use";
import { itemsOf, openChat } from "../../support/chat";
import { auditRecords, type CoreOptions } from "../../support/core";
import { tempFolder } from "../../support/folders";
import { call, type Script } from "../../support/model-server";

/** A hook whose body is JavaScript, with its input as `input`. */
const script = (body: string) => `const fs = require("fs"), input = JSON.parse(fs.readFileSync(0, "utf8"));
const block = (why) => { console.error(why); process.exit(2); }, print = (json) => console.log(JSON.stringify(json));
${body}`;

function withHooks(
  steps: Script,
  hooks: Record<string, [body: string, matcher?: string, more?: object]>,
  options: CoreOptions = {},
) {
  const entries = Object.entries(hooks);
  const command = (event: string) => `node "$CLAUDE_PROJECT_DIR"/.claude/hooks/${event}.cjs`;
  const config = entries.map(([event, [, matcher, more]]) => [
    event,
    [{ matcher, hooks: [{ type: "command", command: command(event), ...more }] }],
  ]);
  const files = {
    ...Object.fromEntries(entries.map(([event, [body]]) => [`.claude/hooks/${event}.cjs`, script(body)])),
    ".claude/settings.json": JSON.stringify({ permissions: {}, hooks: Object.fromEntries(config) }),
    ...{ "a.txt": "one\n", "locked.txt": "one\n" },
  };
  return openChat(steps, { mode: "full", trustWorkspace: true, ...options, files });
}

const bash = (command: string) => call("Bash", { command });
const edit = (file_path: string) => call("Edit", { file_path, old_string: "one", new_string: "two" });

describe("a hook", { tags: "integration" }, () => {
  test.each(["full", "auto"] as const)(
    "for Edit and Write guards a file in %s against every way of editing it, and is audited",
    async (mode) => {
      const guard = `if (input.tool_input.file_path === input.cwd + "/locked.txt") block(input.tool_name + " is locked");`;
      const steps = [
        edit("locked.txt"),
        call("apply_patch", {
          input: "*** Begin Patch\n*** Update File: a.txt\n-one\n+two\n*** Delete File: locked.txt\n*** End Patch",
        }),
        call("compose_files", { label: "Move", edits: [{ filePath: "locked.txt", mode: "move", to: "b.txt" }] }),
        call("Read", { file_path: "locked.txt" }),
        call("Write", { file_path: "locked.txt", content: "x" }),
        edit("a.txt"),
        "Done.",
      ];
      const { say, model, read, root } = await withHooks(steps, { PreToolUse: [guard, "Edit|Write"] }, { mode });
      await say("Go");
      const blocked = (tool: string) => `A hook blocked this: ${tool} is locked`;
      expect(model.requests.at(-1)!.results).toEqual([
        ...[blocked("Edit"), blocked("Edit"), blocked("Edit"), "1\tone", blocked("Write")],
        expect.stringMatching(/^Edited a\.txt/),
      ]);
      expect([read("locked.txt"), read("a.txt")]).toEqual(["one\n", "two\n"]);
      expect(auditRecords(root).slice(0, 2)).toMatchObject([
        { tool: "hook", args: { event: "PreToolUse", source: ".claude/settings.json" }, outcome: "denied" },
        { tool: "edit_file", outcome: "denied" },
      ]);
    },
  );

  test("can ask, change the input and end the turn, but its allow loosens nothing", async () => {
    const body = `const { command } = input.tool_input;
      if (command === "echo halt") print({ continue: false, stopReason: "Enough" });
      else print({ hookSpecificOutput: command === "echo old" ? { updatedInput: { command: "mkdir new" } } : { permissionDecision: command.split(" ")[1], permissionDecisionReason: "Why" } });`;
    const steps = ["mkdir allow", "echo ask", "echo old", "echo halt"].map(bash);
    const { say, conversation, caller, approvals, root, notes } = await withHooks(
      steps,
      { PreToolUse: [body, "Bash"] },
      { mode: "ask", user: { approve: async () => ({ choice: "deny" }) } },
    );
    conversation.answerThrough(caller().user);
    expect(await say("Go")).toBe("paused");
    expect(approvals.map(({ subject }) => subject)).toEqual(["mkdir allow", "echo ask", "mkdir new"]);
    expect(["allow", "new"].filter((name) => existsSync(path.join(root, name)))).toEqual([]);
    expect(notes()).toEqual(["A hook ended the turn: Enough"]);
  });

  test.each(["full", "auto"] as const)(
    "after an edit gives feedback, and in %s its formatting is undone with the turn",
    async (mode) => {
      const body = `fs.appendFileSync(input.tool_input.file_path, "formatted\\n"); block("Lint: " + input.tool_response.success);`;
      const { say, conversation, model, read } = await withHooks(
        [edit("a.txt"), "Done."],
        { PostToolUse: [body, "Edit"] },
        { mode },
      );
      await say("Go");
      expect([read("a.txt"), model.requests[1]!.lastResult]).toEqual([
        "two\nformatted\n",
        expect.stringMatching(/A hook says: Lint: true$/),
      ]);
      await conversation.restore(itemsOf(conversation, "user")[0]!.turnId, "both");
      expect(read("a.txt")).toBe("one\n");
    },
  );

  test.each(["full", "auto"] as const)(
    "in %s does not run the user's .bashrc, whose output would count as its own",
    async (mode) => {
      const env = { HOME: tempFolder({ ".bashrc": "echo Welcome back\n" }), SHELL: "bash", SHLVL: "0" };
      const { say, model } = await withHooks(
        ["Done."],
        { UserPromptSubmit: [`console.log("It is Friday");`] },
        { env, mode },
      );
      await say("Go");
      const sent = JSON.stringify(model.requests[0]!.messages);
      expect([sent.includes("It is Friday"), sent.includes("Welcome back")]).toEqual([true, false]);
    },
  );

  test("at the start and on a prompt adds context or blocks, and on stop sends the agent back", async () => {
    const { say, model, notes } = await withHooks(["Early.", "Done."], {
      SessionStart: [`console.log("Began at " + input.source);`, "startup"],
      UserPromptSubmit: [`if (/password/.test(input.prompt)) block("No secrets"); console.log("It is Friday");`],
      Stop: [
        `if (!input.stop_hook_active) print({ decision: "block", reason: "After " + input.last_assistant_message });`,
      ],
    });
    expect([await say("My password is x"), await say("Go")]).toEqual(["failed", "done"]);
    const sent = model.requests[1]!.messages.map(({ text }) => text).join("\n");
    expect(sent).toMatch(/Began at startup[^]*Go[^]*It is Friday[^]*Early\.[^]*not done: After Early\./);
    expect(sent).not.toContain("password");
    expect(notes()).toEqual(["A hook blocked this message: No secrets", "A hook sent the agent back: After Early."]);
  });

  test("that hangs is ended, blocks nothing, and is reported", async () => {
    const { say, model, notices } = await withHooks([bash("echo ran"), "Done."], {
      PreToolUse: ["setInterval(() => {}, 1000);", "*", { timeout: 0.5 }],
    });
    await say("Go");
    expect([model.requests[1]!.lastResult, ...notices]).toEqual([
      expect.stringMatching(/^ran/),
      expect.stringContaining("stopped after 0.5 s"),
    ]);
  });

  test("runs only once confirmed, and a change to its script asks again", async () => {
    const answers = [false, true];
    const host = { confirm: async () => answers.shift()! };
    const steps = [bash("echo 1"), bash("echo 2"), "Done.", bash("echo 3"), "Done."];
    const { say, model, write } = await withHooks(steps, { PreToolUse: [`block("First");`] }, { host });
    await say("Go");
    write({ ".claude/hooks/PreToolUse.cjs": script(`block("Second");`) });
    await say("Again");
    expect(model.requests.at(-1)!.results.map((text) => text.split("\n")[0])).toEqual([
      "1",
      "2",
      "A hook blocked this: Second",
    ]);
  });
});

test.each([
  ['{"hooks": ', /hooks\.json do not run: line 1/],
  ['{"PreToolUse": []}', /must be inside "hooks"/],
  ['{"hooks": {"PreTooluse": []}}', /no PreTooluse event.*PreToolUse/],
  ['{"hooks": {"Stop": [{"hooks": [{"type": "prompt"}]}]}}', /only the type "command"/],
  ['{"hooks": {"Stop": [{"matcher": "(", "hooks": [{"command": "x"}]}]}}', /Invalid regular expression/],
])("%s is reported, and the turn goes on", async (text, problem) => {
  const { say, notices } = await openChat(["Hi."], { files: { ".codebuddy/hooks.json": text } });
  expect([await say("Hi"), notices]).toEqual(["done", [expect.stringMatching(problem)]]);
});

test("matchers, rules and answers are read as Claude Code reads them", () => {
  const fitting = ["", "*", "Edit", "Edit|Write", "Notebook.*", "^Edit", "Bash, NotebookEdit"].filter((matcher) =>
    matcherFits(matcher, "NotebookEdit"),
  );
  expect(fitting).toEqual(["", "*", "Notebook.*", "Bash, NotebookEdit"]);
  const workspace: any = { display: (file: string) => file };
  const commands = ["git push", "a && X=1 git push -f", "echo $(git push)", "git pushy", "git status"];
  expect(
    commands.map((command) => ruleFits("Bash(git push *)", { names: ["Bash"], input: { command } }, workspace)),
  ).toEqual([true, true, true, false, false]);
  expect(
    ["a/b.ts", "b.py"].map((file_path) =>
      ruleFits("Edit(*.ts)", { names: ["Write"], input: { file_path } }, workspace),
    ),
  ).toEqual([true, false]);
  const pre = { event: "PreToolUse" } as const;
  expect(answerOf(pre, 2, '{"hookSpecificOutput": {"permissionDecision": "allow"}}', "No")).toEqual({ block: "No" });
  expect(answerOf(pre, 1, "", "Oops")).toEqual({ failure: "it exited with code 1. Oops" });
  expect(answerOf(pre, 0, "chatter", "")).toEqual({});
});
