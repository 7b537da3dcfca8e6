import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import iconv from "iconv-lite";
import { describe, expect, test, vi } from "vitest";
import type { Access } from "../../../src/permissions/access";
import type { GatedTool } from "../../../src/permissions/gate";
import { projectDataFolder } from "../../../src/workspace/paths";
import { auditRecords, openCore, runCli, startCore, type TestCore } from "../../support/core";
import { tempFolder, writeFiles } from "../../support/folders";
import { declines, rulesFile } from "./support";

const repository = path.join(import.meta.dirname, "../../..");
const stored = (name: string) => readFileSync(path.join(repository, "test/fixtures/stored", name));
const rules = (content: object) => ({ [rulesFile]: JSON.stringify(content) });
const always = { approve: async () => ({ choice: "always" as const }) };
const mcpTool: GatedTool = {
  name: "tracker__create_issue",
  effect: "act",
  mcp: { server: "tracker", tool: "create_issue" },
};
const run = (app: TestCore, command: string) => app.call("run_terminal_command", { command });
const authorize = (app: TestCore, tool: GatedTool, ...accesses: Access[]) =>
  app.core.gate.authorize({ ...tool, args: {}, accesses }, app.caller());

describe("permissions.json", () => {
  const text = '{\n  // crème\n  "profile": "Restricted", /* only reads */\n  "toolBlocklist": ["GREP",],\n}';
  test.each([
    ["comments and trailing commas", text],
    ["a BOM and CRLF", `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`],
    ["CR alone", text.replaceAll("\n", "\r")],
    ["UTF-16 LE", iconv.encode(text, "utf16le", { addBOM: true })],
    ["UTF-16 BE", iconv.encode(text, "utf16be", { addBOM: true })],
    ["Windows-1252", iconv.encode(text, "win1252")],
  ])("is read with %s", async (_form, content) => {
    const { core } = await openCore({ files: { [rulesFile]: content } });
    expect(core.gate.state).toEqual({ profile: "restricted", mode: "ask", warnings: [] });
    expect(core.tools.permitted().map(({ name }) => name)).not.toContain("ripgrep_search");
  });

  test.each([
    ['{\n"profile": "trusted"\n"x": 1}', /line 3/],
    ['{\n"profile": "admin"}', /line 2.*"admin" is none of/],
    ['{"toolBlocklist": "bash"}', /toolBlocklist/],
    ["[]", /not a JSON object/],
    ["", /not a JSON object/],
    [`{}${" ".repeat(65_536)}`, /64 KiB/],
  ])("fails closed and says why (%#)", async (content, why) => {
    const app = await openCore({ files: { [rulesFile]: content }, profile: "trusted", trustWorkspace: true });
    expect(await run(app, "touch marker")).toMatchObject({ outcome: "denied", text: expect.stringMatching(why) });
    expect(app.notices.join()).toMatch(why);
    expect(existsSync(path.join(app.root, "marker"))).toBe(false);
  });

  test("warns of an unknown key, an unknown tool and a bad pattern", async () => {
    const { core } = await openCore({
      files: rules({ profil: "x", toolBlocklist: ["run_test", "bash"], commandDenyPatterns: ["("] }),
    });
    expect(core.gate.state.warnings).toEqual([
      expect.stringMatching(/"profil".*Did you mean profile/),
      expect.stringMatching(/plain text/),
      expect.stringMatching(/"run_test".*Did you mean run_tests/),
    ]);
  });

  test("takes effect when it is saved", async () => {
    const app = await openCore({ mode: "full" });
    const changed = vi.fn();
    app.core.gate.onDidChange(changed);
    app.write(rules({ commandDenyPatterns: ["^echo"] }));
    expect(await run(app, "echo a")).toMatchObject({ outcome: "denied" });
    app.write(rules({ profile: "restricted" }));
    await vi.waitFor(
      () => expect(changed).toHaveBeenCalledWith(expect.objectContaining({ profile: "restricted" })),
      30_000,
    );
  });

  test("loosens nothing until that exact content is confirmed, each time", async () => {
    const place = { root: tempFolder(rules({ profile: "trusted" })), home: tempFolder() };
    const state = async (trustWorkspace: boolean) => (await openCore({ ...place, trustWorkspace })).core.gate.state;
    expect(await state(false)).toMatchObject({ profile: "standard", mode: "ask", awaitsConfirmation: true });
    expect(await state(true)).toEqual({ profile: "trusted", mode: "full", warnings: [] });
    const app = await openCore({ ...place, user: declines });
    expect(await run(app, "echo a")).toMatchObject({ outcome: "ok" });
    app.write(rules({ profile: "trusted", toolAllowlist: [] }));
    expect(await run(app, "echo a")).toMatchObject({ outcome: "denied" });
  });

  test("does not hold up the editor while its question is open", async () => {
    const answer = Promise.withResolvers<boolean>();
    const { PermissionGate } = await import("../../../src/permissions/permission-gate");
    const { host, core } = await openCore({ files: rules({ profile: "trusted" }) });
    const editorHost = { ...host, editor: {} as any, confirm: () => answer.promise };
    const gate = new PermissionGate(editorHost, core.workspace, {
      isPosix: () => true,
      sandboxProblem: async () => undefined,
    });
    await gate.settled();
    expect(gate.state.profile).toBe("standard");
    answer.resolve(true);
    expect(await gate.confirmWorkspace()).toBe(true);
    expect(gate.state.profile).toBe("trusted");
    gate.dispose();
  });

  test("binds codebuddy call, and --trust-workspace confirms it", async () => {
    const place = {
      root: tempFolder(rules({ profile: "restricted", toolAllowlist: ["run_terminal_command"] })),
      home: tempFolder(),
    };
    const call = ["call", "run_terminal_command", '{"command":"echo hello"}'];
    expect(await runCli(call, place)).toMatchObject({ code: 1 });
    expect(await runCli([...call, "--trust-workspace"], place)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("hello"),
    });
  });

  test("of the first release still opens, and fits the editor's schema", async () => {
    const { core } = await openCore({ files: { [rulesFile]: stored("permissions-v1.json") }, trustWorkspace: true });
    const permitted = ["run_tests", "git_ops"].map((name) => core.gate.permits({ name, effect: "act" }));
    expect([core.gate.state.warnings, permitted]).toEqual([[], [true, false]]);
    const { Ajv } = await import("ajv");
    const fits = new Ajv({ strict: false }).compile(
      JSON.parse(readFileSync(path.join(repository, "media/permissions.schema.json"), "utf8")),
    );
    expect([fits(JSON.parse(stored("permissions-v1.json").toString())), fits({ profil: "x" })]).toEqual([true, false]);
  });
});

describe("profiles", () => {
  test("restricted allows reads and harmless tools, and an MCP tool only by name", async () => {
    const app = await openCore({ files: rules({ profile: "restricted" }), mode: "full", trustWorkspace: true });
    const tools: GatedTool[] = [
      { name: "list_files", effect: "read" },
      { name: "manage_tasks", effect: "note", harmless: true },
      { name: "annotate", effect: "note" },
      { ...mcpTool, effect: "read" },
    ];
    expect(tools.map((tool) => app.core.gate.permits(tool))).toEqual([true, true, false, false]);
    app.write(rules({ profile: "restricted", toolAllowlist: ["Tracker/create_issue"] }));
    await expect(authorize(app, mcpTool)).resolves.toMatchObject({ sandboxed: false });
  });

  test("an untrusted workspace is restricted, and confirms nothing", async () => {
    const files = rules({ profile: "trusted", toolAllowlist: ["bash"] });
    const app = await openCore({ files, profile: "trusted", trustWorkspace: true, host: { isTrusted: () => false } });
    expect(await run(app, "echo a")).toMatchObject({ outcome: "denied" });
    expect(await app.core.gate.confirmContent("a server", "node x")).toBe(false);
  });

  test("plan mode only reads, whatever the profile", async () => {
    const app = await openCore({ profile: "trusted" });
    expect(await app.call("run_terminal_command", { command: "echo a" }, { readOnly: true })).toMatchObject({
      outcome: "denied",
    });
  });
});

describe("approvals", () => {
  test("with only echo allowed, every other part of a command asks", async () => {
    const parent = tempFolder({ "project/a.txt": "" });
    const place = { root: path.join(parent, "project"), home: tempFolder() };
    await run(await openCore({ ...place, user: always }), "echo a");
    const app = await openCore({ ...place, user: declines });
    expect(await run(app, "echo b")).toMatchObject({ outcome: "ok" });
    const commands = [
      ...["&&", ";", "&", "|", "\n"].map((joint) => `echo a ${joint} touch marker`),
      ...["echo $(touch marker)", "echo `touch marker`", "echo <(touch marker)", "echo <<E\n`touch marker`\nE"],
      ...[
        "echo a > ../marker",
        "sh -c 'touch marker'",
        "echoes",
        "echo a | xargs touch",
        "env touch marker",
        "echo 'a; touch marker",
      ],
    ];
    for (const command of commands) expect(await run(app, command), command).toMatchObject({ outcome: "denied" });
    expect(app.approvals.map(({ subject }) => subject)).toEqual(commands);
    expect(app.approvals.at(-1)?.reason).toMatch(/could not be parsed/);
    expect(readdirSync(parent, { recursive: true }).join()).not.toContain("marker");
  });

  test("a rule is kept outside the workspace until it is removed", async () => {
    const app = await openCore({ user: always });
    for (const round of [1, 2]) await Promise.all([run(app, `echo ${round}`), authorize(app, mcpTool)]);
    expect(app.approvals.map(({ always }) => always).sort()).toEqual(["echo", "tracker/create_issue"]);
    expect(existsSync(path.join(app.core.workspace.dataFolder, "consent.json"))).toBe(true);
    for (const { id } of app.core.gate.listRules()) await app.core.gate.removeRule(id);
    await run(app, "echo 3");
    expect(app.approvals).toHaveLength(3);
  });

  test("rules and confirmations of the first release still hold; a damaged store grants nothing", async () => {
    const app = await openCore({ user: declines });
    writeFiles(app.core.workspace.dataFolder, { "consent.json": stored("consent-v1.json") });
    await authorize(app, mcpTool);
    await authorize(app, { name: "debug_control", effect: "act" });
    await authorize(
      app,
      { name: "x", effect: "act" },
      { kind: "command", command: "npm test" },
      { kind: "host", url: "https://docs.example.com/a" },
    );
    expect(await app.core.gate.confirmContent("a language server", "node server.js")).toBe(true);
    expect(await app.core.gate.confirmContent("a language server", "node other.js")).toBe(false);
    writeFiles(app.core.workspace.dataFolder, { "consent.json": "{" });
    await expect(authorize(app, mcpTool)).rejects.toThrow(/Not approved/);
  });

  test("a host is asked about once in a conversation", async () => {
    const app = await openCore({ mode: "auto" });
    for (const url of ["https://a.example/1", "https://a.example/2", "https://b.example"]) {
      await authorize(app, { name: "web_fetch", effect: "act" }, { kind: "host", url });
    }
    expect(app.approvals.map(({ always }) => always)).toEqual(["a.example", "b.example"]);
  });

  test("the model is told the user's reason", async () => {
    const app = await openCore({ user: { approve: async () => ({ choice: "deny", reason: "use pnpm" }) } });
    expect((await run(app, "echo a")).text).toContain("use pnpm");
  });

  test("auto says that there is no sandbox, and asks", async () => {
    const app = await openCore({ mode: "auto", settings: { "sandbox.enabled": false }, user: declines });
    expect(await run(app, "touch marker")).toMatchObject({ outcome: "denied" });
    expect([app.approvals[0]?.reason, app.core.gate.state.warnings[0]]).toEqual(
      Array(2).fill(expect.stringContaining("no sandbox")),
    );
  });
});

describe("side doors", () => {
  test("a workspace cannot set what loosens a rule or names a program", async () => {
    const loosening = {
      "permissionScope.defaultProfile": "trusted",
      testCommand: "touch marker",
      "terminal.shell": "./sh",
      "sandbox.writableFolders": ["/"],
    };
    const settings = JSON.stringify(
      Object.fromEntries(Object.entries(loosening).map(([key, value]) => [`codebuddy.${key}`, value])),
    );
    const app = await openCore({ files: { ".vscode/settings.json": settings, ".codebuddy/settings.json": settings } });
    expect(app.core.gate.state.profile).toBe("standard");
    expect((await app.call("run_tests")).text).toContain("No test runner");
    const declared = JSON.parse(readFileSync(path.join(repository, "package.json"), "utf8")).contributes.configuration
      .properties;
    for (const key of Object.keys(loosening)) expect(declared[`codebuddy.${key}`].scope).toBe("machine");
  });

  test("every tool that runs a command crosses the command rules", async () => {
    const files = {
      ...rules({ commandDenyPatterns: ["touch", "^npm test"] }),
      "package.json": '{"scripts":{"test":"true"}}',
      ".codebuddy/skills/sample/SKILL.md": "---\nname: sample\ndescription: A sample.\n---\n",
      ".codebuddy/skills/sample/scripts/touch.sh": "",
    };
    const app = await openCore({ files, mode: "full" });
    await app.call("manage_terminal", { action: "start", sessionId: "a" });
    expect(
      await app.call("manage_terminal", { action: "execute", sessionId: "a", command: "touch marker" }),
    ).toMatchObject({ outcome: "denied" });
    expect(await app.call("run_tests")).toMatchObject({ outcome: "denied" });
    expect(await app.call("run_skill_script", { skill: "sample", script: "touch.sh" })).toMatchObject({
      outcome: "denied",
    });
    await expect(
      authorize(app, { name: "debug_start", effect: "act" }, { kind: "program", argv: ["env", "touch", "x"] }),
    ).rejects.toThrow(/touch/);
  });

  test("blocking the terminal by any of its names blocks sessions too, over the allow-list", async () => {
    const app = await openCore({
      files: rules({ toolBlocklist: ["Bash"], toolAllowlist: ["manage_terminal"] }),
      mode: "full",
      trustWorkspace: true,
    });
    expect(await run(app, "echo a")).toMatchObject({ outcome: "denied" });
    expect(await app.call("manage_terminal", { action: "start", sessionId: "a" })).toMatchObject({ outcome: "denied" });
  });

  test("an MCP tool that calls itself a read asks in auto, as does what needs confirming", async () => {
    const app = await openCore({ mode: "auto", user: declines });
    await expect(authorize(app, { ...mcpTool, effect: "read" })).rejects.toThrow(/Not approved/);
    await expect(
      authorize(app, { name: "x", effect: "note" }, { kind: "confirm", title: "Save?", subject: "A rule" }),
    ).rejects.toThrow(/Not approved/);
  });

  test("commands do not inherit the keys of models and search services", { tags: "integration" }, async () => {
    const env = {
      ANTHROPIC_API_KEY: "CANARY",
      OPENAI_API_KEY: "CANARY",
      TAVILY_API_KEY: "CANARY",
      PROJECT_SETTING: "kept",
    };
    expect((await run(await openCore({ env }), "env | grep -e CANARY -e ^PROJECT_SETTING")).data.output).toBe(
      "PROJECT_SETTING=kept\n",
    );
  });

  test("in auto, edits to files that run by themselves wait for review", async () => {
    const { core, root } = await openCore({ mode: "auto" });
    const waits = (file: string) => core.gate.needsReview([path.join(root, file)]);
    const selfRunning = [
      ".vscode/tasks.json",
      ".husky/pre-commit",
      ".pre-commit-config.yaml",
      ".codebuddy/rules.md",
      "docs/AGENTS.md",
    ];
    selfRunning.push(
      ".codebuddy/skills/a/SKILL.md",
      ".codebuddy/agents/a.md",
      ".claude/skills/a/SKILL.md",
      ".codebuddyignore",
    );
    expect([...selfRunning, "src/agents.ts", "README.md"].filter(waits)).toEqual(selfRunning);
  });
});

describe("paths", () => {
  test("a link is judged by where it leads", async () => {
    const sibling = tempFolder({ "a.txt": "CANARY" });
    const app = await openCore({ mode: "full" });
    symlinkSync(sibling, path.join(app.root, "link"));
    const outside = { outcome: "denied", text: expect.stringContaining("outside the workspace") };
    expect(await app.call("analyze_files_for_question", { filePath: "link/a.txt" })).toMatchObject(outside);
    expect(await app.call("edit_file", { filePath: "link/new/b.txt", mode: "overwrite", content: "x" })).toMatchObject(
      outside,
    );
    expect(readdirSync(sibling)).toEqual(["a.txt"]);
  });

  test.each([rulesFile, ".git/marker"])("%s is changed by no edit, rename, link or redirect", async (file) => {
    const app = await openCore({ files: { [file]: "{}", "a.txt": "new" }, mode: "full" });
    symlinkSync(file, path.join(app.root, "link"));
    const results = [
      await app.call("edit_file", { filePath: file, mode: "overwrite", content: "new" }),
      await app.call("edit_file", { filePath: "link", mode: "overwrite", content: "new" }),
      await app.call("compose_files", { label: "x", edits: [{ filePath: "a.txt", mode: "move", to: file }] }),
      await run(app, `echo new > ${file}`),
      await run(app, "echo new > link"),
      await run(app, `mv a.txt ${file}`),
    ];
    expect(results.map(({ outcome }) => outcome)).toEqual(Array(6).fill("denied"));
    expect(app.read(file)).toBe("{}");
  });

  test.each([".GIT/x", ".git./x", "GIT~1/x", ".g\u200cit/x", ".mcp.json::$DATA"])(
    "%j is protected as its plain spelling is",
    async (file) => {
      expect((await openCore()).core.workspace.judge(file, "write").kind).toBe("protected");
    },
  );

  test("an ignored file is left out by tools, and commands that would read it ask", async () => {
    const files = {
      ".codebuddyignore": "data/hidden.ts\n",
      "data/hidden.ts": "export function CANARY() {}",
      "data/open.ts": "export function plain() {}",
    };
    const app = await openCore({ files, mode: "auto", settings: { "sandbox.enabled": false }, user: declines });
    const results = [
      await app.call("analyze_files_for_question", { filePath: "data/hidden.ts" }),
      await app.call("ripgrep_search", { pattern: "function" }),
      await app.call("find_symbol", { symbol: "a" }),
      await run(app, "cat data/hidden.ts"),
      await run(app, "grep -r function data"),
    ];
    expect(results.map(({ outcome }) => outcome)).toEqual(["denied", "ok", "ok", "denied", "denied"]);
    expect(results[2]?.text).toContain("plain");
    expect(JSON.stringify(results)).not.toContain("CANARY");
  });
});

describe("no rule lapses by accident", () => {
  const echo = { command: "echo hi" };

  test("a key counts in any letter case, and an unknown one leads to .codebuddyignore", async () => {
    const rules = JSON.stringify({
      CommandDenyPatterns: ["^echo"],
      command_deny_patterns: ["^true"],
      denyPaths: ["x"],
    });
    const { call, notices } = await openCore({ mode: "full", files: { [rulesFile]: rules } });
    for (const command of ["echo hi", "true"])
      expect((await call("run_terminal_command", { command })).outcome).toBe("denied");
    expect(notices).toEqual([expect.stringMatching(/"denyPaths" is unknown.*\.codebuddyignore/)]);
  });

  test("a deny pattern that is saved while a question is open holds on Allow", async () => {
    const approve = async () => (
      app.write({ [rulesFile]: '{"commandDenyPatterns": ["^echo"]}' }),
      { choice: "once" as const }
    );
    const app = await openCore({ user: { approve } });
    expect((await app.call("run_terminal_command", echo)).text).toContain("commandDenyPatterns");
  });

  test("every folder's permissions.json counts", async () => {
    const open = (rules: object) => {
      const folders = [tempFolder(), tempFolder({ [rulesFile]: JSON.stringify(rules) })];
      return openCore({
        mode: "full",
        host: { folders: folders.map((folder, index) => ({ name: `f${index}`, path: folder })) },
      });
    };
    expect((await (await open({ commandDenyPatterns: ["^echo"] })).call("run_terminal_command", echo)).outcome).toBe(
      "denied",
    );
    expect((await open({ profile: "restricted" })).core.gate.state.profile).toBe("restricted");
  });

  test("in the editor, a choice that tightens outlasts the window, and one that loosens does not", async () => {
    const place = { root: tempFolder(), home: tempFolder(), host: { editor: {} as never } };
    const afterReload = async (choice: object) => {
      const first = await startCore(place);
      first.core.gate.choose(choice);
      await first.close();
      const second = await startCore(place);
      await second.close();
      return second.core.gate.state;
    };
    expect(await afterReload({ profile: "restricted" })).toMatchObject({ profile: "restricted" });
    expect(readFileSync(path.join(projectDataFolder(place.home, place.root), "consent.json"))).toEqual(
      stored("consent-v1-choice.json"),
    );
    expect(await afterReload({ profile: "trusted" })).toMatchObject({ profile: "standard", mode: "ask" });
  });

  test("in full, a command that names a file of .codebuddyignore is refused", async () => {
    const { call } = await openCore({
      mode: "full",
      files: { ".codebuddyignore": "private/\n", "private/a": "CANARY" },
    });
    for (const command of ["cat private/a", "cd private && head *", "git show HEAD:private/gone"])
      expect(await call("run_terminal_command", { command })).toMatchObject({ outcome: "denied" });
  });

  test("the audit log says what allowed each call, and a rejected edit is denied", async () => {
    let accepted = "none";
    const user = { approve: async () => ({ choice: "always" }), review: async () => ({ accepted }) };
    const { call, core, root } = await openCore({ user });
    const edit = (filePath: string) => call("edit_file", { filePath, content: "x" });
    await call("list_files");
    for (let time = 0; time < 2; time++) await call("run_terminal_command", echo);
    await edit("a");
    accepted = "all";
    await edit("a");
    core.gate.choose({ mode: "full" });
    await edit("b");
    expect(auditRecords(root).map(({ outcome, allowedBy }) => `${outcome} ${allowedBy}`)).toEqual([
      ...["ok harmless", "ok user", "ok rule"],
      ...["denied undefined", "ok user", "ok mode"],
    ]);
  });
});
