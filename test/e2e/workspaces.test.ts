import { existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { call } from "../support/model-server";
import { answered, button, eventually, lastAsked, useChat } from "./support/chat";

const shared = useChat((model) => ({
  files: {
    "api/name.txt": "the server\n",
    "web/name.txt": "the page\n",
    "both.code-workspace": JSON.stringify({ folders: [{ path: "api" }, { path: "web" }] }),
  },
  workspace: false,
  untrusted: true,
  codebuddy: model.settings(),
}));
const write = call("edit_file", { filePath: "web/new.txt", mode: "overwrite", content: "new\n" });
const written = () => existsSync(path.join(shared.editor.folder, "web", "new.txt"));

test("with no folder, the view and the commands ask for one", async () => {
  const { editor } = shared;
  await editor.open(false);
  await editor.showContainer();
  await editor.page.getByText("CodeBuddy works on the code in a folder").waitFor();
  await editor.command("CodeBuddy: Explain");
  await editor.page.locator(".notifications-toasts").getByText("CodeBuddy works in a folder").waitFor();
});

/** In an untrusted workspace of two folders the agent reads both, and changes nothing. */
async function readWhileUntrusted() {
  const { editor, model } = shared;
  // The served editor now and then comes up without the folders of a workspace file, and then has none for any extension.
  await eventually(async () => {
    await editor.open("both.code-workspace");
    await editor.page.locator(".statusbar").getByText("CodeBuddy").first().waitFor({ timeout: 15_000 });
  });
  await editor.openSidebar();
  await editor.sidebar.getByText("This workspace is not trusted").waitFor();
  model.play([call("analyze_files_for_question", { filePath: "api/name.txt" }), write, "Only read."]);
  await editor.send("Compare with @web/name.txt please");
  await answered(editor, "Only read.");
  expect(lastAsked(model)).toContain("the page");
  expect(model.requests.at(-1)!.results).toEqual([
    expect.stringContaining("the server"),
    expect.stringContaining("restricted"),
  ]);
  expect(written()).toBe(false);
}

/** Once it is trusted, the same conversation can edit the second folder. */
async function editOnceTrusted() {
  const { editor, model } = shared;
  await editor.command("Workspaces: Manage Workspace Trust");
  await editor.page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await eventually(async () =>
    expect(await editor.sidebar.getByLabel("Profile").inputValue({ timeout: 2000 })).toBe("standard"),
  );
  await answered(editor, "Only read.");
  model.play([write, "Written."]);
  await editor.send("Try again");
  // By keyboard, since the editor's page about trust still covers the sidebar.
  await button(editor, "Accept all").press("Enter");
  await answered(editor, "Written.");
  expect(written()).toBe(true);
}

test("a workspace of two folders is only read until it is trusted", async () => {
  await readWhileUntrusted();
  await editOnceTrusted();
});
