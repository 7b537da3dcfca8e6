import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type RequestListener } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { anthropic } from "./providers/anthropic";
import { bedrock } from "./providers/bedrock";
import { chat } from "./providers/chat";
import { gemini } from "./providers/gemini";
import { ollama } from "./providers/ollama";
import { PromptCache } from "./providers/prompt-cache";
import { responses } from "./providers/responses";
import { Refusal, type SeenRequest, type Wire, type WireReply, type WireUsage } from "./providers/wire";

const wireFormats = { openai: chat, responses, anthropic, google: gemini, bedrock, ollama };
export type WireFormat = keyof typeof wireFormats;

export interface Reply extends WireReply {
  /** An error status, sent with `text` as its message. */
  status?: number;
  headers?: Record<string, string>;
  /** In place of the stream's end: silence, a dropped connection, an orderly close, or the provider's error event. */
  breakOff?: "stall" | "drop" | "close" | "fault";
  /** The pause between the pieces of the stream. */
  delayMs?: number;
  /** Sends nothing but keep-alive pings for this long first. */
  pingForMs?: number;
}

export interface ModelRequest extends SeenRequest {
  format: WireFormat;
  /** `main`, a subagent's role, `summary` for a compaction, or `completion` for a request without a system prompt. */
  agent: string;
  /** The text of every tool result so far, and of the last one. */
  results: string[];
  lastResult: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: any;
  /** What was reported, once the request has been answered. */
  usage?: WireUsage;
}

export type Step = Reply | string | ((request: ModelRequest) => Reply | string | Promise<Reply | string>);
/** The main agent's steps, or each agent's by its name, or one function that answers every request. */
export type Script = Step[] | Record<string, Step[]> | Exclude<Step, Reply | string>;

export interface ServerOptions {
  /** Reports usage by this count, with the provider's caching. Without it, every request is 100 tokens in and 10 out. */
  countTokens?(text: string): number;
  /** The entries of its list of models. */
  listing?: object[];
  /** The formats that it answers with a 404, as a gateway that lacks them does. */
  lacks?: WireFormat[];
  /** The one key that it takes. */
  apiKey?: string;
  tls?: { key: string; cert: string };
}

/** A step that calls one tool. */
export const call = (name: string, args: object = {}): Reply => ({ calls: [{ name, args }] });

function agentOf({ system, messages }: SeenRequest) {
  if (!system) return "completion";
  if (system.startsWith("Summarize") || messages.at(-1)?.text.includes("Summarize this coding session"))
    return "summary";
  return /^You are CodeBuddy's "([^"]+)" subagent/.exec(system)?.[1] ?? "main";
}

/**
 * A scripted model on loopback that speaks the providers' wire formats, and refuses the requests that they refuse.
 * Steps are used up in order.
 */
export async function startModelServer(script: Script = [], options: ServerOptions = {}) {
  const requests: ModelRequest[] = [];
  const refusals: string[] = [];
  const signed = new Map<string, string>();
  const cache = options.countTokens && new PromptCache(options.countTokens);
  let hits = 0;
  let openStreams = 0;
  let answer: (request: ModelRequest) => Step | undefined;
  const play = (next: Script) => {
    const steps = typeof next === "function" ? {} : Array.isArray(next) ? { main: next } : next;
    const left = new Map(Object.entries(steps).map(([agent, own]) => [agent, [...own]]));
    answer = typeof next === "function" ? () => next : ({ agent }) => left.get(agent)?.shift();
  };
  play(script);

  const usageOf = (seen: SeenRequest, { text, reasoning, calls, usage }: Reply): WireUsage => ({
    ...{ input: 100, cached: 0, written: 0, ...cache?.measure(seen) },
    output: options.countTokens?.([text, reasoning, JSON.stringify(calls)].join("")) ?? 10,
    ...usage,
  });

  const listener: RequestListener = async (incoming, response) => {
    hits++;
    openStreams++;
    response.on("close", () => openStreams--);
    const { url = "", headers } = incoming;
    const sendJson = (status: number, body: object, more = {}) =>
      void response.writeHead(status, { "content-type": "application/json", ...more }).end(JSON.stringify(body));
    if (options.apiKey && !JSON.stringify(headers).includes(options.apiKey))
      return sendJson(401, chat.error(401, "Bad key"));
    const format = (Object.keys(wireFormats) as WireFormat[]).find((name) => wireFormats[name].path.test(url));
    if (!format || options.lacks?.includes(format)) {
      const listed = options.listing ?? [
        { id: "scripted", name: "scripted", supportedGenerationMethods: ["generateContent"] },
      ];
      return !format && /\/(models|tags)\b/.test(url)
        ? sendJson(200, { data: listed, models: listed })
        : sendJson(404, {});
    }
    const wire: Wire<any> = wireFormats[format];
    try {
      const body = await json(incoming);
      const received = { body, url, headers, signed, provider: url.split("/")[1]!, number: requests.length + 1 };
      const seen = wire.read(received);
      wire.check(received, seen);
      const results = seen.messages.filter(({ role }) => role === "tool").map(({ text }) => text);
      const request: ModelRequest = {
        ...seen,
        format,
        agent: agentOf(seen),
        results,
        lastResult: results.at(-1) ?? "",
        url,
        headers,
        body,
      };
      requests.push(request);
      const step = answer(request) ?? { status: 400, text: `The script has no further step for ${request.agent}.` };
      const given = typeof step === "function" ? await step(request) : step;
      const reply: Reply = typeof given === "string" ? { text: given } : given;
      if (reply.status)
        return sendJson(reply.status, wire.error(reply.status, reply.text ?? "Refused."), reply.headers);

      response.writeHead(200, { "content-type": wire.contentType });
      for (const until = Date.now() + (reply.pingForMs ?? 0); Date.now() < until; await sleep(50))
        response.write(wire.ping);
      const { pieces, end } = wire.write(reply, (request.usage = usageOf(seen, reply)), received);
      for (const piece of pieces) {
        response.write(piece);
        if (reply.delayMs) await sleep(reply.delayMs);
      }
      if (reply.breakOff === "drop") response.write(wire.ping, () => response.destroy());
      else if (reply.breakOff !== "stall") {
        for (const piece of reply.breakOff === "fault" ? [wire.fault] : reply.breakOff ? [] : end)
          response.write(piece);
        response.end();
      }
    } catch (error) {
      if (error instanceof Refusal) refusals.push(error.message);
      // A failed expectation inside a step must not look like a server that is worth retrying.
      if (response.headersSent) response.destroy();
      else sendJson(400, wire.error(400, error instanceof Refusal ? error.message : `The script failed: ${error}`));
    }
  };
  const server = options.tls ? createSecureServer(options.tls, listener) : createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `${options.tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const baseUrl = (provider = "openai-compatible") => {
    if (["anthropic", "google", "ollama", "bedrock", "vertex"].includes(provider)) return origin;
    return provider === "openai-compatible" ? `${origin}/v1` : `${origin}/${provider}/v1`;
  };
  return {
    origin,
    baseUrl,
    /** The requests that passed the provider's rules, and what was said to those that did not. */
    requests,
    refusals,
    /** How many HTTP requests of any kind have come, and how many are still open. */
    hits: () => hits,
    openStreams: () => openStreams,
    /** Replaces the script. */
    play,
    /** Makes every signature so far invalid, as a change of account does. */
    forgetSignatures: () => signed.clear(),
    /** CodeBuddy's settings for this server, without the `codebuddy.` prefix. */
    settings: (provider = "openai-compatible", model = "scripted") => ({
      "model.provider": provider,
      "model.name": model,
      "model.baseUrls": { [provider]: baseUrl(provider) },
    }),
    /** The same for `codebuddy run`. */
    flags: (provider = "openai-compatible", model = "scripted") => [
      "--provider",
      provider,
      "--model",
      model,
      "--base-url",
      baseUrl(provider),
    ],
    close: async () => {
      server.closeAllConnections();
      await new Promise((done) => server.close(done));
    },
  };
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

/** One answer that reads a file and overwrites it, since a file that was not read is not overwritten. */
export function overwrite(filePath: string, content: string) {
  const read = { name: "analyze_files_for_question", args: { filePath, startLine: 1, endLine: 1 } };
  return { calls: [read, { name: "edit_file", args: { filePath, mode: "overwrite", content } }] };
}
