import { causesOf, messageOf } from "../../base/errors";
import { certificateProblem } from "../../base/network";
import { shorten } from "../../base/words";
import { HttpRefusal } from "./http";
import { ModelError, type Feature } from "./model-error";
import type { Connection } from "./target";

/** The fields in which the providers' SDKs report an error that came in the middle of a stream. */
interface Reported {
  status?: unknown;
  code?: unknown;
  type?: unknown;
  name?: unknown;
  message?: unknown;
}

const tooLong =
  /context.{0,10}(length|window|size|limit)|too long|too many tokens|maximum.{0,30}tokens|reduce the length|request_too_large|(prompt|input|message|token|request).{0,40}exceed.{0,40}(length|limit|max)|maximum prompt length|range of input length/i;
const statedWindow =
  /(?:maximum (?:context|prompt) length (?:is|of)|context size \(|tokens > |allowed \(|should be \[1,|limit of)\s*(\d{4,})/i;
const rateLimited = /rate.?limit|throttl|too many requests|resource.exhausted/i;
const unreachable = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|bad port|SSL_/;
const brokenOff =
  /ECONNRESET|EPIPE|ETIMEDOUT|UND_ERR|terminated|fetch failed|connection error|premature|did not receive done/i;
/** In the middle of a stream any error may pass, except one that blames the request. */
const blamesRequest = /invalid|validation|permission|policy|content.?filter|billing/i;
/** Groq's and Bedrock's names for a call that the model got wrong. The next sample may be right. */
const badSample = /tool_use_failed|output_parse_failed|ModelStreamError|ModelErrorException/i;
const staleReasoning =
  /invalid.{0,4}signature|(invalid|corrupted) thought.?signature|thought.?signature is not valid|invalid_encrypted_content|thinking.{0,40}blocks.{0,60}cannot be modified/i;

/** The words with which servers refuse each feature. */
const refusals: Record<Feature, RegExp> = {
  chatApi: /\/v1\/responses|not a chat model/i,
  responsesApi: /responses api.{0,40}not|not.{0,40}responses api/i,
  images: /image|vision|multimodal|content must be a string/i,
  thinkingBinding: /block_binding|thinking-binding|anthropic.beta/i,
  addedTools: /tool_addition|additional_tools|inline-tools|defer_loading|role.{0,12}system/i,
  eagerInput: /eager_input_streaming/i,
  cacheControl: /cache_control|cachePoint|prompt_cache_key|prompt caching/i,
  streamUsage: /stream_options/i,
  reasoningSummary: /reasoning.summar/i,
  encryptedReasoning: /encrypted.content/i,
  effort: /effort|(support|unknown|unrecognized).{0,30}(thinking|reasoning\b)|thinking.{0,30}not supported/i,
};

function retryAfterMs(headers: Headers | undefined, text: string): number | undefined {
  const given = headers?.get("retry-after");
  if (headers?.has("retry-after-ms")) return Number(headers.get("retry-after-ms")) || undefined;
  if (given)
    return (
      Math.max(0, Number.isNaN(Number(given)) ? Date.parse(given) - Date.now() : Number(given) * 1000) || undefined
    );
  return Number(/retry in ([\d.]+)s/i.exec(text)?.[1]) * 1000 || undefined;
}

/** The provider's own words, without the JSON around them. */
function detailOf(error: unknown, apiKey: string | undefined): string {
  const whole = messageOf(error);
  const inner = /"(?:message|error)"\s*:\s*"((?:[^"\\]|\\.)*)"/i.exec(whole)?.[1]?.replace(/\\(.)/g, "$1") ?? whole;
  const plain = inner
    .replace(/<[^>]*>/g, " ")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/\.$/, "");
  return shorten(apiKey && apiKey.length >= 8 ? plain.replaceAll(apiKey, "[key]") : plain, 300);
}

export interface FailedRequest {
  model?: string;
  /** The stream had begun. */
  wasAccepted?: boolean;
}

/** Turns whatever a provider's SDK threw into one sentence and a next step. */
export function explainFailure(
  error: unknown,
  connection: Connection,
  { model, wasAccepted }: FailedRequest = {},
): ModelError {
  if (error instanceof ModelError) return error;
  const { provider, baseUrl, apiKey } = connection;
  const chain = causesOf(error) as Reported[];
  const refusal = error instanceof HttpRefusal ? error : undefined;
  const status = chain
    .flatMap((link) => [link.status, link.code])
    .find((value): value is number => typeof value === "number" && value >= 300 && value < 600);
  const text = chain.map(({ name, type, code, message }) => [name, type, code, message].join(" ")).join("\n");
  const who = provider.id === "openai-compatible" ? `The server at ${baseUrl}` : provider.label;
  const where = baseUrl || provider.label;
  const detail = detailOf(error, apiKey);
  const made = (message: string, kind: ModelError["kind"], fix: ModelError["fix"], more = {}): ModelError =>
    new ModelError(message, kind, fix, { cause: error, ...more });
  const transient = (message: string): ModelError =>
    made(message, "transient", "retry", { retryAfterMs: retryAfterMs(refusal?.headers, text) });
  const noApi = (message: string): ModelError => made(message, "final", "set-address", { refused: ["responsesApi"] });

  const untrusted = certificateProblem(where, error);
  if (untrusted) return made(untrusted, "final", "set-address");
  if (status === 407 || /Proxy response \(\d+\)/.test(text))
    return made(
      `The proxy did not let the request to ${where} through. Check its address and password.`,
      "final",
      "retry",
    );
  if (status && status < 400)
    return noApi(`${where} redirects to ${refusal?.headers.get("location")}. Give the API's own address.`);
  if (refusal?.isWebPage && refusal.status < 500 && ![401, 413, 429].includes(refusal.status))
    return noApi(`${where} answers with a web page, not a model API. Check the address, which often ends in /v1.`);
  if (status === 401 || /API[ _]key.{0,12}(not valid|invalid)|authentication_error/i.test(text)) {
    const problem = apiKey
      ? "did not accept the API key"
      : provider.signIn
        ? `did not accept the sign-in: ${detail}`
        : "wants an API key";
    return made(`${who} ${problem}.`, "final", "set-key");
  }
  if (status === 402 || /insufficient_quota|credit balance/i.test(text))
    return made(`${who} says that the account has no credit left.`, "final", "pick-model");
  if (status === 403) return made(`${who} does not allow this request: ${detail}.`, "final", "set-key");
  if (status === 429 || (!status && rateLimited.test(text))) return transient(`${who} is limiting requests.`);
  if (badSample.test(text)) return transient(`${model} wrote a call that ${who} could not read.`);
  if (staleReasoning.test(text))
    return made(`${who} refused the earlier reasoning: ${detail}.`, "stale_reasoning", "retry");
  if (status === 413 || (tooLong.test(text) && !/image/i.test(text))) {
    const contextLimit = Number(statedWindow.exec(text)?.[1]) || undefined;
    return made(`The conversation is too long for ${model}.`, "too_long", "pick-model", { contextLimit });
  }
  const unknownModel =
    /model.{0,120}(not.found|not exist|unknown|is invalid)|(unknown|invalid|no such|not a valid) model|not_found_error|DeploymentNotFound/i;
  if (model && (status === 404 || status === 400) && unknownModel.test(text))
    return made(
      `${who} has no ${provider.id === "azure" ? "deployment" : "model"} called ${model}.`,
      "final",
      "pick-model",
    );
  // OpenRouter answers 404, and llama.cpp 500, when a model cannot see.
  const isAboutImages = /support.{0,10}image|image input/i.test(text);
  if (!isAboutImages && (status === 404 || status === 405 || status === 501))
    return noApi(`No model API answers at ${where}.`);
  if (!status && unreachable.test(text)) return made(`Nothing can be reached at ${where}.`, "final", "set-address");
  if (!isAboutImages && status && (status >= 500 || [408, 409].includes(status)))
    return transient(`${who} is busy or failing (${status}).`);
  if (!status && (brokenOff.test(text) || /timed? ?out/i.test(text)))
    return transient(`The connection to ${where} broke off.`);
  if (!status && wasAccepted && !blamesRequest.test(text))
    return transient(`${who} failed while answering: ${detail}.`);
  if (error instanceof SyntaxError) return noApi(`What answers at ${where} is not a model API. Check the address.`);
  const refused = (Object.keys(refusals) as Feature[]).filter((feature) => refusals[feature].test(text));
  return made(`${who} refused the request: ${detail}.`, "final", "retry", { refused });
}
