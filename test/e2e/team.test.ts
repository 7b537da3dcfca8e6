import { expect, test } from "vitest";
import { call } from "../support/model-server";
import { answered, button, eventually, freshChat, heldStep, lastAsked, useChat } from "./support/chat";

const hooks = {
  PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "node .claude/hooks/guard.js" }] }],
};
const shared = useChat((model) => ({
  codebuddy: model.settings(),
  files: {
    "CLAUDE.md": "Follow @docs/style.md",
    "docs/style.md": "Be brief.",
    ".cursor/rules/react.mdc": "---\nglobs: src/**/*.tsx\n---\nUse hooks.",
    ".github/prompts/form.prompt.md": "---\ndescription: Make a form\n---\nMake a form.",
    ".claude/agents/auditor.md": "---\nname: auditor\ndescription: Audits dependencies\n---\nYou audit.",
    ".claude/settings.json": JSON.stringify({ hooks }),
  },
}));

test("one screen shows what other tools' files put in force, and opens each", async () => {
  const { editor } = shared;
  await freshChat(editor);
  await editor.send("/rules");
  const region = (name: string) => editor.sidebar.getByRole("region", { name, exact: true });
  await region("Instructions").getByText("Always, imported by CLAUDE.md").waitFor();
  await region("Hooks").getByText("PreToolUse Bash").waitFor();
  await region("Skills and commands").getByText("/form", { exact: true }).waitFor();
  await region("Subagents").getByText("Audits dependencies").waitFor();
  await button(editor, ".cursor/rules/react.mdc").click();
  await editor.page.locator(".tab", { hasText: "react.mdc" }).waitFor();
  await button(editor, "Back to the chat").click();
});

test("a subagent works in the background while the conversation goes on, and a message is forked", async () => {
  const { editor, model } = shared;
  const audit = heldStep();
  const start = call("task", { subagent_type: "auditor", description: "Check the lock file", background: true });
  model.play({ main: [start, "Started.", "Still here.", "The audit is clean."], auditor: [audit.step] });
  await freshChat(editor);
  await editor.send("Audit this.");
  await answered(editor, "Started.");
  await editor.send("Meanwhile?");
  await answered(editor, "Still here.");
  await button(editor, "Stop auditor").waitFor();
  audit.answer("Nothing is out of date.");
  await answered(editor, "The audit is clean.");
  expect(lastAsked(model)).toContain("Nothing is out of date.");
  await button(editor, "Stop auditor").waitFor({ state: "detached" });

  const message = editor.sidebar.locator(".said", { hasText: "Meanwhile?" });
  await message.hover();
  await button(message, "Fork from this message").click();
  await eventually(async () => expect((await editor.composer.inputValue()).trim()).toBe("Meanwhile?"));
  model.play(["Forked."]);
  await editor.send("Something else.");
  await answered(editor, "Forked.");
  expect(JSON.stringify(model.requests.at(-1)!.messages)).toMatch(/^(?![^]*Meanwhile)[^]*Audit this/);
});
