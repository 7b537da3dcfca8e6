import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { auditRecords } from "../support/core";
import { git } from "../support/folders";
import { call } from "../support/model-server";
import { answered, button, eventually, useChat } from "./support/chat";
import { cartProject, cartScript, cartTask } from "./support/cart";

const shared = useChat(() => ({ files: cartProject, git: true }));
const projectTestsPass = () => spawnSync(process.execPath, ["--test"], { cwd: shared.editor.folder }).status === 0;

/** A newcomer is shown the set-up card, keeps what they typed, and connects a model. */
async function connectModel() {
  const { editor, model } = shared;
  const card = (await editor.openSidebar()).getByRole("region", { name: "Set up a model" });
  await button(card, "Run a local model").waitFor();
  await editor.send(cartTask);
  await editor.sidebar.getByRole("alert").getByText("Set up a model first").waitFor();
  expect(await editor.composer.inputValue()).toBe(cartTask);

  await card.getByRole("combobox").selectOption("openai-compatible");
  await card.getByRole("textbox", { name: "Address" }).fill(model.baseUrl());
  await card.getByLabel("API key").fill("wrong-key");
  await button(card, "Connect").click();
  await button(editor, "Model: scripted").waitFor();
  expect(await editor.composer.inputValue()).toBe(cartTask);
}

/** A wrong key gives one sentence and a button that puts it right. */
async function correctKey() {
  const { editor, model } = shared;
  model.play(({ headers }) =>
    headers.authorization === "Bearer right-key" ? "Hello." : { status: 401, text: "Bad key" },
  );
  await editor.send("Hello?");
  await button(editor, "Set the key").click();
  await editor.page.locator(".quick-input-box input[type=password]").fill("right-key");
  await editor.page.keyboard.press("Enter");
  await answered(editor, "Hello.");
  expect(model.requests.at(-1)!.messages.map(({ text }) => text)).toEqual([expect.stringContaining("Hello?")]);
}

/** A task ends as a reviewed edit and a passing command, with every call audited. */
async function doTask() {
  const { editor, model } = shared;
  expect(projectTestsPass()).toBe(false);
  model.play(cartScript);
  await editor.send(cartTask);

  await button(editor, /^Accept( all)?$/)
    .first()
    .waitFor();
  expect(editor.read("src/cart.js")).toBe(cartProject["src/cart.js"]);
  await button(editor, /^Accept( all)?$/)
    .first()
    .click();
  await editor.approve();
  await answered(editor, "Both tests pass");

  expect(projectTestsPass()).toBe(true);
  expect(model.requests.at(-1)!.lastResult).toMatch(/pass 2/);
  expect(git(editor.folder, "status", "--porcelain")).toBe(" M src/cart.js\n");
  expect(auditRecords(editor.folder).map(({ agent, tool, outcome }) => `${agent} ${tool} ${outcome}`)).toEqual([
    "main ripgrep_search ok",
    "main analyze_files_for_question ok",
    "reviewer analyze_files_for_question ok",
    "main task ok",
    "main edit_file ok",
    "main run_terminal_command ok",
  ]);
}

/** A subagent's calls unfold under its card, and a place in the answer opens its line. */
async function readAnswer() {
  const { editor } = shared;
  await editor.sidebar.getByRole("link", { name: "src/cart.js:8" }).last().click();
  await editor.page.locator(".statusbar").getByText("Ln 8, Col 1").waitFor();
  await editor.sidebar.getByRole("feed").evaluate((feed) => feed.scrollTo(0, 0));
  await button(editor, /^Delegate reviewer/).click();
  await editor.sidebar.locator(".nested").getByText("test/cart.test.js").first().waitFor();
}

/** The audit log can be filtered. */
async function filterAuditLog() {
  const { editor } = shared;
  await editor.send("/audit");
  const calls = editor.sidebar.getByRole("list", { name: "Calls" }).locator("summary");
  await eventually(async () => expect(await calls.count()).toBe(6));
  await editor.sidebar.getByLabel("Filter by agent").selectOption("reviewer");
  await eventually(async () =>
    expect(await calls.allInnerTexts()).toEqual([expect.stringContaining("test/cart.test.js")]),
  );
  await button(editor, "Back to the chat").click();
}

/** A conversation survives a killed editor, and goes on. */
async function surviveKill() {
  const { editor, model } = shared;
  model.play([{ text: "One more thing.", ...call("run_terminal_command", { command: "npm run lint" }) }]);
  await editor.send("Now lint it.");
  await button(editor, "Allow").waitFor();
  await editor.crash();
  await editor.openSidebar();
  await editor.sidebar.getByText("Not answered").waitFor();
  await button(editor, "Continue").waitFor();
  expect(await editor.sidebar.getByText("One more thing.").count()).toBe(1);

  model.play(["Still here."]);
  await editor.send("Are you there?");
  await answered(editor, "Still here.");
  expect(JSON.stringify(model.requests.at(-1)!.messages)).toContain("Both tests pass");
}

test("a newcomer connects a model, has a task done, looks it over, and loses nothing to a kill", async () => {
  await connectModel();
  await correctKey();
  await doTask();
  await readAnswer();
  await filterAuditLog();
  await surviveKill();
});
