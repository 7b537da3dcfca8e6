import { Queue } from "../../../base/async";
import { messageOf } from "../../../base/errors";
import { pacer } from "../../../base/pacer";
import type { Extent } from "../chunks/chunk";
import { passageOf, type Passage } from "../chunks/passage";
import type { EmbeddingModel } from "../embedding/model";
import type { ModelSource } from "../embedding/source";
import { SharedJob, type Progress } from "../shared-job";
import type { ChunkStore } from "./chunk-store";
import { VectorTable, type VectorTableLocation } from "./vector-table";

export interface Vectors {
  model: EmbeddingModel;
  table: VectorTable;
}

/** Decides what is embedded first. */
export interface EmbeddingOrder {
  /** Changes when the order does. */
  readonly version: number;
  sort(keys: string[], extent: Extent): string[];
}

/** Vectors are cached after each slice, so this is the most that a kill can lose. */
const sliceSize = 64;
const writeEveryMs = 3000;
const writeEveryRows = 5000;

/** Keeps a vector for each of a store's chunks. */
export class VectorIndex {
  private opened?: Vectors & { location: string };
  private readonly opening = new Queue();
  private completeFor?: string;
  private counted?: { state: string; table: VectorTable; embedded: number; total: number };

  readonly fill = new SharedJob(
    () => this.models.choice.provider === "off" || this.completeFor === this.goal(),
    (signal, progress) =>
      this.catchUp(signal, progress).catch((error: unknown) => {
        if (!signal.aborted) this.invalidate();
        throw error;
      }),
  );

  constructor(
    private readonly chunks: ChunkStore,
    readonly models: ModelSource,
    private readonly location: () => VectorTableLocation,
    private readonly order?: EmbeddingOrder,
  ) {}

  async open(signal: AbortSignal): Promise<Vectors> {
    const model = await this.models.model(signal);
    const location = JSON.stringify(this.location());
    return this.opening.run(async () => {
      if (this.opened?.model !== model || this.opened.location !== location) {
        this.opened = { model, location, table: await VectorTable.open(this.location(), model) };
      }
      return this.opened;
    });
  }

  /** After a failure the table is opened again, and an endpoint is asked again which model it runs. */
  invalidate(): void {
    if (this.opened && this.models.choice.provider !== "local") this.models.invalidate(this.opened.model);
    this.opened = undefined;
  }

  /** How many of the distinct chunks have a vector. */
  coverage({ model, table }: Vectors): { embedded: number; total: number } {
    const state = `${this.chunks.version} ${table.version}`;
    if (this.counted?.state !== state || this.counted.table !== table) {
      const keys = [...this.chunks.keys(model.extent)];
      this.counted = { state, table, total: keys.length, embedded: keys.filter((key) => table.keys.has(key)).length };
    }
    return { embedded: this.counted.embedded, total: this.counted.total };
  }

  /** The state of the vectors, in words. It starts no download and no embedding. */
  async describe(): Promise<string> {
    const { choice, downloading, failure } = this.models;
    if (choice.provider === "off") return "off";
    if (failure) return `unavailable: ${failure}`;
    if (downloading) return `downloading ${choice.model} (${downloading})`;
    if (this.models.needsDownload()) return `${choice.model} is not downloaded yet`;
    try {
      const vectors = await this.open(AbortSignal.timeout(15_000));
      await vectors.table.refresh();
      const { embedded, total } = this.coverage(vectors);
      const index = (await vectors.table.hasIndex()) ? ", indexed" : "";
      return `${embedded} of ${total} distinct chunks, ${choice.model} (${vectors.model.dimensions} dimensions${index})`;
    } catch (error) {
      return `unavailable: ${messageOf(error)}`;
    }
  }

  /** What the model is given for a content hash. */
  passageFor({ extent }: EmbeddingModel): (key: string) => Passage | undefined {
    return (key) => {
      const [chunk] = this.chunks.withKeys(extent, [key]);
      return chunk && passageOf(this.chunks.contentOf(chunk), extent);
    };
  }

  async close(): Promise<void> {
    await this.fill.close();
    await this.opening.run(() => this.opened?.table.close());
  }

  private goal(): string {
    return `${this.chunks.version} ${this.models.opened?.id} ${JSON.stringify(this.location())}`;
  }

  private async catchUp(signal: AbortSignal, progress: Progress): Promise<void> {
    const { model, table } = await this.open(signal);
    await table.refresh();
    const goal = this.goal();
    const wanted = this.chunks.keys(model.extent);
    let missing = [...wanted].filter((key) => !table.keys.has(key));
    const pace = pacer(signal);
    let batch = new Map<string, Float32Array>();
    let writtenAt = performance.now();
    const hadWork = missing.length > 0;
    let orderVersion: number | undefined;
    while (missing.length) {
      progress(wanted.size - missing.length, wanted.size);
      if (this.models.opened !== model) return;
      if (this.order && this.order.version !== orderVersion && missing.length > sliceSize) {
        [orderVersion, missing] = [this.order.version, this.order.sort(missing, model.extent)];
      }
      const slice = missing.splice(0, sliceSize);
      const vectors = await model.vectorsOf(slice, this.passageFor(model), signal, this.models.yieldToSearches);
      for (const [key, vector] of vectors) batch.set(key, vector);
      if (batch.size >= writeEveryRows || performance.now() - writtenAt > writeEveryMs) {
        await table.add(batch);
        [batch, writtenAt] = [new Map(), performance.now()];
      }
      await pace();
    }
    await table.add(batch);
    const unwanted = [...table.keys].filter((key) => !wanted.has(key));
    await table.remove(unwanted);
    await table.maintain();
    if (hadWork) progress(wanted.size, wanted.size);
    this.completeFor = goal;
  }
}
