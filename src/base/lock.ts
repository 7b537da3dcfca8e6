import { rmSync, statSync, truncateSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "./errors";
import { Database, isBusy } from "./sqlite";

/*
 * Locks between processes, and between tasks of one process. They are the operating system's file locks, reached
 * through SQLite: one ends the moment its holder dies, and no pause, however long, makes it look abandoned.
 */

export interface Lock {
  release(): void;
}

export class LockTimeoutError extends ToolError {}

const DEFAULT_WAIT_MS = 60_000;

/** Takes the lock on `target`, a path that need not exist, unless someone holds it. */
export function tryLock(target: string): Lock | undefined {
  const file = lockFileOf(target);
  for (;;) {
    const identity = identityOf(file);
    // Nothing is ever written to a lock, so any content is damage.
    if (statSync(file, { throwIfNoEntry: false })?.size) truncateSync(file);
    const database = new Database(file, { timeoutMs: 0 });
    try {
      database.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    } catch (error) {
      database.close();
      if (isBusy(error)) return undefined;
      if (identityOf(file) === identity) throw error;
      continue;
    }
    // The last holder deletes the file, and a lock on a deleted file keeps nobody out.
    if (identity && identityOf(file) === identity) return { release: () => release(database) };
    database.close();
  }
}

/** Runs `work` under the lock on `target`. It waits for the lock until `signal` aborts, by default for a minute. */
export async function withLock<T>(
  target: string,
  work: () => Promise<T> | T,
  signal = AbortSignal.timeout(DEFAULT_WAIT_MS),
): Promise<T> {
  let lock: Lock | undefined;
  for (let pause = 2; !(lock = tryLock(target)); pause = Math.min(pause * 2, 50)) {
    await sleep(pause, undefined, { signal }).catch(() => {
      if ((signal.reason as Error | undefined)?.name !== "TimeoutError") throw signal.reason;
      throw new LockTimeoutError(`Another CodeBuddy window or command is using ${target}. Try again when it is done.`);
    });
  }
  try {
    return await work();
  } finally {
    lock.release();
  }
}

export function isLocked(target: string): boolean {
  if (!identityOf(lockFileOf(target))) return false;
  const lock = tryLock(target);
  lock?.release();
  return !lock;
}

function lockFileOf(target: string): string {
  return path.join(path.dirname(target), `.${path.basename(target)}.lock`);
}

function identityOf(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false, bigint: true });
  return stats && `${stats.ino}:${stats.ctimeNs}`;
}

function release(database: Database): void {
  // Windows deletes no open file, so there the delete comes last and fails if the next holder has opened it.
  if (process.platform === "win32") database.close();
  try {
    rmSync(database.file, { force: true });
  } catch {
    // The file is harmless, and the next holder deletes it.
  } finally {
    database.close();
  }
}
