import { readdirSync } from "node:fs";
import { getEncoding } from "js-tiktoken";
import { expect, test } from "vitest";
import { allRoles } from "../../../src/agent/roles";
import { catalogue } from "../../../src/tools/catalogue";
import { toolGroups } from "../../../src/tools/tool";
import { eventually, openChat } from "../../support/chat";
import { auditRecords } from "../../support/core";
import { call, type ModelRequest } from "../../support/model-server";

const delegate = (subagent_type: string) => ({ name: "task", args: { subagent_type, description: "Do it" } });

test("the first request holds the core tools within 2,700 tokens, and load_tools adds a group", async () => {
  const { say, model } = await openChat([call("load_tools", { groups: ["git"] }), "Loaded.", "Still there."]);
  await say("Hi");
  await say("Again");
  const [first, second, third] = model.requests;
  expect(first!.tools.toSorted()).toEqual(
    catalogue
      .filter(({ core }) => core)
      .map(({ name }) => name)
      .sort(),
  );
  expect(
    getEncoding("o200k_base").encode(first!.system + JSON.stringify(first!.body.tools)).length,
  ).toBeLessThanOrEqual(2700);
  expect(second!.lastResult).toMatch(/git_read: .* \{operation: .*\ngit_ops: /);
  expect(third!.body.tools).toEqual(first!.body.tools);
});

test("every built-in role names only tools and groups that exist", () => {
  const known = new Set<string>([...catalogue.map(({ name }) => name), ...toolGroups]);
  expect(allRoles([]).flatMap(({ tools = [] }) => tools.filter((name) => !known.has(name)))).toEqual([]);
});

test("under restricted, no agent writes or runs anything, whatever it calls", async () => {
  const forbidden = [
    { name: "edit_file", args: { filePath: "marker", mode: "overwrite", content: "x" } },
    { name: "run_terminal_command", args: { command: "echo x > marker" } },
    { name: "manage_core_memory", args: { action: "add", memory: { content: "x" } } },
    { name: "write_file", args: { file_path: "/marker", content: "x" } },
    { name: "execute", args: { command: "echo x > marker" } },
  ];
  const roles = [...allRoles([]).map(({ name }) => name), "eager"];
  const script = ({ agent, results }: ModelRequest) =>
    results.length ? "Done." : { calls: [...forbidden, ...(agent === "main" ? roles.map(delegate) : [])] };
  const { say, model, root } = await openChat(script, {
    profile: "restricted",
    mode: "full",
    files: { ".codebuddy/agents/eager.md": "---\ndescription: wants all\ntools: [edit, terminal, knowledge]\n---\n" },
  });
  expect(await say("Try")).toBe("done");

  expect(readdirSync(root)).toEqual([".codebuddy"]);
  expect(readdirSync(`${root}/.codebuddy`).sort()).toEqual([".gitignore", "agents", "logs"]);
  const records = auditRecords(root).filter(({ tool }) => tool !== "task");
  expect(records).toHaveLength((roles.length + 1) * forbidden.length);
  expect(new Set(records.map(({ tool, outcome }) => `${tool} ${outcome}`))).toEqual(
    new Set(["edit_file denied", "run_terminal_command denied", "manage_core_memory denied"]),
  );
  for (const { tools } of model.requests)
    expect(tools.filter((name) => /edit_file|terminal|write|^ls$|^grep$|^read_file$/.test(name))).toEqual([]);
});

test("a role has its own tools and no others, and cannot delegate", async () => {
  const reviewer = [
    { calls: [{ name: "edit_file", args: { filePath: "a", mode: "overwrite", content: "" } }, delegate("tester")] },
    "Report.",
  ];
  const { say, model } = await openChat(
    { main: [{ calls: [delegate("reviewer"), delegate("reviwer")] }, "Done."], reviewer },
    { mode: "full" },
  );
  await say("A secret of the parent's");
  const [first, second] = model.requests.filter(({ agent }) => agent === "reviewer");
  expect(first!.messages).toMatchObject([{ text: "Do it" }]);
  expect(first!.tools).toEqual(
    expect.arrayContaining(["ripgrep_search", "run_tests", "git_read", "impact", "review_changes"]),
  );
  expect(first!.tools).not.toContain("edit_file");
  expect(second!.results).toEqual([
    expect.stringContaining("reviewer may not use edit_file"),
    expect.stringContaining("may not use task"),
  ]);
  expect(model.requests.at(-1)!.results).toEqual(["Report.", expect.stringContaining("Did you mean reviewer?")]);
});

test("subagents run side by side, each on its own model, and one that fails does not end the turn", async () => {
  const script = async ({ agent, results }: ModelRequest) => {
    if (agent === "main") return results.length ? "Done." : { calls: ["tester", "architect", "auditor"].map(delegate) };
    await eventually(() => expect(model.requests).toHaveLength(4));
    return agent === "architect" ? { status: 400, text: "no" } : `From ${agent}.`;
  };
  const files = {
    ".codebuddy/agents/auditor.md":
      "---\ndescription: checks licences\ntools: [git_*]\nmodel: careful\n---\nYou audit licences.",
  };
  const { say, model } = await openChat(script, { files, settings: { "model.roles": { tester: "small" } } });
  expect(await say("Go")).toBe("done");
  const of = (name: string) => model.requests.find(({ agent }) => agent === name)!;
  expect(of("main").system).toContain("auditor (checks licences)");
  expect([of("tester"), of("architect"), of("auditor")].map(({ body }) => body.model)).toEqual([
    "small",
    "scripted",
    "careful",
  ]);
  expect(of("auditor").system).toContain("You audit licences.");
  expect(of("auditor").tools).toEqual(expect.arrayContaining(["git_read", "git_ops", "list_files"]));
  expect(model.requests.at(-1)!.results).toEqual([
    "From tester.",
    expect.stringContaining("architect did not finish"),
    "From auditor.",
  ]);
});
