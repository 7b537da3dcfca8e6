import type { Locator } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, vi } from "vitest";
import { startModelServer, type ModelServer, type Reply } from "../../support/model-server";
import { openEditor, type Editor, type EditorOptions } from "./editor";

/** One editor and one scripted model for all of a file's tests. A test that fails leaves a screenshot and the log. */
export function useChat(options: (model: ModelServer) => EditorOptions | Promise<EditorOptions>) {
  const shared = {} as { editor: Editor; model: ModelServer };
  const pageErrors: string[] = [];
  beforeAll(async () => {
    shared.model = await startModelServer();
    shared.editor = await openEditor(await options(shared.model));
    shared.editor.page.on("pageerror", (error) => pageErrors.push(error.stack ?? error.message));
  });
  afterEach(async ({ task }) => {
    if (task.result?.state !== "fail") return;
    const problems = shared.editor
      .log()
      .split("\n")
      .filter((line) => !line.includes("[info]"));
    console.log(
      await shared.editor.screenshot(`failed-${task.name.replace(/\W+/g, "-").slice(0, 40)}`),
      [...problems, ...pageErrors.splice(0)].join("\n").slice(-3000),
    );
  });
  afterAll(async () => {
    await shared.editor?.close();
    await shared.model?.close();
  });
  return shared;
}

/** Waits until the expectations in `check` hold. */
export function eventually<T>(check: () => T | Promise<T>) {
  return vi.waitFor(check, { timeout: Number(process.env.CODEBUDDY_TEST_TIMEOUT ?? 120_000), interval: 50 });
}

/** Opens the editor's first comment thread. A click is lost if a code lens moves its line at that moment. */
export function openThread({ page }: Editor) {
  const comment = page.locator(".review-widget .comment-body").first();
  return eventually(async () => {
    if (!(await comment.isVisible())) await page.locator(".comment-range-glyph.comment-thread").first().click();
    await comment.waitFor({ timeout: 10_000 });
  });
}

/** A model step that answers only when the test says so. */
export function heldStep() {
  const [reached, reply] = [Promise.withResolvers<void>(), Promise.withResolvers<Reply | string>()];
  return { step: () => (reached.resolve(), reply.promise), reached: reached.promise, answer: reply.resolve };
}

/** Waits for the agent to say `text` and end its turn. */
export async function answered(editor: Editor, text: string) {
  await editor.sidebar.getByRole("article", { name: "CodeBuddy" }).getByText(text).last().waitFor();
  await editor.idle();
}

export function button(within: Editor | Locator, name: string | RegExp) {
  return ("sidebar" in within ? within.sidebar : within).getByRole("button", { name, exact: true });
}

/** Starts an empty conversation in mode `ask`, whatever the test before left. */
export async function freshChat(editor: Editor) {
  await editor.showContainer();
  // The command's last step is to focus the message box.
  const box = editor.sidebar.locator(".composer textarea");
  await box.evaluate((area: HTMLElement) => area.blur());
  await editor.page.locator(".part.sidebar").getByRole("button", { name: "New Chat", exact: true }).click();
  // Left on the button, the pointer would bring up a tooltip over the first message.
  await editor.page.mouse.move(0, 0);
  await eventually(async () => expect(await box.evaluate((area) => area === document.activeElement)).toBe(true));
  await editor.sidebar.getByText("What shall we work on?").waitFor();
  await editor.sidebar.getByLabel("Approval mode").selectOption("ask");
  await eventually(async () => expect(await editor.sidebar.getByLabel("Approval mode").inputValue()).toBe("ask"));
}

/** The last thing that the user said, as the model got it. */
export function lastAsked({ requests }: ModelServer) {
  return requests.at(-1)!.messages.findLast(({ role }) => role === "user")!.text;
}
