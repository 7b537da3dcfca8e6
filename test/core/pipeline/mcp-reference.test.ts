// The client against the protocol's own reference server, over stdio and over HTTP behind OAuth.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { eventually, itemsOf, openChat, answerQuestion } from "../../support/chat";
import { openCore } from "../../support/core";
import { startRemote } from "../../support/mcp-remote";
import { call, type Script } from "../../support/model-server";

const script = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js");
const transports = {
  stdio: async () => ({ command: process.execPath, args: [script, "stdio"] }),
  http: async () => ({ url: await startRemote(), headers: { Authorization: "Bearer granted" } }),
};

describe.each(Object.entries(transports))("over %s", (_name, configuration) => {
  async function open(steps: Script, settings = {}) {
    const opened = await openChat(steps, {
      mode: "full",
      provider: "anthropic",
      settings: { "mcp.servers": { ref: await configuration() }, ...settings },
    });
    await opened.core.mcp.startAll();
    await eventually(() =>
      expect(opened.core.mcp.tools().map(({ name }) => name)).toContain("mcp_ref__trigger-elicitation-request"),
    );
    return opened;
  }

  test("instructions, images, structured content, roots and progress reach the model", async () => {
    const calls = [
      { name: "mcp_ref__get-tiny-image" },
      { name: "mcp__ref__get-structured-content", args: { location: "Chicago" } },
      { name: "mcp_ref__get-roots-list" },
      { name: "mcp_ref__trigger-long-running-operation", args: { duration: 3, steps: 15 } },
    ];
    const { say, model, root } = await open([call("load_tools", { groups: ["ref"] }), { calls }, "Done."], {
      "mcp.callTimeout": 2000,
    });
    expect(await say("Go")).toBe("done");
    const { results, images } = model.requests.at(-1)!;
    expect(results).toEqual([
      expect.stringMatching(/The server ref says of its tools:\n# Everything/),
      expect.stringContaining("[image/png]"),
      expect.stringMatching(/^\{"temperature":[^\n]*\}$/),
      expect.stringContaining(pathToFileURL(root).href),
      expect.stringContaining("completed"),
    ]);
    expect(images).toEqual(["image/png"]);
  });

  test("its questions are cards, its prompts slash commands and its resources mentions", async () => {
    const { say, model, conversation, core } = await open([
      call("mcp_ref__trigger-elicitation-request"),
      "Thanks.",
      "Sunny.",
    ]);
    const answer = (text: string) => answerQuestion(conversation, text);
    const asked = say("Go");
    for (const text of ["Sample Name", "maybe", "Yes", "Skip the optional fields"]) await answer(text);
    expect(await asked).toBe("done");
    expect(
      itemsOf(conversation, "question")
        .map(({ question }) => question)
        .slice(1, 3),
    ).toEqual([
      expect.stringMatching(/^The MCP server ref asks: [^]*Agree to the terms/),
      expect.stringMatching(/^"maybe" does not fit/),
    ]);
    expect(model.requests[1]!.lastResult).toMatch(/"name": "Sample Name",\s+"check": true/);

    const { library } = core.mcp;
    expect((await library.prompts()).map(({ reference }) => reference)).toContain("ref:args-prompt");
    const prompted = say("/ref:args-prompt state=Ohio");
    await answer("New Albany");
    expect(await prompted).toBe("done");
    expect(model.requests[2]!.messages.at(-1)!.text).toBe("What's weather in New Albany, Ohio?");

    const { reference } = (await library.resources()).find((it) => it.reference.endsWith("features.md"))!;
    expect((await library.readResource(reference))!.text).toContain("Features");
    expect(await library.readResource("someone:else")).toBeUndefined();
    await expect(library.readResource("ref:demo://nothing")).rejects.toThrow("ref:demo://nothing could not be read");
  });
});

test("a sign-in says what it lacks, opens one page however often it is asked, and ends quietly on a restart", async () => {
  const [open, closed] = [await startRemote(), await startRemote("preset-id")].map((url) => ({ type: "http", url }));
  const { core, host } = await openCore({ settings: { "mcp.servers": { open, closed } } });
  await core.mcp.startAll();
  const opened: string[] = [];
  host.editor = { openUrl: async (address: string) => void opened.push(address) } as any;
  await expect(core.mcp.signIn("closed")).rejects.toThrow(/^closed is not signed in.*"clientId"/);

  const first = core.mcp.signIn("open");
  await eventually(() => expect(opened).toHaveLength(1));
  await core.mcp.signIn("open");
  const { signInUrl } = core.mcp.status.servers[0]!;
  expect(opened).toEqual([signInUrl, signInUrl]);
  host.editor = undefined;
  await Promise.all([core.mcp.restart("open"), first]);
  expect(core.mcp.status.servers[0]).toMatchObject({ state: "signed_out", signInUrl: undefined });
});

test.each([undefined, "preset-id"])("a sign-in follows the server's 401, with the client id %s", async (clientId) => {
  const url = await startRemote(clientId);
  const { core, call, host } = await openCore({
    settings: { "mcp.servers": { ref: { type: "http", url, oauth: { clientId } } } },
  });
  await core.mcp.startAll();
  expect(core.mcp.status.servers[0]?.state).toBe("signed_out");
  await expect(core.mcp.signIn("ref")).rejects.toThrow("needs the editor");

  host.editor = { openUrl: async (address: string) => void (await fetch(address)) } as any;
  await core.mcp.signIn("ref");
  host.editor = undefined;
  expect((await call("mcp_ref__echo", { message: "hi" })).text).toBe("Echo: hi");
});
