import { randomUUID } from "node:crypto";
import type { Core, IndexCore } from "../app/core";
import type { Caller } from "../host/caller";
import type { Host } from "../host/host";
import { alreadyApproved } from "../host/standing-answers";

/** A number that it gives is the exit code. */
type Work<Opened> = (core: Opened, caller: Caller) => Promise<number | void>;

/** What each command's `register` is given. */
export interface Cli {
  options(): GlobalOptions;
  /** Opens the core on `--workspace`, runs `work`, and closes it. */
  withCore(work: Work<Core>): Promise<void>;
  /** The same with the index alone. */
  withIndex(work: Work<IndexCore>): Promise<void>;
}

export interface GlobalOptions {
  workspace?: string;
  trustWorkspace?: boolean;
}

export const interruptedExitCode = 130;
export const stopSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function createCli(options: () => GlobalOptions & { isIndexProcess?: boolean; askInTerminal?: boolean }): Cli {
  const openHost = async (): Promise<Host> => {
    const { workspace = ".", trustWorkspace = false, isIndexProcess, askInTerminal } = options();
    const { createHeadlessHost } = await import("./headless-host");
    return createHeadlessHost({ workspace, trustWorkspace, env: process.env, isIndexProcess, askInTerminal });
  };
  return {
    options,
    async withCore(work) {
      const [{ createCore }, host] = await Promise.all([import("../app/create-core"), openHost()]);
      await runOn(await createCore(host), work);
    },
    async withIndex(work) {
      const [{ createIndexCore }, host] = await Promise.all([import("../app/create-index-core"), openHost()]);
      await runOn(createIndexCore(host), work);
    },
  };
}

async function runOn<Opened extends IndexCore>(core: Opened, work: Work<Opened>): Promise<void> {
  const stop = new AbortController();
  // The first signal ends the work and its child processes in good order; a second one is not caught.
  for (const signal of stopSignals) process.once(signal, () => stop.abort());
  const caller = {
    agent: "cli",
    conversationId: "cli",
    turnId: randomUUID(),
    user: alreadyApproved,
    signal: stop.signal,
  };
  try {
    process.exitCode = (await work(core, caller)) ?? 0;
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    if (stop.signal.aborted) process.exitCode = interruptedExitCode;
    await core.dispose();
    const roots = stop.signal.aborted ? [] : [...core.index.rootsLackingVectors];
    if (roots.length) (await import("./commands/embed")).embedInBackground(roots);
  }
}

/** Idle connections must not hold a command open, but what was written to a pipe must arrive. */
export async function exit(): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
  process.exit();
}
