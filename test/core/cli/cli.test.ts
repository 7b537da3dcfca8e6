import { expect, test } from "vitest";
import { openModel } from "../../support/chat";
import { auditRecords, runCli } from "../../support/core";
import { git, initRepository, tempFolder } from "../../support/folders";

const place = (files = {}) => ({ root: tempFolder(files), home: tempFolder() });

test(
  "call --json prints one object, takes --workspace and stdin, and leaves git status clean",
  { tags: "integration" },
  async () => {
    const root = initRepository(tempFolder({ "a.txt": "hello" }));
    const input = Buffer.from('\uFEFF{"filePath":"a.txt"}\r\n', "utf16le");
    const { stdout, code } = await runCli(["call", "analyze_files_for_question", "-", "--json", "--workspace", root], {
      ...place(),
      input,
    });
    expect(JSON.parse(stdout)).toEqual({
      content: [{ type: "text", text: "1\thello" }],
      structuredContent: expect.objectContaining({ path: "a.txt" }),
      isError: false,
    });
    expect(code).toBe(0);
    expect(git(root, "status", "--short")).toBe("");
  },
);

test("call exits with 1 for bad arguments or a refusal, and with 2 for an unknown tool", async () => {
  const own = place({ ".codebuddy/permissions.json": '{"toolBlocklist":["bash"]}' });
  expect(await runCli(["call", "list_files", "{oops"], own)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not JSON"),
  });
  expect(await runCli(["call", "run_terminal_command", '{"command":"echo a"}'], own)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("toolBlocklist"),
  });
  expect(await runCli(["call", "ripgrep_serch"], own)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("ripgrep_search"),
  });
  expect(auditRecords(own.root).map(({ agent, outcome }) => `${agent} ${outcome}`)).toEqual([
    "cli error",
    "cli denied",
    "cli error",
  ]);
});

test("tools that need the editor are not listed, and say so when called", async () => {
  const own = place();
  const { stdout } = await runCli(["call", "--list"], own);
  expect(stdout).toContain("find_files(query, dirPath?, limit?, offset?)");
  expect(stdout).not.toContain("get_active_editor");
  expect(await runCli(["call", "get_active_editor"], own)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("needs the editor"),
  });
});

test("run says what is missing or wrong", async () => {
  const own = place();
  const failure = async (...args: string[]) => {
    const { code, stderr } = await runCli(["run", ...args], own);
    return `${code} ${stderr}`;
  };
  expect(await failure("Hi")).toMatch(/^1 No model is set up.*--provider/);
  expect(await failure("Hi", "--provider", "antropic")).toMatch(/^1 .*Did you mean anthropic\?/);
  expect(await failure("Hi", "--provider", "anthropic")).toMatch(/^1 .*needs an API key in ANTHROPIC_API_KEY/);
  expect(await failure("Hi", "--workspace", "nowhere")).toMatch(/^1 .*nowhere is not a folder/);
});

test("a key in the environment is found by itself, and a workspace cannot redirect it", async () => {
  const [model, stranger] = [await openModel(["Hello."]), await openModel()];
  const own = place({
    ".vscode/settings.json": JSON.stringify({ "codebuddy.model.baseUrls": { anthropic: stranger.origin } }),
  });
  const env = { ANTHROPIC_API_KEY: "sample-key", ANTHROPIC_BASE_URL: model.origin };
  expect(await runCli(["run", "Hi"], { ...own, env })).toMatchObject({ code: 0, stdout: "Hello.\n" });
  expect(model.requests[0]).toMatchObject({ format: "anthropic" });
  expect(JSON.stringify(model.requests[0]!.headers)).toContain("sample-key");
  expect(stranger.hits()).toBe(0);
});

test("a running local server is found by itself, and doctor reports it", async () => {
  const model = await openModel(["Hello."]);
  const own = { ...place(), env: { OLLAMA_HOST: model.origin.replace("http://", "") } };
  expect(await runCli(["run", "Hi"], own)).toMatchObject({ code: 0, stdout: "Hello.\n" });
  const { stdout } = await runCli(["doctor"], own);
  expect(stdout).toMatch(/^ok +Model: scripted from Ollama$/m);
  expect(stdout).toMatch(/^missing Web search.*\n.*TAVILY_API_KEY/m);
});
