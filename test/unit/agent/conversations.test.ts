import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import type { Conversation } from "../../../src/agent/chat";
import { eventually, itemsOf, openChat, openModel, waitingItem } from "../../support/chat";
import { auditRecords, openCore, runCli, spawnCli, type TestCore } from "../../support/core";
import { git, initRepository, tempFolder, writeFiles } from "../../support/folders";
import { call, type ModelRequest } from "../../support/model-server";

const folderOf = ({ core }: TestCore) => path.join(core.workspace.dataFolder, "conversations");
const reopen = async ({ root, home }: { root: string; home: string }) =>
  (await openCore({ root, home })).core.conversations();
const said = (conversation: Conversation) =>
  conversation.items.flatMap((item) =>
    item.kind === "user" ? [item.message.text] : item.kind === "assistant" ? [item.text] : [],
  );
const echo = ({ messages }: ModelRequest) => `Re: ${messages.at(-1)?.text}`;
const write = (filePath: string, content: string) => call("edit_file", { filePath, mode: "overwrite", content });

describe("the store", () => {
  test("a history that ends in half a record, and half a character, loads, and can be added to", async () => {
    const chat = await openChat(echo);
    await chat.say("Één");
    appendFileSync(
      path.join(folderOf(chat), `${chat.conversation.id}.jsonl`),
      Buffer.from('{"type":"item","item":{"id":"é').subarray(0, -1),
    );
    await (await (await reopen(chat)).open(chat.conversation.id)).send({ text: "Two" });
    expect(said(await (await reopen(chat)).open(chat.conversation.id))).toEqual(["Één", "Re: Één", "Two", "Re: Two"]);
  });

  test("an empty list file is rebuilt, and histories of other versions are kept", async () => {
    const chat = await openChat(echo);
    await chat.say("Mine");
    await chat.conversations.list();
    const user = { type: "item", item: { id: "1", turnId: "t", kind: "user", message: { text: "Without a header" } } };
    writeFiles(folderOf(chat), {
      "list.json": "",
      "old.jsonl": `${JSON.stringify(user)}\n{"type":"gone"}\n`,
      "new.jsonl": '{"type":"header","version":99}\n',
    });
    const conversations = await reopen(chat);
    expect((await conversations.list()).map(({ title }) => title).sort()).toEqual([
      "Mine",
      expect.stringContaining("newer CodeBuddy"),
      "Without a header",
    ]);
    expect(said(await conversations.open("old"))).toEqual(["Without a header"]);
    await expect(conversations.open("new")).rejects.toThrow("Update CodeBuddy");
    expect(readdirSync(folderOf(chat))).toHaveLength(4);
  });

  test("the first stored format opens whole, and can be continued", async () => {
    const chat = await openChat(echo);
    cpSync(
      path.join(import.meta.dirname, "../../fixtures/stored/conversation-v1.jsonl"),
      path.join(folderOf(chat), "stored.jsonl"),
    );
    const stored = await chat.conversations.open("stored");
    expect(stored.state).toMatchObject({
      title: "Fix the sum",
      tasks: [{ content: "Fix it" }],
      usage: { inputTokens: 300 },
    });
    expect(stored.items.map(({ kind }) => kind)).toEqual(["user", "assistant", "tool", "assistant", "usage"]);
    await stored.send({ text: "Thanks" });
    expect(chat.model.requests[0]!.messages.map(({ text }) => text)).toEqual([
      "Fix the sum",
      "Planning.",
      "1 [pending] Fix it",
      "Fixed.",
      "Thanks",
    ]);
  });

  test("two processes save conversations at once, and take turns in a shared one", async () => {
    const place = { root: tempFolder(), home: tempFolder() };
    const model = await openModel((request) => ({ text: echo(request), delayMs: 50 }));
    const both = (...flags: string[]) =>
      Promise.all(["A", "B"].map((text) => runCli(["run", text, ...flags, ...model.flags()], place)));
    await both();
    const conversations = await reopen(place);
    const all = async () =>
      Promise.all((await conversations.list()).map(async ({ id }) => said(await conversations.open(id))));
    expect((await all()).sort()).toEqual([
      ["A", "Re: A"],
      ["B", "Re: B"],
    ]);
    await both("--continue");
    expect([
      ["A", "Re: A", "B", "Re: B"],
      ["B", "Re: B", "A", "Re: A"],
    ]).toContainEqual((await all())[0]!.slice(2));
  });

  test("text that was streaming when the process was killed is still there", async () => {
    const place = { root: tempFolder(), home: tempFolder() };
    const model = await openModel([{ text: "Half of it", breakOff: "stall" }]);
    const { child, ended } = spawnCli(["run", "Go", ...model.flags()], place);
    const conversations = await reopen(place);
    const latest = async () => conversations.open((await conversations.list())[0]!.id);
    await eventually(async () => expect(said(await latest())).toEqual(["Go", "Half of it"]));
    child.kill("SIGKILL");
    await ended;
    expect(itemsOf(await latest(), "assistant")).toMatchObject([{ text: "Half of it", streaming: false }]);
  });

  test("conversations can be searched, renamed, exported and deleted; an empty one is not stored", async () => {
    const { conversations, conversation, say } = await openChat(["The answer has ``` in it.", "Other."]);
    await say("First question");
    await (await conversations.create()).send({ text: "Second question" });
    (await conversations.create()).setPlanMode(true);
    const titles = async (query?: string) => (await conversations.list(query)).map(({ title }) => title);
    expect(await titles()).toEqual(["Second question", "First question"]);
    await conversations.rename(conversation.id, "Renamed");
    expect(await titles("THE ANSWER")).toEqual(["Renamed"]);
    expect(await conversations.export(conversation.id, "markdown")).toBe(
      "# Renamed\n\n## You\n\nFirst question\n\n## CodeBuddy\n\nThe answer has ``` in it.\n",
    );
    expect(JSON.parse(await conversations.export(conversation.id, "json")).items).toHaveLength(3);
    await conversations.delete(conversation.id);
    expect(await titles()).toEqual(["Second question"]);
    await expect(conversations.open("../list")).rejects.toThrow("does not exist");
  });
});

describe("while the agent works", () => {
  const ask = call("ask_user", { question: "Which?", options: ["A", "B"] });

  test("a steering message reaches the running turn, and a queued one the next", async () => {
    const { conversation, say, model } = await openChat([ask, "First done.", "Second done."]);
    const first = say("First");
    const question = await waitingItem(conversation, "question");
    const queued = conversation.send({ text: "Queued" });
    const steering = conversation.send({ text: "Steer" }, "steer");
    const dropped = conversation.send({ text: "Dropped" });
    conversation.unqueue(conversation.state.queued[2]!.id);
    conversation.answer(question.id, { kind: "question", text: "B" });
    expect(await Promise.all([first, queued, steering, dropped])).toEqual(["done", "done", "done", "stopped"]);
    expect(model.requests[1]!.messages.slice(-2).map(({ text }) => text)).toEqual(["The user answered: B", "Steer"]);
    expect(said(conversation)).toEqual(["First", "Steer", "First done.", "Queued", "Second done."]);
  });

  test("Stop cancels what waits, writes nothing, and keeps the queue", async () => {
    const chat = await openChat([write("a.txt", "new")], { files: { "a.txt": "old" } });
    const ended = chat.say("Edit");
    const review = await waitingItem(chat.conversation, "review");
    void chat.say("Later");
    await chat.conversation.stop();
    chat.conversation.answer(review.id, { kind: "review", decision: { accepted: "all" } });
    expect(await ended).toBe("stopped");
    expect(chat.read("a.txt")).toBe("old");
    const again = await (await reopen(chat)).open(chat.conversation.id);
    expect(itemsOf(again, "review")[0]?.status).toBe("cancelled");
    expect(again.state.queued).toMatchObject([{ message: { text: "Later" } }]);
  });

  test("the checklist follows manage_tasks", async () => {
    const steps = [
      call("manage_tasks", { action: "add", tasks: [{ content: "Read" }, { content: "Fix" }] }),
      call("manage_tasks", { action: "update", task: { id: "1", status: "completed" } }),
      "Done.",
    ];
    const { conversation, say } = await openChat(steps);
    await say("Go");
    expect(conversation.state.tasks.map(({ content, status }) => `${content} ${status}`)).toEqual([
      "Read completed",
      "Fix pending",
    ]);
  });
});

test("plan mode only reads, and the plan that the user edited is carried out", async () => {
  const { conversation, say, model, read } = await openChat(
    [write("a.txt", "early"), "1. Write it", write("a.txt", "new"), "Done."],
    { mode: "full", files: { "a.txt": "old" } },
  );
  conversation.setPlanMode(true);
  await say("Plan it");
  expect(read("a.txt")).toBe("old");
  expect(model.requests[0]!.tools).not.toContain("edit_file");
  const plan = await waitingItem(conversation, "plan");
  expect(plan.text).toBe("1. Write it");
  conversation.answer(plan.id, { kind: "plan", approved: true, text: "1. Write it well" });
  await eventually(() => expect(said(conversation).at(-1)).toBe("Done."));
  expect(model.requests[2]!.messages.at(-1)?.text).toContain("1. Write it well");
  expect(read("a.txt")).toBe("new");
});

test("files, the conversation or both go back to before a message, and forward again", async () => {
  const chat = await openChat([write("a.txt", "one"), "Did one.", write("a.txt", "two"), "Did two.", "Anew."], {
    mode: "full",
    files: { "a.txt": "zero" },
  });
  const { conversation, say, read, model } = chat;
  await say("One");
  await say("Two");
  const { turnId } = itemsOf(conversation, "user")[1]!;
  const now = () => [read("a.txt"), said(conversation).length];
  for (const [what, expected] of [
    ["files", ["one", 4]],
    ["conversation", ["two", 2]],
    ["both", ["one", 2]],
  ] as const) {
    await conversation.restore(turnId, what);
    expect(now()).toEqual(expected);
    await conversation.redo();
    expect(now()).toEqual(["two", 4]);
  }
  await conversation.restore(turnId, "both");
  await say("Two, edited");
  expect(
    model.requests
      .at(-1)!
      .messages.filter(({ role }) => role === "user")
      .map(({ text }) => text),
  ).toEqual(["One", "Two, edited"]);
  expect(said(await (await reopen(chat)).open(conversation.id))).toEqual(["One", "Did one.", "Two, edited", "Anew."]);
});

test("each redo brings back what its own restore took, and no more", async () => {
  const steps = [write("a.txt", "one"), "Did one.", "Two.", "Three."];
  const { conversation, say, read } = await openChat(steps, { mode: "full", files: { "a.txt": "zero" } });
  for (const text of ["One", "Two", "Three"]) await say(text);
  const [one, two, three] = itemsOf(conversation, "user").map(({ turnId }) => turnId);
  await conversation.restore(one!, "files");
  await conversation.restore(three!, "conversation");
  await conversation.restore(two!, "conversation");
  const redone = async () => (await conversation.redo(), [read("a.txt"), said(conversation).length]);
  expect([await redone(), await redone(), await redone()]).toEqual([
    ["zero", 4],
    ["zero", 6],
    ["one", 6],
  ]);
});

test("a redo leaves another conversation's restore alone", async () => {
  const steps = [write("a.txt", "mine"), "Done.", write("b.txt", "theirs"), "Done."];
  const files = { "a.txt": "zero", "b.txt": "zero" };
  const { conversation, conversations, read } = await openChat(steps, { mode: "full", files });
  const other = await conversations.create();
  for (const each of [conversation, other]) await each.send({ text: "Write" });
  for (const each of [conversation, other]) await each.restore(itemsOf(each, "user")[0]!.turnId, "files");
  await conversation.redo();
  expect([read("a.txt"), read("b.txt")]).toEqual(["mine", "zero"]);
  expect(await conversation.redo()).toBe("There is nothing to redo.");
  await other.redo();
  expect(read("b.txt")).toBe("theirs");
});

test("a conversation in a worktree comes back as one review, merged with the user's own edits", async () => {
  const lines = "1\n2\n3\n4\n5\n6\n";
  const root = initRepository(tempFolder({ "a.txt": lines, "gone.txt": "x" }));
  const steps = [
    call("edit_file", { filePath: "a.txt", mode: "replace", search: "1", replace: "one" }),
    call("run_terminal_command", {
      command: `node -e "fs.writeFileSync('new.bin', Buffer.from([0, 1])); fs.rmSync('gone.txt')"`,
    }),
    "Done.",
  ];
  const { conversations, read } = await openChat(steps, { root, mode: "full" });
  const conversation = await conversations.create({ worktree: true });
  expect(await conversation.send({ text: "Work apart" })).toBe("done");
  expect(git(root, "status", "--short")).toBe("");
  expect(auditRecords(root).map(({ outcome }) => outcome)).toEqual(["ok", "ok"]);

  writeFileSync(path.join(root, "a.txt"), lines.replace("6", "six"));
  const back = conversation.bringBack();
  const review = await waitingItem(conversation, "review");
  expect(review.paths.toSorted()).toEqual(["a.txt", "gone.txt", "new.bin"]);
  conversation.answer(review.id, { kind: "review", decision: { accepted: "all" } });
  await back;
  expect(read("a.txt")).toBe("one\n2\n3\n4\n5\nsix\n");
  expect([...readFileSync(path.join(root, "new.bin"))]).toEqual([0, 1]);
  expect(existsSync(path.join(root, "gone.txt"))).toBe(false);
  await conversation.bringBack();
  expect(itemsOf(conversation, "notice").at(-1)?.text).toContain("no changes");
  await conversations.delete(conversation.id);
  expect(git(root, "worktree", "list").trim().split("\n")).toHaveLength(1);
});
