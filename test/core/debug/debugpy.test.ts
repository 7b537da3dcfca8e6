/** @module-tag integration */
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { frame, FrameReader } from "../../../src/services/debug/dap-framing";
import { openCore, type CoreOptions } from "../../support/core";

const python = path.resolve(".tools/python/bin/python");
const files = {
  "cart.py": [
    "import os",
    "def total(prices):",
    "    result = 0",
    "    for price in prices:",
    "        result += price['cost']",
    "    return result",
    "if __name__ == '__main__':",
    "    print('key', os.environ.get('OPENAI_API_KEY'))",
    "    print(total([{'cost': 2}, {'cost': 5}]))",
    "    total([{}])",
  ].join("\n"),
  "spin.py": "import os, time\nopen('pid', 'w').write(str(os.getpid()))\nwhile True: time.sleep(0.01)\n",
  "test_cart.py":
    "from cart import total\ndef test_none():\n    assert total([]) == 0\ndef test_one():\n    assert total([{'cost': 7}]) == 8\n",
  "pytest.ini": "",
  ".vscode/launch.json": `{ // A comment
    "configurations": [{ "name": "Spin", "type": "debugpy", "request": "launch", "program": "\${workspaceFolder}/spin.py" },] }`,
};

async function open(options: CoreOptions = {}) {
  const settings = { "debug.python": python, "debug.timeout": 100_000, ...options.settings };
  const core = await openCore({ files, env: { OPENAI_API_KEY: "sample" }, ...options, settings });
  return { ...core, text: async (tool: string, args?: object) => (await core.call(tool, args)).text };
}

test("each stop gives the place, the source and the locals", async () => {
  const { text, call } = await open();
  const stop = await text("debug_start", { program: "cart.py", breakpoints: ["cart.py:9"] });
  expect(stop).toMatch(/^Paused \(breakpoint\) at cart\.py:9 in <module>\n[^]*→ 9 {5}print\(total/);
  expect(await text("debug_control", { action: "stepIn" })).toMatch(
    /cart\.py:3 in total[^]*prices = \[\{'cost': 2\}, \{'cost': 5\}\]\nCalled from cart\.py:9/,
  );
  expect(
    await text("debug_breakpoints", { action: "set", filePath: "cart.py", line: 5, condition: "result == 2" }),
  ).toContain("cart.py:5 if result == 2");
  expect(await text("debug_control", { action: "continue" })).toContain("price = {'cost': 5}");
  expect(await text("debug_control", { action: "next" })).toContain("result = 7");
  expect(await text("debug_get_state")).toMatch(/started by the agent\. Threads: 1 \(MainThread\)\nPaused \(step\)/);
  expect(await text("debug_get_variables", { depth: 3 })).toMatch(/^Locals:\n[^]*\n {6}'cost' = 2/);
  expect(await text("debug_evaluate", { expression: "result * 2" })).toBe("14");
  expect(await call("debug_evaluate", { expression: "nope" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("NameError"),
  });
  const { frames } = (await call("debug_get_stack_trace")).data;
  expect(
    await text("debug_evaluate", { expression: "os.environ.get('OPENAI_API_KEY', 'no key')", frameId: frames[1].id }),
  ).toBe("'no key'");
  expect(await text("debug_control", { action: "stepOut" })).toContain("cart.py:9 in <module>");
  expect(await text("debug_control", { action: "continue" })).toMatch(
    /^Paused \(exception\) at cart\.py:5 in total\nKeyError: 'cost'[^]*price = \{\}/,
  );
  expect(await text("debug_control", { action: "continue" })).toMatch(/^"cart\.py" has ended with exit code 1/);
  expect(await text("debug_breakpoints", { action: "list" })).toBe("Breakpoints:\ncart.py:5 if result == 2");
  expect(await text("debug_breakpoints", { action: "remove", filePath: "cart.py" })).toBe("There are no breakpoints.");
});

test("debugs one test", async () => {
  const { text } = await open();
  expect(
    await text("debug_start", { test: "test_cart.py::test_one", breakpoints: [{ filePath: "cart.py", line: 6 }] }),
  ).toContain("result = 7");
  expect(await text("debug_control", { action: "continue" })).toMatch(
    /in test_one\nAssertionError: assert 7 == 8[^@]*$/,
  );
  expect(await text("debug_control", { action: "continue" })).toMatch(/exit code 1[^]*1 failed/);
});

test("a launch.json entry that does not stop can be paused, and stopping leaves no process", async () => {
  const { text, read, root } = await open();
  expect(await text("debug_start", { configuration: "Spin", timeoutMs: 100 })).toContain("is running");
  expect(await text("debug_get_variables")).toContain("Pause it with debug_control");
  await expect.poll(() => existsSync(path.join(root, "pid")) && read("pid"), { timeout: 60_000 }).toBeTruthy();
  expect(await text("debug_control", { action: "pause" })).toMatch(/^Paused \(pause\) at spin\.py/);
  expect(await text("debug_control", { action: "stop" })).toContain("has ended");
  await expect.poll(() => existsSync(`/proc/${read("pid")}/fd/0`), { timeout: 60_000 }).toBe(false);
});

test.each([
  ["in the sandbox, nothing asks", true, 0],
  ["with no sandbox, one approval covers the session", false, 1],
])("in auto, %s", async (_name, enabled, questions) => {
  const { text, approvals, core, read } = await open({ mode: "auto", settings: { "sandbox.enabled": enabled } });
  expect(await text("debug_start", { test: "test_cart.py::test_one", breakpoints: ["cart.py:6"] })).toContain(
    "result = 7",
  );
  expect(await text("debug_evaluate", { expression: "os.environ.get('SANDBOX_RUNTIME', '0')" })).toBe(
    enabled ? "'1'" : "'0'",
  );
  await text("debug_breakpoints", { action: "set", filePath: "cart.py", line: 5, condition: "result == 2" });
  if (enabled) await text("debug_evaluate", { expression: "open('spin.py', 'w').close()" });
  expect(await text("debug_control", { action: "continue" })).toMatch(
    /in test_one\nAssertionError: assert 7 == 8[^@]*$/,
  );
  expect(await text("debug_control", { action: "continue" })).toMatch(/exit code 1[^]*1 failed/);
  expect(approvals).toHaveLength(questions);
  await core.checkpoints.restore((await core.checkpoints.list()).map(({ turnId }) => turnId));
  expect(read("spin.py")).toBe(files["spin.py"]);
});

test("what starts crosses the command rules", async () => {
  const { call, approvals, root } = await open({ user: { approve: async () => ({ choice: "deny" }) } });
  expect((await call("debug_start", { program: "spin.py" })).outcome).toBe("denied");
  expect(approvals[0].subject).toContain("spin.py");
  expect(existsSync(path.join(root, "pid"))).toBe(false);
  const ruled = await open({
    mode: "full",
    files: { ...files, ".codebuddy/permissions.json": '{"commandDenyPatterns": ["spin"]}' },
  });
  expect((await ruled.call("debug_start", { configuration: "Spin" })).outcome).toBe("denied");
});

test("says what is missing and how to get it", async () => {
  const { text, root, write } = await open({
    settings: { "debug.python": "" },
    files: { ...files, "a.js": "", "a.rb": "" },
  });
  expect(await text("debug_get_state")).toBe("There is no debug session. Start one with debug_start.");
  expect(await text("debug_start", {})).toContain("exactly one of program, test and configuration");
  expect(await text("debug_start", { program: "a.rb" })).toContain("launch.json");
  expect(await text("debug_start", { program: "gone.py" })).toContain("does not exist");
  expect(await text("debug_start", { program: "cart.py", breakpoints: ["cart.py:99"] })).toContain("has 10 lines");
  expect(await text("debug_start", { configuration: "Other" })).toContain('The entries are "Spin"');
  write({ ".vscode/launch.json": "{\n oops" });
  expect(await text("debug_start", { configuration: "Spin" })).toContain("launch.json:2 is not valid JSON");
  execFileSync(python, ["-m", "venv", "--without-pip", path.join(root, ".venv")]);
  expect(await text("debug_start", { program: "cart.py" })).toMatch(
    /debugpy is not installed.*\.venv.* -m pip install debugpy/,
  );
  write({ "backend/app/main.py": "print(1)\n" });
  execFileSync(python, ["-m", "venv", "--without-pip", path.join(root, "backend", ".venv")]);
  expect(await text("debug_start", { program: "backend/app/main.py" })).toMatch(/not installed for .*backend.\.venv/);
});

test("messages come through wherever the stream is cut", async () => {
  const holds = (texts: string[], size: number) => {
    const messages = texts.map((text) => ({ text }));
    const stream = Buffer.from(messages.map(frame).join(""));
    const reader = new FrameReader();
    const read = [];
    for (let start = 0; start < stream.length; start += size)
      read.push(...reader.push(stream.subarray(start, start + size)));
    expect(read).toEqual(messages);
  };
  await fc.assert(fc.property(fc.array(fc.string({ unit: "binary" })), fc.integer({ min: 1, max: 90 }), holds), {
    seed: 1,
  });
});
