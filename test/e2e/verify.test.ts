import { beforeEach, expect, test } from "vitest";
import { nodeShop } from "../core/verify/projects";
import { writeFiles } from "../support/folders";
import { call } from "../support/model-server";
import { answered, button, eventually, freshChat, lastAsked, useChat } from "./support/chat";

const { source, files } = nodeShop;
const editing = (...pairs: [string, string][]) =>
  call("edit_file", { filePath: source, edits: pairs.map(([search, replace]) => ({ search, replace })) });

const shared = useChat((model) => ({
  files,
  git: true,
  codebuddy: { ...model.settings(), "language.editCheckTimeout": 0 },
}));
beforeEach(async () => {
  writeFiles(shared.editor.folder, files);
  await freshChat(shared.editor);
});
const last = (name: RegExp) => shared.editor.sidebar.getByRole("region", { name }).last();

test("a turn breaks a test, is handed the failure, mends it, and ends with a receipt", async () => {
  const { editor, model } = shared;
  const mode = editor.sidebar.getByLabel("Approval mode");
  await mode.selectOption("full");
  await eventually(async () => expect(await mode.inputValue()).toBe("full"));
  model.play([editing(["a + b", "a - b"], ["return 1", "return 2"]), "Done.", editing(["a - b", "b + a"]), "Mended."]);
  await editor.send("Tidy up the shop");
  await answered(editor, "Mended.");
  expect(JSON.stringify(model.requests.at(-2))).toMatch(/You are not done.*shop total.*-1 == 5/);

  const receipt = last(/Test receipt/);
  await receipt.locator('[data-verdict="passed"]', { hasText: /total.*shop total/ }).waitFor();
  await receipt.locator('[data-verdict="unreached"]', { hasText: "spare" }).waitFor();
  await last(/^Review/)
    .locator('[data-verdict="passed"]')
    .waitFor();
  await editor.screenshot("receipt", "sidebar");
  const clipboard = () => editor.page.evaluate(() => navigator.clipboard.readText());
  await button(receipt, "Copy as Markdown").click();
  await eventually(async () => expect(await clipboard()).toMatch(/\| passed \| `total` /));

  await editor.command("CodeBuddy: Verify the Change with Its Tests");
  await editor.pick("The uncommitted change");
  await editor.page.getByRole("button", { name: "Show Receipt" }).click();
  await editor.page.locator(".editor-instance .view-line", { hasText: /unreached.*spare/ }).waitFor();

  model.play(["Here is a test."]);
  await button(receipt, "Write a test for this").click();
  await answered(editor, "Here is a test.");
  expect(lastAsked(model)).toContain("spare at src/shop.mjs:13");
  writeFiles(editor.folder, { [source]: `${editor.read(source)}\n` });
  await receipt.getByText("Stale").waitFor();
});

test("in ask, a rejection warns of its caller, one button verifies, and the culprit can be undone", async () => {
  const { editor, model } = shared;
  const taxed = "return 41;\n}\n\nfunction taxed(n) {\n  return n + 1;\n}\n";
  model.play([editing(["a + b", "taxed(a + b)"], ["return 41;\n}\n", taxed]), "Taxed."]);
  await editor.send("Add tax");
  await button(last(/^Review/), `Reject hunk 2 of ${source}`).click();
  await last(/^Review/)
    .getByRole("alert")
    .getByText(/total .* calls taxed/)
    .waitFor();
  await editor.screenshot("call-warning", "sidebar");
  await button(last(/^Review/), `Accept file ${source}`).click();
  await answered(editor, "Taxed.");

  const receipt = last(/Test receipt/);
  await button(receipt, "Verify").click();
  await receipt.locator("summary").click();
  await editor.setTheme("light");
  await editor.screenshot("receipt-broke", "sidebar");
  await button(receipt, "Find the hunk that broke it").click();
  await editor.page.getByRole("button", { name: "Undo Only This" }).click();
  await eventually(() => expect(editor.read(source)).toMatch(/return a \+ b;[^]*function taxed/));
});

test("in a worktree, the culprit is sought and undone there", async () => {
  const { editor, model } = shared;
  const mode = editor.sidebar.getByLabel("Approval mode");
  await mode.selectOption("full");
  await eventually(async () => expect(await mode.inputValue()).toBe("full"));
  model.play([editing(["a + b", "a - b"], ["return 1", "return 2"]), "Done.", "Left as it is."]);
  await editor.send("/worktree Change the total");
  await answered(editor, "Left as it is.");

  const receipt = last(/Test receipt/);
  await receipt.locator("summary").click();
  await button(receipt, "Find the hunk that broke it").click();
  await editor.page.getByRole("button", { name: "Undo Only This" }).click();
  await receipt.getByText("Stale").waitFor();
  await button(receipt, "Verify again").click();
  await receipt.getByText("Stale").waitFor({ state: "hidden" });

  model.play([call("analyze_files_for_question", { filePath: source }), "Read."]);
  await button(receipt, "Write a test for this").click();
  await answered(editor, "Read.");
  expect(model.requests.at(-1)!.lastResult).toMatch(/(?=[^]*a \+ b)(?=[^]*return 2)/);
  expect(editor.read(source)).toBe(files[source]);
});
