import { createContext, Script } from "node:vm";
import { lazy } from "../base/async";

const runner = lazy(() => ({ script: new Script("work()"), context: createContext() }));

const attempts = 3;

/** Gives the milliseconds of processor time used since this call. A machine that is busy or asleep adds none. */
export function stopwatch(): () => number {
  const [started, used] = [performance.now(), processorTime()];
  // Where all threads are counted, their sum can run ahead of the clock.
  return () => Math.min(performance.now() - started, processorTime() - used);
}

function processorTime(): number {
  // Node tells one thread's time from 22.19 on.
  const { user, system } = typeof process.threadCpuUsage === "function" ? process.threadCpuUsage() : process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Runs synchronous work, and gives undefined if it takes more than `ms` of processor time. It is cut off wherever it is,
 * inside a regular expression too, and may be begun again, so it must change nothing that outlives it.
 */
export function withinTime<T>(ms: number, work: () => T): { value: T } | undefined {
  const used = stopwatch();
  // Only the wall clock can cut work off. Work that was kept waiting gets another, longer try, but not for ever.
  for (let attempt = 0; attempt < attempts && used() < ms; attempt++) {
    const done = withinWallTime((ms - used()) * 2 ** attempt, work);
    if (done) return done;
  }
  return undefined;
}

function withinWallTime<T>(ms: number, work: () => T): { value: T } | undefined {
  const { script, context } = runner();
  context.work = work;
  try {
    return { value: script.runInContext(context, { timeout: Math.max(1, Math.ceil(ms)) }) as T };
  } catch (error) {
    // The error is of the script's realm, so it is no `Error` of ours.
    if ((error as { code?: unknown } | undefined)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  } finally {
    context.work = undefined;
  }
}
