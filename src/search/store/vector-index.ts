import { Queue } from "../../base/async";
import { messageOf } from "../../base/errors";
import { pacer } from "../../base/pacer";
import { embeddingText } from "../chunks/words";
import type { EmbeddingModel } from "../embedding/model";
import type { ModelSource } from "../embedding/source";
import { SharedJob, type Progress } from "../pacing";
import type { ChunkStore } from "./chunk-store";
import { VectorTable, type VectorPlace } from "./vector-table";

export interface Vectors {
  model: EmbeddingModel;
  table: VectorTable;
}

/** Vectors are cached after each slice, so this is the most that a kill can lose. */
export const sliceSize = 64;
const writeEveryMs = 3000;
const writeEveryRows = 5000;

/** Keeps a vector for each of a store's chunks. */
export class VectorIndex {
  private opened?: Vectors & { place: string };
  private readonly opening = new Queue();
  private completeFor?: string;
  private counted?: { state: string; table: VectorTable; embedded: number; total: number };

  readonly fill = new SharedJob(
    () => this.models.choice.provider === "off" || this.completeFor === this.goal(),
    (signal, progress) =>
      this.catchUp(signal, progress).catch((error: unknown) => {
        if (!signal.aborted) this.distrust();
        throw error;
      }),
  );

  constructor(
    private readonly chunks: ChunkStore,
    readonly models: ModelSource,
    private readonly place: () => VectorPlace,
  ) {}

  async open(signal: AbortSignal): Promise<Vectors> {
    const model = await this.models.model(signal);
    const place = JSON.stringify(this.place());
    return this.opening.run(async () => {
      if (this.opened?.model !== model || this.opened.place !== place) {
        this.opened = { model, place, table: await VectorTable.open(this.place(), model) };
      }
      return this.opened;
    });
  }

  /** After a failure the table is opened again, and an endpoint is asked again which model it runs. */
  distrust(): void {
    if (this.opened && this.models.choice.provider !== "local") this.models.distrust(this.opened.model);
    this.opened = undefined;
  }

  /** How many of the distinct chunks have a vector. */
  coverage({ table }: Vectors): { embedded: number; total: number } {
    const state = `${this.chunks.version} ${table.version}`;
    if (this.counted?.state !== state || this.counted.table !== table) {
      const keys = [...this.chunks.keys()];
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
  readonly textOf = (key: string): string | undefined => {
    const [chunk] = this.chunks.withKeys([key]);
    return chunk && embeddingText(chunk, this.chunks.text(chunk), this.models.choice.provider === "local");
  };

  async close(): Promise<void> {
    await this.fill.close();
    await this.opening.run(() => this.opened?.table.close());
  }

  private goal(): string {
    return `${this.chunks.version} ${this.models.opened?.id} ${JSON.stringify(this.place())}`;
  }

  private async catchUp(signal: AbortSignal, progress: Progress): Promise<void> {
    const { model, table } = await this.open(signal);
    await table.refresh();
    const goal = this.goal();
    const wanted = this.chunks.keys();
    const missing = [...wanted].filter((key) => !table.keys.has(key));
    const pace = pacer(signal);
    let batch = new Map<string, Float32Array>();
    let writtenAt = performance.now();
    for (let done = 0; done < missing.length; done += sliceSize) {
      progress(wanted.size - missing.length + done, wanted.size);
      if (this.models.opened !== model) return;
      const slice = missing.slice(done, done + sliceSize);
      const vectors = await model.vectorsOf(slice, this.textOf, signal, this.models.yieldToSearches);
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
    if (missing.length) progress(wanted.size, wanted.size);
    this.completeFor = goal;
  }
}
