import { rmSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { startCore, type TestCore } from "../support/core";
import { writeFiles } from "../support/folders";
import { overwrite } from "../support/model-server";
import { crowd, shop } from "../core/insight/shop";
import { answered, button, eventually, openThread, useChat } from "./support/chat";

// The editor finds the machine's own Node, which may be too old to run TypeScript by itself.
const loader = pathToFileURL(createRequire(import.meta.url).resolve("tsx"));
const manifest = JSON.stringify({ type: "module", scripts: { test: `node --import=${loader} --test` } });

const shared = useChat((model) => ({
  files: { ...shop, ...crowd(200), "package.json": manifest },
  git: true,
  linked: true,
  codebuddy: { ...model.settings(), "graph.codeLens": true },
  settings: { "comments.openView": "never", "editor.minimap.enabled": false, "editor.fontSize": 13 },
  viewport: { width: 1440, height: 800 },
}));
/** The tools, on the same folder, as the command line has them. */
let tools: TestCore;
beforeAll(async () => void (tools = await startCore({ root: shared.editor.folder })));
afterAll(() => tools?.close());
beforeEach(() => shared.editor.command("View: Close All Editors"));

const hover = () => shared.editor.page.locator(".monaco-hover:visible").filter({ hasText: "CodeBuddy:" });
const node = (name: string) => shared.editor.panel.getByRole("button", { name, exact: true });
const figures = () => shared.editor.panel.getByRole("status", { name: "Figures" });
const code = () => shared.editor.page.locator(".editor-instance .monaco-editor .view-lines").first();

/** A hover that is not ready in time is left out, so this asks until there is one that holds `text`. */
async function hoverOver(word: string, text: string) {
  const { page } = shared.editor;
  await eventually(async () => {
    await page.mouse.move(0, 0);
    await page.keyboard.press("Escape");
    await code().getByText(word, { exact: true }).first().hover({ timeout: 5000 });
    await hover().filter({ hasText: text, hasNotText: "still being read" }).waitFor({ timeout: 3000 });
  });
}

/** The hover, the lens, the panel, impact and analyze_code give the same numbers, and lead to a caller. */
async function compareNumbers() {
  const { editor } = shared;
  const impact = (await tools.call("impact", { symbol: "total" })).data;
  const analyzed = async (mode: string) => (await tools.call("analyze_code", { mode, target: "total" })).data.summary;
  const [{ callers }, { callees }] = [await analyzed("callers"), await analyzed("callees")];
  expect([callers, callees, impact.tests.length]).toEqual([3, 2, 2]);
  expect(await analyzed("impact")).toMatchObject({ dependents: impact.total, files: impact.files.length, tests: 2 });
  const reach = `${impact.total} dependents in ${impact.files.length} files · 2 tests`;
  await tools.call("annotate", { symbol: "total", body: "Round once, at the end: invoices are checked to the cent." });

  await editor.openFile("src/price.ts");
  await editor.page
    .locator(".codelens-decoration")
    .filter({ hasText: "3 callers" })
    .filter({ hasText: reach })
    .waitFor();
  await hoverOver("total", "Git:");
  const text = await hover().innerText();
  for (const part of ["3 callers: Cart#due, quote", "2 callees: round, taxOn", reach, "Round once"])
    expect(text).toContain(part);
  await editor.screenshot("hover");

  await hover().getByText("Open graph").click();
  await eventually(async () => expect(await figures().innerText()).toBe(`3 callers · 2 callees · ${reach}`));
  await node("quote").click();
  await editor.page
    .locator('.monaco-editor[data-uri$="checkout.ts"] .active-line-number')
    .getByText("9", { exact: true })
    .waitFor();
}

/** The panel expands, filters, lists, follows the cursor and exports. */
async function usePanel() {
  const { editor } = shared;
  const { panel, page } = editor;
  await node("Expand Cart#due").click();
  await node("cartPage").waitFor();
  await editor.screenshot("graph-calls");
  await node("Impact").click();
  await node("payButton").waitFor();

  const imported = panel.locator('.react-flow [data-tier="import_based"]');
  await imported.first().waitFor({ state: "attached" });
  await node("Import").click();
  await node("quote").waitFor({ state: "detached" });
  await node("Import").click();

  await node("List view").click();
  const dependents = panel.getByRole("region", { name: "Dependents", exact: true });
  await dependents.getByRole("button", { name: /^Cart#due/ }).press("ArrowDown");
  expect(await panel.locator(":focus").innerText()).toContain("quote");
  await editor.screenshot("graph-list");
  await node("List view").click();

  for (const [format, start] of [
    ["svg", "<svg"],
    ["html", "<!doctype html"],
  ] as const) {
    await node(`Export as ${format.toUpperCase()}`).click();
    await page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await eventually(() => expect(editor.read(`graph.${format}`)).toMatch(new RegExp(`${start}[^]*payButton`, "i")));
    rmSync(path.join(editor.folder, `graph.${format}`));
  }

  await node("Follow the cursor").click();
  await code().getByText("checkout", { exact: true }).first().click();
  await panel.getByRole("heading", { name: "checkout" }).waitFor();
  await page.keyboard.type(" ");
  await panel.getByText("Drawn as last saved: src/checkout.ts").waitFor();
  await editor.command("File: Revert File");
  await node("Follow the cursor").click();
}

test("a hover agrees with the tools and leads to the panel, where the graph is explored", async () => {
  await compareNumbers();
  await usePanel();
});

test("two hundred callers are folded to one screen, and search unfolds one", async () => {
  const { editor } = shared;
  await editor.openFile("lib/log.ts", 1);
  await editor.command("CodeBuddy: Show in Graph");
  await eventually(async () => expect(await figures().innerText()).toContain("200 callers"));
  expect(await editor.panel.locator(".graph-row").count()).toBeLessThan(25);
  await editor.page.mouse.move(0, 0);
  await editor.screenshot("graph-crowd");
  await editor.panel.getByRole("searchbox").fill("step177");
  await node("step177").waitFor();
  await editor.panel.getByRole("searchbox").fill("");
  await node("Modules").click();
  await editor.panel.getByRole("heading", { name: "Modules" }).waitFor();
  await editor.screenshot("graph-modules");
});

test("an annotation stays text in the hover and in its thread, takes replies, and findings reach the Problems panel", async () => {
  const { editor } = shared;
  const { page } = editor;
  const body = "<b>bold</b> **strong** [a link](command:workbench.action.quit) $(zap) &amp;";
  await editor.openFile("server/app.py", 8);
  await editor.command("CodeBuddy: Annotate This Symbol");
  await page.getByText("Annotate server/app.py:create_order").waitFor();
  await page.locator(".quick-input-box input").fill(body);
  await page.keyboard.press("Enter");
  await page.locator(".comment-range-glyph.comment-thread").first().waitFor();
  await hoverOver("create_order", body);
  expect(await hover().innerText()).toContain("from checkout by POST /api/orders");
  expect(await hover().locator("blockquote :is(a, b, .codicon)").count()).toBe(0);

  await openThread(editor);
  const thread = page.locator(".review-widget");
  await thread.locator(".comment-body").filter({ hasText: body }).waitFor();
  const reply = async (text: string) => {
    await thread.locator(".comment-form :is(.review-thread-reply-button, .monaco-editor):visible").first().click();
    await page.keyboard.insertText(text);
    await thread.locator(".form-actions").getByText("Annotate").click();
  };
  await reply("A reply");
  await thread.locator(".comment-body").getByText("A reply").waitFor();
  await reply("x".repeat(2001));
  await page.getByText("at most 2,000 characters").first().waitFor();
  expect(await page.locator(".quick-input-box input").inputValue()).toHaveLength(2001);
  await page.keyboard.press("Escape");
  await editor.command("CodeBuddy: Show Findings in Problems");
  await page.locator(".markers-panel").getByText("command-injection").waitFor();
  await editor.screenshot("annotations");
  await editor.command("View: Toggle Panel Visibility");
});

test("a review shows each hunk's impact and runs its tests, and the panel shows the diff", async () => {
  const { editor, model } = shared;
  const content = shop["src/price.ts"].replace("round(net + taxOn(net))", "round(net) + taxOn(net)");
  model.play([overwrite("src/price.ts", content), "It is rounded first now."]);
  await editor.openSidebar();
  await editor.setSidebarWidth(420);
  await editor.send("Round the net amount before adding tax");
  const card = editor.sidebar.getByRole("region", { name: /^Review/ }).last();
  await card.getByText("3 callers, 3 outside this change, 2 tests").waitFor();
  await button(card, "Run the tests of total").click();
  await card.getByText("2 passed without this change").waitFor();
  await editor.screenshot("review-impact", "sidebar");
  await button(card, "Accept all").click();
  await answered(editor, "rounded first");

  await editor.command("View: Toggle Primary Side Bar Visibility");
  await editor.command("View: Close All Editors");
  await editor.command("CodeBuddy: Show Impact of Current Changes");
  await eventually(async () => expect(await figures().innerText()).toMatch(/^1 changed symbol · .* · 2 tests$/));
  writeFiles(editor.folder, { "src/price.ts": content.replace("0.2", "0.3") });
  await node("taxOn").waitFor();
  await editor.screenshot("graph");
  await node("Run the tests").click();
  await editor.panel.getByText("2 failed, 0 passed").waitFor();
  await editor.setTheme("light");
  await editor.screenshot("graph-light");
});
