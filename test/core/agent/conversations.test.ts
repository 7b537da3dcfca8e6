import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import type { Conversation } from "../../../src/agent/chat";
import { eventually, itemsOf, openChat, openModel, waitingItem } from "../../support/chat";
import { openCore, runCli, spawnCli, type TestCore } from "../../support/core";
import { tempFolder, writeFiles } from "../../support/folders";
import { call, overwrite, type ModelRequest } from "../../support/model-server";

const folderOf = ({ core }: TestCore) => path.join(core.workspace.dataFolder, "conversations");
const reopen = async ({ root, home }: { root: string; home: string }) =>
  (await openCore({ root, home })).core.conversations();
const said = (conversation: Conversation) =>
  conversation.items.flatMap((item) =>
    item.kind === "user" ? [item.message.text] : item.kind === "assistant" ? [item.text] : [],
  );
const echo = ({ messages }: ModelRequest) => `Re: ${messages.at(-1)?.text}`;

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

  test("a stored prompt, loaded tools, a masked result and a receipt open whole", async () => {
    const chat = await openChat(echo);
    const sample = path.join(import.meta.dirname, "../../fixtures/stored/conversation-v1-receipt.jsonl");
    cpSync(sample, path.join(folderOf(chat), "stored.jsonl"));
    const stored = await chat.conversations.open("stored");
    expect(itemsOf(stored, "notice")).toEqual([]);
    expect(itemsOf(stored, "receipt")).toMatchObject([
      { receipt: { functions: [{ symbol: "total", verdict: "passed" }] } },
    ]);
    await stored.send({ text: "Thanks" });
    const { system, results } = chat.model.requests[0]!;
    expect(system).toContain("Workspace: /shop");
    expect(results).toEqual([
      expect.not.stringContaining("a + b"),
      expect.stringContaining("web_fetch"),
      expect.stringContaining("Edited"),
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
    const runs = await both("--continue");
    // On a slow machine, the second gives up waiting and says so.
    const turns = ["A", "B"].flatMap((text, at) =>
      /running in another window/.test(runs[at]!.stderr) ? [] : [[text, `Re: ${text}`]],
    );
    expect(turns).not.toEqual([]);
    expect([turns.flat(), turns.toReversed().flat()]).toContainEqual((await all())[0]!.slice(2));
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
    const chat = await openChat([overwrite("a.txt", "new")], { files: { "a.txt": "old" } });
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
    [overwrite("a.txt", "early"), "1. Write it", overwrite("a.txt", "new"), "Done."],
    { mode: "full", files: { "a.txt": "old" } },
  );
  conversation.setPlanMode(true);
  await say("Plan it");
  expect(read("a.txt")).toBe("old");
  expect(model.requests[0]!.messages[0]?.text).toContain("Plan mode: you can only read");
  const plan = await waitingItem(conversation, "plan");
  expect(plan.text).toBe("1. Write it");
  conversation.answer(plan.id, { kind: "plan", approved: true, text: "1. Write it well" });
  await eventually(() => expect(said(conversation).at(-1)).toBe("Done."));
  expect(model.requests[2]!.messages.at(-1)?.text).toMatch(
    /1\. Write it well[^]*Plan mode: what you were told no longer holds/,
  );
  expect(model.requests[2]!.blocks.slice(0, model.requests[1]!.blocks.length)).toEqual(model.requests[1]!.blocks);
  expect(read("a.txt")).toBe("new");
});

test("files, the conversation or both go back to before a message, and forward again", async () => {
  const chat = await openChat([overwrite("a.txt", "one"), "Did one.", overwrite("a.txt", "two"), "Did two.", "Anew."], {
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
  const steps = [overwrite("a.txt", "one"), "Did one.", "Two.", "Three."];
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
  const steps = [overwrite("a.txt", "mine"), "Done.", overwrite("b.txt", "theirs"), "Done."];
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

test("a double click on Restore needs one Redo", async () => {
  const { conversation, say, read } = await openChat([overwrite("a.txt", "one"), "Done."], {
    mode: "full",
    files: { "a.txt": "zero" },
  });
  await say("One");
  const { turnId } = itemsOf(conversation, "user")[0]!;
  for (const what of ["files", "both"] as const) {
    await Promise.all([conversation.restore(turnId, what), conversation.restore(turnId, what)]);
    await conversation.redo();
    expect([read("a.txt"), said(conversation)]).toEqual(["one", ["One", "Done."]]);
  }
});

test("a turn keeps its lock against another window, however long it waits", async () => {
  const chat = await openChat([call("ask_user", { question: "Well?" })]);
  void chat.say("Ask me");
  await waitingItem(chat.conversation, "question");
  const other = await (await reopen(chat)).open(chat.conversation.id);
  expect(await other.send({ text: "Me too" })).toBe("failed");
  expect(itemsOf(other, "notice").at(-1)?.text).toContain("running in another window");
});

test("a damaged conversation says which records it cannot read", async () => {
  const chat = await openChat(["Hello."]);
  await chat.say("Hi");
  const file = path.join(folderOf(chat), `${chat.conversation.id}.jsonl`);
  const lines = readFileSync(file, "utf8").split("\n");
  writeFileSync(file, lines.with(2, lines[2]!.slice(0, 20)).with(3, '{"type":"message"}').join("\n"));
  const opened = await (await reopen(chat)).open(chat.conversation.id);
  expect(itemsOf(opened, "notice").at(-1)?.text).toContain(
    "2 records of this conversation cannot be read (lines 3, 4 of",
  );
});
