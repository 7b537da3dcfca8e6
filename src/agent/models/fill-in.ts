// Fill-in-the-middle requests. Every service has a form of its own, and none of them is its chat API.
import { z } from "zod";
import { explainFailure } from "./failures";
import { Exchange } from "./http";
import { ModelError } from "./model-error";
import { noKey } from "./protocols/api";
import type { ModelTarget } from "./target";

export interface Gap {
  prefix: string;
  suffix: string;
  /** What the model should know of other code, as comments in the file's language. */
  context: string;
  stop: string[];
  maxTokens: number;
}

type FillIn = (target: ModelTarget, gap: Gap, send: typeof fetch) => Promise<string>;

/** For servers that take only a raw prompt, as vLLM and LM Studio do: each family's own tokens, by the model's name. */
const templates: [RegExp, (prefix: string, suffix: string) => string][] = [
  [/qwen|codegemma/i, (prefix, suffix) => `<|fim_prefix|>${prefix}<|fim_suffix|>${suffix}<|fim_middle|>`],
  [/starcoder|granite|stable-?code/i, (prefix, suffix) => `<fim_prefix>${prefix}<fim_suffix>${suffix}<fim_middle>`],
  [/deepseek-coder/i, (prefix, suffix) => `<｜fim▁begin｜>${prefix}<｜fim▁hole｜>${suffix}<｜fim▁end｜>`],
  [/code-?llama/i, (prefix, suffix) => `<PRE> ${prefix} <SUF>${suffix} <MID>`],
  [/codestral/i, (prefix, suffix) => `[SUFFIX]${suffix}[PREFIX]${prefix}`],
];

const infilled = z.object({ content: z.string() });
const completed = z.object({
  choices: z.array(
    z.object({ text: z.string().nullish(), message: z.object({ content: z.string().nullish() }).optional() }),
  ),
});

const ollama: FillIn = async ({ baseUrl, model }, { context, prefix, suffix, stop, maxTokens }, fetch) => {
  const { Ollama } = await import("ollama");
  const { response } = await new Ollama({ host: baseUrl, fetch }).generate({
    model,
    prompt: context + prefix,
    // Without a suffix, Ollama puts the prompt into the chat template.
    suffix: suffix || "\n",
    stream: false,
    keep_alive: "30m",
    options: { temperature: 0, num_predict: maxTokens, stop },
  });
  return response ?? "";
};

const llamaCpp: FillIn = async (target, { context, prefix, suffix, stop, maxTokens }, fetch) => {
  // The server keeps only three quarters of a batch of the prefix, from its end, so the context goes apart.
  const body = {
    model: target.model,
    input_extra: context ? [{ filename: "context", text: context }] : [],
    input_prefix: prefix,
    input_suffix: suffix,
    temperature: 0,
    n_predict: maxTokens,
    cache_prompt: true,
    stop,
  };
  const origin = { ...target, baseUrl: target.baseUrl.replace(/\/v1$/, "") };
  return infilled.parse(await post(origin, "/infill", body, fetch)).content;
};

const completions: FillIn = async (target, { context, prefix, suffix, stop, maxTokens }, fetch) => {
  const { provider, model } = target;
  const takesSuffix = provider.id === "mistral" || provider.id === "deepseek";
  const template = takesSuffix ? undefined : templates.find(([names]) => names.test(model))?.[1];
  const text = template ? { prompt: template(context + prefix, suffix) } : { prompt: context + prefix, suffix };
  const baseUrl = provider.id === "deepseek" ? target.baseUrl.replace(/(\/v1|\/beta)?$/, "/beta") : target.baseUrl;
  const route = provider.id === "mistral" ? "/fim/completions" : "/completions";
  const body = { model, ...text, temperature: 0, max_tokens: maxTokens, stop };
  const [choice] = completed.parse(await post({ ...target, baseUrl }, route, body, fetch)).choices;
  return choice?.text ?? choice?.message?.content ?? "";
};

/** Mistral's own SDK is not used, because it reports to whatever OpenTelemetry tracer another extension has set up. */
async function post(target: ModelTarget, route: string, body: object, send: typeof fetch): Promise<unknown> {
  const { OpenAI } = await import("openai");
  const { baseUrl: baseURL, apiKey = noKey } = target;
  const client = new OpenAI({ baseURL, apiKey, organization: null, project: null, maxRetries: 0, fetch: send });
  return client.post(route, { body });
}

const cannotFillIn = /not support insert|infill is not supported|suffix.{0,30}not.{0,15}supported|not a completion/i;

/** The text that the model puts into the gap. It throws a `ModelError`, or the signal's reason. */
export async function fillIn(target: ModelTarget, gap: Gap, signal: AbortSignal): Promise<string> {
  const { provider, model } = target;
  const ask = provider.id === "ollama" ? ollama : provider.id === "llamacpp" ? llamaCpp : completions;
  const exchange = new Exchange(signal, () => undefined, fetch);
  try {
    return await ask(target, gap, exchange.fetch);
  } catch (thrown) {
    signal.throwIfAborted();
    const cause = exchange.failure ?? thrown;
    if (cause instanceof z.ZodError)
      throw new ModelError(`What answers at ${target.baseUrl} is not a model API.`, "final", "set-address", { cause });
    if (!cannotFillIn.test(String(cause))) throw explainFailure(cause, target, { model });
    const message = `${model} cannot fill in the middle of code. Choose a model that can, such as qwen2.5-coder.`;
    throw new ModelError(message, "final", "pick-model", { cause });
  }
}
