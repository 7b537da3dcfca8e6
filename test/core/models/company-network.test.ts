/** @module-tag integration */
// Proxies, certificates and the clouds' credential chains. Every address here is loopback, or a name that only the proxy sees.
import { chmodSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { proxyVariables } from "../../../src/base/network";
import { openModel } from "../../support/chat";
import { googleCredentials } from "../../support/cloud";
import { runCli, writeSettings } from "../../support/core";
import { tempFolder } from "../../support/folders";
import { selfSignedCertificate, startProxy } from "../../support/proxy";
import { call } from "../../support/model-server";

const place = (env: NodeJS.ProcessEnv) => ({
  root: tempFolder(),
  home: tempFolder(),
  env: { NO_PROXY: "", no_proxy: "", ...env },
});

test("a model, a search, an MCP server and a download go through HTTP_PROXY, but not what NO_PROXY names", async () => {
  const steps = [
    {
      calls: [
        { name: "web_search", args: { query: "a" } },
        { name: "load_tools", args: { groups: ["mcp_far"] } },
      ],
    },
    call("search_vector_db", { query: "a" }),
    "Done.",
    "Direct.",
  ];
  const model = await openModel(steps);
  const proxy = await startProxy(model.origin);
  onTestFinished(proxy.close);
  const own = place({
    HTTP_PROXY: proxy.url,
    http_proxy: proxy.url,
    TAVILY_API_KEY: "sample",
    HF_ENDPOINT: "http://hub.test",
    CODEBUDDY_EMBEDDINGS: "local",
  });
  own.root = tempFolder({ "a.js": "export function a() {}" });
  writeSettings(own.home, {
    "mcp.servers": { far: { url: "http://mcp.test/mcp" } },
    "web.searchBaseUrls": { tavily: "http://search.test" },
  });
  expect(
    await runCli(["run", "Go", "--yolo", "--model", "scripted", "--base-url", "http://model.test/v1"], own),
  ).toMatchObject({ code: 0 });
  await runCli(["index"], own);
  expect(proxy.hosts()).toEqual(["hub.test", "mcp.test", "model.test", "search.test"]);

  own.env = { ...own.env, no_proxy: "127.0.0.1" };
  expect((await runCli(["run", "Go", ...model.flags()], own)).stdout).toBe("Direct.\n");
  expect(proxy.hosts()).not.toContain("127.0.0.1");
});

test("a proxy on another machine is never asked for loopback", () => {
  expect(proxyVariables({ HTTPS_PROXY: "proxy.test:8080", NO_PROXY: ".corp.test" })).toEqual({
    httpsProxy: "http://proxy.test:8080",
    noProxy: ".corp.test,localhost,127.0.0.1,[::1]",
  });
  expect(proxyVariables({ NO_PROXY: "a" })).toBeUndefined();
});

test("through HTTPS_PROXY, a certificate that is not trusted is named as that, and works once it is added", async () => {
  const tls = selfSignedCertificate("model.test");
  const model = await openModel(["Hello."], { tls });
  const proxy = await startProxy(model.origin);
  onTestFinished(proxy.close);
  const args = ["run", "Hi", "--provider", "anthropic", "--base-url", "https://model.test"];
  const env = { HTTPS_PROXY: proxy.url, https_proxy: proxy.url };
  expect(await runCli(args, place(env))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(
      /The certificate of https:\/\/model\.test is not trusted \(self.signed certificate\).*NODE_EXTRA_CA_CERTS/,
    ),
  });
  expect(await runCli(args, place({ ...env, NODE_EXTRA_CA_CERTS: tls.file }))).toMatchObject({
    code: 0,
    stdout: "Hello.\n",
  });
});

test("Bedrock signs with a profile's credentials and region, and says how to sign in when there are none", async () => {
  const model = await openModel(["Hello."]);
  const aws = tempFolder({
    credentials: "[work]\naws_access_key_id = SAMPLEID\naws_secret_access_key = sample\n",
    config: "[profile work]\nregion = eu-west-1\n",
  });
  const env = { AWS_SHARED_CREDENTIALS_FILE: path.join(aws, "credentials"), AWS_CONFIG_FILE: path.join(aws, "config") };
  const args = ["run", "Hi", "--provider", "bedrock", "--base-url", model.origin];
  expect((await runCli(args, place({ ...env, AWS_PROFILE: "work" }))).stdout).toBe("Hello.\n");
  expect(model.requests[0]!.headers.authorization).toMatch(/Credential=SAMPLEID\/\d+\/eu-west-1\/bedrock/);
  expect(await runCli(args, place(env))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/No sign-in to AWS was found .*aws sso login/),
  });
});

test("Vertex uses the application's default credentials, with its project and location", async () => {
  const model = await openModel(["Hello."]);
  const env = { ...(await googleCredentials()), GOOGLE_CLOUD_LOCATION: "europe-west4" };
  expect((await runCli(["run", "Hi", "--provider", "vertex", "--base-url", model.origin], place(env))).stdout).toBe(
    "Hello.\n",
  );
  expect(model.requests[0]).toMatchObject({
    url: expect.stringContaining("/projects/sample-project/locations/europe-west4/publishers/google/models/gemini"),
    headers: { authorization: "Bearer google-token" },
  });
});

test.skipIf(process.platform === "win32")(
  "Azure without a key takes a token from the Entra sign-in of the Azure CLI",
  async () => {
    const model = await openModel(["Hello."]);
    const bin = tempFolder({ az: `#!/bin/sh\necho '{"accessToken": "entra-token", "expires_on": 4102444800}'\n` });
    chmodSync(path.join(bin, "az"), 0o755);
    const env = {
      PATH: bin + path.delimiter + process.env.PATH,
      AZURE_OPENAI_ENDPOINT: model.origin,
      AZURE_OPENAI_DEPLOYMENT: "mine",
    };
    expect(await runCli(["run", "Hi", "--provider", "azure"], place(env))).toMatchObject({ stdout: "Hello.\n" });
    expect(model.requests[0]).toMatchObject({
      url: "/openai/v1/responses",
      model: "mine",
      headers: { authorization: "Bearer entra-token" },
    });
  },
);
