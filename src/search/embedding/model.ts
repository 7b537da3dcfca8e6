import { ToolError } from "../../base/errors";
import { VectorCache } from "./cache";
import type { Embedder, EmbeddingChoice } from "./embedder";

export type ActiveChoice = Exclude<EmbeddingChoice, { provider: "off" }>;

const probeSentence = "Read the settings file and return the user's name.";

/** An embedder with an identity and a cache. Vectors are only ever compared under one `id`. */
export class EmbeddingModel {
  private constructor(
    readonly name: string,
    readonly id: string,
    readonly dimensions: number,
    private readonly embedder: Embedder,
    private readonly cache: VectorCache,
  ) {}

  static async open(
    choice: ActiveChoice,
    dataHome: string,
    options: { env: NodeJS.ProcessEnv; signal: AbortSignal; onProgress?: (bytes: number, total?: number) => void },
  ): Promise<EmbeddingModel> {
    let embedder: Embedder;
    if (choice.provider === "local") {
      const [{ fetchModelFiles }, { LocalEmbedder }] = await Promise.all([import("./model-files"), import("./local")]);
      embedder = await LocalEmbedder.open(await fetchModelFiles(choice.model, choice.modelsFolder, options));
    } else {
      const { EndpointEmbedder } = await import("./endpoint");
      embedder = new EndpointEmbedder(choice, options.env.CODEBUDDY_EMBEDDINGS_API_KEY);
    }
    const [probe] = await embedder.embed([probeSentence], options.signal);
    const cache = new VectorCache(dataHome);
    const id = cache.identify(`${choice.provider}:${choice.model}`, probe!);
    return new EmbeddingModel(choice.model, id, probe!.length, embedder, cache);
  }

  async embed(texts: string[], signal: AbortSignal, pause?: () => Promise<void>): Promise<Float32Array[]> {
    const vectors = await this.embedder.embed(texts, signal, pause);
    const odd = vectors.find((vector) => vector.length !== this.dimensions);
    if (odd) {
      throw new ToolError(
        `${this.name} gave a vector of size ${odd.length} where ${this.dimensions} was expected, so it was not used. ` +
          "If the model behind that name changed, its vectors are built anew on the next try.",
      );
    }
    return vectors;
  }

  /** The vectors of content hashes. `textOf` is asked only for those that were never embedded. */
  async vectorsOf(
    keys: string[],
    textOf: (key: string) => string | undefined,
    signal: AbortSignal,
    pause?: () => Promise<void>,
  ): Promise<Map<string, Float32Array>> {
    const vectors = new Map<string, Float32Array>();
    const missing = new Map<string, string>();
    for (const key of keys) {
      const cached = this.cache.get(this.id, key);
      const text = cached ? undefined : textOf(key);
      if (cached) vectors.set(key, cached);
      else if (text !== undefined) missing.set(key, text);
    }
    if (!missing.size) return vectors;
    const computed = await this.embed([...missing.values()], signal, pause);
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
