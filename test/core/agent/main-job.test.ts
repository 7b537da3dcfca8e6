/** @module-tag integration */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { itemsOf, openChat, openModel, waitingItem } from "../../support/chat";
import { auditRecords, runCli, writeSettings } from "../../support/core";
import { git, initRepository, tempFolder } from "../../support/folders";
import { call } from "../../support/model-server";

const project = {
  "sum.mjs": "export function sum(a, b) {\n  return a - b;\n}\n",
  "sum.test.mjs": `import assert from "node:assert";\nimport test from "node:test";\nimport { sum } from "./sum.mjs";\ntest("adds", () => assert.equal(sum(2, 3), 5));\n`,
};

const script = () => ({
  main: [
    {
      reasoning: "Look for it first.",
      text: "Searching.",
      calls: [{ name: "ripgrep_search", args: { pattern: "function sum" } }],
    },
    call("analyze_files_for_question", { filePath: "sum.mjs" }),
    call("task", { subagent_type: "reviewer", description: "Is sum right?" }),
    call("edit_file", { filePath: "sum.mjs", mode: "replace", search: "a - b", replace: "a + b" }),
    call("run_terminal_command", { command: "node --test" }),
    "Fixed sum.mjs:2.",
  ],
  reviewer: [call("analyze_files_for_question", { filePath: "sum.test.mjs" }), "It subtracts."],
});

describe("codebuddy run fixes a failing test", () => {
  test.each([
    ["openai-compatible", "openai", {}],
    ["openai", "responses", { "model.openaiApi": "responses" }],
    ["anthropic", "anthropic", {}],
    ["google", "google", {}],
    ["ollama", "ollama", {}],
  ])("through %s, in the %s format", async (provider, format, settings) => {
    const [root, home] = [initRepository(tempFolder(project)), tempFolder()];
    writeSettings(home, settings);
    const model = await openModel(script());
    const { code, stdout, stderr } = await runCli(
      ["run", "Fix the test", "--yolo", "--json", ...model.flags(provider)],
      { root, home },
    );

    const events = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(events.at(-1), stdout + stderr).toMatchObject({
      type: "end",
      end: "done",
      text: "Fixed sum.mjs:2.",
      usage: { inputTokens: 800, outputTokens: 80 },
    });
    expect(code).toBe(0);
    expect(
      events
        .filter(({ field }) => field === "reasoning")
        .map(({ text }) => text)
        .join(""),
    ).toBe("Look for it first.");
    expect(new Set(model.requests.map((request) => request.format))).toEqual(new Set([format]));
    const { results } = model.requests.at(-1)!;
    expect(results).toEqual([
      expect.stringContaining("sum.mjs:1: export function sum"),
      expect.stringContaining("2\t  return a - b;"),
      "It subtracts.",
      expect.stringContaining("sum.mjs"),
      expect.stringContaining("pass 1"),
    ]);
    execFileSync(process.execPath, ["--test"], { cwd: root });
    expect(auditRecords(root).map(({ agent, tool, outcome }) => `${agent} ${tool} ${outcome}`)).toEqual([
      "main ripgrep_search ok",
      "main analyze_files_for_question ok",
      "reviewer analyze_files_for_question ok",
      "main task ok",
      "main edit_file ok",
      "main run_terminal_command ok",
      "main verify ok",
    ]);
    expect(git(root, "status", "--short")).toBe(" M sum.mjs\n");
  });

  test("without a terminal, what needs approval is refused and the model is told why", async () => {
    const [root, home] = [tempFolder(project), tempFolder()];
    const model = await openModel(script());
    const { stdout, stderr } = await runCli(["run", "Fix the test", ...model.flags()], { root, home });
    expect(stdout).toBe("Searching.\nFixed sum.mjs:2.\n");
    expect(stderr).toContain("> ripgrep_search");
    expect(model.requests.at(-1)!.results.slice(-2)).toEqual([
      expect.stringContaining("no terminal"),
      expect.stringContaining("no terminal"),
    ]);
    expect(readFileSync(path.join(root, "sum.mjs"), "utf8")).toBe(project["sum.mjs"]);
  });
});

test("in the chat, the edit waits for review and the command for approval", async () => {
  const { conversation, say, read } = await openChat(script(), { files: project });
  const ended = say("Fix the test");
  const review = await waitingItem(conversation, "review");
  expect(read("sum.mjs")).toBe(project["sum.mjs"]);
  expect(conversation.state.activity).toBe("waiting");
  conversation.answer(review.id, { kind: "review", decision: { accepted: "all" } });
  const approval = await waitingItem(conversation, "approval");
  expect(approval.request.subject).toBe("node --test");
  conversation.answer(approval.id, { kind: "approval", answer: { choice: "once" } });

  expect(await ended).toBe("done");
  expect(read("sum.mjs")).toContain("a + b");
  const tools = itemsOf(conversation, "tool");
  expect(tools.find(({ agent }) => agent === "reviewer")?.parentId).toBe(tools.find(({ name }) => name === "task")?.id);
  expect(tools.at(-1)).toMatchObject({ status: "ok", text: expect.stringContaining("pass 1") });
});
