import { expect, test } from "vitest";
import { mcpServers } from "../../../src/pipeline/settings";
import { openChat } from "../../support/chat";
import { openCore } from "../../support/core";
import { git, initRepository } from "../../support/folders";
import { sampleMcpServer } from "../../support/mcp";
import { call, type ModelRequest } from "../../support/model-server";

const read = (filePath: string) => call("analyze_files_for_question", { filePath });
const breaks = (requests: ModelRequest[]) =>
  requests.flatMap(({ blocks }, index) =>
    requests[index - 1]?.blocks.some((block, at) => block !== blocks[at]) ? index : [],
  );
const lastSaid = (requests: ModelRequest[]) => requests.at(-1)!.messages.at(-1)!.text;

test("nothing that changes in a conversation changes what was sent before, after a reload either", async () => {
  const { say, model, conversation, core, host, write, root, home } = await openChat(() => "Fine.", {
    files: { "AGENTS.md": "OLD RULE" },
    profile: "restricted",
  });
  await say("One");
  expect(model.requests[0]!.tools).not.toContain("edit_file");

  core.gate.choose({ profile: "standard", mode: "auto" });
  write({ "AGENTS.md": "NEW RULE", ".codebuddy/agents/auditor.md": "---\ndescription: checks licences\n---\n" });
  await core.memory.save({ title: "Fact", content: "NEW MEMORY" });
  await host.settings.set(mcpServers, { late: sampleMcpServer() });
  conversation.setPlanMode(true);
  await say("Two");
  expect(lastSaid(model.requests)).toMatch(
    /^Two\n\n<system-reminder>[^]*auditor[^]*mcp_late[^]*NEW RULE[^]*NEW MEMORY[^]*Plan mode: you can only read/,
  );

  conversation.setPlanMode(false);
  await say("Three");
  expect(lastSaid(model.requests)).toMatch(/no longer holds[^]*\nedit_file: /);
  await (
    await (await (await openCore({ root, home })).core.conversations()).open(conversation.id)
  ).send({ text: "Four" });
  expect(lastSaid(model.requests)).toBe("Four");
  expect(breaks(model.requests)).toEqual([]);
});

test("old results are hidden in one large batch, and can be read again", async () => {
  const files = Object.fromEntries(
    Array.from({ length: 30 }, (_, n) => [`${n}.txt`, `the text of file ${n}\n`.repeat(400)]),
  );
  const again = ({ results }: ModelRequest) =>
    call("call_tool", { name: "read_result", arguments: /\{.*\}/.exec(results[1]!)![0] });
  const steps = [read("sub/first.txt"), ...Object.keys(files).map(read), again, "Done."];
  const { say, model, conversation, root, home } = await openChat(steps, {
    files: { ...files, "sub/AGENTS.md": "KEEP ME", "sub/first.txt": files["0.txt"]! },
  });
  expect(await say("Read them all")).toBe("done");
  expect(breaks(model.requests)).toHaveLength(1);
  const { results } = model.requests.at(-1)!;
  expect(results[0]).toContain("KEEP ME");
  expect(results.filter((text) => text.startsWith("[Old result")).length).toBeGreaterThan(12);
  expect(results.at(-2)).toContain("the text of file 29");
  expect(results.at(-1)).toContain("400\tthe text of file 0");

  model.play(["Still here."]);
  await (
    await (await (await openCore({ root, home })).core.conversations()).open(conversation.id)
  ).send({ text: "More" });
  expect(breaks(model.requests)).toHaveLength(1);
});

test("the window is the model's own, compaction has its own limit, and a tool in use outlasts the summary", async () => {
  const main = [
    call("load_tools", { groups: ["think"] }),
    call("call_tool", { name: "think", arguments: { thought: "x".repeat(30_000) } }),
    "One.",
    "Two.",
  ];
  const settings = { "model.compactAtTokens": 8000 };
  const { say, model, conversation } = await openChat(
    { main, summary: ["SHORT", "SHORT"] },
    { provider: "anthropic", model: "claude-sonnet-5-5", settings },
  );
  await say("Go");
  await say("On");
  expect(conversation.state.context?.limit).toBe(1_000_000);
  const last = model.requests.at(-1)!;
  expect(JSON.stringify(last.messages)).toMatch(/SHORT.*think: /);
  expect(model.requests.find(({ agent }) => agent === "summary")!.blocks.slice(0, 20)).toEqual(
    model.requests[1]!.blocks.slice(0, 20),
  );
});

test("a skill brings the tools that it names, and a wrong guess at a tool's arguments brings its schema", async () => {
  const files = {
    ".codebuddy/skills/ship/SKILL.md":
      "---\ndescription: Ship\n---\nLook with git_read, then use `format`. Do not rename.",
  };
  const { say, model } = await openChat(
    [call("load_tools", { groups: ["skill:ship"] }), call("find_cycles", { depht: 1 }), "Done."],
    { files },
  );
  await say("Go");
  const defined = model.requests
    .at(-1)!
    .results.map((text) => [...text.matchAll(/^(\w+): .* \{.*\}$/gm)].map(([, name]) => name));
  expect(defined).toEqual([["format", "git_read"], ["find_cycles"]]);
});

test(
  "the first request says the branch, the changed files, the test command and what works",
  { tags: "integration" },
  async () => {
    const files = { "package.json": '{"scripts": {"test": "node --test"}}', "a.js": "1", ".env": "A=1" };
    const { say, model, root, write } = await openChat(["Hi."], { files });
    git(initRepository(root), "switch", "-qc", "work");
    write({ "a.js": "2", "new.js": "", ".env": "A=2" });
    await say("Hi");
    expect(model.requests[0]!.system.split("\n").at(-1)).toMatch(
      /^At the start of this conversation: Branch: work\. Uncommitted: M a\.js, \?\? new\.js\. run_tests runs: node --test\. Language servers: TypeScript and JavaScript\. .*sandbox/,
    );
  },
);

test("lines that were just read are sent once, unless they changed, are asked for twice, or an edit failed", async () => {
  const rows = Array.from({ length: 60 }, (_, at) => (at === 9 ? "" : `row ${at + 1}`));
  const edit = (search: string) => call("edit_file", { filePath: "a.txt", search, replace: "new" });
  const [a, b] = [read("a.txt"), read("b.txt")];
  const { say, model } = await openChat([a, b, edit("row 30"), a, a, edit("absent"), a, "Done."], {
    files: { "a.txt": rows.join("\n"), "b.txt": rows.join("\n") },
    mode: "auto",
  });
  await say("Go");
  const [first, other, , again, twice, , afterFailure] = model.requests.at(-1)!.results;
  expect(first).toContain("9\trow 9\n\n11\trow 11");
  expect(other).toBe(first);
  const note = (range: string) => `[Lines ${range} are as you last saw them. A second read shows them.]`;
  expect(again!.split("\n")).toEqual([
    ...["1\trow 1", note("2-28"), "29\trow 29", "30\tnew"],
    ...["31\trow 31", note("32-59"), "60\trow 60"],
  ]);
  expect([twice, afterFailure]).toEqual(Array(2).fill(first!.replace("row 30", "new")));
  expect(breaks(model.requests)).toEqual([]);
});
