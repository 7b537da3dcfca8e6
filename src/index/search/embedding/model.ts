import { ToolError } from "../../../base/errors";
import type { Extent } from "../chunks/chunk";
import type { Passage } from "../chunks/passage";
import { VectorCache } from "./cache";
import type { ActiveChoice, Embedder } from "./embedder";

const probePassage = { text: "Read the settings file and return the user's name.", maxTokens: 32 };

/** An embedder with an identity and a cache. Vectors are only ever compared under one `id`. */
export class EmbeddingModel {
  private constructor(
    private readonly choice: ActiveChoice,
    readonly id: string,
    readonly dimensions: number,
    private readonly embedder: Embedder,
    private readonly cache: VectorCache,
  ) {}

  static async open(
    choice: ActiveChoice,
    dataHome: string,
    options: {
      env: NodeJS.ProcessEnv;
      inForeground: boolean;
      signal: AbortSignal;
      onProgress?: (bytes: number, total?: number) => void;
    },
  ): Promise<EmbeddingModel> {
    let embedder: Embedder;
    if (choice.provider === "local") {
      const [{ fetchModelFiles }, { LocalEmbedder }] = await Promise.all([import("./model-files"), import("./local")]);
      embedder = await LocalEmbedder.open(
        await fetchModelFiles(choice.model, choice.modelsFolder, options),
        options.inForeground,
      );
    } else {
      const { EndpointEmbedder } = await import("./endpoint");
      embedder = new EndpointEmbedder(choice, options.env.CODEBUDDY_EMBEDDINGS_API_KEY);
    }
    const [probe] = await embedder.embed([probePassage], options.signal);
    const cache = new VectorCache(dataHome);
    const id = cache.identify(`${choice.provider}:${choice.model}:${choice.documentPrefix}`, probe!);
    return new EmbeddingModel(choice, id, probe!.length, embedder, cache);
  }

  get name(): string {
    return this.choice.model;
  }

  get extent(): Extent {
    return this.choice.provider === "local" ? "start" : "whole";
  }

  async embedQuery(query: Passage, signal: AbortSignal): Promise<Float32Array> {
    return (await this.embed([query], this.choice.queryPrefix, signal))[0]!;
  }

  embedPassages(passages: Passage[], signal: AbortSignal, pause?: () => Promise<void>): Promise<Float32Array[]> {
    return this.embed(passages, this.choice.documentPrefix, signal, pause);
  }

  private async embed(
    passages: Passage[],
    prefix: string,
    signal: AbortSignal,
    pause?: () => Promise<void>,
  ): Promise<Float32Array[]> {
    const prefixed = passages.map((passage) => ({ ...passage, text: prefix + passage.text }));
    const vectors = await this.embedder.embed(prefixed, signal, pause);
    const odd = vectors.find((vector) => vector.length !== this.dimensions);
    if (odd) {
      throw new ToolError(
        `${this.name} gave a vector of size ${odd.length} where ${this.dimensions} was expected, so it was not used. ` +
          "If the model behind that name changed, its vectors are built anew on the next try.",
      );
    }
    return vectors;
  }

  /** The vectors of content hashes. `passageOf` is asked only for those that were never embedded. */
  async vectorsOf(
    keys: string[],
    passageOf: (key: string) => Passage | undefined,
    signal: AbortSignal,
    pause?: () => Promise<void>,
  ): Promise<Map<string, Float32Array>> {
    const vectors = new Map<string, Float32Array>();
    const missing = new Map<string, Passage>();
    for (const key of keys) {
      const cached = this.cache.get(this.id, key);
      const passage = cached ? undefined : passageOf(key);
      if (cached) vectors.set(key, cached);
      else if (passage) missing.set(key, passage);
    }
    if (!missing.size) return vectors;
    const computed = await this.embedPassages([...missing.values()], signal, pause);
    this.cache.put(this.id, [...missing.keys()], computed);
    [...missing.keys()].forEach((key, i) => vectors.set(key, computed[i]!));
    return vectors;
  }

  cached(key: string): Float32Array | undefined {
    return this.cache.get(this.id, key);
  }

  async close(): Promise<void> {
    this.cache.close();
    await this.embedder.close();
  }
}
