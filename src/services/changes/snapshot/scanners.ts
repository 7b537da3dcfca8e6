import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { entryScript } from "../../../base/assets";
import type { Baseline, BaselineOptions } from "./baseline";

type Method = "refresh" | "cover" | "differences" | "recover" | "writtenByGit";
export type ScanRequest = { method: Method; argument: unknown };
export type ScanReply = { result: unknown[] } | { error: string };

const THREADS = 2;

/** The threads that hold the baseline, off the editor's own. One scan runs at a time. */
export class Scanners {
  private readonly workers: Worker[];
  private readonly stopped = new AbortController();

  constructor(options: Omit<BaselineOptions, "share">) {
    this.workers = Array.from({ length: THREADS }, (_, index) => {
      const workerData = { ...options, share: { index, of: THREADS } };
      const worker = new Worker(entryScript("baseline-worker"), { workerData, execArgv: ["--no-warnings"] });
      return worker.on("error", (error) => this.stopped.abort(error));
    });
  }

  /** Calls a method of every thread's baseline, and joins the lists that they give. */
  async all<Name extends Method>(
    method: Name,
    argument: Parameters<Baseline[Name]>[0],
  ): Promise<Awaited<ReturnType<Baseline[Name]>>> {
    const replies = this.workers.map(async (worker) => {
      worker.ref();
      worker.postMessage({ method, argument } satisfies ScanRequest);
      const [reply] = (await once(worker, "message", { signal: this.stopped.signal })) as [ScanReply];
      worker.unref();
      if ("error" in reply) throw new Error(reply.error);
      return reply.result;
    });
    return (await Promise.all(replies)).flat() as Awaited<ReturnType<Baseline[Name]>>;
  }

  async dispose(): Promise<void> {
    this.stopped.abort();
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }
}
