// One suite for every provider, each against a stand-in that refuses what the service refuses.
import { describe, expect, test } from "vitest";
import { providerNamed, providers } from "../../../src/agent/models/providers";
import { eventually, itemsOf, openChat, openModel } from "../../support/chat";
import { googleCredentials } from "../../support/cloud";
import { call, type ModelRequest, type Reply, type Script } from "../../support/model-server";

interface Target {
  provider: string;
  model?: string;
  format: ModelRequest["format"];
  settings?: Record<string, unknown>;
  isBlind?: boolean;
}

const deferred = { "model.deferredTools": "on" };
const targets: Target[] = [
  { provider: "anthropic", format: "anthropic", settings: deferred },
  { provider: "anthropic", model: "claude-haiku-4-5", format: "anthropic", settings: { "model.reasoning": "high" } },
  { provider: "openai", format: "responses", settings: deferred },
  { provider: "google", format: "google" },
  { provider: "openrouter", format: "openai" },
  { provider: "azure", model: "my-deployment", format: "responses" },
  { provider: "bedrock", format: "bedrock" },
  { provider: "vertex", format: "google" },
  { provider: "vertex", model: "claude-sonnet-5-5", format: "anthropic" },
  { provider: "groq", format: "openai", isBlind: true },
  { provider: "xai", format: "openai" },
  { provider: "deepseek", format: "openai" },
  { provider: "qwen", format: "openai" },
  { provider: "glm", format: "openai", isBlind: true },
  { provider: "ollama", model: "qwen3:8b", format: "ollama" },
  { provider: "lmstudio", model: "scripted", format: "openai" },
  { provider: "llamacpp", model: "scripted", format: "openai" },
  { provider: "openai-compatible", model: "scripted", format: "openai" },
];

test("the suite covers every provider that has an address", () => {
  // test/host/models.test.ts has the editor's models, and local-model.test.ts the real llama.cpp.
  expect(new Set([...targets.map(({ provider }) => provider), "vscode", "local"])).toEqual(
    new Set(providers.map(({ id }) => id)),
  );
});

const files = {
  "a.txt": "alpha\n".repeat(200),
  "b.txt": "beta\n",
  "sub/AGENTS.md": "Be brief.",
  "sub/c.txt": "gamma",
  "shot.png": "picture",
};
const png = { mimeType: "image/png", data: "AAAA" };
const read = (filePath: string) => ({ name: "analyze_files_for_question", args: { filePath } });
const thinking = (reply: Reply): Reply => ({ reasoning: "Let me think.", ...reply });

describe.each(targets.map((target) => ({ model: providerNamed(target.provider).defaultModel!, ...target })))(
  "$provider with $model",
  ({ provider, model: name, format, settings, isBlind }) => {
    async function open(script: Script, more: Record<string, unknown> = {}) {
      const keys = Object.fromEntries(
        (providerNamed(provider).keyVariables ?? []).map((variable) => [variable, "sample-key"]),
      );
      const env = provider === "vertex" ? await googleCredentials() : keys;
      const server = { countTokens: (text: string) => Math.ceil(text.length / 3) };
      return openChat(script, {
        provider,
        model: name,
        files,
        env,
        server,
        mode: "full",
        settings: { ...settings, ...more },
      });
    }

    test("a task with parallel calls, a loaded tool, images, a compaction, a change of model and a stop", async () => {
      const { model, conversation, say, core, notes } = await open({
        main: [
          thinking({
            text: "Reading.",
            calls: [read("a.txt"), read("b.txt"), { name: "find_files", args: { query: "c.txt" } }],
          }),
          thinking(call("load_tools", { groups: ["knowledge"] })),
          ({ addedTools }) => {
            const args = { action: "add", memory: { title: "Sample", content: "Remember this." } };
            return thinking(
              addedTools.length
                ? call("manage_core_memory", args)
                : call("call_tool", { name: "manage_core_memory", arguments: args }),
            );
          },
          { calls: [read("shot.png"), read("sub/c.txt")] },
          thinking({ text: "First done." }),
          thinking({ calls: [read("b.txt")] }),
          "Second done.",
          thinking({ calls: [read("a.txt")] }),
          "Third done.",
          { text: "Half an answer", breakOff: "stall" },
          "Last.",
        ],
        summary: ["THE SUMMARY"],
      });
      expect(await conversation.send({ text: "Look around.", images: [png] }), notes().join()).toBe("done");
      expect(await say("Once more."), notes().join()).toBe("done");
      expect(itemsOf(conversation, "tool").map(({ status }) => status)).toEqual(Array(8).fill("ok"));
      expect(itemsOf(conversation, "assistant")[0]).toMatchObject({ text: "Reading.", reasoning: "Let me think." });

      const [first, second, loaded] = model.requests;
      expect(second!.results).toEqual([expect.stringContaining("alpha"), "1\tbeta", "sub/c.txt"]);
      if (settings === deferred) expect(loaded!.addedTools).toContain("manage_core_memory");
      else expect(loaded!.lastResult).toMatch(/call_tool:[^]*manage_core_memory: .* \{action: "/);
      const latest = model.requests.at(-1)!;
      expect(latest.images).toHaveLength(isBlind ? 0 : 2);
      expect(notes()).toEqual(isBlind ? Array(2).fill(`An image was left out: ${name} cannot see.`) : []);
      expect(JSON.stringify(latest.messages).includes("An image was left out")).toBe(Boolean(isBlind));
      // The memory of the first turn reaches the second without a change to what was sent before.
      expect(latest.system).toBe(first!.system);
      expect(latest.messages.findLast(({ role }) => role === "user")!.text).toContain("Remember this.");

      await conversation.compact();
      const uncompacted = [...model.requests];
      for (const [index, { blocks }] of uncompacted.slice(1).entries())
        expect(blocks.slice(0, uncompacted[index]!.blocks.length)).toEqual(uncompacted[index]!.blocks);
      if (format !== "ollama") expect(uncompacted.slice(1).every(({ usage }) => usage!.cached > 1000)).toBe(true);
      expect(conversation.state.usage.inputTokens).toBe(uncompacted.reduce((sum, { usage }) => sum + usage!.input, 0));

      expect(await say("After the summary."), notes().join()).toBe("done");
      expect(model.requests.at(-1)!.messages[0]!.text).toContain("THE SUMMARY");
      expect(model.requests.at(-1)!.system).toContain("Remember this.");

      const other = await openModel([thinking({ calls: [read("b.txt")] }), { calls: [read("a.txt")] }, "Elsewhere."]);
      const elsewhere = format === "anthropic" ? "google" : "anthropic";
      core.models.override({ provider: elsewhere, baseUrl: other.baseUrl(elsewhere) });
      expect(await say("Now with another model."), notes().join()).toBe("done");
      core.models.override({});

      const stopped = say("And back.");
      await eventually(() => expect(itemsOf(conversation, "assistant").at(-1)?.text).toBe("Half an answer"));
      const before = conversation.state.usage.inputTokens;
      await conversation.stop();
      expect(await stopped).toBe("stopped");
      expect(conversation.state.usage.inputTokens).toBeGreaterThan(before + 1000);
      await eventually(() => expect(model.openStreams()).toBe(0));
      expect(await say("Go on."), notes().join()).toBe("done");
      expect(JSON.stringify(model.requests.at(-1)!.messages)).toContain("Half an answer");

      expect([...model.refusals, ...other.refusals]).toEqual([]);
      expect(new Set(model.requests.map((request) => request.format))).toEqual(new Set([format]));
    });

    test("no end but a whole answer counts as success, and no call of a failed answer runs", async () => {
      const { model, conversations } = await open([], { "model.maxRetries": 0 });
      const half = { text: "Half.", ...call("edit_file", { filePath: "new.txt", content: "x" }) };
      const ends: [Reply[], RegExp][] = [
        [[{ ...half, finish: "refusal" }], format === "ollama" ? /without finishing/ : /declined to answer/],
        [[{ ...half, finish: "unknown" }], /stopped without finishing its answer \((something_new|unknown)\)/i],
        [[{ ...half, finish: "overflow" }], ["google", "ollama"].includes(format) ? /without finishing/ : /too long/],
        [[{ text: "Half.", finish: "length" }], /cut off at the model's output limit/],
        [[{ text: "" }, { text: "" }], /empty answer twice/],
        [[{ ...half, finish: "malformed" }], /did not finish|failed while answering|could not read/],
        [[{ ...half, breakOff: "close" }], /broke off/],
        [[{ ...half, breakOff: "drop" }], /broke off/],
        [[{ ...half, breakOff: "fault" }], /limiting requests|failed while answering|busy or failing|broke off/],
      ];
      for (const [steps, sentence] of ends) {
        model.play(steps);
        const conversation = await conversations.create();
        expect(await conversation.send({ text: "Go" }), JSON.stringify(steps)).toBe("failed");
        expect(itemsOf(conversation, "notice")).toMatchObject([
          { level: "error", text: expect.stringMatching(sentence) },
        ]);
        expect(itemsOf(conversation, "tool")).toEqual([]);
        expect(conversation.state.usage.inputTokens).toBeGreaterThan(0);
        model.play(["Fine now."]);
        expect(await conversation.retry()).toBe("done");
      }
      expect(model.refusals).toEqual([]);
    });

    test("a fault that may pass is tried again", async () => {
      const { model, conversations } = await open([]);
      const faults: Reply[] = [{ finish: "malformed" }, { breakOff: "close" }, { breakOff: "fault" }];
      model.play(({ messages: [first] }) => {
        const index = Number(first!.text[0]);
        const isFirstTry = model.requests.filter(({ messages }) => messages[0]!.text === first!.text).length === 1;
        return isFirstTry ? { text: "Half.", ...faults[index] } : "Whole.";
      });
      const tries = faults.map(async (_fault, index) => {
        const conversation = await conversations.create();
        expect(await conversation.send({ text: String(index) })).toBe("done");
        expect(
          itemsOf(conversation, "assistant")
            .map(({ text }) => text)
            .join(""),
        ).toBe("Whole.");
        return itemsOf(conversation, "notice").length;
      });
      expect(await Promise.all(tries)).toEqual([1, 1, 1]);
    });
  },
);
