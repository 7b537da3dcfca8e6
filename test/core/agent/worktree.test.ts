/** @module-tag integration */
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { answerQuestion, itemsOf, openChat, waitingItem } from "../../support/chat";
import { git, initRepository, tempFolder, writeFiles } from "../../support/folders";
import { call } from "../../support/model-server";
import { numbered } from "../changes/support";

const base = numbered(30);
const replace = (filePath, search, text) => call("edit_file", { filePath, search, replace: text });

async function openWorktree(steps, files, options = {}) {
  const root = initRepository(tempFolder(files));
  writeFiles(root, options.uncommitted ?? {});
  const chat = await openChat(steps, { root, mode: "full", ...options });
  const conversation = await chat.conversations.create({ worktree: true });
  const folder = conversation.state.worktree;
  /** Brings the work back, and gives the files that the review showed. */
  const bringBack = async (accepted = "all", ...choices) => {
    const done = conversation.bringBack();
    for (const choice of choices) await answerQuestion(conversation, choice);
    const review = await waitingItem(conversation, "review");
    conversation.answer(review.id, { kind: "review", decision: { accepted } });
    await done;
    return review.paths.toSorted();
  };
  const notice = () => itemsOf(conversation, "notice").at(-1)?.text;
  return { ...chat, conversation, folder, bringBack, notice, work: (changes) => writeFiles(folder, changes) };
}

test("starts from the user's uncommitted state, is set up, has a /diff, and comes back as one review", async () => {
  const command = `node -e "fs.writeFileSync('new.bin', Buffer.from([0, 1])); fs.rmSync('gone.txt')"`;
  const steps = [replace("a.txt", "line 1\n", "one\n"), call("run_terminal_command", { command }), "Done."];
  const { conversation, conversations, root, read, write, folder, bringBack, notice } = await openWorktree(
    steps,
    { "a.txt": base, "gone.txt": "x", ".gitignore": "local.cfg\n" },
    {
      uncommitted: { "a.txt": `${base}mine\n`, "draft.txt": "draft", ".env": "KEY=1", "local.cfg": "cfg" },
      settings: { "worktree.setupCommand": "cp ${workspaceFolder}/local.cfg . && echo > generated" },
      trustWorkspace: true,
    },
  );
  const status = git(root, "status", "--short");
  await conversation.send({ text: "Work apart" });
  await expect.poll(() => itemsOf(conversation, "assistant").at(-1)?.text, { timeout: 60_000 }).toBe("Done.");
  await conversation.stop();
  expect(["draft.txt", "local.cfg", ".env"].map((name) => existsSync(path.join(folder, name)))).toEqual([
    true,
    true,
    false,
  ]);
  expect(git(root, "status", "--short")).toBe(status);
  const sum = (await conversation.checkout()).reviews.view({ kind: "conversation", id: conversation.id });
  expect(sum.files.map((file) => file.path).sort()).toEqual(["a.txt", "gone.txt", "new.bin"]);

  write({ "a.txt": read("a.txt").replace("line 9", "nine") });
  expect(await bringBack()).toEqual(["a.txt", "gone.txt", "new.bin"]);
  expect(read("a.txt")).toBe(`${base.replace("line 1", "one").replace("line 9", "nine")}mine\n`);
  expect([[...readFileSync(path.join(root, "new.bin"))], existsSync(path.join(root, "gone.txt"))]).toEqual([
    [0, 1],
    false,
  ]);
  await conversation.bringBack();
  expect(notice()).toBe("The worktree has no changes to bring back.");
  expect(await conversations.delete(conversation.id)).toBe(true);
  expect(git(root, "worktree", "list").trim().split("\n")).toHaveLength(1);
});

test("after a partly rejected review, the rest is offered again and further work comes back", async () => {
  const { work, bringBack, read } = await openWorktree([], { f: base });
  work({ f: base.replace("line 1\n", "first\n").replace("line 20", "second"), made: "1\n" });
  await bringBack(["0:0", "1:0"]);
  expect(read("f")).toBe(base.replace("line 1\n", "first\n"));
  const further = base.replace("line 1\n", "first, improved\n").replace("line 20", "second");
  work({ f: further, made: "2\n" });
  await bringBack();
  expect([read("f"), read("made")]).toEqual([further, "2\n"]);
});

test("a clash is a choice that holds up no other file, and ignored files are named", async () => {
  const files = { a: base, b: base, c: base, d: base, ".gitignore": "*.db\ndist/\n" };
  const { work, write, bringBack, read, notice, conversation } = await openWorktree([], files);
  const [theirs, mine] = ["theirs", "mine"].map((word) => base.replace("line 5", word));
  const withMore = (text) => text.replace("line 20", "more");
  work({ a: withMore(theirs), b: theirs, c: theirs, d: theirs, "dev.db": "rows", "dist/x": "" });
  write({ a: mine, b: withMore(mine), c: mine });
  await bringBack("all", "Keep mine", "Take the worktree's", "Leave the file for later");
  expect(itemsOf(conversation, "question")[0].question).toMatch(/Line 5, yours:\n```\nmine\n[^]*theirs/);
  expect(["a", "b", "c", "d"].map(read)).toEqual([withMore(mine), withMore(theirs), mine, theirs]);
  expect(notice()).toMatch(/Not brought back: c \(it clashes[^]*Git ignores dev\.db, so/);
});

test("undoing Bring back restores the user's checkout, and the work can be brought back again", async () => {
  const { work, bringBack, read, conversation } = await openWorktree([], { f: "old\n" });
  work({ f: "new\n" });
  await bringBack();
  expect(await conversation.restore(itemsOf(conversation, "review")[0].turnId, "both")).toContain(
    "Your checkout: Restored 1 file",
  );
  expect(read("f")).toBe("old\n");
  await bringBack();
  expect(read("f")).toBe("new\n");
});

test("deleting one names the work that would be lost, and needs a yes", async () => {
  const { work, conversation, conversations, folder } = await openWorktree([], { ".gitignore": "*.db\n" });
  work({ made: "1", "dev.db": "rows" });
  await expect(conversations.delete(conversation.id)).rejects.toThrow("not brought back: made, dev.db");
  expect([await conversations.delete(conversation.id, async () => false), existsSync(folder)]).toEqual([false, true]);
  expect([await conversations.delete(conversation.id, async () => true), existsSync(folder)]).toEqual([true, false]);
});

test("a running turn follows the workspace's rules and choices as they change", async () => {
  const run = (command) => call("run_terminal_command", { command });
  const steps = [run("touch a"), call("ask_user", { question: "Go on?" }), run("touch b"), "Done."];
  const chat = await openWorktree(
    steps,
    { f: "" },
    { mode: "ask", user: { approve: async () => ({ choice: "always" }) } },
  );
  const { conversation, core, folder } = chat;
  await chat.call("run_terminal_command", { command: "touch f" });
  const ended = conversation.send({ text: "Work" });
  await waitingItem(conversation, "question");
  core.gate.choose({ profile: "restricted" });
  await answerQuestion(conversation, "Yes");
  await ended;
  expect(["a", "b"].map((name) => existsSync(path.join(folder, name)))).toEqual([true, false]);
});

test.skipIf(process.platform !== "linux" || process.env.SANDBOX_RUNTIME)(
  "in auto, its commands and commits run in the sandbox",
  async () => {
    const command =
      "echo 2 > f && git -c user.name=T -c user.email=t@example.com -c commit.gpgsign=false commit -qam Work";
    const { conversation, folder, root } = await openWorktree(
      [call("run_terminal_command", { command }), "Done."],
      { f: "1" },
      { mode: "auto" },
    );
    await conversation.send({ text: "Work" });
    expect([git(folder, "log", "--format=%s"), git(root, "log", "--format=%s")]).toEqual(["Work\nStart\n", "Start\n"]);
  },
);
