import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import { callTool, folder, runningApp, testCaller, until, uriOf, writeFiles } from "./support/app";

const text = async (tool: string, args: object = {}) => (await callTool(tool, args)).text;
const control = (action: string) => text("debug_control", { action, timeoutMs: 90_000 });
const start = (args: object) => text("debug_start", { timeoutMs: 90_000, ...args });

describe("js-debug", () => {
  before(() =>
    writeFiles({
      "debug/cart.cjs": [
        "function total(prices) {",
        "  let sum = 0;",
        "  for (const price of prices) {",
        "    sum += price.cost;",
        "  }",
        "  return sum;",
        "}",
        "console.log('sum', total([{ cost: 2 }, { cost: 5 }]));",
        "total([null]);",
      ].join("\n"),
      "debug/spin.cjs":
        "require('fs').writeFileSync(__dirname + '/pid', String(process.pid));\nsetInterval(() => {\n  Date.now();\n}, 10);\n",
      "debug/notes.txt": "The user is typing here.",
      ".vscode/launch.json": JSON.stringify({
        configurations: [
          { name: "Spin", type: "node", request: "launch", program: "${workspaceFolder}/debug/spin.cjs" },
        ],
      }),
    }),
  );
  after(async () => {
    rmSync(path.join(folder, ".vscode/launch.json"));
    await vscode.commands.executeCommand("workbench.action.closeAllEditors");
  });
  afterEach(async () => {
    await vscode.debug.stopDebugging();
    vscode.debug.removeBreakpoints(vscode.debug.breakpoints);
  });

  it("steps through a program to its exception and its exit, without taking focus", async () => {
    const editor = await vscode.window.showTextDocument(uriOf("debug/notes.txt"));
    const stop = await start({
      program: "debug/cart.cjs",
      breakpoints: [{ filePath: "debug/cart.cjs", line: 4, condition: "sum === 2" }],
    });
    assert.match(
      stop,
      /^Paused \(breakpoint\) at debug\/cart\.cjs:4 in [\w.]*total\n[^]*→ 4[^]*price = \{cost: 5\}[^]*sum = 2/,
    );
    assert.match(await control("next"), /sum = 7/);
    assert.equal(await text("debug_evaluate", { expression: "sum * 2" }), "14");
    assert.match(await text("debug_evaluate", { expression: "nope" }), /nope is not defined/);
    assert.match(await text("debug_get_variables", { depth: 3 }), /\n {6}cost = 2/);
    assert.match(await text("debug_get_stack_trace"), /cart\.cjs:8/);
    // V8 lets an exception pass on a line whose breakpoint has a false condition.
    await text("debug_breakpoints", { action: "remove", filePath: "debug/cart.cjs", line: 4 });
    const thrown = await control("continue");
    assert.match(
      thrown,
      /^Paused \(exception\) at debug\/cart\.cjs:4[^]*Cannot read properties of null[^]*price = null/,
    );
    const ended = await control("continue");
    assert.match(ended, /has ended[^]*TypeError/);
    assert.equal(vscode.window.activeTextEditor, editor);
    assert.deepEqual(vscode.debug.breakpoints, []);
  });

  it("starts a launch.json entry, takes a breakpoint while it runs, and stops it", async () => {
    assert.match(await start({ configuration: "Spin", timeoutMs: 100 }), /is running/);
    const pid = await until(() => readFileSync(path.join(folder, "debug/pid"), "utf8"));
    assert.match(
      await text("debug_breakpoints", { action: "set", filePath: "debug/spin.cjs", line: 3 }),
      /debug\/spin\.cjs:3/,
    );
    assert.match(await control("continue"), /^Paused \(breakpoint\) at debug\/spin\.cjs:3/);
    assert.match(await control("stop"), /has ended/);
    await until(() => !existsSync(`/proc/${pid}/fd/0`));
    assert.match(await text("debug_get_state"), /There is no debug session/);
  });

  it("in auto, runs a program and its child in the sandbox, and asks nothing", async function () {
    const { gate } = (await runningApp()).core;
    if (process.platform !== "linux" || process.env.SANDBOX_RUNTIME) return this.skip();
    assert.equal(await gate.sandboxProblem(), undefined);
    writeFiles({
      "debug/parent.cjs": "require('child_process').fork(__dirname + '/cart.cjs').on('exit', process.exit);",
    });
    const caller = testCaller({ approve: async () => ({ choice: "deny" }) });
    const unasked = async (tool: string, args: object) => (await callTool(tool, args, caller)).text;
    const goOn = () => unasked("debug_control", { action: "continue", timeoutMs: 90_000 });
    gate.choose({ mode: "auto" });
    try {
      const args = { program: "debug/parent.cjs", breakpoints: ["debug/cart.cjs:6"], timeoutMs: 90_000 };
      assert.match(await unasked("debug_start", args), /^Paused \(breakpoint\) at debug\/cart\.cjs:6[^]*sum = 7/);
      assert.equal(await unasked("debug_evaluate", { expression: "process.env.SANDBOX_RUNTIME" }), "'1'");
      assert.match(await goOn(), /^Paused \(exception\)[^]*sum 7/);
      assert.match(await goOn(), /has ended with exit code 1[^]*TypeError/);
    } finally {
      gate.choose({ mode: "ask" });
    }
  });

  it("joins a session that the user started", async () => {
    vscode.debug.addBreakpoints([
      new vscode.SourceBreakpoint(new vscode.Location(uriOf("debug/cart.cjs"), new vscode.Position(7, 0))),
    ]);
    const configuration = {
      type: "node",
      request: "launch",
      name: "Mine",
      program: path.join(folder, "debug/cart.cjs"),
    };
    await vscode.debug.startDebugging(vscode.workspace.workspaceFolders![0], configuration, {
      suppressDebugView: true,
    });
    await until(async () =>
      /"Mine", started by the user[^]*Paused \(breakpoint\) at debug\/cart\.cjs:8/.test(await text("debug_get_state")),
    );
    assert.match(await control("stepIn"), /cart\.cjs:2 in [\w.]*total/);
    assert.match(await control("stop"), /"Mine" has ended/);
    assert.equal(vscode.debug.breakpoints.length, 1);
  });
});
