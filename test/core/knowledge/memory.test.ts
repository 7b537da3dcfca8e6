import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openCore } from "../../support/core";

const stored = (name: string) => readFileSync(path.join(import.meta.dirname, "../../fixtures/stored", name));
const add = (memory: object) => ["manage_core_memory", { action: "add", memory }] as const;

test("a memory is added, found, moved to the user's scope and deleted, and enters the prompt", async () => {
  const { call, core, host, read } = await openCore({ mode: "full" });
  const { id } = (await call(...add({ title: "Ports", content: "The API is on 4000", keywords: "server" }))).data
    .memory;
  await call(...add({ content: "Something else" }));
  expect((await call("manage_core_memory", { action: "search", query: "which server port" })).text).toBe(
    `- [${id}, Knowledge] Ports: The API is on 4000`,
  );
  await call("manage_core_memory", { action: "update", memory: { id, scope: "user" } });
  expect(JSON.parse(readFileSync(path.join(host.userHome, ".codebuddy/user-memory.json"), "utf8"))).toEqual([
    {
      id,
      category: "Knowledge",
      title: "Ports",
      content: "The API is on 4000",
      keywords: "server",
      scope: "user",
      timestamp: expect.any(Number),
    },
  ]);
  expect(read(".codebuddy/memory.json")).not.toContain(id);
  expect(JSON.stringify(await core.guidance.sections())).toMatch(/(?=.*Something else).*The API is on 4000/);
  await call("manage_core_memory", { action: "delete", memory: { id } });
  expect((await call("manage_core_memory", { action: "delete", memory: { id } })).text).toContain("There is no memory");
});

test("a Rule or a memory of the user's asks, in auto too, also when it is changed later", async () => {
  let choice: "once" | "deny" = "once";
  const { call, approvals, core } = await openCore({ mode: "auto", user: { approve: async () => ({ choice }) } });
  await call(...add({ content: "A note" }));
  const { id } = (await call(...add({ content: "A rule", category: "Rule" }))).data.memory;
  choice = "deny";
  await call(...add({ content: "Mine", scope: "user" }));
  await call("manage_core_memory", { action: "update", memory: { id, content: "A new rule" } });
  expect(approvals.map(({ subject }) => subject)).toEqual(["A rule", "Mine", "A new rule"]);
  expect((await core.memory.list()).memories.map(({ content }) => content)).toEqual(["A note", "A rule"]);
});

test("a half-written file is named with its line and never overwritten", async () => {
  const half = '[\n  {"content": "kept"},\n  {"conte';
  const { call, read, core, notices } = await openCore({ files: { ".codebuddy/memory.json": half } });
  expect(await call(...add({ content: "new" }))).toMatchObject({
    isError: true,
    text: expect.stringContaining(".codebuddy/memory.json:3"),
  });
  expect(read(".codebuddy/memory.json")).toBe(half);
  await core.guidance.sections();
  expect(notices).toEqual([expect.stringContaining("memory.json:3")]);
});

test("a hand-edited file works, and what is not understood in it is kept", async () => {
  const text =
    '\uFEFF// notes\r\n[\r\n{"content": "café", "category": "rule", "keywords": ["a"], "mine": 1},\r\n{"title": 5},\r\n]';
  const { call, read, core } = await openCore({ files: { ".codebuddy/memory.json": Buffer.from(text, "utf16le") } });
  expect(await core.memory.list()).toMatchObject({
    memories: [{ content: "café", category: "Rule" }],
    problems: [expect.stringContaining("memory.json:4")],
  });
  await call(...add({ content: "new" }));
  expect(JSON.parse(read(".codebuddy/memory.json"))).toMatchObject([{ mine: 1 }, { content: "new" }, { title: 5 }]);
});

test("two windows that write at once lose nothing", async () => {
  const first = await openCore();
  const second = await openCore({ root: first.root, home: first.home });
  await Promise.all([...Array(10).keys()].map((n) => (n % 2 ? first : second).call(...add({ content: `note ${n}` }))));
  expect((await first.core.memory.list()).memories).toHaveLength(10);
});

test("the first stored formats of memory and tasks open whole", async () => {
  const { core, call } = await openCore({
    files: { ".codebuddy/memory.json": stored("memory-v1.json"), ".codebuddy/tasks.json": stored("tasks-v1.json") },
  });
  expect((await core.memory.list()).memories).toEqual(JSON.parse(stored("memory-v1.json").toString()));
  expect((await call("manage_tasks", { action: "list" })).text).toBe("a [in_progress, high] Ship it\n2 [pending] Rest");
  expect((await call("manage_tasks", { action: "add", task: { content: "More" } })).text).toBe("3 [pending] More");
  expect((await call("manage_tasks", { action: "update", task: { id: "9" } })).text).toContain("The ids are a, 2, 3");
});
