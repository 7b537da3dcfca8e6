// One repository that was set up for Claude Code, Cursor and Copilot.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { whatIsInForce } from "../../../src/app/in-force";
import { importsIn } from "../../../src/services/knowledge/imports";
import { withArguments } from "../../../src/services/knowledge/prompt-files";
import { openChat } from "../../support/chat";
import { call } from "../../support/model-server";

const files = {
  "CLAUDE.md": "See @docs/style.md, mail a@b.c, install @types/node, and not `@docs/unused.md`. Keys: @.env",
  "docs/style.md": "STYLE, then @more.md",
  "docs/more.md": "MORE, and back to @style.md",
  "docs/unused.md": "UNUSED",
  ".env": "KEY=hidden-value",
  ".cursorrules": "OLD-CURSOR",
  ".cursor/rules/always.mdc": "---\ndescription:\nglobs:\nalwaysApply: true\n---\nCURSOR-ALWAYS",
  ".cursor/rules/web/react.mdc":
    "---\r\nglobs: *.tsx, src/**/*.{css,scss}\r\nalwaysApply: false\r\n---\r\nCURSOR-REACT",
  ".cursor/rules/rpc.mdc": "---\ndescription: When adding an RPC\n---\nCURSOR-RPC",
  ".cursor/rules/manual.mdc": "---\n---\nCURSOR-MANUAL",
  "api/.cursor/rules/sql.mdc": "---\nglobs: db/*.py\n---\nCURSOR-NESTED",
  "api/CLAUDE.md": "CLAUDE-NESTED",
  ".github/instructions/all.instructions.md": "---\napplyTo: '**'\n---\nCOPILOT-ALL",
  ".github/instructions/py.instructions.md": '---\napplyTo: "**/*.py,**/*.pyi"\n---\nCOPILOT-PYTHON',
  ".github/prompts/form.prompt.md":
    "---\nagent: agent\ntools: ['search/codebase']\n---\nMake ${input:name:A name} in ${workspaceFolderBasename}.",
  ".claude/rules/general.md": "CLAUDE-ALWAYS",
  ".claude/rules/tests.md": "---\npaths:\n  - **/*.test.ts\n---\nCLAUDE-TESTS",
  ".claude/commands/git/fix-issue.md":
    "---\nargument-hint: [number] [how]\nallowed-tools: Bash(git add:*)\n---\nFix $1 $2 for $5, by @docs/unused.md.\nNow: !`echo ran-$1`",
  ".claude/agents/a.md":
    "---\nname: auditor\ndescription: Use when: auditing\ntools: Read, Grep, Bash\nmodel: haiku\n---\nYou audit.",
  ".claude/agents/b.md":
    "---\nname: careful\ndescription: Changes nothing\ndisallowedTools: Write, Edit\n---\nYou look.",
  ...Object.fromEntries(["ui/A.tsx", "api/db/q.py", "x.test.ts", "plain.txt"].map((file) => [file, "text"])),
};
const marks = (text: string) => text.match(/\b(?:[A-Z]+-[A-Z]+|STYLE|MORE|UNUSED)\b/g) ?? [];

test("rules hold always, for their globs or when they fit, with their imports", async () => {
  const reads = ["plain.txt", "ui/A.tsx", "api/db/q.py", "x.test.ts", "ui/A.tsx"];
  const { say, model, notices } = await openChat([...reads.map((file_path) => call("Read", { file_path })), "Done."], {
    files,
  });
  await say("Go");
  const { system, results } = model.requests.at(-1)!;
  expect(marks(system)).toEqual(["STYLE", "MORE", "OLD-CURSOR", "CURSOR-ALWAYS", "COPILOT-ALL", "CLAUDE-ALWAYS"]);
  expect(system).toContain(".cursor/rules/rpc.mdc: When adding an RPC");
  expect(results.map(marks)).toEqual([
    [],
    ["CURSOR-REACT"],
    ["COPILOT-PYTHON", "CLAUDE-NESTED", "CURSOR-NESTED"],
    ["CLAUDE-TESTS"],
    [],
  ]);
  expect(system).not.toMatch(/hidden-value|fix-issue/);
  expect(notices).toEqual([expect.stringMatching(/^\.env:1 is passed over/)]);
});

test("a mentioned file brings its rules, and a command means the same as steering", async () => {
  const steer = () => (void conversation.send({ text: "/form name=Login" }, "steer"), "One.");
  const { conversation, model } = await openChat([steer, "Two."], { files });
  await conversation.send({ text: "See @api/db/q.py", attachments: [{ label: "@api/db/q.py", text: "text" }] });
  const [first, second] = model.requests[1]!.messages.filter(({ role }) => role === "user");
  expect(marks(first!.text)).toEqual(["COPILOT-PYTHON", "CLAUDE-NESTED", "CURSOR-NESTED"]);
  expect(second!.text).toMatch(/Make Login in codebuddy-\w+\./);
});

test("a command takes its arguments, files and output, and narrows no tool", { tags: "integration" }, async () => {
  const write = call("Write", { file_path: "new.txt", content: "x" });
  const { say, model, read } = await openChat([write, "Done."], { files, mode: "full" });
  await say('/fix-issue 12 "with care"');
  expect(model.requests[0]!.messages[0]!.text).toMatch(
    /Fix 12 with care for \$5[^]*UNUSED[^]*<output of="echo ran-12">\nran-12/,
  );
  expect(read("new.txt")).toBe("x");
});

test.each([
  ["anthropic", /^claude-haiku-\d/],
  ["openai-compatible", /^scripted$/],
])("on %s, their agents have their names, tools and models", async (provider, haiku) => {
  const task = (subagent_type: string) => call("Task", { subagent_type, description: "Look", prompt: "Look" });
  const patch = call("apply_patch", { input: "*** Begin Patch\n*** Add File: b.txt\n+b\n*** End Patch" });
  const script = { main: [task("auditor"), task("careful"), "Done."], auditor: ["Fine."], careful: [patch, "No."] };
  const { say, model } = await openChat(script, { files, provider, mode: "full" });
  expect(await say("Go")).toBe("done");
  const last = (name: string) => model.requests.findLast(({ agent }) => agent === name)!;
  expect(last("auditor").model).toMatch(haiku);
  expect(last("auditor").tools.filter((name) => /bash|terminal|edit/i.test(name))).toHaveLength(1);
  expect(last("careful").lastResult).toContain("careful may not use patch");
});

test("one list says what is in force and where it came from, and an edit to any of it is reviewed", async () => {
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "true" }] }], PreCompact: [] };
  const { core, root } = await openChat([], {
    files: { ...files, ".claude/settings.json": JSON.stringify({ hooks }) },
    mode: "auto",
  });
  const { rows, problems } = await whatIsInForce(core);
  expect(rows.map(({ kind, source, detail }) => `${kind} ${source}: ${detail.split("\n")[0]}`)).toEqual(
    expect.arrayContaining([
      "instructions docs/more.md: Always, imported by docs/style.md",
      "instructions .cursor/rules/web/react.mdc: For *.tsx, src/**/*.{css,scss}",
      "instructions .cursor/rules/manual.mdc: When you mention it",
      "command .claude/commands/git/fix-issue.md: Fix $1 $2 for $5, by @docs/unused.md.",
      "role .claude/agents/a.md: Use when: auditing",
      "hook .claude/settings.json: true",
    ]),
  );
  expect(problems.join("\n")).toMatch(/\.env[^]*no PreCompact event[^]*until you confirm/);
  const own = rows.map(({ source }) => source).filter((source) => !source.startsWith("docs/"));
  expect(own.filter((source) => !core.gate.needsReview([`${root}/${source}`]))).toEqual([]);
});

test("imports are found in prose and never in code, and arguments stay text", async () => {
  const name = fc.stringMatching(/^[a-z]{1,8}(\/[a-z]{1,8})?\.md$/);
  await fc.assert(
    fc.property(name, name, fc.constantFrom("", ".", ",", ")"), (real, quoted, end) => {
      expect(importsIn(`\`@${quoted}\` a@${quoted} @${real}${end}\n\`\`\`\n@${quoted}\n\`\`\`\n`)).toEqual([real]);
    }),
    { seed: 1 },
  );
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("$1", "$&", "$ARGUMENTS", " ", "a") }), (request) => {
      expect(withArguments("<$ARGUMENTS>", request, "/")).toBe(`<${request}>`);
    }),
    { seed: 1 },
  );
  expect(withArguments("$0 $1 $ARGUMENTS[1]", "a b", "/")).toBe("a b b");
});
