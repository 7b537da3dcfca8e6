// Together, these settings save a fifth of the processor time of a first build.
import { setFlagsFromString } from "node:v8";

const threshold = "--invocation-count-for-turbofan";

/** For any process that builds an index. Nearly all that a build's heap gains is kept, so early full collections free nothing. */
export const buildingFlags = ["--initial-old-space-size=128"];

/**
 * For a process that stays to answer queries. Each runs its few hundred functions once, so with V8's own threshold
 * they would still be interpreted after thousands of answers. Maglev, which Node has from version 24, compiles them
 * in a fraction of TurboFan's time.
 */
export const servingFlags = (process.config.variables as { v8_enable_maglev?: number }).v8_enable_maglev
  ? ["--invocation-count-for-maglev=20", "--minimum-invocations-after-ic-update=10"]
  : [`${threshold}=40`];

const usualThreshold = process.execArgv.find((flag) => flag.startsWith(threshold)) ?? `${threshold}=3000`;

/**
 * How V8 is set during a large update, and otherwise. Extraction and resolution are much code that each runs briefly,
 * and optimising all of it took a third of a first build's processor time, so only what is really hot is optimised.
 * While every core is at work, sharing a small collection among threads costs more than it saves.
 */
const phases = {
  parsing: `${threshold}=60000 --no-parallel-scavenge --semi-space-growth-factor=16`,
  resolving: "--parallel-scavenge",
  usual: `${usualThreshold} --parallel-scavenge --semi-space-growth-factor=2`,
};

export type Phase = keyof typeof phases;

export function tuneEngine(phase: Phase): void {
  setFlagsFromString(phases[phase]);
}
