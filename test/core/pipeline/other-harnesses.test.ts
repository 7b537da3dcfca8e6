// Calls as models have learnt them in Claude Code, Codex, Gemini CLI and opencode.
import path from "node:path";
import * as fc from "fast-check";
import { getEncoding } from "js-tiktoken";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { normalized } from "../../../src/pipeline/arguments";
import { catalogue } from "../../../src/tools/catalogue";
import { itemsOf, openChat } from "../../support/chat";
import { auditRecords, openCore } from "../../support/core";
import { call } from "../../support/model-server";

const files = { "src/a.py": "one = 1\ntwo = 2\nthree = 3\ntwo = 2\n", "docs/b.md": "Two words\n" };
const patch = "*** Begin Patch\n*** Update File: src/a.py\n@@\n-one = 1\n+one = 10\n*** End Patch";

describe("a read or a search", () => {
  test.each<[string, object, string | RegExp]>([
    ["Read", { file_path: "src/a.py", offset: 2, limit: 2 }, "2\ttwo = 2\n3\tthree = 3"],
    ["read", { filePath: "src/a.py", offset: 0, limit: 1 }, "1\tone = 1"],
    ["read_file", { absolute_path: "src/a.py", offset: 2, limit: 1 }, "2\ttwo = 2\n3\tthree = 3"],
    ["read_file", { file_path: "src/a.py", start_line: "3", end_line: 3 }, "3\tthree = 3"],
    ["view", { path: "src/a.py", view_range: [4, -1] }, "4\ttwo = 2"],
    [
      "Grep",
      { pattern: "two", path: "docs", "-i": true, "-n": true, output_mode: "content" },
      "docs/b.md:1: Two words",
    ],
    ["Grep", { pattern: "two", output_mode: "count", head_limit: 0 }, "src/a.py: 2"],
    ["Grep", { pattern: "three", "-B": 1, type: "py" }, /^src\/a.py:2- two = 2\n3: three/],
    ["grep", { pattern: "[Tt]wo", include: "*.md" }, "docs/b.md:1: Two words"],
    ["grep_files", { pattern: "three", include: "*.py", path: "src", limit: 5 }, /^src\/a.py:3: three = 3/],
    ["grep_search", { pattern: "two", dir_path: "src", names_only: true }, "src/a.py"],
    ["Glob", { pattern: "*.py", path: "src" }, "src/a.py"],
    ["glob", { pattern: "**/*.md", respect_git_ignore: true }, "docs/b.md"],
    ["LS", { path: "src", ignore: ["x"] }, "a.py"],
    ["list_directory", { dir_path: "docs" }, "b.md"],
    ["ripgrep_search", { pattern: "three", glob: "", extraArgs: '["-l"]', dirPath: null }, "src/a.py"],
    ["call_tool", { name: "list_files", arguments: '{"path": "src"}' }, "a.py"],
  ])("%s %j", async (tool, args, expected) => {
    const { text, outcome } = await (await openCore({ files })).call(tool, args);
    expect({ outcome, text }).toEqual({
      outcome: "ok",
      text: typeof expected === "string" ? expected : expect.stringMatching(expected),
    });
  });
});

describe("an edit", () => {
  const first = files["src/a.py"].replace("one = 1", "one = 10");
  const all = files["src/a.py"].replaceAll("two", "2nd");
  test.each<[string, object, string, string?]>([
    ["Edit", { file_path: "src/a.py", old_string: "one = 1", new_string: "one = 10" }, first],
    ["Edit", { file_path: "src/a.py", old_string: "two", new_string: "2nd", replace_all: true }, all],
    ["edit", { filePath: "src/a.py", oldString: "two", newString: "2nd", replaceAll: "true" }, all],
    [
      "replace",
      { file_path: "src/a.py", instruction: "Rename", old_string: "two", new_string: "2nd", expected_replacements: 2 },
      all,
    ],
    [
      "MultiEdit",
      { file_path: "src/a.py", edits: '[{"old_string": "two", "new_string": "2nd", "replace_all": true}]' },
      all,
    ],
    ["edit_file", { path: "src/a.py", edits: ['{"search": "one = 1", "replace": "one = 10"}'] }, first],
    ["Write", { file_path: "new.txt", content: "x\n" }, "x\n", "new.txt"],
    ["Edit", { file_path: "new.txt", old_string: "", new_string: "x\n" }, "x\n", "new.txt"],
    ["apply_patch", { input: patch }, first],
    ["apply_patch", { patchText: patch }, first],
    ["shell", { command: ["apply_patch", patch] }, first],
    [
      "shell",
      { command: ["bash", "-lc", `apply_patch <<'EOF'\n${patch.replace("src/", "")}\nEOF`], workdir: "src" },
      first,
    ],
  ])("%s %j", async (tool, args, expected, file = "src/a.py") => {
    const { call, read, root } = await openCore({ files });
    expect(await call(tool, args)).toMatchObject({ outcome: "ok" });
    expect(read(file)).toBe(expected);
    expect(auditRecords(root)[0].tool).toMatch(/^(edit_file|patch)$/);
  });

  test("that replaces nothing does not overwrite a file, and an absolute path works", async () => {
    const { call, read, root } = await openCore({ files });
    const file_path = path.join(root, "docs", "b.md");
    expect((await call("Edit", { file_path, old_string: "", new_string: "x" })).text).toContain("already exists");
    await call("Edit", { file_path, old_string: "Two", new_string: "2" });
    expect(read("docs/b.md")).toBe("2 words\n");
  });
});

test.each<[string, object, string, object]>([
  [
    "Bash",
    { command: "ls", description: "List", timeout: 500, run_in_background: true },
    "run_terminal_command",
    { command: "ls", timeoutMs: 500, background: true },
  ],
  [
    "shell",
    { command: ["bash", "-lc", "ls -l"], workdir: "src", timeout_ms: 5 },
    "run_terminal_command",
    { command: "ls -l", cwd: "src", timeoutMs: 5 },
  ],
  [
    "shell",
    { command: ["echo", "a; b"], sandbox_permissions: "require_escalated", justification: "x" },
    "run_terminal_command",
    { command: "echo 'a; b'", unsandboxed: true },
  ],
  ["exec_command", { cmd: "ls", yield_time_ms: 10, max_output_tokens: 9 }, "run_terminal_command", { command: "ls" }],
  [
    "run_shell_command",
    { command: "ls", dir_path: "src", is_background: false },
    "run_terminal_command",
    { command: "ls", cwd: "src", background: false },
  ],
  [
    "Bash",
    { command: `apply_patch <<EOF\n${patch}\nEOF\necho more` },
    "run_terminal_command",
    { command: expect.stringContaining("echo more") },
  ],
  ["BashOutput", { bash_id: "job-1" }, "job_output", { jobId: "job-1" }],
  [
    "Task",
    { description: "Title", prompt: "Do it", subagent_type: "Explore" },
    "task",
    { description: "Do it", subagent_type: "architecture-expert" },
  ],
  ["task", { prompt: "Do it" }, "task", { description: "Do it", subagent_type: "general-purpose" }],
  ["WebFetch", { url: "http://localhost/", prompt: "Sum up" }, "web_fetch", { url: "http://localhost/" }],
  ["get_callers", { symbol: "total" }, "trace_path", { function_name: "total", direction: "inbound" }],
  ["get_callees", { function_name: "total" }, "trace_path", { function_name: "total", direction: "outbound" }],
  ["get_code_snippet", { qualified_name: "Cart#add" }, "find_symbol", { symbol: "Cart#add" }],
  [
    "find_symbol",
    { symbol: "add", path: "src/cart.ts" },
    "find_symbol",
    { symbol: "add", relativePath: "src/cart.ts" },
  ],
  [
    "lsp",
    { operation: "findReferences", filePath: "a.ts", line: 2, character: 3 },
    "lsp_query",
    { kind: "references", filePath: "a.ts", position: { line: 2, character: 3 } },
  ],
  [
    "NotebookEdit",
    { notebook_path: "n.ipynb", cell_id: "ab", new_source: "x", edit_mode: "insert", cell_type: "code" },
    "notebook_edit",
    { filePath: "n.ipynb", cell: "ab", source: "x", operation: "insert", after: true, cellType: "code" },
  ],
  ["Skill", { skill: "explore" }, "load_tools", { groups: ["skill:explore"] }],
  ["index_repository", { repo_path: "." }, "index_codebase", { path: "." }],
  ["detect_changes", { base: "main" }, "detect_changes", { base_branch: "main" }],
  ["review_changes", { base_branch: "main" }, "review_changes", { changes: { base: "main" } }],
  [
    "git_read",
    { operation: "diff", base: "main", path: "src" },
    "git_read",
    { operation: "diff", args: { ref: "main", path: "src" } },
  ],
  ["run_tests", { path: "test" }, "run_tests", { testPath: "test" }],
])("%s %j is a valid call of %s", async (tool, args, name, expected) => {
  const { tools } = (await openCore()).core;
  const resolved = tools.resolve(tool, args);
  expect({ name: resolved.name, args: resolved.args }).toEqual({ name, args: expected });
  tools.builtIn.find((own) => own.name === name)!.parse(resolved.args);
});

test("no two tools share a name, and every form that a family is shown leads back to its tool", () => {
  const names = catalogue.flatMap(({ name, aliases = [] }) => [name, ...aliases]);
  expect(names.filter((name, index) => names.indexOf(name) !== index || name !== name.toLowerCase())).toEqual([]);
  for (const { name, aliases = [], forms = {} } of catalogue)
    for (const form of Object.values(forms).flat()) expect([name, ...aliases]).toContain(form.name.toLowerCase());
});

test("every argument of every form reaches an argument of its tool", async () => {
  const { tools } = (await openCore()).core;
  const sample = (schema: any): unknown =>
    schema.enum?.[0] ??
    { string: "a", number: 2, integer: 2, boolean: true, array: schema.items && [sample(schema.items)] }[
      schema.type as string
    ] ??
    Object.fromEntries(Object.entries(schema.properties).map(([name, inner]) => [name, sample(inner)]));
  for (const tool of tools.builtIn)
    for (const form of Object.values(tool.forms ?? {}).flat())
      expect(
        () => tool.parse(tools.resolve(form.name, sample(z.toJSONSchema(form.input))).args),
        form.name,
      ).not.toThrow();
});

test("a rule on a tool holds under every name for it", async () => {
  const rules = { ".codebuddy/permissions.json": '{"toolBlocklist": ["edit_file", "patch"]}' };
  const { call, root } = await openCore({ files: { ...files, ...rules }, mode: "full" });
  await call("Write", { file_path: "new.txt", content: "" });
  await call("call_tool", { name: "Write", arguments: { file_path: "new.txt", content: "" } });
  await call("shell", { command: ["apply_patch", patch] });
  expect(auditRecords(root).map(({ tool, outcome }) => `${tool} ${outcome}`)).toEqual([
    "edit_file denied",
    "edit_file denied",
    "patch denied",
  ]);
});

test("arguments that fit a schema are left as they are, and reading any others twice changes nothing more", async () => {
  const schema = z.object({
    filePath: z.string(),
    limit: z.number().optional(),
    edits: z.array(z.object({ search: z.string() })).optional(),
  });
  const fitting = fc.record(
    { filePath: fc.json(), limit: fc.integer(), edits: fc.array(fc.record({ search: fc.json() })) },
    { noNullPrototype: true },
  );
  await fc.assert(
    fc.property(fitting, (args) => void expect(normalized(schema, args)).toEqual(args)),
    { seed: 1 },
  );
  const any = fc.dictionary(
    fc.constantFrom("filePath", "path", "file_path", "limit", "edits", "other"),
    fc.oneof(fc.jsonValue(), fc.json()),
  );
  await fc.assert(
    fc.property(
      any,
      (args) => void expect(normalized(schema, normalized(schema, args))).toEqual(normalized(schema, args)),
    ),
    { seed: 1 },
  );
});

test.each([
  ["claude-sonnet-5-5", ["Read", "Edit", "Write", "Bash", "Grep", "Glob", "TodoWrite", "Task"], "apply_patch"],
  ["gpt-5.2", ["apply_patch", "shell_command", "read_file", "update_plan"], "edit_file"],
  [
    "gemini-3.8-flash",
    ["read_file", "replace", "write_file", "run_shell_command", "grep_search", "write_todos"],
    "apply_patch",
  ],
  ["scripted", ["edit_file", "run_terminal_command", "ripgrep_search"], "patch"],
])("%s is shown the tools that its family knows, within 2,700 tokens", async (name, known, foreign) => {
  const { say, model } = await openChat(["Hi."], { model: name });
  await say("Hi");
  const { tools, system, body } = model.requests[0]!;
  expect(tools).toEqual(expect.arrayContaining([...known, "run_tests", "job_output"]));
  expect(tools).not.toContain(foreign);
  expect(/Use (\w+) for literals/.exec(system)![1]).toBeOneOf(tools);
  expect(getEncoding("o200k_base").encode(system + JSON.stringify(body.tools)).length).toBeLessThanOrEqual(2700);
});

test("a whole checklist replaces the one before, and its rows have our tool's name", async () => {
  const todos = (...statuses: string[]) =>
    statuses.map((status, index) => ({ content: `Step ${index}`, status, activeForm: "Doing" }));
  const steps = [
    call("TodoWrite", { todos: todos("in_progress", "pending") }),
    call("update_plan", { plan: [{ step: "Step 0", status: "completed" }] }),
    "Done.",
  ];
  const { say, conversation } = await openChat(steps);
  await say("Go");
  expect(conversation.state.tasks).toEqual([{ id: "1", content: "Step 0", status: "completed", priority: "medium" }]);
  expect(itemsOf(conversation, "tool").map(({ name, status }) => `${name} ${status}`)).toEqual(
    Array(2).fill("manage_tasks ok"),
  );
});
