import { closeSync } from "node:fs";
import type { Socket } from "node:net";
import { StringDecoder } from "node:string_decoder";
import { Emitter } from "../../base/events";
import type { Grant } from "../../permissions/access";
import { excerpt } from "./excerpt";
import type { Launch, Launcher, StartedProcess } from "./launcher";
import { OutputLog } from "./output-log";
import type { OutputPipes } from "./output-pipes";

export type JobEnd = { kind: "exited"; code: number } | { kind: "timed-out"; afterMs: number } | { kind: "stopped" };

const liveIntervalMs = 50;
const liveBytes = 16_384;

/** One process and its output. */
export class Job {
  readonly log = new OutputLog();
  readonly startedAt = Date.now();
  /** Undefined while it runs. */
  end: JobEnd | undefined;
  durationMs = 0;
  /** The offset up to which the agent has seen the output. */
  cursor = 0;
  /** Sees the output before the log does, and gives what is to be kept. */
  filter: ((chunk: Buffer) => Buffer) | undefined;
  private readonly progress = new Emitter<string>();
  /** New output, a few times a second and without the middle of a flood. It also fires, last, at the end. */
  readonly onProgress = this.progress.event;
  private readonly ending = Promise.withResolvers<JobEnd>();
  readonly ended = this.ending.promise;
  private process: StartedProcess | undefined;
  private readers: Socket[] = [];
  private stopping: { reason: JobEnd; done: Promise<void> } | undefined;
  private readonly decoder = new StringDecoder("utf8");
  private shown = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    readonly id: string,
    readonly title: string,
    readonly sandboxed: boolean,
  ) {}

  async start(
    launcher: Launcher,
    pipes: OutputPipes,
    launch: Launch,
    grant: Grant,
    input: "pipe" | "ignore",
  ): Promise<void> {
    const pipe = await pipes.open(this.receive);
    try {
      this.process = await launcher.start(launch, grant, [input, pipe?.writeEnd ?? "pipe", pipe?.writeEnd ?? "pipe"]);
    } finally {
      if (pipe) closeSync(pipe.writeEnd);
    }
    const { child, exited } = this.process;
    child.stdin?.on("error", () => undefined);
    this.readers = pipe
      ? [pipe.reader]
      : [child.stdout, child.stderr].map((stream) => (stream as Socket).on("data", this.receive));
    void exited.then((code) => this.finish(code));
  }

  get leftChildren(): boolean {
    return this.process?.leftChildren() ?? false;
  }

  /** Settles once nothing that it started is left. */
  get gone(): Promise<void> {
    return this.process?.gone ?? Promise.resolve();
  }

  get sandbox(): StartedProcess["sandbox"] {
    return this.process?.sandbox;
  }

  send(text: string): void {
    this.process?.child.stdin?.write(text);
  }

  /** Ends the whole process tree, also what a finished command left running. */
  async stop(reason: JobEnd = { kind: "stopped" }): Promise<void> {
    this.stopping ??= { reason, done: this.process?.end() ?? Promise.resolve() };
    await this.stopping.done;
    if (this.process) await this.ended;
  }

  /** The output since the last such call. */
  takeOutput(): string {
    const text = excerpt(this.log, this.cursor, this.id);
    this.cursor = this.log.size;
    return text;
  }

  /** Resolves when `reached` is true, the job ends or time is up, and tells whether it was true. */
  async waitUntil(reached: () => boolean | Promise<boolean>, ms: number, signal: AbortSignal): Promise<boolean> {
    const deadline = Date.now() + ms;
    let wake = (): void => undefined;
    const listener = this.onProgress(() => wake());
    const onAbort = (): void => wake();
    signal.addEventListener("abort", onAbort);
    try {
      for (;;) {
        const woken = new Promise<void>((resolve) => (wake = resolve));
        const last = this.end !== undefined || Date.now() >= deadline;
        signal.throwIfAborted();
        if (await reached()) return true;
        if (last) return false;
        const timer = setTimeout(wake, deadline - Date.now());
        await woken;
        clearTimeout(timer);
      }
    } finally {
      void listener.dispose();
      signal.removeEventListener("abort", onAbort);
    }
  }

  /** Tells the listeners now, not at the next interval. */
  readonly flush = (): void => {
    clearTimeout(this.timer);
    this.timer = undefined;
    const from = Math.max(this.shown, this.log.size - liveBytes);
    const text = (from > this.shown ? "\n[…]\n" : "") + this.decoder.write(this.log.bytes(from, this.log.size));
    this.shown = this.log.size;
    this.progress.fire(text);
  };

  dispose(): void {
    clearTimeout(this.timer);
    this.log.dispose();
  }

  private readonly receive = (chunk: Buffer): void => {
    this.log.append(this.filter ? this.filter(chunk) : chunk);
    if (!this.end) this.timer ??= setTimeout(this.flush, liveIntervalMs);
  };

  private async finish(code: number): Promise<void> {
    await Promise.all([...this.readers.map(drained), this.stopping?.done]);
    this.end = this.stopping?.reason ?? { kind: "exited", code };
    this.durationMs = Date.now() - this.startedAt;
    this.flush();
    this.ending.resolve(this.end);
  }
}

/** A child left in the background keeps the pipe open, so the wait for its end is short. */
function drained(reader: Socket): Promise<void> {
  return new Promise((resolve) => {
    if (reader.readableEnded || reader.destroyed) return resolve();
    // On a busy machine the timer may fire before the pipe was polled again; `setImmediate` comes after a poll.
    const timer = setTimeout(() => setImmediate(() => (reader.unref(), resolve())), 50);
    reader.once("end", () => (clearTimeout(timer), resolve()));
  });
}

export function describeEnd(end: JobEnd | undefined): string {
  if (!end) return "Running";
  if (end.kind === "exited") return `Exit code ${end.code}`;
  return end.kind === "stopped" ? "Stopped" : `Timed out after ${end.afterMs / 1000} s and was stopped`;
}
