import { z } from "zod";
import { defineSetting } from "../../host/settings";
import { effortChoices } from "../../protocol/models";

const modelName = "`provider:model`, or only a model of the current provider";

export const providerSetting = defineSetting({
  key: "model.provider",
  schema: z.string(),
  default: "",
  description:
    "The model provider. When empty, the first with a key in the environment or a running local server is used.",
  scope: "machine",
});

export const modelSetting = defineSetting({
  key: "model.name",
  schema: z.string(),
  default: "",
  description: "The model. When empty, the provider's default is used.",
  scope: "machine",
});

export const baseUrlsSetting = defineSetting({
  key: "model.baseUrls",
  schema: z.record(z.string(), z.string()),
  default: {},
  description: 'Addresses by provider, such as `{ "openai-compatible": "http://127.0.0.1:8000/v1" }`.',
  scope: "machine",
});

export const roleModelsSetting = defineSetting({
  key: "model.roles",
  schema: z.record(z.string(), z.string()),
  default: {},
  description: `A model for each subagent role that should have its own: ${modelName}.`,
  scope: "machine",
});

export const fallbackModelSetting = defineSetting({
  key: "model.fallback",
  schema: z.string(),
  default: "",
  description: `The model that finishes a turn when the first one keeps failing: ${modelName}.`,
  scope: "machine",
});

export const contextTokensSetting = defineSetting({
  key: "model.contextTokens",
  schema: z.number().int().min(0),
  default: 0,
  description:
    "The context window to use, in tokens. With 0 it is the model's own; for a server on this machine, 32,768.",
  scope: "machine",
});

export const compactAtSetting = defineSetting({
  key: "model.compactAtTokens",
  schema: z.number().int().min(0),
  default: 0,
  description:
    "The history is shortened when a request would pass this many tokens. With 0, and at the latest, that is at 80% of the window.",
  scope: "window",
});

export const deferredToolsSetting = defineSetting({
  key: "model.deferredTools",
  schema: z.enum(["auto", "on", "off"]),
  default: "auto",
  description:
    "Whether loaded tools are defined through Anthropic's or OpenAI's own API for that. `auto` does so at the provider's own address. Otherwise their schemas are sent as text.",
  scope: "machine",
});

export const cloudSetting = defineSetting({
  key: "model.cloud",
  schema: z
    .object({ awsProfile: z.string(), awsRegion: z.string(), googleProject: z.string(), googleLocation: z.string() })
    .partial(),
  default: {},
  description:
    "The account and region for Bedrock and Vertex, where they are not those of the environment or the cloud's own configuration.",
  scope: "machine",
});

export const reasoningSetting = defineSetting({
  key: "model.reasoning",
  schema: z.enum(effortChoices),
  default: "default",
  description:
    "How hard a model that can reason is asked to. A model that lacks this level gets the nearest that it has.",
  scope: "window",
});

export const imagesSetting = defineSetting({
  key: "model.images",
  schema: z.enum(["auto", "on", "off"]),
  default: "auto",
  description: "Whether images are sent to the model. `auto` sends them unless the model is known not to see.",
  scope: "machine",
});

export const openAiApiSetting = defineSetting({
  key: "model.openaiApi",
  schema: z.enum(["auto", "responses", "chat"]),
  default: "auto",
  description:
    "Which API `openai`, `azure` and `openai-compatible` speak. `auto` is Responses for OpenAI's models where the server has it, and Chat Completions otherwise.",
  scope: "machine",
});

export const retriesSetting = defineSetting({
  key: "model.maxRetries",
  schema: z.number().int().min(0).max(20),
  default: 5,
  description: "How often a request is tried again when the provider is busy or the connection breaks.",
  scope: "window",
});

export const stallTimeoutSetting = defineSetting({
  key: "model.stallTimeout",
  schema: z.number().int().positive(),
  default: 120_000,
  description:
    "How long a model may stay silent before the request is tried again, in milliseconds. Local servers get five times this.",
  scope: "window",
});

export const pricesSetting = defineSetting({
  key: "model.prices",
  schema: z.record(z.string(), z.object({ input: z.number(), output: z.number(), cached: z.number().optional() })),
  default: {},
  description:
    "US dollars per million tokens by model name, for models whose price CodeBuddy does not know or has wrong.",
  scope: "machine",
});

export const spendingCapSetting = defineSetting({
  key: "spendingCap",
  schema: z.number().min(0),
  default: 0,
  description: "A conversation pauses and asks each time it has cost this many more US dollars. 0 is no cap.",
  scope: "machine",
});

export const localModelSetting = defineSetting({
  key: "local.model",
  schema: z.string(),
  default: "",
  description:
    "What the `local` provider runs: the path of a GGUF file, or `owner/name/file.gguf` on Hugging Face. When empty, a Qwen3 model that fits this machine's memory.",
  scope: "machine",
});
