import { spawn, type ChildProcess, type SpawnOptions } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { statSync } from "node:fs";
import os from "node:os";
import { lazy } from "../base/async";
import { codeOf, messageOf, ToolError } from "../base/errors";
import type { Host } from "../host/host";
import type { Grant } from "../permissions/access";
import type { Workspace } from "../workspace/workspace";
import { userShell } from "./dialects";
import { commandEnvironment } from "./environment";
import { endProcessTree, groupIsAlive } from "./process-tree";
import { Reaper } from "./reaper";
import type { Stdio } from "./stdio";

/** Text for the user's shell, or a program with its arguments. */
export type Launch = ({ command: string } | { argv: string[]; verbatim?: boolean }) & {
  /** Absolute. The workspace's first folder unless given. */
  cwd?: string;
  /** Added to the environment; `undefined` takes a variable away. */
  env?: NodeJS.ProcessEnv;
};

export interface StartedProcess {
  child: ChildProcess;
  /** The exit code; as in a shell, 128 plus its number after a signal. */
  exited: Promise<number>;
  /** Ends it with all that it started. */
  end(): Promise<void>;
  /** Whether it has exited and left something running. */
  leftChildren(): boolean;
}

/** Starts processes, each as a tree of its own, and sees to it that none outlives this one. */
export class Launcher {
  readonly environment = lazy(() => commandEnvironment(this.host.env));
  private readonly treeVariable = `CODEBUDDY_TREE_${randomBytes(6).toString("hex")}`;
  private readonly live = new Set<StartedProcess>();
  private readonly reaper = new Reaper();
  private readonly sandbox = lazy(async () => new (await import("./sandbox")).Sandbox(this.host, this.workspace));
  private started = 0;
  private disposed = false;

  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
  ) {}

  async start(launch: Launch, grant: Grant, stdio: Stdio): Promise<StartedProcess> {
    const cwd = launch.cwd ?? this.workspace.root;
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
      throw new ToolError(`${this.workspace.display(cwd)} is not a folder, so nothing can run in it.`);
    }
    const { argv, verbatim } = "argv" in launch ? launch : this.throughShell(launch.command);
    const id = `${++this.started}.`;
    const env = { ...this.environment(), PWD: cwd, ...launch.env, [this.treeVariable]: id };
    try {
      if (this.disposed) throw new Error("CodeBuddy is closing");
      const child = grant.sandboxed
        ? await (await this.sandbox()).spawn(argv, { cwd, env, stdio }, grant)
        : await spawnProgram(argv, { cwd, env, stdio, windowsVerbatimArguments: verbatim });
      if (child.pid === undefined) throw (await once(child, "error"))[0];
      const started = this.track(child, child.pid, `${this.treeVariable}=${id}`);
      if (this.disposed) await started.end();
      return started;
    } catch (error) {
      const why = { ENOENT: "it is not installed, or not on PATH", E2BIG: "the command is too long; put it in a file" };
      const reason = why[codeOf(error) as keyof typeof why] ?? messageOf(error);
      throw new ToolError(`${argv[0]} could not start: ${reason}.`, { cause: error });
    }
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await Promise.all([...this.live].map((each) => each.end()));
    if (this.started) await endProcessTree(undefined, `${this.treeVariable}=`);
    this.reaper.dispose();
  }

  private throughShell(command: string): { argv: string[]; verbatim?: boolean } {
    const shell = userShell(this.host);
    return { argv: [shell.path, ...shell.commandArguments(command)], verbatim: shell.verbatim };
  }

  private track(child: ChildProcess, pid: number, mark: string): StartedProcess {
    const exited = new Promise<number>((resolve) => {
      child.once("exit", (code, signal) => resolve(code ?? 128 + (signal ? os.constants.signals[signal] : 0)));
    });
    const started: StartedProcess = {
      child,
      exited,
      // Once the group is gone its number may be another program's, and only the mark can be trusted.
      end: () => endProcessTree(this.live.has(started) ? pid : undefined, mark),
      leftChildren: () => child.exitCode !== null && this.live.has(started),
    };
    const forgetWhenGone = (): void => {
      if (groupIsAlive(pid)) return void setTimeout(forgetWhenGone, 500).unref();
      this.live.delete(started);
      this.reaper.forget(pid);
    };
    child
      .on("error", (error) => this.host.log("warn", `Process ${pid}: ${error.message}`))
      .once("exit", forgetWhenGone);
    this.live.add(started);
    this.reaper.watch(pid);
    return started;
  }
}

async function spawnProgram([file = "", ...args]: string[], options: SpawnOptions): Promise<ChildProcess> {
  // Its own session gives it a process group to end, and no terminal to ask a password on.
  if (process.platform !== "win32") return spawn(file, args, { ...options, detached: true });
  // Only cross-spawn starts `npm.cmd` and its kind safely.
  const start = options.windowsVerbatimArguments ? spawn : (await import("cross-spawn")).spawn;
  return start(file, args, { ...options, windowsHide: true });
}
