import { readFile } from "node:fs/promises";
import os from "node:os";
import { Tokenizer } from "@huggingface/tokenizers";
import type { InferenceSession, Tensor } from "onnxruntime-node";
import { messageOf, ToolError } from "../../../base/errors";
import type { Passage } from "../chunks/passage";
import { normalise, type Embedder } from "./embedder";
import type { ModelFiles } from "./model-files";

/**
 * ONNX Runtime blocks the thread while it runs, so a batch is as small as it can be without losing speed. Threads that
 * share a small one spend all that they save on waking each other.
 */
const batchTokens = { alone: 256, shared: 1024 };
const maxThreads = 4;

/** Which tokens' vectors stand for the text. */
type Pooling = "mean" | "first" | "last";
type Runtime = typeof import("onnxruntime-node");

/** A sentence-embedding model in ONNX form, run in this process. */
export class LocalEmbedder implements Embedder {
  private constructor(
    private readonly runtime: Runtime,
    private readonly session: InferenceSession,
    private readonly tokenizer: Tokenizer,
    private readonly pooling: Pooling,
    private readonly batchTokens: number,
  ) {}

  /** Unless it is in the foreground, it leaves half of the cores to the user's own work. */
  static async open(files: ModelFiles, inForeground = false): Promise<LocalEmbedder> {
    const threads = Math.max(1, Math.min(maxThreads, os.availableParallelism() >> (inForeground ? 0 : 1)));
    const runtime = await import("onnxruntime-node").catch((error: unknown) => {
      throw new ToolError(
        `ONNX Runtime did not load on ${process.platform}-${process.arch} (${messageOf(error).split("\n")[0]}). ` +
          "Install CodeBuddy's package for this platform, or use an embedding endpoint.",
        { cause: error },
      );
    });
    try {
      const tokenizer = new Tokenizer(JSON.parse(await readFile(files.tokenizer, "utf8")) as object, {});
      const session = await runtime.InferenceSession.create(files.weights, {
        intraOpNumThreads: threads,
        // Busy waiting halves the speed as soon as another program wants a core.
        extra: { session: { intra_op: { allow_spinning: "0" } } },
        logSeverityLevel: 4,
      });
      return new LocalEmbedder(
        runtime,
        session,
        tokenizer,
        await readPooling(files),
        batchTokens[threads > 1 ? "shared" : "alone"],
      );
    } catch (error) {
      throw new ToolError(
        `The embedding model at ${files.weights} did not load (${messageOf(error).split("\n")[0]}). ` +
          "Replace its folder; a downloaded model is fetched again once it is deleted.",
        { cause: error },
      );
    }
  }

  async embed(passages: Passage[], signal: AbortSignal, pause?: () => Promise<void>): Promise<Float32Array[]> {
    // Texts of like length share a batch, so that little work goes into padding.
    const queue = passages
      .map((passage, position) => ({ position, ids: this.tokenize(passage) }))
      .sort((a, b) => b.ids.length - a.ids.length);
    const vectors = new Array<Float32Array>(passages.length);
    while (queue.length) {
      await pause?.();
      signal.throwIfAborted();
      const batch = queue.splice(0, Math.max(1, Math.floor(this.batchTokens / queue[0]!.ids.length)));
      const results = await this.run(batch.map(({ ids }) => ids));
      batch.forEach(({ position }, row) => (vectors[position] = results[row]!));
    }
    return vectors;
  }

  close(): Promise<void> {
    return this.session.release();
  }

  private tokenize({ text, maxTokens }: Passage): number[] {
    const { ids } = this.tokenizer.encode(text.slice(0, maxTokens * 10));
    return ids.length > maxTokens ? [...ids.slice(0, maxTokens - 1), ids.at(-1)!] : ids;
  }

  private async run(rows: number[][]): Promise<Float32Array[]> {
    const width = rows[0]!.length;
    const tensor = (value: (row: number[], column: number) => number): Tensor => {
      const data = new BigInt64Array(rows.length * width);
      rows.forEach((row, r) => row.forEach((_, column) => (data[r * width + column] = BigInt(value(row, column)))));
      return new this.runtime.Tensor("int64", data, [rows.length, width]);
    };
    const feeds: Record<string, Tensor> = {
      input_ids: tensor((row, column) => row[column]!),
      attention_mask: tensor(() => 1),
    };
    if (this.session.inputNames.includes("token_type_ids")) feeds.token_type_ids = tensor(() => 0);
    const outputs = await this.session.run(feeds);
    const output = outputs.sentence_embedding ?? outputs[this.session.outputNames[0]!]!;
    const data = output.data as Float32Array;
    const size = output.dims.at(-1)!;
    if (output.dims.length === 2) return rows.map((_, r) => normalise(data.slice(r * size, (r + 1) * size)));
    return rows.map((row, r) => {
      const sum = new Float32Array(size);
      const [from, to] = { mean: [0, row.length], first: [0, 1], last: [row.length - 1, row.length] }[this.pooling];
      for (let token = from!; token < to!; token++) {
        const start = (r * width + token) * size;
        for (let i = 0; i < size; i++) sum[i]! += data[start + i]!;
      }
      return normalise(sum);
    });
  }
}

async function readPooling({ pooling }: ModelFiles): Promise<Pooling> {
  const modes = (pooling ? JSON.parse(await readFile(pooling, "utf8")) : {}) as Record<string, unknown>;
  return modes.pooling_mode_cls_token ? "first" : modes.pooling_mode_lasttoken ? "last" : "mean";
}
