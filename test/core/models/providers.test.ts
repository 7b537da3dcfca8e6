import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { explainFailure } from "../../../src/agent/models/failures";
import { HttpRefusal } from "../../../src/agent/models/http";
import { providerNamed } from "../../../src/agent/models/providers";
import { answerQuestion, itemsOf, openChat, openModel } from "../../support/chat";
import { openCore, runCli } from "../../support/core";
import { tempFolder } from "../../support/folders";
import { call, type ModelRequest } from "../../support/model-server";

const look = { reasoning: "Look first.", ...call("list_files") };
const png = { mimeType: "image/png", data: "AAAA" };

describe("Claude", () => {
  test("newer than the catalogue thinks and has its family's output limit, and streams a large call as it is written", async () => {
    const { say, model } = await openChat([{ text: "Hi.", pingForMs: 2500 }], {
      provider: "anthropic",
      model: "claude-opus-5-6",
      settings: { "model.stallTimeout": 2000 },
    });
    expect(await say("Hi")).toBe("done");
    expect(model.requests).toHaveLength(1);
    const { body } = model.requests[0]!;
    expect(body).toMatchObject({ max_tokens: 64_000, thinking: { type: "adaptive", display: "summarized" } });
    expect(body.tools.every(({ eager_input_streaming }: any) => eager_input_streaming)).toBe(true);
  });

  test.each([
    ["anthropic", "claude-sonnet-5-5"],
    ["openai", "gpt-5.6"],
    ["google", "gemini-3.8-flash"],
  ])("or any model whose earlier reasoning %s no longer takes goes on without it", async (provider, name) => {
    const { say, model } = await openChat([look, "One.", "Two.", "Three."], { provider, model: name });
    await say("Go");
    model.forgetSignatures();
    expect([await say("On"), await say("On")]).toEqual(["done", "done"]);
    expect(model.refusals).toHaveLength(1);
  });

  test("keeps its signed thinking when a summary replaces what came before it", async () => {
    const muse = (query: string) => ({
      reasoning: "Find.",
      text: "word ".repeat(1500),
      ...call("find_files", { query }),
    });
    const script = { main: [muse("a"), muse("b"), look, "Done."], summary: Array(3).fill("SHORT") };
    const { say, model } = await openChat(script, {
      provider: "anthropic",
      model: "claude-sonnet-5-5",
      settings: { "model.compactAtTokens": 5200 },
    });
    expect(await say("Go")).toBe("done");
    expect(JSON.stringify(model.requests.at(-1)!.body.messages)).toMatch(/SHORT.*"signature"/);
    expect(model.refusals).toEqual([]);
  });
});

describe("a gateway", () => {
  test.each([
    ["openai", [], "responses", undefined],
    ["openai", ["responses"], "openai", "none"],
    ["azure", [], "responses", undefined],
    ["openai-compatible", [], "responses", undefined],
    ["openai-compatible", ["responses"], "openai", "none"],
  ] as const)("as %s, lacking %j, reaches a current GPT model", async (provider, lacks, format, effort) => {
    const { say, model } = await openChat([call("list_dir"), "Done."], {
      provider,
      model: "gpt-5.6",
      env: { AZURE_OPENAI_API_KEY: "sample" },
      server: { lacks: [...lacks] },
    });
    expect(await say("Go")).toBe("done");
    expect(model.requests.map((request) => [request.format, request.body.reasoning_effort])).toEqual(
      Array(2).fill([format, effort]),
    );
    if (format === "responses")
      expect(model.requests[0]!.body.tools.every(({ strict }: any) => strict === false)).toBe(true);
  });

  test("that refuses a newer field is asked again without it, and only once", async () => {
    const script = ({ body }: ModelRequest) =>
      body.tools[0].eager_input_streaming
        ? { status: 400, text: "tools.0.eager_input_streaming: Extra inputs are not permitted" }
        : "Hi.";
    const { say, model } = await openChat(script, { provider: "anthropic" });
    expect([await say("One"), await say("Two"), model.requests.length]).toEqual(["done", "done", 3]);
  });

  test.each([200, 404])(
    "that answers %i with a web page gets a sentence, in a turn and in a listing",
    async (status) => {
      const site = createServer((_request, response) =>
        response.writeHead(status, { "content-type": "text/html" }).end("<!doctype html><title>Hi</title>"),
      );
      await once(site.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => void site.close().closeAllConnections());
      const address = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
      const { say, notes, core } = await openChat([], {
        settings: { "model.baseUrls": { "openai-compatible": address } },
      });
      const sentence = `${address} answers with a web page, not a model API. Check the address, which often ends in /v1.`;
      expect([await say("Hi"), notes()]).toEqual(["failed", [sentence]]);
      await expect(core.models.list("openai-compatible")).rejects.toThrow(sentence);
    },
  );
});

test("Azure asks for a deployment, and does not take one from its catalogue", async () => {
  const { say, notes } = await openChat([], { provider: "azure", model: "", env: { AZURE_OPENAI_API_KEY: "sample" } });
  expect([await say("Hi"), notes()]).toEqual([
    "failed",
    ["Azure OpenAI needs the name of your deployment as the model."],
  ]);
});

test.each([
  ["This model's maximum prompt length is 131072 but the request contains 537812 tokens.", 131_072],
  ["Range of input length should be [1, 129024]", 129_024],
  ["Prompt exceeds max length", undefined],
  ["Input tokens exceed the configured limit of 272000 tokens.", 272_000],
  ["Message exceeds token limit.", undefined],
  ["prompt is too long: 213462 tokens > 200000 maximum", 200_000],
  ["Input is too long for requested model.", undefined],
  ["The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)", 1_048_575],
])("%s is a full window", (text, contextLimit) => {
  const failure = explainFailure(new HttpRefusal(400, new Headers(), text), {
    provider: providerNamed("xai"),
    baseUrl: "",
  });
  expect(failure).toMatchObject({ kind: "too_long", details: { contextLimit } });
});

describe("images", () => {
  test("go to a model that is not known, and when it refuses them both the user and the model are told", async () => {
    const { conversation, model, notes } = await openChat(["Hi."], { model: "text-only" });
    expect(await conversation.send({ text: "Look", images: [png] })).toBe("done");
    expect(model.refusals).toEqual(["This model does not support image input."]);
    expect(model.requests[0]!.messages[0]!.text).toBe("Look\n[An image was left out: text-only cannot see.]");
    expect(notes()).toEqual(["An image was left out: text-only cannot see."]);
  });

  test("of a type that the provider does not take are left out alone", async () => {
    const { conversation, model, notes } = await openChat(["Hi."], { provider: "google" });
    await conversation.send({ text: "Look", images: [png, { ...png, mimeType: "image/gif" }] });
    expect([model.requests[0]!.images, notes()]).toEqual([
      ["image/png"],
      ["An image was left out: scripted does not take image/gif."],
    ]);
  });
});

test.each([
  ["anthropic", "claude-sonnet-5-5", "max", { output_config: { effort: "max" } }],
  ["anthropic", "claude-sonnet-5-5", "none", { output_config: { effort: "low" } }],
  ["anthropic", "claude-haiku-4-5", "low", { thinking: { type: "enabled", budget_tokens: 2048 } }],
  ["openai", "gpt-5.6", "none", { reasoning: { effort: "none" } }],
  ["google", "gemini-3.8-flash", "max", { generationConfig: { thinkingConfig: { thinkingLevel: "HIGH" } } }],
  ["openrouter", "anthropic/claude-sonnet-5.5", "high", { reasoning: { effort: "high" } }],
  ["ollama", "qwen3:8b", "none", { think: false }],
] as const)("on %s, %s gets the effort nearest to %s", async (provider, name, reasoning, expected) => {
  const { say, model, core } = await openChat(["Hi."], { provider, model: name });
  core.models.override({ reasoning });
  await say("Hi");
  expect(model.requests[0]!.body).toMatchObject(expected);
});

describe("cost", () => {
  const step = (query: string, usage: object) => ({ ...call("find_files", { query }), usage });

  test("a provider's listing outranks the catalogue, and its own figure outranks both", async () => {
    const listing = [
      {
        id: "acme/new",
        context_length: 300_000,
        pricing: { prompt: "0.000001", completion: "0.000002" },
        architecture: { input_modalities: ["text"] },
      },
    ];
    const steps = [step("a", { input: 1e6, output: 1e6 }), { text: "Done.", usage: { cost: 0.5 } }];
    const { conversation, notes } = await openChat(steps, {
      provider: "openrouter",
      model: "acme/new",
      server: { listing },
    });
    await conversation.send({ text: "Go", images: [png] });
    expect(conversation.state).toMatchObject({ usage: { cost: 3.5 }, context: { limit: 300_000 } });
    expect(notes()).toEqual([expect.stringContaining("cannot see")]);
  });

  test("with a cap and no price, the turn asks for one before it spends anything", async () => {
    const { say, conversation, model, notes } = await openChat([step("a", { input: 2e6, output: 0 })], {
      settings: { spendingCap: 1 },
    });
    const answer = (text: string) => answerQuestion(conversation, text);
    expect(await Promise.all([say("Go"), answer("no idea")])).toContain("paused");
    expect([model.requests, notes()]).toEqual([[], [expect.stringContaining("codebuddy.model.prices")]]);

    const again = conversation.retry();
    await answer("$0.75 and $3");
    await answer("Stop");
    expect(await again).toBe("paused");
    expect(itemsOf(conversation, "question").at(-1)!.question).toContain("has cost $1.50");
  });

  test("an answer that broke off counts, as does its second try", async () => {
    const { say, conversation } = await openChat([{ text: "Half.", breakOff: "fault" }, "Whole."], {
      provider: "anthropic",
      model: "claude-sonnet-5-5",
    });
    await say("Go");
    expect(conversation.state.usage.inputTokens).toBe(200);
  });
});

describe("a key", () => {
  const provider = "openai-compatible";
  const info = async ({ models }: { models: { status(): Promise<any> } }, id = provider) =>
    (await models.status()).providers.find((it: any) => it.id === id);

  test("belongs to its address, and a Connect that fails changes nothing", async () => {
    const [first, second] = [
      await openModel([], { apiKey: "first-key" }),
      await openModel([], { apiKey: "second-key" }),
    ];
    const { core } = await openCore();
    await core.models.configure(provider, { baseUrl: first.baseUrl(), apiKey: "first-key" });
    await expect(core.models.configure(provider, { baseUrl: second.baseUrl() })).rejects.toThrow("wants an API key");
    await expect(core.models.configure(provider, { apiKey: "wrong" })).rejects.toThrow("did not accept the API key");
    expect(await info(core)).toMatchObject({ baseUrl: first.baseUrl(), keySource: "stored", ready: true });
    expect(await core.models.list(provider)).toEqual(["scripted"]);

    await core.models.removeKey(provider);
    expect((await info(core)).keySource).toBeUndefined();
    await expect(core.models.list(provider)).rejects.toThrow("wants an API key");
  });

  test("of the environment is not sent to an address that was connected without one", async () => {
    const gateway = await openModel(["Hi."]);
    const { core } = await openCore({ env: { OPENAI_API_KEY: "environment-key" } });
    await core.models.configure("openai", { baseUrl: gateway.baseUrl() });
    await core.models.select({ provider: "openai", model: "scripted" });
    await (await (await core.conversations()).create()).send({ text: "Hi" });
    expect(gateway.requests[0]!.headers.authorization).toBe("Bearer none");
  });

  test("that was stored without an address still works, and one that is refused is not shown as ready", async () => {
    const { core, host, say, model } = await openChat(["Hi.", { status: 401 }], { server: { apiKey: "old-key" } });
    await host.secrets.set(`model.key.${provider}`, "old-key");
    expect([await say("One"), (await info(core)).ready]).toEqual(["done", true]);
    await say("Two");
    expect(await info(core)).toMatchObject({ ready: false, keyRefused: true });
    model.play(["Hi."]);
    await say("Three");
    expect((await info(core)).ready).toBe(true);
  });
});

test("doctor --model says what worked and what it cost, and fails on a model that calls no tool", async () => {
  const script = [
    call("load_tools", { groups: ["test"] }),
    call("call_tool", { name: "echo", arguments: { word: "ping" } }),
    "Red",
    "Hello.",
  ];
  const model = await openModel(
    script.map((step) => (request: ModelRequest) => (step === "Red" && !request.images.length ? "Nothing." : step)),
    { countTokens: (text) => text.length >> 2 },
  );
  const place = { root: tempFolder(), home: tempFolder() };
  const flags = model.flags("anthropic", "claude-sonnet-5-5");
  expect(await runCli(["doctor", ...flags], place)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /^ok +Tool call: .*\nok +Loaded tool: .*\nok +Image: .*\nok +Prompt cache: [\d,]+ tokens.*\nok +Cost: .*\$0\.01\d+\n$/,
    ),
  });
  expect(await runCli(["doctor", ...flags], place)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('BROKEN  Tool call: it answered "Hello."'),
  });
  expect(model.refusals).toEqual([]);
});
