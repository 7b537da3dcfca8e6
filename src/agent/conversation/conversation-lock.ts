import { ToolError } from "../../base/errors";
import { LockTimeoutError, withLock } from "../../base/lock";
import type { Journal } from "./journal";

const lockWaitMs = 2000;

/**
 * Two windows may show one conversation, but only one at a time works in it. Within a window, a turn and the subagents
 * in the background share the lock.
 */
export class ConversationLock {
  private held?: { acquired: Promise<void>; release(): void; released: Promise<unknown>; holders: number };

  constructor(private readonly journal: Journal) {}

  async run<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const held = (this.held ??= this.acquire(signal));
    held.holders++;
    try {
      await held.acquired;
      return await work();
    } finally {
      if (--held.holders === 0) {
        this.held = undefined;
        held.release();
        await held.released;
      }
    }
  }

  private acquire(signal?: AbortSignal): NonNullable<ConversationLock["held"]> {
    const patience = AbortSignal.any([AbortSignal.timeout(lockWaitMs), ...(signal ? [signal] : [])]);
    const [acquired, done] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const hold = async (): Promise<void> => {
      this.journal.isLockedHere = true;
      try {
        await this.journal.reloadIfChanged();
        acquired.resolve();
        await done.promise;
      } finally {
        this.journal.isLockedHere = false;
      }
    };
    const released = withLock(this.journal.file, hold, patience).catch((cause: unknown) => {
      const busy = new ToolError("This conversation is running in another window. Stop it there, or start a new one.", {
        cause,
      });
      acquired.reject(cause instanceof LockTimeoutError ? busy : cause);
    });
    return { acquired: acquired.promise, release: done.resolve, released, holders: 0 };
  }
}
