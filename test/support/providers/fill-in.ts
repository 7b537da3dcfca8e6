// A stand-in for the services that fill in the middle of code. Each is under a path of its own name.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { Refusal, refuseIf } from "./wire";

export interface SeenGap {
  /** All that comes before the gap, the context included. */
  prefix: string;
  suffix: string;
  body: any;
  /** The client hung up before the answer. */
  isCancelled: boolean;
}

type Answer = string | { status: number; message: string };

const textChoice = (text: string) => ({ choices: [{ index: 0, text, finish_reason: "stop" }] });

const services: Record<string, { read(body: any): [string, string]; write(text: string): object }> = {
  "/ollama/api/generate": {
    read({ model, prompt, suffix, stream }) {
      refuseIf(!/code/.test(model), `registry.ollama.ai/library/${model} does not support insert`);
      // The real server does not refuse these: it answers as a chat would, and in many lines of JSON.
      refuseIf(!suffix, "Without a suffix, the chat template is used.");
      refuseIf(stream !== false, "The answer is streamed by default.");
      return [prompt, suffix];
    },
    write: (response) => ({ response, done: true, done_reason: "stop" }),
  },
  "/llamacpp/infill": {
    read({ input_prefix, input_suffix, input_extra = [] }) {
      refuseIf(typeof input_prefix !== "string", '"input_prefix" is required');
      refuseIf(typeof input_suffix !== "string", '"input_suffix" is required');
      for (const { text } of input_extra)
        refuseIf(typeof text !== "string", 'extra_context chunk must contain a "text"');
      return [input_extra.map(({ text }: any) => text).join("") + input_prefix, input_suffix];
    },
    write: (content) => ({ content, stop: true }),
  },
  "/mistral/v1/fim/completions": {
    read(body) {
      const fields = /^(model|prompt|suffix|temperature|top_p|max_tokens|min_tokens|stream|stop|random_seed)$/;
      for (const name of Object.keys(body)) refuseIf(!fields.test(name), `Extra inputs are not permitted: ${name}`);
      refuseIf(!/^codestral/.test(body.model), "FIM is not enabled for this model");
      return [body.prompt, body.suffix];
    },
    write: (content) => ({ choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }] }),
  },
  "/deepseek/beta/completions": {
    read({ prompt, suffix, stop = [], max_tokens }) {
      refuseIf(stop.length > 16 || max_tokens > 4096, "Invalid stop or max_tokens");
      return [prompt, suffix];
    },
    write: textChoice,
  },
  // As vLLM is.
  "/openai-compatible/v1/completions": {
    read({ prompt, suffix }) {
      refuseIf(suffix !== undefined, "suffix is not currently supported");
      const [, before, after] = /^<\|fim_prefix\|>(.*)<\|fim_suffix\|>(.*)<\|fim_middle\|>$/s.exec(prompt) ?? [];
      refuseIf(before === undefined, "The prompt lacks the model's tokens.");
      return [before!, after!];
    },
    write: textChoice,
  },
};

export async function startFillInServer(first: (gap: SeenGap) => Answer | Promise<Answer> = () => "") {
  const gaps: SeenGap[] = [];
  let answer = first;
  const server = createServer(async (request, response) => {
    const url = request.url!;
    const send = (status: number, body: object) =>
      void response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    const refuse = (status: number, message: string) =>
      send(status, { error: url.startsWith("/ollama") ? message : { message } });
    if (/^\/(mistral|deepseek)/.test(url) && request.headers.authorization !== "Bearer right-key")
      return refuse(401, "Unauthorized");
    const listed = [{ name: "llama3" }, { name: "qwen2.5-coder" }];
    if (/\/(models|tags)$/.test(url)) return send(200, { models: listed });
    const service = services[url];
    if (!service) return refuse(404, "Not found");
    try {
      const body: any = await json(request);
      const [prefix, suffix] = service.read(body);
      const gap = { prefix, suffix, body, isCancelled: false };
      gaps.push(gap);
      response.on("close", () => (gap.isCancelled = !response.writableEnded));
      const given = await answer(gap);
      if (typeof given !== "string") return refuse(given.status, given.message);
      const stops: string[] = body.stop ?? body.options.stop;
      send(200, service.write(stops.reduce((text, stop) => text.split(stop)[0]!, given)));
    } catch (error) {
      refuse(error instanceof Refusal ? 400 : 500, (error as Error).message);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const hosted = ["llamacpp", "mistral", "deepseek", "openai-compatible"].map((id) => [id, `${origin}/${id}/v1`]);
  return {
    gaps,
    /** For the setting `model.baseUrls`. */
    baseUrls: { ollama: `${origin}/ollama`, ...Object.fromEntries(hosted) } as Record<string, string>,
    play: (next: typeof first) => void (answer = next),
    async close() {
      server.closeAllConnections();
      await new Promise((done) => server.close(done));
    },
  };
}
