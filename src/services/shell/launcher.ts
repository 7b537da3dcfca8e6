import { spawn, type ChildProcess, type SpawnOptions } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { statSync } from "node:fs";
import os from "node:os";
import { lazy } from "../../base/async";
import { codeOf, messageOf, ToolError } from "../../base/errors";
import type { Host } from "../../host/host";
import type { Grant } from "../../permissions/access";
import type { Workspace } from "../../workspace/workspace";
import { userShell } from "./dialects";
import { commandEnvironment, withoutCredentials } from "./environment";
import { endProcessTree, groupIsAlive } from "./process-tree";
import { Reaper } from "./reaper";
import type { Sandbox, Sandboxed } from "./sandbox/sandbox";
import { passedVariables } from "./settings";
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
  /** Settles once it has exited with all that it started. */
  gone: Promise<void>;
  sandbox?: Sandboxed;
}

/** Starts processes, each as a tree of its own, and sees to it that none outlives this one. */
export class Launcher {
  readonly environment = lazy(() => commandEnvironment(this.host.env));
  private readonly treeVariable = `CODEBUDDY_TREE_${randomBytes(6).toString("hex")}`;
  private readonly live = new Set<StartedProcess>();
  private readonly reaper = new Reaper();
  private sandbox?: Promise<Sandbox>;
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
    const unasked = grant.sandboxed || grant.allowedBy === "harmless";
    const inherited = unasked
      ? withoutCredentials(this.environment(), this.host.settings.get(passedVariables))
      : this.environment();
    const env = { ...inherited, PWD: cwd, ...launch.env, [this.treeVariable]: id };
    try {
      if (this.disposed) throw new Error("CodeBuddy is closing");
      const sandbox = grant.sandboxed
        ? await (await this.openSandbox()).spawn(argv, { cwd, env, stdio }, grant)
        : undefined;
      const child =
        sandbox?.child ?? (await spawnProgram(argv, { cwd, env, stdio, windowsVerbatimArguments: verbatim }));
      if (child.pid === undefined) throw (await once(child, "error"))[0];
      const started = this.track(child, child.pid, `${this.treeVariable}=${id}`, sandbox);
      if (this.disposed) await started.end();
      return started;
    } catch (error) {
      const why = { ENOENT: "it is not installed, or not on PATH", E2BIG: "the command is too long; put it in a file" };
      const reason = why[codeOf(error) as keyof typeof why] ?? messageOf(error);
      throw new ToolError(`${argv[0]} could not start: ${reason}.`, { cause: error });
    }
  }

  /** The ports on this machine's loopback that lead to servers in the sandbox, as they are now. */
  async sandboxPorts(): Promise<number[]> {
    const ports = (await this.sandbox)?.ports;
    await ports?.refresh();
    return ports?.list().map(({ outside }) => outside) ?? [];
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await Promise.all([...this.live].map((each) => each.end()));
    if (this.started) await endProcessTree(undefined, `${this.treeVariable}=`);
    this.reaper.dispose();
  }

  private openSandbox(): Promise<Sandbox> {
    return (this.sandbox ??= import("./sandbox/sandbox").then(({ Sandbox }) => new Sandbox(this.host, this.workspace)));
  }

  private throughShell(command: string): { argv: string[]; verbatim?: boolean } {
    const shell = userShell(this.host);
    return { argv: [shell.path, ...shell.commandArguments(command)], verbatim: shell.verbatim };
  }

  private track(child: ChildProcess, pid: number, mark: string, sandbox?: Sandboxed): StartedProcess {
    const codeOfExit = (): number => child.exitCode ?? 128 + os.constants.signals[child.signalCode!];
    const ended = sandbox?.closed ?? new Promise<void>((resolve) => child.once("exit", () => resolve()));
    const { promise: gone, resolve: markGone } = Promise.withResolvers<void>();
    let hasExited = false;
    const forgetWhenGone = (): void => {
      // Nothing outlives a Linux sandbox, though its dead may not have been reaped yet.
      if (!(sandbox && process.platform === "linux") && groupIsAlive(pid))
        return void setTimeout(forgetWhenGone, 500).unref();
      this.live.delete(started);
      this.reaper.forget(pid);
      markGone();
    };
    void ended.then(forgetWhenGone);
    const started: StartedProcess = {
      child,
      sandbox,
      gone,
      exited: Promise.race([ended.then(codeOfExit), ...(sandbox ? [sandbox.exitedEarly] : [])]).finally(
        () => (hasExited = true),
      ),
      end: async () => {
        // Once the group is gone its number may be another program's, and only the mark can be trusted.
        await endProcessTree(this.live.has(started) ? pid : undefined, mark);
        await sandbox?.closed;
      },
      leftChildren: () => hasExited && this.live.has(started),
    };
    child.on("error", (error) => this.host.log("warn", `Process ${pid}: ${error.message}`));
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
