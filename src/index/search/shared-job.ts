import { abortable } from "../../base/async";

export type Progress = (done: number, total: number) => void;

/**
 * Catching-up work that stages and queries both ask for. They share one run, and a caller that stops waiting does not
 * stop it.
 */
export class SharedJob {
  private running?: { done: Promise<void>; startedAt: number };
  private readonly listeners = new Set<Progress>();
  private readonly stop = new AbortController();

  constructor(
    private readonly isCurrent: () => boolean,
    private readonly work: (signal: AbortSignal, progress: Progress) => Promise<void>,
  ) {}

  get isDone(): boolean {
    return !this.running && this.isCurrent();
  }

  /** Waits until the work has caught up. */
  async finish(signal: AbortSignal, progress?: Progress): Promise<void> {
    if (progress) this.listeners.add(progress);
    try {
      // A run that was under way may have begun before the latest change.
      if (this.running) await abortable(this.running.done, signal);
      if (!this.isCurrent()) await abortable(this.start().done, signal);
    } finally {
      if (progress) this.listeners.delete(progress);
    }
  }

  /**
   * Waits only while the run is younger than `budgetMs`, so that a long one delays one query and not each of them.
   * True if the work has caught up.
   */
  async finishWithin(budgetMs: number, signal: AbortSignal): Promise<boolean> {
    if (this.isDone) return true;
    const left = Math.ceil(this.start().startedAt + budgetMs - performance.now());
    if (left <= 0) return false;
    return (await withTimeout(left, signal, (limited) => this.finish(limited).then(() => true))) ?? false;
  }

  async close(): Promise<void> {
    this.stop.abort();
    await this.running?.done.catch(() => undefined);
  }

  private start(): { done: Promise<void>; startedAt: number } {
    if (this.running) return this.running;
    this.stop.signal.throwIfAborted();
    const report: Progress = (done, total) => this.listeners.forEach((listener) => listener(done, total));
    const done = this.work(this.stop.signal, report).finally(() => (this.running = undefined));
    done.catch(() => undefined);
    return (this.running = { done, startedAt: performance.now() });
  }
}

/** What `work` gives, or undefined if it takes longer than `ms`. Its signal aborts then. */
export async function withTimeout<T>(
  ms: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T | undefined> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), ms);
  try {
    return await work(AbortSignal.any([signal, late.signal]));
  } catch (error) {
    if (signal.aborted || !late.signal.aborted) throw error;
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}
