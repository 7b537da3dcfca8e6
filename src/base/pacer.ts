import { setImmediate as nextTurn } from "node:timers/promises";

/** To be awaited between units of long work. */
export type Pace = () => Promise<void> | undefined;

/** Lets the event loop take a turn every few milliseconds, and throws once `signal` has aborted. */
export function pacer(signal: AbortSignal): Pace {
  let since = performance.now();
  return () => {
    signal.throwIfAborted();
    if (performance.now() - since < 12) return undefined;
    return nextTurn().then(() => {
      signal.throwIfAborted();
      since = performance.now();
    });
  };
}
