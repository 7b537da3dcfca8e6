// The client against the protocol's own reference server, over stdio and over HTTP behind OAuth.
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { text as readAll } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createServer as createReferenceServer } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { describe, expect, onTestFinished, test } from "vitest";
import { eventually, itemsOf, openChat, answerQuestion } from "../../support/chat";
import { openCore } from "../../support/core";
import { call, type Script } from "../../support/model-server";

/**
 * The reference server behind OAuth. Its metadata is only where its 401 says, it wants the scope that the 401 names,
 * and with `presetClient` it registers nobody.
 */
async function startRemote(presetClient?: string) {
  let challenge = "";
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const http = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url!, origin);
    const send = (status: number, value: object, headers = {}) =>
      void response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(value));
    if (pathname === "/metadata")
      return send(200, { resource: `${origin}/mcp`, authorization_servers: [`${origin}/auth`] });
    if (pathname === "/.well-known/oauth-authorization-server/auth")
      return send(200, {
        issuer: `${origin}/auth`,
        authorization_endpoint: `${origin}/auth/authorize`,
        token_endpoint: `${origin}/auth/token`,
        registration_endpoint: presetClient ? undefined : `${origin}/auth/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
      });
    if (pathname === "/auth/register")
      return send(201, { ...JSON.parse(await readAll(request)), client_id: "registered" });
    if (pathname === "/auth/authorize") {
      challenge = query.get("code_challenge")!;
      const isRight = query.get("scope") === "tools:use" && query.get("client_id") === (presetClient ?? "registered");
      return send(
        302,
        {},
        {
          location: `${query.get("redirect_uri")}?${isRight ? "code=c" : "error=invalid_scope"}&state=${query.get("state")}`,
        },
      );
    }
    if (pathname === "/auth/token") {
      const verifier = new URLSearchParams(await readAll(request)).get("code_verifier") ?? "";
      const isRight = createHash("sha256").update(verifier).digest("base64url") === challenge;
      return isRight
        ? send(200, { access_token: "granted", token_type: "Bearer" })
        : send(400, { error: "invalid_grant" });
    }
    if (pathname !== "/mcp") return send(404, {});
    if (request.headers.authorization !== "Bearer granted")
      return send(401, {}, { "www-authenticate": `Bearer resource_metadata="${origin}/metadata", scope="tools:use"` });
    let transport = sessions.get(String(request.headers["mcp-session-id"]));
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => void sessions.set(id, transport!),
      });
      await createReferenceServer().server.connect(transport);
    }
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void http.close().closeAllConnections());
  const origin = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  return `${origin}/mcp`;
}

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
