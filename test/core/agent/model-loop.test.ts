import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { eventually, itemsOf, openChat, openModel, waitingItem } from "../../support/chat";
import { auditRecords, openCore, runCli, spawnCli } from "../../support/core";
import { tempFolder } from "../../support/folders";
import { call, type ModelRequest } from "../../support/model-server";

const waitForever = `node -e "require('fs').writeFileSync('pid', String(process.pid)); setInterval(() => {}, 1000)"`;
const threeCalls = {
  calls: [
    { name: "list_files" },
    { name: "run_terminal_command", args: { command: waitForever } },
    { name: "edit_file", args: { filePath: "late.txt", mode: "overwrite", content: "late" } },
  ],
};
const pidIn = (root: string) =>
  eventually(() => Number(readFileSync(path.join(root, "pid"), "utf8")) || Promise.reject(new Error("no pid yet")));

function expectOneResultPerCall({ messages }: ModelRequest, calls: number) {
  const idsOf = (role: string) => messages.flatMap((message) => (message.role === role ? (message.ids ?? []) : []));
  expect(idsOf("assistant")).toHaveLength(calls);
  expect(idsOf("tool")).toEqual(idsOf("assistant"));
}

describe("an interrupted turn leaves each call with one result", () => {
  test("after Stop, which also ends the running process", async () => {
    const { conversation, say, model, root } = await openChat([threeCalls, "Back."], {
      mode: "full",
      files: { "a.txt": "" },
    });
    const ended = say("Go");
    const pid = await pidIn(root);
    await conversation.stop();
    expect(await ended).toBe("stopped");
    expect(() => process.kill(pid, 0)).toThrow();
    expect(existsSync(path.join(root, "late.txt"))).toBe(false);
    expect(auditRecords(root).map(({ outcome }) => outcome)).toEqual(["ok", "cancelled", "cancelled"]);

    expect(await say("Again")).toBe("done");
    expectOneResultPerCall(model.requests[1]!, 3);
    expect(model.requests[1]!.results[0]).toContain("a.txt");
  });

  test("after the process is killed", async () => {
    const [root, home] = [tempFolder({ "a.txt": "" }), tempFolder()];
    const model = await openModel([threeCalls, "Back."]);
    const { child, ended } = spawnCli(["run", "First words", "--yolo", ...model.flags()], { root, home });
    await pidIn(root);
    child.kill("SIGKILL");
    await ended;

    expect(await runCli(["run", "Again", "--continue", ...model.flags()], { root, home })).toMatchObject({
      code: 0,
      stdout: "Back.\n",
    });
    const request = model.requests[1]!;
    expectOneResultPerCall(request, 3);
    expect(request.messages[0]?.text).toBe("First words");
    expect(request.results).toEqual([
      expect.stringContaining("a.txt"),
      expect.stringContaining("may or may not"),
      expect.stringContaining("may or may not"),
    ]);
  });
});

describe("a full context", () => {
  test("a 5 MB file is read by the page, and a request that is too long shrinks", async () => {
    const big = JSON.stringify(Array.from({ length: 200_000 }, (_, id) => ({ id, name: "sample" })));
    const tooLong = {
      status: 400,
      text: "This model's maximum context length is 9000 tokens. Please reduce the length.",
    };
    const { say, model } = await openChat(
      [call("analyze_files_for_question", { filePath: "big.json" }), tooLong, "Read."],
      { files: { "big.json": big } },
    );
    expect(await say("Read it")).toBe("done");
    const [, refused, accepted] = model.requests;
    expect(refused!.lastResult).toMatch(/go on with startLine=1, startColumn=30001\]$/);
    expect(accepted!.lastResult.length).toBeLessThan(refused!.lastResult.length * 0.7);
  });

  test("near the limit the older history is summarized, out of sight of the chat", async () => {
    const files = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`${n}.txt`, `line of file ${n}\n`.repeat(300)]));
    const main = [...Object.keys(files).map((filePath) => call("analyze_files_for_question", { filePath })), "Done."];
    const summary = Array(6).fill("SUMMARY TEXT");
    const { say, model, conversation } = await openChat(
      { main, summary },
      { files, settings: { "model.contextTokens": 11_000 } },
    );
    expect(await say("Read all six, and keep this wish")).toBe("done");
    const last = model.requests.at(-1)!;
    expect(last.messages[0]?.text).toMatch(/SUMMARY TEXT[^]*keep this wish/);
    expect(last.lastResult).toContain("300\tline of file 6");
    expect(last.results.join()).not.toContain("file 1");
    expect(itemsOf(conversation, "assistant").map(({ text }) => text)).toEqual(["Done."]);
    expect(itemsOf(conversation, "tool")).toHaveLength(6);
    expect(conversation.state.context?.parts.reduce((sum, { tokens }) => sum + tokens, 0)).toBeLessThan(11_000);
  });

  test("compact replaces all of the history, and that outlasts a reload", async () => {
    const { say, conversation, model, root, home } = await openChat({
      main: ["A long answer. ".repeat(50), "Next."],
      summary: ["SHORT"],
    });
    await say("Hello");
    await conversation.compact();
    const again = await (await (await openCore({ root, home })).core.conversations()).open(conversation.id);
    await again.send({ text: "More" });
    expect(model.requests.at(-1)!.messages.map(({ text }) => text)).toEqual([expect.stringContaining("SHORT"), "More"]);
  });

  test("Ollama is told the context size, and one that cannot hold the prompt is reported", async () => {
    const roomy = await openChat(["Hi."], { provider: "ollama" });
    await roomy.say("Hello");
    expect(roomy.model.requests[0]!.body.options.num_ctx).toBe(32_768);
    const tight = await openChat(["Hi."], { provider: "ollama", settings: { "model.contextTokens": 2048 } });
    expect(await tight.say("Hello")).toBe("failed");
    expect(tight.notes()).toEqual([expect.stringMatching(/too small.*contextTokens/)]);
    expect(tight.model.requests).toEqual([]);
  });
});

describe("a provider that fails", () => {
  const append = call("run_terminal_command", { command: `node -e "require('fs').appendFileSync('runs', 'x')"` });

  test.each(["openai-compatible", "google"])(
    "%s: busy and stalled are retried in sight, a wrong key is not",
    async (provider) => {
      const times: number[] = [];
      const timed = (reply: object) => () => (times.push(Date.now()), reply);
      const steps = [
        timed({ status: 429, headers: { "retry-after": "2" } }),
        timed({ status: 529, headers: { "retry-after": "0.01" } }),
        append,
        { status: 401, text: "bad key" },
      ];
      const { say, notes, model, read, conversation } = await openChat(steps, { provider, mode: "full" });
      expect(await say("Go")).toBe("failed");
      expect(times[1]! - times[0]!).toBeGreaterThanOrEqual(1990);
      expect(notes()).toEqual([
        expect.stringMatching(/limiting.*in 2 s \(1 of 5\)/),
        expect.stringMatching(/529.*2 of 5/),
        expect.stringContaining("API key"),
      ]);
      expect(itemsOf(conversation, "notice").at(-1)?.fix).toBe("set-key");
      expect(model.requests).toHaveLength(4);
      expect(read("runs")).toBe("x");
    },
  );

  test.each(["stall", "drop"] as const)(
    "a stream that ends in a %s runs none of its calls, and is asked for again",
    async (breakOff) => {
      const steps = [{ ...append, text: "Lost.", breakOff }, append, "Done."];
      const { say, read, conversation } = await openChat(steps, {
        mode: "full",
        settings: { "model.stallTimeout": 3000 },
      });
      expect(await say("Go")).toBe("done");
      expect(read("runs")).toBe("x");
      expect(
        itemsOf(conversation, "assistant")
          .map(({ text }) => text)
          .join(""),
      ).toBe("Done.");
    },
  );

  test("retries are bounded, and Stop ends the wait", async () => {
    const bounded = await openChat(() => ({ status: 500, headers: { "retry-after": "0.01" } }), {
      settings: { "model.maxRetries": 2 },
    });
    expect(await bounded.say("Go")).toBe("failed");
    expect(bounded.model.requests).toHaveLength(3);

    const waiting = await openChat([{ status: 429, headers: { "retry-after": "280" } }]);
    const ended = waiting.say("Go");
    await eventually(() => expect(waiting.notes()[0]).toContain("280 s"));
    await waiting.conversation.stop();
    expect(await ended).toBe("stopped");
  });

  test.each([
    [{ status: 404, text: "The model `scripted` does not exist" }, "has no model called scripted.", "pick-model"],
    [{ status: 404, text: "Cannot POST" }, "No model API answers at", "set-address"],
    [{ status: 429, text: "insufficient_quota" }, "no credit left.", "pick-model"],
  ])("%o is one sentence and a fix, and the message can be sent on", async (reply, sentence, fix) => {
    const { say, conversation, model } = await openChat([reply, "Now it works."]);
    expect(await say("What I typed")).toBe("failed");
    expect(itemsOf(conversation, "notice")).toMatchObject([
      { level: "error", text: expect.stringContaining(sentence), fix },
    ]);
    expect(await conversation.retry()).toBe("done");
    expect(model.requests[1]!.messages).toMatchObject([{ role: "user", text: "What I typed" }]);
  });

  test.each(["openai-compatible", "anthropic", "google", "ollama"])(
    "%s: an address where nothing listens is named",
    async (provider) => {
      const { say, conversation, model } = await openChat([], { provider });
      await model.close();
      expect(await say("Hello")).toBe("failed");
      expect(itemsOf(conversation, "notice")).toMatchObject([
        { text: `Nothing can be reached at ${model.baseUrl(provider)}.`, fix: "set-address" },
      ]);
      expect(itemsOf(conversation, "user")[0]?.message.text).toBe("Hello");
    },
  );

  test.each(["spare", "qwen3:8b"])("the fallback model, %s, finishes the turn", async (spare) => {
    const script = ({ body }: ModelRequest) => (body.model === spare ? "From the spare." : { status: 503 });
    const { say, notes } = await openChat(script, { settings: { "model.fallback": spare, "model.maxRetries": 0 } });
    expect(await say("Go")).toBe("done");
    expect(notes()).toEqual([expect.stringContaining(`Going on with ${spare}`)]);
  });
});

describe("calls as models really send them", () => {
  const cut = '{"filePath":"a.txt","mode":"overwrite","content":"the first ha';
  test.each([
    ["openai-compatible", "length", "cut off"],
    ["openai-compatible", "stop", "not one complete JSON"],
    ["anthropic", "length", "cut off"],
  ] as const)("%s: arguments cut short with finish %s are never run", async (provider, finish, why) => {
    const { say, read, model, root } = await openChat(
      [{ calls: [{ name: "edit_file", rawArgs: cut }], finish }, "Sorry."],
      {
        ...{ provider, mode: "full" },
        files: { "a.txt": "whole" },
      },
    );
    expect(await say("Write")).toBe("done");
    expect(read("a.txt")).toBe("whole");
    expect(model.requests[1]!.lastResult).toContain(why);
    expect(JSON.stringify(model.requests[1]!.body)).not.toContain("the first ha");
    expect(auditRecords(root)).toMatchObject([{ tool: "edit_file", outcome: "error" }]);
  });

  test.each(["stop", null] as const)(
    "with finish %s, no id, no index and empty arguments, each runs once",
    async (finish) => {
      const calls = [
        { name: "list_files", rawArgs: "", bare: true },
        { name: "find_files", args: { query: "a" }, bare: true },
        { name: "find_files", args: { query: "b" }, bare: true },
      ];
      const { say, model, root } = await openChat([{ calls, finish }, "Done."], { files: { "a.md": "", "b.md": "" } });
      expect(await say("Look")).toBe("done");
      expectOneResultPerCall(model.requests[1]!, 3);
      expect(model.requests[1]!.results).toEqual([expect.stringContaining("a.md\nb.md"), "a.md", "b.md"]);
      expect(auditRecords(root)).toHaveLength(3);
    },
  );

  test("a tool that both reads and writes keeps its place by what the call does", async () => {
    const calls = [
      { name: "manage_adr", args: { mode: "update", content: "## PURPOSE\nNew.\n" } },
      { name: "manage_adr", args: { mode: "get" } },
    ];
    const { say, model } = await openChat([{ calls }, "Done."], { mode: "full" });
    await say("Go");
    expect(model.requests[1]!.lastResult).toBe("## PURPOSE\nNew.\n");
  });

  test("an edit and a read in one step run in that order", async () => {
    const calls = [
      { name: "edit_file", args: { filePath: "a.txt", mode: "replace", search: "old", replace: "new" } },
      { name: "analyze_files_for_question", args: { filePath: "a.txt" } },
    ];
    const { say, model } = await openChat([{ calls }, "Done."], { mode: "full", files: { "a.txt": "old" } });
    await say("Go");
    expect(model.requests[1]!.lastResult).toBe("1\tnew");
  });

  test.each([
    ["the same call", () => call("list_files"), 4],
    [
      "two calls in turn",
      ({ results }: ModelRequest) => (results.length % 2 ? call("list_files") : call("find_files", { query: "x" })),
      6,
    ],
  ])("%s without end pauses the turn", async (_name, script, rounds) => {
    const { say, model, notes } = await openChat(script, { files: { ".codebuddy/.gitignore": "logs" } });
    expect(await say("Go")).toBe("paused");
    expect(model.requests).toHaveLength(rounds);
    expect(notes()).toEqual([expect.stringContaining("keeps repeating")]);
  });
});

describe("signed reasoning", () => {
  test.each([
    [
      "anthropic",
      {},
      ({ messages }: any) => messages[1].content[0],
      { type: "thinking", thinking: "Let me look.", signature: "SIG==" },
    ],
    [
      "google",
      {},
      ({ contents }: any) => contents[1].parts.at(-1),
      { functionCall: { name: "list_files" }, thoughtSignature: "SIG==" },
    ],
    [
      "openai",
      { "model.openaiApi": "responses" },
      ({ input }: any) => input.find(({ type }: any) => type === "reasoning"),
      { encrypted_content: "SIG==" },
    ],
    ["deepseek", {}, ({ messages }: any) => messages[2], { reasoning_content: "Let me look." }],
  ])(
    "of %s is replayed unchanged, after a reload too, and to no other provider",
    async (provider, settings, pick, expected) => {
      const steps = [
        { reasoning: "Let me look.", signature: "SIG==", calls: [{ name: "list_files" }] },
        "One.",
        "Two.",
        "Three.",
      ];
      const { say, model, conversation, root, home } = await openChat(steps, { provider, settings });
      await say("Go");
      expect(pick(model.requests[1]!.body)).toMatchObject(expected);

      const { core } = await openCore({ root, home });
      const reloaded = await (await core.conversations()).open(conversation.id);
      await reloaded.send({ text: "Again" });
      expect(pick(model.requests[2]!.body)).toEqual(pick(model.requests[1]!.body));

      const other = provider === "anthropic" ? "google" : "anthropic";
      core.models.override({ provider: other, model: "scripted", baseUrl: model.baseUrl(other) });
      expect(await reloaded.send({ text: "Elsewhere" })).toBe("done");
      expect(JSON.stringify(model.requests[3]!.body)).not.toMatch(/SIG==|Let me look/);
      expect(model.requests[3]!.results).toHaveLength(1);
    },
  );
});

test("Anthropic is asked to cache the prompt, and cached tokens are counted", async () => {
  const { say, model, conversation } = await openChat(
    [{ text: "Hi.", usage: { input: 1000, output: 5, cached: 900 } }],
    { provider: "anthropic" },
  );
  await say("Hello");
  expect(model.requests[0]!.body).toMatchObject({
    cache_control: { type: "ephemeral" },
    system: Array(2).fill({ cache_control: { type: "ephemeral" } }),
  });
  expect(conversation.state.usage).toMatchObject({ inputTokens: 1000, cachedTokens: 900, outputTokens: 5 });
});

test("tracing variables in the environment upload nothing, and another provider's key is not sent", async () => {
  const [model, tracer] = [
    await openModel([call("task", { subagent_type: "reviewer", description: "x" }), "Done."]),
    await openModel(),
  ];
  const env = {
    LANGSMITH_TRACING: "true",
    LANGCHAIN_TRACING: "true",
    LANGSMITH_ENDPOINT: tracer.origin,
    LANGSMITH_API_KEY: "sample",
    OPENAI_API_KEY: "sample-openai-key",
    LANGCHAIN_CALLBACKS_BACKGROUND: "false",
  };
  expect((await runCli(["run", "Go", ...model.flags()], { root: tempFolder(), home: tempFolder(), env })).code).toBe(0);
  expect(tracer.hits()).toBe(0);
  expect(JSON.stringify(model.requests[0]!.headers)).not.toContain("sample-openai-key");
});

test("the spending cap pauses and asks", async () => {
  const step = (query: string) => ({ ...call("find_files", { query }), usage: { input: 600_000, output: 0 } });
  const settings = { spendingCap: 1, "model.prices": { scripted: { input: 1, output: 1 } } };
  const { say, conversation, model } = await openChat(["a", "b", "c", "d", "e"].map(step), { settings });
  const ended = say("Go");
  conversation.answer((await waitingItem(conversation, "question")).id, { kind: "question", text: "Continue" });
  await eventually(() => expect(itemsOf(conversation, "question")).toHaveLength(2));
  conversation.answer((await waitingItem(conversation, "question")).id, { kind: "question", text: "Stop" });
  expect(await ended).toBe("paused");
  expect(model.requests).toHaveLength(4);
  expect(itemsOf(conversation, "usage")[0]?.usage.cost).toBeCloseTo(2.4);
});
