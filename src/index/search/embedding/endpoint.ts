import { setTimeout as wait } from "node:timers/promises";
import { z } from "zod";
import { messageOf, ToolError } from "../../../base/errors";
import { shorten } from "../../../base/words";
import type { Passage } from "../chunks/passage";
import { normalise, type Embedder } from "./embedder";

const vector = z.array(z.number()).min(1);

const dialects = {
  ollama: {
    path: "/api/embed",
    answer: z.object({ embeddings: z.array(vector) }).transform(({ embeddings }) => embeddings),
  },
  "openai-compatible": {
    path: "/embeddings",
    answer: z
      .object({ data: z.array(z.object({ index: z.number().default(0), embedding: vector })) })
      .transform(({ data }) => data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding)),
  },
};

const batchSize = 64;
const attempts = 4;

/** Embeds through Ollama or an OpenAI-compatible server. */
export class EndpointEmbedder implements Embedder {
  private readonly url: string;

  constructor(
    private readonly choice: { provider: keyof typeof dialects; model: string; baseUrl: string },
    private readonly apiKey: string | undefined,
  ) {
    if (!/^https?:\/\//.test(choice.baseUrl) || !URL.canParse(choice.baseUrl)) {
      throw new ToolError("Set codebuddy.search.embeddings.baseUrl to the endpoint's http(s) address.");
    }
    this.url = choice.baseUrl + dialects[choice.provider].path;
  }

  async embed(passages: Passage[], signal: AbortSignal): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (let start = 0; start < passages.length; start += batchSize) {
      const input = passages.slice(start, start + batchSize).map(({ text }) => text.toWellFormed() || " ");
      const response = await this.post(input, signal);
      const answer = dialects[this.choice.provider].answer.safeParse(await response.json().catch(() => undefined));
      if (answer.data?.length !== input.length) {
        throw new ToolError(
          `${this.url} did not answer with one vector for each text. Check the provider and address.`,
        );
      }
      vectors.push(...answer.data.map((values) => normalise(Float32Array.from(values))));
    }
    return vectors;
  }

  async close(): Promise<void> {}

  private async post(input: string[], signal: AbortSignal): Promise<Response> {
    for (let attempt = 1; ; attempt++) {
      const response = await fetch(this.url, {
        method: "POST",
        headers: { "content-type": "application/json", ...(this.apiKey && { authorization: `Bearer ${this.apiKey}` }) },
        body: JSON.stringify({ model: this.choice.model, input }),
        signal: AbortSignal.any([signal, AbortSignal.timeout(120_000)]),
      }).catch((error: unknown) => {
        signal.throwIfAborted();
        const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
        throw new ToolError(`${this.url} could not be reached (${cause}). Start it, or correct the address.`);
      });
      if (response.ok) return response;
      const detail = shorten((await response.text()).trim(), 200);
      if (attempt === attempts || (response.status !== 429 && response.status < 500)) {
        const fix = response.status === 401 ? "Set CODEBUDDY_EMBEDDINGS_API_KEY." : "Check the model's name there.";
        throw new ToolError(`${this.url} answered HTTP ${response.status}: ${detail} ${fix}`);
      }
      const asked = Number(response.headers.get("retry-after") ?? NaN) * 1000;
      await wait(Math.min(30_000, Number.isNaN(asked) ? 250 * 2 ** attempt : asked), undefined, { signal });
    }
  }
}
