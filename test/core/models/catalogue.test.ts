import { expect, test } from "vitest";
import { catalogue, lookUpModel } from "../../../src/agent/models/catalogue";
import { costOf } from "../../../src/agent/models/cost";
import { providers } from "../../../src/agent/models/providers";
import { isoDay } from "../../../src/base/day";

test.each(providers.filter(({ defaultModel }) => defaultModel))(
  "the default model of $id is in the catalogue, and is not retired",
  ({ id, defaultModel }) => {
    // OpenRouter names its makers' models as `maker/model`, with dots.
    const [maker, name] = id === "openrouter" ? defaultModel!.replaceAll(".", "-").split("/") : [id, defaultModel];
    const entry = catalogue[maker!]?.[name!];
    expect(entry, "Run `npm run refresh-models`, or choose another default.").toMatchObject({
      price: {},
      contextTokens: expect.any(Number),
    });
    expect((entry!.retires ?? "9") > isoDay(new Date())).toBe(true);
  },
);

test.each([
  ["bedrock", "eu.anthropic.claude-haiku-4-5-20251001-v1:0", "bedrock", "eu.anthropic.claude-haiku-4-5-20251001-v1:0"],
  ["openrouter", "anthropic/claude-sonnet-5.5", "anthropic", "claude-sonnet-5-5"],
  ["openai-compatible", "GPT-5.6", "openai", "gpt-5.6"],
  ["anthropic", "claude-sonnet-9-1", "anthropic", "claude-sonnet-5-5"],
  ["anthropic", "claude-opus-5-6", "anthropic", "claude-opus-5-5"],
  ["openai", "gpt-9.4-sol", "openai", "gpt-6.2-sol"],
  ["xai", "grok-4.9", "xai", "grok-4.7"],
])("%s's %s has the values of %s's %s", (provider, model, maker, known) => {
  expect(lookUpModel(provider, model)).toEqual(catalogue[maker]![known]);
});

test("a name that is like no model's has no values, and a new model is not taken to be blind", () => {
  for (const name of ["scripted", "my-deployment", "constructor", "7"]) expect(lookUpModel("azure", name)).toEqual({});
  expect(lookUpModel("glm", "glm-5.3").vision).toBe(false);
  expect(lookUpModel("glm", "glm-9").vision).not.toBe(false);
});

test("a cost counts cache reads, cache writes and long requests at their own rates, unless the provider gives it", () => {
  const price = { input: 2, output: 10, cached: 0.2, cacheWrite: 2.5, tiers: [{ above: 2e6, input: 4, output: 20 }] };
  const counts = { inputTokens: 2e6, cachedTokens: 1e6, cacheWriteTokens: 4e5, outputTokens: 1e5 };
  expect(costOf(counts, price)).toBeCloseTo(0.6 * 2 + 0.2 + 0.4 * 2.5 + 1);
  expect(costOf({ ...counts, inputTokens: 3e6 }, price)).toBeCloseTo(3 * 4 + 2);
  expect([costOf({ ...counts, cost: 7 }, price), costOf(counts, undefined)]).toEqual([7, undefined]);
});
