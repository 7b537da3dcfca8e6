import { spawn, type ChildProcess } from "node:child_process";
import { existsSync, mkdirSync, rmdirSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { entryScript } from "../base/assets";
import { ripgrepPath } from "../base/ripgrep";
import type { Host } from "../host/host";
import type { Grant } from "../permissions/access";
import { planSandbox, protectedNames, type SandboxPlan } from "../permissions/sandbox/plan";
import type { Workspace } from "../workspace/workspace";
import type { Stdio } from "./stdio";

export type ToSandbox =
  | { kind: "run"; argv: string[]; cwd: string; env: NodeJS.ProcessEnv; plan: SandboxPlan; ripgrep: string }
  | { kind: "answer"; host: string; allowed: boolean };

export interface FromSandbox {
  /** The command wants to connect to this host. */
  host: string;
}

/**
 * Starts programs in the OS sandbox. The library keeps one configuration and one proxy per process, so each program gets
 * a small process of its own around it, and a question about the network is known to come from that program.
 */
export class Sandbox {
  private running = 0;

  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
  ) {}

  async spawn(
    argv: string[],
    options: { cwd: string; env: NodeJS.ProcessEnv; stdio: Stdio },
    grant: Grant,
  ): Promise<ChildProcess> {
    const [plan, ripgrep] = await Promise.all([planSandbox(this.host, this.workspace), ripgrepPath()]);
    const child = spawn(process.execPath, [entryScript("sandbox")], {
      // The library guards its current folder with stand-in files, which must not appear in the workspace.
      cwd: "/dev",
      env: { ...options.env, ELECTRON_RUN_AS_NODE: "1", NODE_OPTIONS: "", CLAUDE_CODE_TMPDIR: os.tmpdir() },
      stdio: [...options.stdio, "ipc"],
      detached: true,
    });
    if (child.pid === undefined) return child;
    this.holdProtectedNames();
    child.once("exit", () => this.releaseProtectedNames());
    const send = (message: ToSandbox): void => void child.send(message, () => undefined);
    child.on("message", async ({ host }: FromSandbox) => {
      send({ kind: "answer", host, allowed: (await grant.mayConnect?.(host)) ?? false });
    });
    send({ kind: "run", argv, cwd: options.cwd, env: { ...options.env, ...writableCaches() }, plan, ripgrep });
    return child;
  }

  /** Linux can protect only what exists. An empty folder holds each missing name, and git does not list it. */
  private holdProtectedNames(): void {
    this.running++;
    for (const folder of this.protectedPaths()) {
      try {
        if (!existsSync(folder)) mkdirSync(folder);
      } catch {
        // Where we cannot create it, neither can the command.
      }
    }
  }

  private releaseProtectedNames(): void {
    if (--this.running > 0) return;
    for (const folder of this.protectedPaths()) {
      try {
        rmdirSync(folder);
      } catch {
        // It has content, so it is the user's.
      }
    }
  }

  private protectedPaths(): string[] {
    if (process.platform !== "linux") return [];
    return this.workspace.roots.flatMap((root) => protectedNames.map((name) => path.join(root.path, name)));
  }
}

/** These tools fail when their cache in the home folder is read-only. */
function writableCaches(): NodeJS.ProcessEnv {
  const folder = path.join(os.tmpdir(), `codebuddy-cache-${process.getuid?.()}`);
  return {
    GOCACHE: path.join(folder, "go"),
    npm_config_cache: path.join(folder, "npm"),
    UV_CACHE_DIR: path.join(folder, "uv"),
  };
}
