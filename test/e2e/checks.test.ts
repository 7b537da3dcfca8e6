import { existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ensureChromium } from "../../scripts/bootstrap/test-tools.mjs";
import { call, type ModelRequest, type Step } from "../support/model-server";
import { answered, button, eventually, freshChat, lastAsked, useChat } from "./support/chat";

const files = {
  "shop/tsconfig.json": JSON.stringify({ compilerOptions: { strict: true, lib: ["es5"], types: [] } }),
  "shop/price.ts": "export function total(prices: number[]) {\n  return prices.length;\n}\n",
  "shop/cart.ts": 'import { total } from "./price";\nexport const due = total([1]);\n',
  "shop/report.ts": 'import * as price from "./price";\nexport const line = `Due: ${price.total([])}`;\n',

  "node/package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
  "node/tax.js": "export function withTax(price) {\n  const tax = price * 2;\n  return price + tax;\n}\n",
  "node/tax.test.js": `import assert from "node:assert";
import test from "node:test";
import { withTax } from "./tax.js";
test("is free when empty", () => assert.equal(withTax(0), 0));
test("adds a fifth", () => assert.equal(withTax(100), 120));
`,
  "python/pytest.ini": "",
  "python/tax.py": "def with_tax(price):\n    tax = price * 2\n    return price + tax\n",
  "python/test_tax.py":
    "from tax import with_tax\n\ndef test_empty():\n    assert with_tax(0) == 0\n\ndef test_fifth():\n    assert with_tax(100) == 120\n",

  "site/server.cjs": `const server = require("http").createServer((_, response) => response.setHeader("content-type", "text/html").end(require("fs").readFileSync(__dirname + "/index.html")));
setTimeout(() => server.listen(0, "127.0.0.1", () => console.log("Process " + process.pid + " listening on http://127.0.0.1:" + server.address().port)), 2000);
`,
  "site/index.html": `<title>Sign up</title><form id="form"><label>Name <input id="who"></label> <button>Join</button></form><h1 id="greeting"></h1>
<script>form.onsubmit = (event) => { event.preventDefault(); greeting.textContent = "Welcome, " + whom.value; };</script>
`,

  "crash.cjs": "const order = { items: null };\ndebugger;\nconsole.log(order.items.length);\n",
  ".vscode/launch.json": JSON.stringify({
    configurations: [{ name: "Crash", type: "node", request: "launch", program: "${workspaceFolder}/crash.cjs" }],
  }),
};

const shared = useChat((model) => ({
  files,
  git: true,
  env: { VIRTUAL_ENV: path.resolve(".tools/python") },
  settings: { "debug.openDebug": "neverOpen" },
  codebuddy: {
    ...model.settings(),
    "browser.executablePath": ensureChromium(),
    "browser.timeout": 120_000,
    "debug.timeout": 120_000,
    "language.timeout": 120_000,
    "language.editCheckTimeout": 120_000,
  },
}));

/** Has the main agent hand a task to a role, and gives what the real tools answered to that role. */
async function delegate(role: string, steps: Step[]) {
  const { editor, model } = shared;
  await freshChat(editor);
  await editor.sidebar.getByLabel("Approval mode").selectOption("full");
  model.play({
    main: [call("task", { subagent_type: role, description: "Find the fault and fix it." }), "All done."],
    [role]: [...steps, "Fixed."],
  });
  await editor.send("Please fix it.");
  await answered(editor, "All done.");
  const { results } = model.requests.findLast(({ agent }) => agent === role)!;
  expect(results, results.join("\n")).toHaveLength(steps.length);
  return results;
}

const replace = (filePath: string, search: string, replace: string) =>
  call("edit_file", { filePath, mode: "replace", search, replace });

// It comes first so that the TypeScript server is cold, which is the harder case.
test("a rename across three files, on a cold language server, is one review and leaves no diagnostics", async () => {
  const { editor, model } = shared;
  model.play([
    call("rename", { filePath: "shop/cart.ts", symbol: "total", newName: "sum" }),
    call("get_diagnostics", { filePath: "shop" }),
    "Renamed.",
  ]);
  await freshChat(editor);
  await editor.send("Rename total to sum.");
  const accept = button(editor, "Accept all");
  await accept.first().waitFor();
  expect(await editor.sidebar.getByRole("feed").getByText("Rename total to sum", { exact: true }).count()).toBe(1);
  expect(editor.read("shop/price.ts")).toBe(files["shop/price.ts"]);
  await accept.first().click();
  await answered(editor, "Renamed.");

  const [renamed, diagnostics] = model.requests.at(-1)!.results;
  for (const file of ["shop/price.ts", "shop/cart.ts", "shop/report.ts"] as const) {
    expect(renamed).toContain(file);
    expect(editor.read(file)).toBe(files[file].replaceAll("total", "sum"));
  }
  expect(renamed).toContain("No new errors.");
  expect(diagnostics).toBe("No problems in 3 checked files.");
});

test.each([
  { runtime: "Node", source: "node/tax.js", testPath: "node/tax.test.js", name: "adds a fifth" },
  { runtime: "Python", source: "python/tax.py", testPath: "python/test_tax.py", name: "test_fifth" },
])(
  "the debugger stops a failing $runtime test, reads the wrong value, and the fix turns it green",
  async ({ source, testPath, name }) => {
    const [failing, stop, value, , , passing] = await delegate("debugger", [
      call("run_tests", { testPath }),
      call("debug_start", { test: `${testPath}::${name}`, breakpoints: [{ filePath: source, line: 3 }] }),
      call("debug_evaluate", { expression: "price + tax" }),
      call("debug_control", { action: "stop" }),
      replace(source, "price * 2", "price / 5"),
      call("run_tests", { testPath }),
    ]);
    expect(failing).toMatch(/1 failed/);
    expect(stop).toContain(`Paused (breakpoint) at ${source}:3`);
    expect(stop).toMatch(/→ 3 +return price \+ tax[^]*price = 100\n +tax = 200/);
    expect(value).toBe("300");
    expect(passing).toMatch(/2 passed/);
    expect(passing).not.toMatch(/[1-9] failed/);
  },
);

test("the tester finds a console error behind a form, fixes it, takes a screenshot and leaves no server", async () => {
  const { editor } = shared;
  const found = ({ results }: ModelRequest, pattern: RegExp) =>
    pattern.exec(results.findLast((text) => pattern.test(text))!)![1];
  const browser = (action: string, args: object = {}) => call("browser", { action, ...args });
  const fillIn: Step[] = [
    (request) => browser("navigate", { url: found(request, /listening on (\S+)/) }),
    (request) => browser("type", { ref: found(request, /textbox "Name".*?\[ref=(\w+)/), text: "Sample" }),
    (request) => browser("click", { ref: found(request, /button "Join".*?\[ref=(\w+)/) }),
  ];
  const results = await delegate("tester", [
    call("run_terminal_command", { command: `"${process.execPath}" site/server.cjs`, background: true }),
    (request) =>
      call("job_output", { jobId: found(request, /(job-\d+)/), waitFor: "listening on \\S+:\\d+", waitMs: 120_000 }),
    ...fillIn,
    replace("site/index.html", "whom.value", "who.value"),
    ...fillIn,
    browser("screenshot"),
    (request) => call("job_kill", { jobId: found(request, /(job-\d+)/) }),
    browser("close"),
  ]);
  const [, listening, , , broken, , , , fixed, screenshot, killed] = results;
  expect(broken).toContain("Console error: Uncaught ReferenceError: whom is not defined");
  expect(fixed).toContain('heading "Welcome, Sample"');
  expect(fixed).not.toContain("Console error");
  expect(screenshot).toContain("1280×800");
  expect(killed).toContain("was stopped");
  expect(existsSync(`/proc/${/Process (\d+)/.exec(listening)![1]}/fd/1`)).toBe(false);
  await expect(fetch(/listening on (\S+)/.exec(listening)![1])).rejects.toThrow();

  await button(editor, /^Delegate tester/).click();
  await eventually(async () =>
    expect(
      await editor.sidebar
        .locator("img")
        .last()
        .evaluate((image: any) => image.naturalWidth),
    ).toBe(1280),
  );
});

test("when the user's own session stops on an exception, CodeBuddy offers to say why", async () => {
  const { editor, model } = shared;
  await freshChat(editor);
  model.play([call("debug_get_variables"), "The items are null."]);
  await editor.command("Debug: Start Debugging");
  await editor.page.locator(".debug-top-stack-frame-line").first().waitFor({ state: "attached" });
  await editor.page
    .locator(".activitybar")
    .getByRole("tab", { name: /^Run and Debug/ })
    .click();
  const uncaught = editor.page
    .locator(".debug-breakpoints .monaco-list-row")
    .filter({ hasText: "Uncaught Exceptions" });
  await uncaught.locator("[role=checkbox], input").click();
  await editor.page.locator(".debug-toolbar .codicon-debug-continue").click();
  await editor.page.getByRole("button", { name: "Ask CodeBuddy why" }).click();
  await answered(editor, "The items are null.");
  expect(lastAsked(model)).toMatch(/Paused \(exception\) at crash\.cjs:3[^]*Cannot read properties of null/);
  expect(model.requests.at(-1)!.lastResult).toContain("order = {items: null}");
  await editor.screenshot("ask-why");
});
