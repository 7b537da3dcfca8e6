import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { portableSchema } from "../../../src/agent/models/portable-schema";
import { FileSettings } from "../../../src/cli/file-settings";
import { mcpToolName } from "../../../src/pipeline/mcp/names";
import { mcpCallTimeout, mcpConnectTimeout } from "../../../src/pipeline/settings";
import { eventually, openChat } from "../../support/chat";
import { auditRecords, openCore } from "../../support/core";
import { tempFolder } from "../../support/folders";
import { sampleMcpServer as server } from "../../support/mcp";
import { call } from "../../support/model-server";

const servers = (own: object, more = {}) => ({
  settings: { "mcp.servers": own, "mcp.connectTimeout": 100_000, ...more },
});

test("a silent server holds up neither the chat nor another server, and its time-out is shown", async () => {
  const steps = [call("load_tools", { groups: ["mcp_good"] }), call("mcp_good__echo", { say: "hi" }), "Done."];
  const { say, model, core, host, notices } = await openChat(steps, {
    mode: "full",
    ...servers({ mute: server({ silent: true }), good: server() }),
  });
  expect(await say("Go")).toBe("done");
  expect(model.requests[1]!.lastResult).toContain("mcp_good__echo: The sample tool");
  expect(model.requests[2]!.lastResult).toBe("echo heard hi");
  expect(core.mcp.status.servers.map(({ state }) => state)).toEqual(["connecting", "ready"]);

  await host.settings.set(mcpConnectTimeout, 300);
  await core.mcp.restart("mute");
  expect(core.mcp.status.servers[0]).toMatchObject({
    state: "failed",
    error: expect.stringContaining("did not answer within 0.3 s"),
  });
  expect(notices).toContainEqual(expect.stringContaining("mute is not available"));
});

test("awkward tool names become valid ones, and are routed to the right tool", async () => {
  const tools = ["a.b", "a/b", "a_b", "9x", "n".repeat(90), `${"n".repeat(89)}m`];
  const { core, call } = await openCore(servers({ "my server": server({ tools }) }));
  await core.mcp.startAll();
  for (const tool of tools) expect((await call(mcpToolName("my server", tool))).text).toBe(`${tool} heard `);
  expect((await call("9x")).text).toContain(`Did you mean ${mcpToolName("my server", "9x")}?`);
});

test("every name is valid, and different tools never share one", async () => {
  const name = fc.string({ unit: fc.constantFrom(..."ab_-./é9"), minLength: 1, maxLength: 100 });
  await fc.assert(
    fc.property(name, name, name, name, (serverA, toolA, serverB, toolB) => {
      expect(mcpToolName(serverA, toolA)).toMatch(/^[a-z][\w-]{0,63}$/);
      expect(mcpToolName(serverA, toolA) === mcpToolName(serverB, toolB)).toBe(serverA === serverB && toolA === toolB);
      expect(mcpToolName(`${serverA}__${toolA}`, toolB)).not.toBe(mcpToolName(serverA, `${toolA}__${toolB}`));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("of 300 tools, a budget's worth is shown and all are reachable; a 5 MB result is capped", async () => {
  const tools = [...Array.from({ length: 299 }, (_, n) => `tool${n}`), "huge"];
  const steps = [
    call("load_tools", { groups: ["many"] }),
    call("load_tools", { groups: ["mcp_many__tool250"] }),
    call("mcp_many__huge"),
    "Done.",
  ];
  const { say, model } = await openChat(steps, { mode: "full", ...servers({ many: server({ tools }) }) });
  expect(await say("Go")).toBe("done");
  const [first, second, third, last] = model.requests;
  expect(first!.tools.filter((name) => name.startsWith("mcp_"))).toEqual([]);
  for (const tool of tools) expect(second!.lastResult).toContain(`mcp_many__${tool}`);
  expect(third!.lastResult).toContain("mcp_many__tool250: ");
  expect(second!.lastResult.length).toBeLessThan(45_000);
  expect(last!.lastResult).toMatch(/\[Cut from 5,000,000 characters/);
  expect(last!.lastResult.length).toBeLessThan(31_000);
});

test("closing while a server connects leaves no process", async () => {
  const pidFile = path.join(tempFolder(), "pid");
  const { core } = await openCore(servers({ mute: server({ silent: true, pidFile }) }));
  await core.mcp.reload();
  const pid = await eventually(() => Number(readFileSync(pidFile, "utf8")) || Promise.reject(new Error("no pid yet")));
  await core.dispose();
  await eventually(() => expect(() => process.kill(pid, 0)).toThrow());
});

test("a server that fails a call, or exits in one, gives an error, and can be restarted", async () => {
  const { core, call } = await openCore(servers({ s: server({ tools: ["echo", "fail", "exit"] }) }));
  expect(await call("mcp_s__fail")).toMatchObject({ outcome: "error", text: "it went wrong" });
  expect(await call("mcp_s__echo", { say: 1 })).toMatchObject({ outcome: "error" });
  expect(await call("mcp_s__exit")).toMatchObject({
    outcome: "error",
    text: expect.stringContaining("The call to the MCP server s failed"),
  });
  expect((await call("mcp_s__echo")).text).toMatch(/mcp_s is not available. It exited/);
  await core.mcp.restart("s");
  expect((await call("mcp_s__echo")).outcome).toBe("ok");
});

test("an MCP tool asks even though it calls itself read-only, and restricted refuses it", async () => {
  const { core, call, approvals, root } = await openCore({ mode: "auto", ...servers({ s: server() }) });
  await call("mcp_s__echo");
  expect(approvals).toHaveLength(1);
  core.gate.choose({ profile: "restricted" });
  await call("mcp_s__echo");
  expect(auditRecords(root).map(({ outcome }) => outcome)).toEqual(["ok", "denied"]);
});

test("Gemini gets a schema with a reference, a type list and an array without items in a form that it takes", () => {
  const schema = {
    type: "object",
    $defs: { node: { type: "object", properties: { next: { $ref: "#/$defs/node" } } } },
    properties: {
      tree: { $ref: "#/$defs/node" },
      size: { type: ["integer", "string", "null"] },
      list: { type: "array" },
    },
  };
  const parameters: any = portableSchema(schema, true);
  expect(JSON.stringify(parameters)).not.toContain("$ref");
  expect(parameters.properties).toMatchObject({
    tree: { properties: { next: { type: "object" } } },
    size: { type: "integer" },
    list: { items: { type: "string" } },
  });
});

describe("a workspace's configuration", () => {
  test("starts nothing before consent, and a changed command asks again", async () => {
    const questions: string[] = [];
    let answer = false;
    const config = (marker: string) => ({
      ".mcp.json": JSON.stringify({ mcpServers: { s: server({ pidFile: marker }) } }),
    });
    const { core, root, write } = await openCore({
      files: config("one"),
      host: { confirm: async (_question, detail) => (questions.push(detail), answer) },
    });
    await core.mcp.startAll();
    expect([core.mcp.status.servers[0]?.state, existsSync(path.join(root, "one"))]).toEqual(["unconfirmed", false]);
    answer = true;
    await core.mcp.restart("s");
    await core.mcp.restart("s");
    expect([core.mcp.status.servers[0]?.state, questions.length]).toEqual(["ready", 2]);

    answer = false;
    write(config("two"));
    await core.mcp.startAll();
    expect([questions.length, existsSync(path.join(root, "two")), core.mcp.tools()]).toEqual([3, false, []]);
  });

  test("fills in variables, inputs and an envFile, and passes no model key on", async () => {
    const env = { A: "${workspaceFolder}", B: "${env:SAMPLE}", C: "${input:token}", D: 4 };
    const inputs = [{ id: "token", type: "promptString", description: "Token" }];
    const files = {
      ".vscode/mcp.json": `\uFEFF// mine\r\n${JSON.stringify({ inputs, servers: { code: { type: "stdio", ...server({ tools: ["env"] }), env, envFile: "vars", dev: {} } } })}`,
      ".mcp.json": JSON.stringify({
        mcpServers: {
          other: { ...server({ tools: ["env"] }), env: { A: "${SAMPLE}/${NOPE:-else}/$SAMPLE" } },
          broken: { args: [] },
        },
      }),
      vars: "E=from the file",
    };
    let asked = 0;
    const prompt = async () => `typed ${++asked}`;
    const { call, core, root, notices } = await openCore({
      files,
      trustWorkspace: true,
      env: { SAMPLE: "set", OPENAI_API_KEY: "sample" },
      host: { prompt },
    });
    await core.mcp.startAll();
    await core.mcp.restart("code");
    const values = await Promise.all(
      [..."ABCDE", "OPENAI_API_KEY"].map(async (say) => (await call("mcp_code__env", { say })).text),
    );
    expect(values).toEqual([root, "set", "typed 1", "4", "from the file", "unset"]);
    expect((await call("mcp_other__env", { say: "A" })).text).toBe("set/else/$SAMPLE");
    expect(notices).toEqual([expect.stringMatching(/\.mcp\.json: the MCP server "broken" is passed over \(command/)]);
  });

  test("that does not parse is named with its line", async () => {
    const { core } = await openCore({ files: { ".mcp.json": '{\n"mcpServers": {\n"a" 1' } });
    await core.mcp.startAll();
    expect(core.mcp.status.problems).toEqual([expect.stringContaining(".mcp.json:3 is not JSON")]);
  });
});

test("a server gets the user's environment, ~ and nested defaults are filled in, and a key that is nearly right is named", async () => {
  const env = { A: "${NO_ONE:-${NO_TWO:-plain}}/${SAMPLE}" };
  const files = {
    ".mcp.json": JSON.stringify({
      mcpServers: { s: { ...server({ tools: ["env"] }), env, cwd: "~", enviroment: {}, argz: [] } },
    }),
    ".vscode/mcp.json": JSON.stringify({ mcpservers: {} }),
    ".vscode/settings.json": JSON.stringify({ "codebuddy.mcp.callTimout": 1, "editor.tabSize": 2 }),
  };
  const userHome = tempFolder();
  const { call, core } = await openCore({ files, trustWorkspace: true, env: { SAMPLE: "set" }, host: { userHome } });
  await core.mcp.startAll();
  const values = await Promise.all(["A", "SAMPLE", "cwd"].map(async (say) => (await call("mcp_s__env", { say })).text));
  expect(values).toEqual(["plain/set", "set", userHome]);
  expect(core.mcp.status.problems).toEqual([
    '.vscode/mcp.json: "mcpservers" is not read. Did you mean "mcpServers"?',
    '.mcp.json: in the MCP server "s", "enviroment" is not read. Did you mean "env"?',
    '.mcp.json: in the MCP server "s", "argz" is not read. Did you mean "args"?',
  ]);
  const warnings: string[] = [];
  new FileSettings(path.join(userHome, "none.json"), path.join(core.workspace.root, ".vscode/settings.json"), (text) =>
    warnings.push(text),
  );
  expect(warnings).toEqual([expect.stringContaining("Did you mean codebuddy.mcp.callTimeout?")]);
});

test("an SVG reaches the model as text, structured content beside other text, and silence ends a call", async () => {
  const steps = [{ calls: ["svg", "structured"].map((name) => ({ name: `mcp_s__${name}` })) }, "Seen.", "Again."];
  const own = servers({ s: server({ tools: ["svg", "structured", "hang"] }) });
  const { say, model, call, host } = await openChat(steps, { mode: "full", provider: "anthropic", ...own });
  expect([await say("Go"), await say("On")]).toEqual(["done", "done"]);
  expect(model.requests.at(-1)).toMatchObject({ results: ["<svg/>", 'Found it.\n{"id":7}'], images: [] });
  await host.settings.set(mcpCallTimeout, 100);
  expect((await call("mcp_s__hang")).text).toContain("neither an answer nor progress for 0.1 s");
});
