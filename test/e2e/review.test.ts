import { beforeEach, expect, test } from "vitest";
import { writeFiles } from "../support/folders";
import { overwrite } from "../support/model-server";
import { answered, button, eventually, freshChat, heldStep, useChat } from "./support/chat";

const prices = Array.from({ length: 24 }, (_, i) => `pub const P${i + 1}: Sum = total(${i + 1}, "EUR");\n`).join("");
const changed = (...lines: number[]) =>
  lines.reduce((text, n) => text.replace(`(${n}, "EUR")`, `(${n}, "USD")`), prices);
const rewrite = (...lines: number[]) => overwrite("src/prices.rs", changed(...lines));

const shared = useChat((model) => ({
  files: { "src/prices.rs": prices, "notes.txt": "" },
  codebuddy: { ...model.settings(), "verify.turns": false },
  settings: { "editor.quickSuggestions": { other: "off" }, "editor.acceptSuggestionOnEnter": "off" },
}));
beforeEach(async () => {
  const { editor } = shared;
  await editor.command("View: Close All Editors");
  writeFiles(editor.folder, { "src/prices.rs": prices });
  await freshChat(editor);
});
const lastCard = () => shared.editor.sidebar.getByRole("region", { name: /^Review/ }).last();
const holds = (text: string) => eventually(() => expect(shared.editor.read("src/prices.rs")).toBe(text));

test("one hunk of three is accepted and its turn restored, while the user types on in another editor", async () => {
  const { editor, model } = shared;
  const { page, sidebar } = editor;
  await editor.openFile("src/prices.rs");
  await editor.command("View: Split Editor Right");
  await editor.openFile("notes.txt");
  const first = heldStep();
  model.play([first.step, "Only one of them, then."]);
  await editor.send("Use dollars");
  await first.reached;

  const notes = page.locator('.monaco-editor[data-uri$="notes.txt"]');
  await notes.click();
  await notes.evaluate((element: any) => element.addEventListener("focusout", () => (element.lostFocus = true)));
  let typed = "";
  let typing = true;
  // These keys would accept, reject and submit if they reached the review.
  const typist = (async () => {
    for (; typing; typed += "ar A\n") await page.keyboard.type("ar A\n", { delay: 250 });
  })();
  try {
    await eventually(() => expect(typed).not.toBe(""));
    first.answer(rewrite(2, 12, 22));
    // A real click would take the focus by itself, so clicks are dispatched.
    await button(lastCard(), "Accept hunk 2 of src/prices.rs").dispatchEvent("click");
    await lastCard()
      .getByLabel("Reason for rejecting")
      .evaluate((field: any) => {
        Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value")!.set!.call(
          field,
          "The others are in euros",
        );
        field.dispatchEvent(new Event("input", { bubbles: true }));
      });
    expect(await lastCard().locator(".diff-row.added mark").first().innerText()).toBe("USD");
    expect(await lastCard().locator(".diff-row .hljs-keyword").first().innerText()).toBe("pub");
    expect(editor.read("src/prices.rs")).toBe(prices);
    await editor.screenshot("review-waiting");
    await button(lastCard(), "Reject the rest").dispatchEvent("click");
    await answered(editor, "Only one of them");
    expect(editor.read("src/prices.rs")).toBe(changed(12));
    expect(model.requests.at(-1)!.lastResult).toMatch(/rejected 2 of 3 hunks[^]*Reason: The others are in euros/);

    await sidebar.locator('[aria-label="Restore to before this message"]').dispatchEvent("click");
    await button(editor, "Files only").dispatchEvent("click");
    await holds(prices);
    await lastCard().getByText("Undone").waitFor();
  } finally {
    typing = false;
    await typist;
  }
  expect(await notes.evaluate((element: any) => element.lostFocus)).toBeUndefined();
  await page.keyboard.press("ControlOrMeta+S");
  await eventually(() => expect(editor.read("notes.txt")).toBe(typed));
});

test("a review is decided from the keyboard", async () => {
  const { editor, model } = shared;
  model.play([rewrite(2, 12, 22), "Two are changed."]);
  await editor.send("Again");
  await lastCard()
    .getByRole("group", { name: "Changes" })
    .click({ position: { x: 100, y: 70 } });
  for (const key of ["a", "r", "ControlOrMeta+Enter"]) await editor.page.keyboard.press(key);
  await answered(editor, "Two are changed");
  expect(editor.read("src/prices.rs")).toBe(changed(2, 22));
});

test("an applied change is kept or undone in the editor and in the chat, and /diff sums up", async () => {
  const { editor, model } = shared;
  await editor.openFile("src/prices.rs");
  await editor.sidebar.getByLabel("Approval mode").selectOption("auto");
  await eventually(async () => expect(await editor.sidebar.getByLabel("Approval mode").inputValue()).toBe("auto"));
  model.play([rewrite(6, 12, 17), "Three more."]);
  await editor.send("More");
  await answered(editor, "Three more");
  const lenses = (name: string) => editor.page.locator(".codelens-decoration a", { hasText: name });
  await eventually(async () => expect(await lenses("Undo").count()).toBe(3));
  await editor.setTheme("light");
  await editor.screenshot("review-applied");

  await lenses("Undo").first().click();
  await eventually(async () => expect(await lenses("Keep").count()).toBe(2));
  await holds(changed(12, 17));
  await lenses("Keep").first().click();
  await eventually(async () => expect(await lenses("Keep").count()).toBe(1));
  await button(lastCard(), "Undo the rest").click();
  await holds(changed(12));

  await editor.send("/diff");
  const sum = editor.sidebar.getByRole("region", { name: "Changes in this conversation" });
  await sum.getByText("+1").first().waitFor();
  await button(sum, "Open src/prices.rs in the diff editor").click();
  await editor.page.locator(".monaco-diff-editor .line-insert").first().waitFor({ state: "attached" });
  await editor.screenshot("review-conversation");
});

test("a review that a reload cuts short leaves the file as it was", async () => {
  const { editor, model } = shared;
  model.play([rewrite(1)]);
  await editor.send("Once more");
  await button(lastCard(), "Accept all").waitFor();
  await editor.crash();
  await editor.openSidebar();
  await lastCard().getByText("Cancelled").waitFor();
  expect(editor.read("src/prices.rs")).toBe(prices);
});
