import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { entryScript } from "../../../base/assets";
import { messageOf } from "../../../base/errors";
import { tuneEngine, type Phase } from "./engine-tuning";
import type { ParsedFile, ParseJob } from "./parse-file";

export interface Parsers {
  /** Undefined for a file that is gone. Rejects with a `ParserCrash` if the file brought its parser down. */
  parse(job: ParseJob): Promise<ParsedFile | undefined>;
  /** Says that this many files are about to come, so that workers start meanwhile. */
  expect(files: number): void;
  /** Ends the workers that a small update does not need: WebAssembly memory is freed in no other way. */
  shrink(): void;
  rest?(): void;
}

export class ParserCrash extends Error {}
export class ParserTimeout extends ParserCrash {}

interface Task {
  job: ParseJob;
  resolve(file: ParsedFile | undefined): void;
  reject(error: Error): void;
}

interface Lane {
  worker: Worker;
  tasks: Task[];
  timer?: NodeJS.Timeout;
}

const maxWorkers = Math.min(availableParallelism(), 6);
/** A worker takes as long to start as this many files take to parse. */
const filesPerWorker = 24;
/** Jobs sent ahead, so that a worker has work while the main thread is busy storing. */
const depth = 16;
const fileTimeLimitMs = 60_000;
/** A file's syntax tree should die young. The workers share a budget for that. */
const youngGenerationMb = Math.max(16, Math.floor(96 / maxWorkers));

export class ParserPool implements Parsers {
  private readonly lanes = new Set<Lane>();
  private waiting: Task[] = [];
  private phase: Phase = "usual";

  parse(job: ParseJob): Promise<ParsedFile | undefined> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ job, resolve, reject });
      this.dispatch();
    });
  }

  expect(files: number): void {
    while (this.lanes.size < Math.min(maxWorkers, Math.ceil(files / filesPerWorker))) this.addLane();
  }

  shrink(): void {
    for (const lane of [...this.lanes].slice(1)) if (!lane.tasks.length) this.end(lane);
    if (this.phase === "parsing") this.enter("resolving");
  }

  /** Says that the update is over. */
  rest(): void {
    this.enter("usual");
  }

  close(): void {
    for (const lane of this.lanes) this.end(lane);
  }

  private enter(phase: Phase): void {
    if (phase !== this.phase) tuneEngine((this.phase = phase));
  }

  private dispatch(): void {
    this.expect(this.waiting.length);
    while (this.waiting.length) {
      const lane = [...this.lanes].reduce((a, b) => (b.tasks.length < a.tasks.length ? b : a));
      if (lane.tasks.length >= depth) return;
      const task = this.waiting.shift()!;
      if (lane.tasks.push(task) === 1) this.watchClock(lane);
      lane.worker.postMessage(task.job);
    }
  }

  private addLane(): void {
    const resourceLimits = {
      maxOldGenerationSizeMb: 1024,
      maxYoungGenerationSizeMb: youngGenerationMb,
      stackSizeMb: 16,
    };
    const lane: Lane = { worker: new Worker(entryScript("parse-worker"), { resourceLimits }), tasks: [] };
    lane.worker.on("message", (file: ParsedFile | undefined) => {
      // No sooner, since a worker that starts under other flags cannot use cached code.
      if (this.lanes.size > 1) this.enter("parsing");
      lane.tasks.shift()?.resolve(file);
      // After a fault, the WebAssembly runtime may be in no state to parse the next file rightly.
      if (file?.skipped === "failed") return this.replace(lane);
      this.watchClock(lane);
      this.dispatch();
    });
    lane.worker.on("error", (error) => this.replace(lane, new ParserCrash(messageOf(error))));
    lane.worker.on("exit", () => this.replace(lane, new ParserCrash("the parser stopped")));
    this.lanes.add(lane);
  }

  private watchClock(lane: Lane): void {
    clearTimeout(lane.timer);
    if (!lane.tasks.length) return;
    lane.timer = setTimeout(
      () => this.replace(lane, new ParserTimeout(`parsing took over ${fileTimeLimitMs / 1000} s`)),
      fileTimeLimitMs,
    );
  }

  /** Ends a worker and gives its files to others, except the one at fault. */
  private replace(lane: Lane, fault?: ParserCrash): void {
    if (!this.lanes.has(lane)) return;
    this.end(lane);
    if (fault) lane.tasks.shift()?.reject(fault);
    this.waiting = [...lane.tasks.splice(0), ...this.waiting];
    this.dispatch();
  }

  private end(lane: Lane): void {
    clearTimeout(lane.timer);
    this.lanes.delete(lane);
    void lane.worker.terminate();
  }
}
