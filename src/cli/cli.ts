import { randomUUID } from "node:crypto";
import type { Core } from "../app/core";
import type { Caller } from "../host/caller";
import { alreadyApproved } from "../host/standing-answers";

/** What each command's `register` is given. */
export interface Cli {
  options(): GlobalOptions;
  /** Opens the core on `--workspace`, runs `work`, and closes it. A number from `work` is the exit code. */
  withCore(work: (core: Core, caller: Caller) => Promise<number | void>): Promise<void>;
}

export interface GlobalOptions {
  workspace?: string;
  trustWorkspace?: boolean;
}

export const interruptedExitCode = 130;
export const stopSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function createCli(options: () => GlobalOptions & { isIndexProcess?: boolean }): Cli {
  return {
    options,
    async withCore(work) {
      const { workspace = ".", trustWorkspace = false, isIndexProcess } = options();
      const [{ createCore }, { createHeadlessHost }] = await Promise.all([
        import("../app/create-core"),
        import("./headless-host"),
      ]);
      const core = await createCore(
        createHeadlessHost({ workspace, trustWorkspace, env: process.env, isIndexProcess }),
      );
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
      }
    },
  };
}

/** Idle connections must not hold a command open, but what was written to a pipe must arrive. */
export async function exit(): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
  process.exit();
}
