import { createContext, Script } from "node:vm";
import { lazy } from "../base/async";

const runner = lazy(() => ({ script: new Script("work()"), context: createContext() }));

/**
 * Runs synchronous work, and gives undefined if it takes longer than `ms`. It is cut off wherever it is, inside a regular
 * expression too, so it must change nothing that outlives it.
 */
export function withinTime<T>(ms: number, work: () => T): { value: T } | undefined {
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
