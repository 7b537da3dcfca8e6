import { cpSync, mkdirSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import type { Conversation } from "../../../src/agent/chat";
import { itemsOf, openChat, waitingItem } from "../../support/chat";
import { openCore } from "../../support/core";
import { call, type ModelRequest, type Script } from "../../support/model-server";

type Chat = Awaited<ReturnType<typeof openChat>>;
const lastAsked = ({ model }: Chat) => model.requests.at(-1)!.messages.findLast(({ role }) => role === "user")!.text;
const undo = (conversation: Conversation) => conversation.restore(itemsOf(conversation, "user").at(-1)!.turnId, "both");
const ask = call("ask_user", { question: "Which?" });

async function secondWindow({ root, home, model, conversation }: Chat) {
  const { core } = await openCore({ root, home, settings: model.settings() });
  return (await core.conversations()).open(conversation.id);
}

describe("a plan", () => {
  async function planned(later: Extract<Script, unknown[]>) {
    const chat = await openChat(["# Plan\n1. Write it", ...later]);
    chat.conversation.setPlanMode(true);
    await chat.say("Plan it");
    return { ...chat, plan: await waitingItem(chat.conversation, "plan") };
  }

  test("waits again with its edits once its approval is undone, and the model gets those edits each time", async () => {
    const done = call("manage_tasks", { action: "add", tasks: [{ content: "Write", status: "completed" }] });
    const chat = await planned([done, "Done.", "Done again."]);
    const { conversation, plan } = chat;
    conversation.answer(plan.id, { kind: "plan", approved: true, text: "1. Write it well" });
    await conversation.settled();
    const { message } = itemsOf(conversation, "user").at(-1)!;
    const now = () => [
      itemsOf(conversation, "plan")[0]!.status,
      conversation.state.planMode,
      conversation.state.tasks.length,
    ];
    expect(now()).toEqual(["answered", false, 1]);
    await undo(conversation);
    expect(now()).toEqual(["waiting", true, 0]);
    await conversation.redo();
    expect(now()).toEqual(["answered", false, 1]);

    await undo(conversation);
    await conversation.send(message);
    expect(lastAsked(chat)).toContain("1. Write it well");
    expect(itemsOf(conversation, "plan")).toMatchObject([{ text: "1. Write it well", approved: true }]);
  });

  test("keeps its edits through Keep planning, and the model is told of them once", async () => {
    const chat = await planned(["Noted?", "Yes."]);
    chat.conversation.answer(chat.plan.id, { kind: "plan", approved: false, text: "1. Write" });
    await chat.say("Is that enough?");
    expect(lastAsked(chat)).toMatch(/edited the plan[^]*1\. Write$/);
    await chat.say("Sure?");
    expect(lastAsked(chat)).toBe("Sure?");
  });

  test.each([
    ["what does RATE mean?", "The tax rate.", ["waiting"]],
    ["explain RATE", "The tax rate.", ["waiting"]],
    ["what could go wrong?", "1. Rounding\n2. Overflow", ["waiting"]],
    ["add tests", "1. Write it\n2. Test it", ["cancelled", "waiting"]],
    ["can you add tests?", "## Revised plan\nWrite and test it.", ["cancelled", "waiting"]],
  ])("after %j is answered with %j, the plans are %j", async (message, answer, expected) => {
    const { conversation, say } = await planned([answer]);
    await say(message);
    expect(itemsOf(conversation, "plan").map(({ status }) => status)).toEqual(expected);
  });
});

test("messages that a Stop left waiting go only when they are sent again", async () => {
  const chat = await openChat([ask, "Fine."]);
  const { conversation, say, model } = chat;
  void say("Tidy up");
  await waitingItem(conversation, "question");
  void conversation.send({ text: "delete everything" }, "steer");
  void say("and more");
  void conversation.stop();
  expect(await say("Never mind")).toBe("done");
  await conversation.settled();
  expect(JSON.stringify(model.requests.at(-1)!.messages)).not.toMatch(/delete everything|and more/);
  expect(conversation.state.queued).toMatchObject([{ held: true }, { held: true }]);
});

test("another try after a failed compaction is a compaction", async () => {
  const long = "word ".repeat(3000);
  const { conversation, say, model } = await openChat({
    main: [long, long],
    summary: [{ status: 400, text: "No" }, "Short."],
  });
  await expect(conversation.compact()).rejects.toThrow("nothing to compact");
  await say("One");
  await say("Two");
  await conversation.compact();
  expect(itemsOf(conversation, "notice").at(-1)?.fix).toBeDefined();
  await conversation.retry();
  expect(model.requests.map(({ agent }) => agent)).toEqual(["main", "main", "summary", "summary"]);
});

describe("a turn without an end", () => {
  test("is shown as running in a second window, which follows it", async () => {
    const chat = await openChat([ask, "Done."]);
    const ended = chat.say("Go");
    const { id } = await waitingItem(chat.conversation, "question");
    const other = await secondWindow(chat);
    expect(itemsOf(other, "notice")).toMatchObject([{ text: expect.stringContaining("another window") }]);
    expect(() => other.answer(id, { kind: "question", text: "A" })).toThrow("another window");
    chat.conversation.answer(id, { kind: "question", text: "B" });
    await ended;
    await other.refresh();
    expect(other.items).toEqual(chat.conversation.items);
  });

  test("can be continued after the window has closed", async () => {
    const chat = await openChat([ask, "Went on."]);
    void chat.say("Go");
    await waitingItem(chat.conversation, "question");
    await chat.core.dispose();
    const again = await secondWindow(chat);
    expect(itemsOf(again, "notice")).toMatchObject([{ text: expect.stringContaining("interrupted"), fix: "retry" }]);
    expect(await again.retry()).toBe("done");
  });

  test("can be continued from a stored file, though the crash came before the model had the message", async () => {
    const chat = await openChat(["Carried out."]);
    const folder = path.join(chat.core.workspace.dataFolder, "conversations");
    mkdirSync(folder, { recursive: true });
    cpSync(
      path.join(import.meta.dirname, "../../fixtures/stored/conversation-v1-open-turn.jsonl"),
      path.join(folder, "stored.jsonl"),
    );
    const stored = await chat.conversations.open("stored");
    expect(stored.items.at(-1)).toMatchObject({ kind: "notice", fix: "retry" });
    await stored.retry();
    expect(lastAsked(chat)).toMatch(/^Carry out the plan[^]*1\. Write it well/);
  });
});

test("the Markdown export keeps images, and each subagent's rows together", async () => {
  const task = (description: string) => ({ name: "task", args: { subagent_type: "reviewer", description } });
  const review = ({ messages }: ModelRequest) => `Report on ${/Left|Right/.exec(JSON.stringify(messages))}`;
  const { conversation, conversations } = await openChat({
    main: [{ calls: [task("Left"), task("Right")] }, "Both done."],
    reviewer: [review, review],
  });
  await conversation.send({ text: "Look", images: [{ mimeType: "image/png", data: "AAAA" }] });
  const text = await conversations.export(conversation.id, "markdown");
  expect(text).toContain("![Image 1](<data:image/png;base64,AAAA>)");
  expect(text).toMatch(
    /"Left"[^]*reviewer \(subagent 1\)\n\nReport on Left[^]*"Right"[^]*reviewer \(subagent 2\)\n\nReport on Right/,
  );
});
