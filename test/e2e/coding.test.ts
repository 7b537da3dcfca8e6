import { afterAll, expect, test } from "vitest";
import { call } from "../support/model-server";
import { startFillInServer } from "../support/providers/fill-in";
import { answered, button, eventually, freshChat, lastAsked, useChat } from "./support/chat";

const files = {
  "cart.js": "export class Cart {\n  addItem(sku, count) {}\n}\n",
  "typing.js": 'import { Cart } from "./cart.js";\nconst cart = new Cart();\n',
  "price.js": "export function total(items) {\n  return items.length;\n}\n",
  "checkout.js": 'import { total } from "./price.js";\nexport const due = total([1]);\n',
  "invoice.js": 'import { total } from "./price.js";\nexport const sum = total([2]);\n',
  "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
  "price.test.js": 'import test from "node:test";\ntest("loads", async () => void (await import("./invoice.js")));\n',
  "ratio.js": "export function ratio(a, b) {\n  return a / b;\n}\n",
};
const completions = await startFillInServer();
afterAll(() => completions.close());
const shared = useChat((model) => ({
  files,
  git: true,
  settings: { "editor.quickSuggestions": { other: "off" }, "editor.suggestOnTriggerCharacters": false },
  codebuddy: {
    ...model.settings(),
    "model.baseUrls": { ...completions.baseUrls, ...model.settings()["model.baseUrls"] },
  },
}));

const read = (filePath: string) => ({ name: "analyze_files_for_question", args: { filePath } });
const replace = (filePath: string, search: string, replace: string) => ({ filePath, mode: "replace", search, replace });

/** By keyboard, since the tooltip of the row under the pointer can cover the others. */
async function choose(question: RegExp, label: string) {
  const { page } = shared.editor;
  await page.getByPlaceholder(question).fill(label);
  await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: label }).waitFor();
  await page.keyboard.press("Enter");
}

async function screenshots(name: string, again = async () => {}) {
  const { editor } = shared;
  for (const theme of process.env.CODEBUDDY_SCREENSHOTS ? (["dark", "light"] as const) : []) {
    await editor.setTheme(theme);
    await again();
    await editor.screenshot(`${name}-${theme}`);
  }
}

test("once a model is chosen, ghost text follows the keys, and typing through it asks nothing", async () => {
  const { editor } = shared;
  const { page } = editor;
  const whole = 'cart.addItem("tea", 2);';
  completions.play(({ prefix }) => whole.slice(prefix.split("\n").at(-1)!.length));
  await editor.openFile("typing.js", 3);
  await page.keyboard.type("ca");
  await editor.command("CodeBuddy: Choose Completion Model");
  await choose(/Where does/, "Ollama");
  await page.getByPlaceholder(/fill-in-the-middle model/).waitFor();
  expect(completions.gaps).toEqual([]);
  await choose(/fill-in-the-middle model/, "qwen2.5-coder");
  await page.locator(".statusbar").getByText("Completion").waitFor();

  const ghost = async () =>
    (await page.locator(".ghost-text-decoration").allTextContents()).join("").replace(/\s/g, " ");
  await page.keyboard.type("r");
  await eventually(async () => expect(await ghost()).toBe(whole.slice(3)));
  expect(completions.gaps.at(-1)!.prefix).toMatch(/new Cart\(\);\ncar$/);
  const asked = completions.gaps.length;
  await page.keyboard.type("t.add", { delay: 80 });
  await eventually(async () => expect(await ghost()).toBe(whole.slice(8)));
  expect(completions.gaps).toHaveLength(asked);
  await screenshots("completion", async () => {
    await editor.command("Trigger Inline Suggestion");
    await eventually(async () => expect(await ghost()).not.toBe(""));
  });
  await page.keyboard.press("Tab");
  await editor.command("File: Save");
  await eventually(() => expect(editor.read("typing.js")).toBe(files["typing.js"] + whole));
  await editor.command("CodeBuddy: Choose Completion Model");
  await choose(/Where does/, "Turn completion off");
  await page.locator(".statusbar").getByText("Completion").waitFor({ state: "hidden" });
});

test("a changed signature offers to update its callers, in one review and one undo", async () => {
  const { editor, model } = shared;
  const { page } = editor;
  const edits = [replace("checkout.js", "[1]", "[1], 0"), replace("invoice.js", "[2]", "[2], 0")];
  model.play([
    { calls: [read("checkout.js"), read("invoice.js")] },
    call("compose_files", { label: "Pass tax", edits }),
    "Both pass it.",
  ]);
  await freshChat(editor);
  await editor.openFile("price.js", 1);
  for (const key of ["End", "ArrowLeft", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await page.keyboard.type(", tax");
  const offer = page.locator(".codelens-decoration").getByText("Update 2 callers");
  await offer.waitFor();
  await screenshots("finish-change");
  await offer.click();
  await button(editor, /^Accept all/i).click();
  await answered(editor, "Both pass it.");
  await button(editor, "Verify").click();
  // The user's own change is in the receipt.
  await editor.sidebar.getByRole("region", { name: "Test receipt" }).getByText("price.js").first().waitFor();
  expect(lastAsked(model)).toMatch(/now: .*total\(items, tax\)[^]*checkout\.js:2 .*\ninvoice\.js:2 /);
  expect(editor.read("invoice.js")).toContain("total([2], 0)");
  await screenshots("finish-change-done");

  await editor.send("/undo");
  await eventually(() => {
    for (const file of ["checkout.js", "invoice.js"] as const) expect(editor.read(file)).toBe(files[file]);
  });
  expect(editor.read("price.js")).toContain("total(items, tax)");
});

test("Review Branch puts a finding on its line, and Fix this resolves it", async () => {
  const { editor, model } = shared;
  const finding = `- **High** ratio.js:2 gives Infinity when b is 0. ![chart](${model.origin}/seen.png)`;
  const edit = call("edit_file", replace("ratio.js", "a / b", "b ? a / b : 0"));
  model.play([`One problem.\n\n${finding}`, { calls: [read("ratio.js")] }, edit, "It is guarded."]);
  await freshChat(editor);
  await editor.openFile("ratio.js");
  await editor.command("CodeBuddy: Review Branch");
  const thread = editor.page.locator(".monaco-editor .review-widget", { hasText: "gives Infinity" });
  await thread.waitFor();
  expect(await thread.locator(".comment-body img").count()).toBe(0);
  await screenshots("review-thread");
  await thread.getByText("Fix this").click();
  await button(editor, /^Accept/)
    .first()
    .click();
  await answered(editor, "It is guarded.");
  expect(lastAsked(model)).toMatch(/@ratio\.js:2[^]*gives Infinity/);
  expect(editor.read("ratio.js")).toContain("b ? a / b : 0");
  await editor.openFile("ratio.js");
  await thread.waitFor({ state: "hidden" });
});
