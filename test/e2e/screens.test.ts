// A workspace of two folders, used by keyboard where the view is ours.
import { writeFileSync } from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { initRepository, makeFolder, removeFolder } from "../support/folders";
import { startRemote } from "../support/mcp-remote";
import { call } from "../support/model-server";
import { answered, button, eventually, lastAsked, useChat, openThread } from "./support/chat";

const cart = "export function total(n: number) {\n  return n * 2;\n}\n";
const endings: (() => void)[] = [];
afterAll(() => endings.forEach((end) => end()));

const shared = useChat(async (model) => {
  const url = await startRemote(undefined, (close) => endings.push(close));
  const folder = makeFolder({
    "api/routes.ts": "export function post() {}\n",
    "web/cart.ts": cart,
    "web/.mcp.json": JSON.stringify({ mcpServers: { tracker: { type: "http", url } } }),
    "both.code-workspace": JSON.stringify({ folders: [{ path: "api" }, { path: "web" }] }),
  });
  endings.push(() => removeFolder(folder));
  for (const name of ["api", "web"]) initRepository(path.join(folder, name));
  return {
    folder,
    workspace: "both.code-workspace",
    settings: { "comments.openView": "never" },
    codebuddy: { ...model.settings(), "language.editCheckTimeout": 0 },
  };
});

beforeAll(async () => {
  const { editor } = shared;
  // The served editor now and then comes up without the folders of a workspace file.
  await eventually(async () => {
    const started = editor.page.locator(".statusbar").getByText("CodeBuddy").first().waitFor({ timeout: 15_000 });
    await started.catch(async (error) => Promise.reject((await editor.open("both.code-workspace"), error)));
  });
  await editor.openSidebar();
});

const hasFocus = (control: Locator) =>
  control.evaluate((element) => document.hasFocus() && element === document.activeElement);
const focusIsIn = (control: Locator) => eventually(async () => expect(await hasFocus(control)).toBe(true));

/** Goes back from the message box with Shift+Tab, and presses Enter on the control. */
async function reachAndPress(control: Locator, key = "Shift+Tab") {
  const { keyboard } = shared.editor.page;
  await control.waitFor();
  for (let steps = 0; !(await hasFocus(control)); steps++) {
    expect(steps).toBeLessThan(30);
    await keyboard.press(key);
  }
  await keyboard.press("Enter");
}

async function type(text: string) {
  const { keyboard } = shared.editor.page;
  await keyboard.type(text);
  await keyboard.press("Enter");
}

test("an edit, a job and a restore need no mouse, and a failed call says why in a person's words", async () => {
  const { editor, model } = shared;
  const { sidebar, page, composer } = editor;
  model.play([
    call("list_files", { dirPath: "web/cart.ts" }),
    call("edit_file", { filePath: "web/cart.ts", search: "2", replace: "3" }),
    call("run_terminal_command", { command: `node -e "setInterval(() => {}, 1000)"`, background: true }),
    "Done.",
  ]);
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.press("a");
  await focusIsIn(composer);
  await type("Triple it");
  await reachAndPress(button(editor, "Accept all"));
  await reachAndPress(button(editor, "Allow"));
  await answered(editor, "Done.");

  const failed = sidebar.locator('.tool[data-status="error"]');
  expect(await failed.innerText()).toMatch(/web\/cart\.ts is a file\.$/);
  await reachAndPress(failed.getByRole("button"));
  await failed.getByText("What the model got").waitFor();
  expect(await failed.innerText()).toContain("analyze_files_for_question");

  await reachAndPress(button(editor, /^Stop node/), "Tab");
  await focusIsIn(composer);
  await reachAndPress(button(editor, "Restore to before this message"));
  // It may show for a moment only.
  const banners = await sidebar.locator(".dock").evaluateHandle((dock) => {
    const seen: string[] = [];
    new MutationObserver(() => seen.push(dock.textContent)).observe(dock, { subtree: true, childList: true });
    return seen;
  });
  await reachAndPress(button(editor, "Files and conversation"), "Tab");
  await button(editor, "Redo").waitFor();
  expect((await banners.jsonValue()).join()).toContain("Restoring…");
  expect(editor.read("web/cart.ts")).toBe(cart);
  await focusIsIn(composer);
});

test("the model picker takes a name as typed, and gives the focus back", async () => {
  const { editor } = shared;
  await editor.send("/model");
  await editor.page.getByText("Another model…").waitFor();
  await type("unlisted-7b");
  await button(editor, "Model: unlisted-7b").waitFor();
  await focusIsIn(editor.composer);

  await editor.send("/providers");
  await editor.sidebar.getByRole("textbox", { name: "Address" }).fill("no address");
  await reachAndPress(button(editor, "Connect"), "Tab");
  await editor.sidebar.getByRole("alert").getByText("is not an http").waitFor();
  await editor.page.keyboard.press("Escape");
  await focusIsIn(editor.composer);
  expect(await editor.sidebar.getByText("is not an http").count()).toBe(0);
});

test("the second folder's MCP server asks for consent again, and a sign-in outlasts its screen", async () => {
  const { editor } = shared;
  const { page } = editor;
  const server = editor.sidebar.getByRole("region", { name: "tracker" });
  await editor.send("/mcp");
  await server.getByText("web/.mcp.json").waitFor();
  await button(server, "Review and start").press("Enter");
  await page.getByRole("button", { name: "Review…" }).press("Enter");
  await page.getByRole("button", { name: "Allow", exact: true }).press("Enter");
  await button(server, "Sign in").press("Enter");
  await server.getByText("Finish signing in").waitFor();
  for (const other of page.context().pages().slice(1)) await other.close();
  await server.getByRole("button").first().press("Escape");

  await editor.send("/mcp");
  // The served editor opens no loopback address, so the link is followed by hand.
  await button(server, /^Copy/).press("Enter");
  await eventually(async () => fetch(await page.evaluate(() => navigator.clipboard.readText())));
  await server.getByText("ready", { exact: true }).waitFor();
  await button(editor, "Edit this workspace's servers").press("Enter");
  await page.locator('.monaco-editor[data-uri$="web/.mcp.json"]').waitFor();
  await button(editor, "Back to the chat").press("Enter");
});

test("a half-typed reply to an annotation outlasts a rename, and is stored in its own folder", async () => {
  const { editor } = shared;
  const { page } = editor;
  await editor.openFile("web/cart.ts", 1);
  await editor.command("CodeBuddy: Annotate This Symbol");
  await page.getByText("Annotate web/cart.ts:total").waitFor();
  await type("In cents.");
  await openThread(editor);
  const thread = page.locator(".review-widget");
  await thread.locator(".comment-form :is(.review-thread-reply-button, .monaco-editor):visible").first().click();
  await page.keyboard.insertText("Never negative.");

  writeFileSync(path.join(editor.folder, "web/cart.ts"), cart.replace("total", "sum"));
  await thread.locator(".review-title").getByText("sum").waitFor();
  await page.keyboard.press("ControlOrMeta+Enter");
  await thread.locator(".comment-body").getByText("Never negative.").waitFor();
  expect(JSON.parse(editor.read("web/.codebuddy/annotations.json"))).toMatchObject([
    { path: "cart.ts", body: "In cents." },
    { path: "cart.ts", symbol: "sum", body: "Never negative." },
  ]);
});

test("a commit message and the graph are of the folder that is meant", async () => {
  const { editor, model } = shared;
  writeFileSync(path.join(editor.folder, "web/cart.ts"), cart.replace("total", "amount"));
  model.play(["Rename it"]);
  await editor.command("CodeBuddy: Generate Commit Message");
  await eventually(() => expect(lastAsked(model)).toContain("+export function amount"));

  await editor.command("CodeBuddy: Show Module Graph");
  for (const [folder, file] of [
    ["api", "routes.ts"],
    ["web", "cart.ts"],
  ]) {
    await editor.panel.getByLabel("Folder").selectOption(folder!);
    await editor.panel.getByText(file!).first().waitFor();
  }
});

test("the last words typed outlast a refresh of the browser", async () => {
  const { editor } = shared;
  await editor.composer.fill("last words");
  // As in a browser that is too quick for it, the editor is not told to save.
  await editor.page.evaluate(() => (IDBDatabase.prototype.transaction = () => ({}) as IDBTransaction));
  await editor.page.reload();
  await editor.openSidebar();
  expect(await editor.composer.inputValue()).toBe("last words");
});
