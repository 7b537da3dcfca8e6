/** @module-tag integration */
import { once } from "node:events";
import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { modelForMemory } from "../../../src/agent/models/local/model-file";
import { eventually, itemsOf } from "../../support/chat";
import { openCore, runCli } from "../../support/core";
import { tempFolder } from "../../support/folders";
import { smallModel } from "../../support/gguf/small-model";

const signal = new AbortController().signal;

test(
  "a model is downloaded with progress, a real llama.cpp server answers a turn, and it ends with the core",
  { timeout: 600_000 },
  async () => {
    const file = await smallModel();
    const hub = createServer((request, response) => {
      if (request.url !== "/sample/model/resolve/main/small.gguf") return void response.writeHead(404).end();
      response.writeHead(200, { "content-length": statSync(file).size });
      if (request.method === "HEAD") response.end();
      else createReadStream(file).pipe(response);
    });
    await once(hub.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void hub.close());
    const fractions: number[] = [];
    const { core, notices } = await openCore({
      settings: { "local.model": "sample/model/small.gguf" },
      env: { HF_ENDPOINT: `http://127.0.0.1:${(hub.address() as AddressInfo).port}`, LLAMA_ARG_N_PREDICT: "4" },
      host: { progress: (_title, work) => work((_message, fraction) => void fractions.push(fraction ?? 0)) },
    });
    await core.models.startLocal(signal);
    expect(notices).toEqual([expect.stringContaining("no way to call tools")]);
    expect(Math.max(...fractions)).toBeGreaterThan(0.5);
    expect((await core.models.status()).current).toEqual({ provider: "local", model: "sample/model/small.gguf" });

    const conversation = await (await core.conversations()).create();
    // The server is told to stop after a few tokens, so this is also a real answer that is cut off.
    expect(await conversation.send({ text: "Tell a long story." })).toBe("failed");
    expect(itemsOf(conversation, "assistant")[0]?.text).toMatch(/\w/);
    expect(itemsOf(conversation, "notice")).toMatchObject([{ text: expect.stringContaining("cut off") }]);
    expect(itemsOf(conversation, "usage")[0]?.usage).toMatchObject({
      inputTokens: expect.toSatisfy((n) => n > 400),
      outputTokens: expect.toSatisfy((n) => n > 0),
    });
    expect(conversation.state.context?.limit).toBe(8192);

    const { baseUrl } = await core.models.resolve(undefined, signal);
    expect((await fetch(`${baseUrl}/chat/completions`, { method: "POST", body: "{}" })).status).toBe(401);
    await core.dispose();
    await eventually(() => expect(fetch(baseUrl)).rejects.toThrow());
  },
);

test("what is missing or damaged is named, with the next step", async () => {
  const place = { root: tempFolder({ "bad.gguf": "not a model" }), home: tempFolder() };
  const run = async (model: string, env = {}) =>
    (await runCli(["run", "Hi", "--provider", "local", "--model", model], { ...place, env })).stderr;
  expect(await run(path.join(place.root, "bad.gguf"))).toMatch(/could not load .*bad\.gguf.*codebuddy\.local\.model/);
  expect(await run("nothing")).toContain("is neither a file here nor owner/name/file.gguf");
  expect(await run("nothing", { PATH: "" })).toMatch(/needs llama\.cpp\. Install/);
});

test("the default model grows with the memory", () => {
  expect(
    [7.6, 11.7, 15.5, 31, 63].map((gigabytes) => /Qwen3-([\d.]+B)/.exec(modelForMemory(gigabytes * 2 ** 30))?.[1]),
  ).toEqual(["1.7B", "4B", "8B", "8B", "30B"]);
});
