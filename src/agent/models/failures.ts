import { messageOf } from "../../base/errors";
import { shorten } from "../../base/words";
import { ModelError } from "./model-error";
import type { Connection } from "./target";

/** The fields in which the providers' libraries report a failure. */
interface Reported {
  status?: unknown;
  statusCode?: unknown;
  status_code?: unknown;
  code?: unknown;
  name?: unknown;
  message?: unknown;
  headers?: Headers | Record<string, string>;
  cause?: unknown;
}

const tooLong =
  /context.{0,10}(length|window|size|limit)|too long|too many tokens|maximum.{0,30}tokens|token.{0,30}exceeds|reduce the length|ContextOverflow/i;
const unreachable = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|bad port|CERT|SSL_/;
const brokenOff =
  /ECONNRESET|EPIPE|ETIMEDOUT|UND_ERR|terminated|fetch failed|connection error|timed? ?out|overloaded|premature|did not receive done|server_error|api_error/i;

function causesOf(error: unknown): Reported[] {
  const chain: Reported[] = [];
  for (let link = error; link && chain.length < 8; link = (link as Reported).cause) chain.push(link as Reported);
  return chain;
}

function retryAfterMs(chain: Reported[], text: string): number | undefined {
  const headers = new Headers(chain.find((link) => link.headers)?.headers);
  const given = headers.get("retry-after");
  if (headers.has("retry-after-ms")) return Number(headers.get("retry-after-ms")) || undefined;
  if (given)
    return (
      Math.max(0, Number.isNaN(Number(given)) ? Date.parse(given) - Date.now() : Number(given) * 1000) || undefined
    );
  return Number(/retry in ([\d.]+)s/i.exec(text)?.[1]) * 1000 || undefined;
}

/** The provider's own words, without the JSON and the links that libraries wrap them in. */
function detailOf(error: unknown, apiKey: string | undefined): string {
  const whole = messageOf(error).replace(/\s*Troubleshooting URL:[^]*/, "");
  const inner =
    /"(?:message|error)"\s*:\s*"((?:[^"\\]|\\.)*)"/.exec(whole)?.[1]?.replace(/\\(.)/g, "$1") ??
    whole.replace(/^\d{3} /, "");
  const plain = inner
    .replace(/<[^>]*>/g, " ")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/\.$/, "");
  return shorten(apiKey && apiKey.length >= 8 ? plain.replaceAll(apiKey, "[key]") : plain, 300);
}

/** Turns whatever a provider's library threw into one sentence and a next step. */
export function explainFailure(error: unknown, { provider, baseUrl, apiKey }: Connection, model?: string): ModelError {
  if (error instanceof ModelError) return error;
  const chain = causesOf(error);
  const status = chain
    .flatMap((link) => [link.status, link.statusCode, link.status_code])
    .find((value) => typeof value === "number");
  const text = chain.map(({ name, code, message }) => [name, code, message].join(" ")).join("\n");
  const who = provider.id === "openai-compatible" ? `The server at ${baseUrl}` : provider.label;
  const detail = detailOf(error, apiKey);
  const made = (message: string, kind: ModelError["kind"], fix: ModelError["fix"], more = {}): ModelError =>
    new ModelError(message, kind, fix, { cause: error, ...more });

  if (status === 401 || /API[ _]key.{0,12}(not valid|invalid)/i.test(text)) {
    return made(`${who} ${apiKey ? "did not accept the API key" : "wants an API key"}.`, "final", "set-key");
  }
  if (status === 402 || /insufficient_quota|credit balance/i.test(text))
    return made(`${who} says that the account has no credit left.`, "final", "pick-model");
  if (status === 403) return made(`${who} does not allow this request: ${detail}.`, "final", "set-key");
  if (status === 413 || (status !== 429 && tooLong.test(text))) {
    const limit = /(?:maximum context length is|context size \(|tokens > |allowed \()\s*(\d{4,})/i.exec(text)?.[1];
    return made(`The conversation is too long for ${model}.`, "too_long", "pick-model", {
      contextLimit: Number(limit) || undefined,
    });
  }
  if (
    model &&
    (status === 404 || status === 400) &&
    /model.{0,120}(not.found|not exist|unknown|invalid)|(unknown|invalid|no such|not a valid) model|not_found_error/i.test(
      detail + text.replace(/MODEL_NOT_FOUND/g, ""),
    )
  ) {
    return made(`${who} has no model called ${model}.`, "final", "pick-model");
  }
  if (status === 404 || status === 405) return made(`No model API answers at ${baseUrl}.`, "final", "set-address");
  if (status === undefined && unreachable.test(text))
    return made(`Nothing can be reached at ${baseUrl}.`, "final", "set-address");
  if (status === undefined ? brokenOff.test(text) : status >= 500 || [408, 409, 429].includes(status)) {
    const message =
      status === 429
        ? `${who} is limiting requests.`
        : status
          ? `${who} is busy or failing (${status}).`
          : `The connection to ${baseUrl} broke off.`;
    return made(message, "transient", "retry", { retryAfterMs: retryAfterMs(chain, text) });
  }
  return made(`${who} refused the request: ${detail}.`, "final", "retry");
}
