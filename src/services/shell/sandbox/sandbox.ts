import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readlinkSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import os from "node:os";
import path from "node:path";
import { entryScript } from "../../../base/assets";
import { messageOf } from "../../../base/errors";
import { ripgrepPath } from "../../../base/ripgrep";
import type { Host } from "../../../host/host";
import type { Grant, GuardedProcess } from "../../../permissions/access";
import { addPlaceholders, removePlaceholders } from "../../../permissions/sandbox/placeholders";
import { planSandbox, type SandboxPlan } from "../../../permissions/sandbox/plan";
import type { Workspace } from "../../../workspace/workspace";
import type { Stdio } from "../stdio";
import { gitEnvironment } from "./git-environment";
import { withInnerScript } from "./inner-script";
import { SandboxPorts, type PortHost } from "./ports";

export type ToSandbox =
  | {
      kind: "run";
      argv: string[];
      cwd: string;
      env: NodeJS.ProcessEnv;
      plan: SandboxPlan;
      ripgrep: string;
      guarded: boolean;
    }
  | { kind: "answer"; host: string; allowed: boolean }
  /** Whether the write filter is being answered, and if not, why. */
  | { kind: "guarded"; problem?: string };

export type FromSandbox =
  /** The command wants to connect to this host. */
  { kind: "connect"; host: string } | { kind: "filter"; descriptor: number };

/** A program in the sandbox. */
export interface Sandboxed {
  child: ChildProcess;
  /** The program's exit code, if the sandbox outlives it for the sake of what it left in the background. */
  exitedEarly: Promise<number>;
  /** Settles once the sandbox is gone and all that it changed is recorded. */
  closed: Promise<void>;
  /** Makes the ports that it opens reachable from outside, and from other sandboxes. */
  sharePorts(): void;
  /** The same, for a port that is open already. Gives its number outside. */
  sharePort(inside: number): Promise<number>;
  /** What it does from now on belongs to another call. */
  handOver(grant: Grant): Promise<void>;
  /** What the model should know, since the last call: refused writes, and ports that have another number outside. */
  takeNotes(): string[];
}

const isLinux = process.platform === "linux";

/**
 * Starts programs in the OS sandbox. The library keeps one configuration and one proxy per process, so each program gets
 * a small process of its own around it, and a question about the network is known to come from that program.
 */
export class Sandbox {
  readonly ports = new SandboxPorts();
  private running = 0;

  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
  ) {}

  async spawn(
    argv: string[],
    options: { cwd: string; env: NodeJS.ProcessEnv; stdio: Stdio },
    grant: Grant,
  ): Promise<Sandboxed> {
    if (!grant.recording) throw new Error("the call has no checkpoint");
    // The process loads while the workspace is looked through.
    const child = spawn(process.execPath, [entryScript("sandbox")], {
      // The library guards its current folder with stand-in files, which must not appear in the workspace.
      cwd: "/dev",
      env: { ...options.env, ELECTRON_RUN_AS_NODE: "1", NODE_OPTIONS: "", CLAUDE_CODE_TMPDIR: os.tmpdir() },
      stdio: [...options.stdio, "pipe", "ipc"],
      detached: true,
    });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
    const exited = once(child, "exit");
    this.running++;
    addPlaceholders(this.workspace);
    void exited.then(() => --this.running || removePlaceholders(this.workspace));
    try {
      const guarded = grant.guarded ?? false;
      const [plan, ripgrep] = await Promise.all([planSandbox(this.host, this.workspace, guarded), ripgrepPath()]);
      const git = await gitEnvironment(this.workspace, plan, options.env, {
        argv,
        runsGit: grant.intent?.runsGit ?? false,
      });
      plan.hidden = plan.hidden.filter((file) => !this.ports.owns(file));
      plan.readOnly.push(...grant.recording.readOnly.filter((file) => file.isWellFormed()));
      const env = { ...git.env, ...writableCaches() };
      const sandboxed = this.attend(child, exited, plan, grant);
      send(child, {
        kind: "run",
        argv: isLinux ? withInnerScript(argv) : argv,
        cwd: options.cwd,
        env,
        plan,
        ripgrep,
        guarded,
      });
      void exited.then(git.dispose);
      return sandboxed;
    } catch (error) {
      child.kill("SIGKILL");
      throw error;
    }
  }

  /** Answers the sandbox's process for as long as it lives. */
  private attend(child: ChildProcess, exited: Promise<unknown>, plan: SandboxPlan, grant: Grant): Sandboxed {
    let guarding: Promise<GuardedProcess | undefined> | undefined;
    let guard: GuardedProcess | undefined;
    const started = Promise.withResolvers<void>();
    child.on("message", async (message: FromSandbox) => {
      if (message.kind === "connect")
        return send(child, {
          kind: "answer",
          host: message.host,
          allowed: (await grant.mayConnect?.(message.host)) ?? false,
        });
      guarding = grant.recording!.guard!({ pid: child.pid!, descriptor: message.descriptor }, plan.pinned).then(
        (process) => (send(child, { kind: "guarded" }), (guard = process)),
        (error) => void send(child, { kind: "guarded", problem: messageOf(error) }),
      );
      started.resolve();
    });

    const control = (child.stdio[3] as Socket).on("error", () => undefined);
    let inside: number | undefined;
    const member: PortHost = {
      insidePid: () => (inside ??= processInside(child.pid!)),
      order: (line) => void control.write(`${line}\n`),
    };
    const joined = isLinux ? this.ports.join(member) : undefined;
    const toldPorts = new Set<number>();
    return {
      child,
      exitedEarly: new Promise((resolve) =>
        control.once("data", (line: Buffer) => resolve(Number(line.toString()) || 0)),
      ),
      closed: exited.then(async () => {
        for (const file of plan.mustNotAppear) rmSync(file, { force: true });
        await joined;
        this.ports.leave(member);
        await (await guarding)?.end();
      }),
      sharePorts: () => void joined?.then(() => this.ports.serve(member)),
      sharePort: async (port) => {
        await joined;
        this.ports.serve(member);
        await this.ports.refresh();
        return this.ports.list(member).find((shared) => shared.inside === port)?.outside ?? port;
      },
      handOver: async (next) => {
        if (next.recording === grant.recording) return;
        if (grant.guarded) await Promise.race([started.promise, exited]).then(() => guarding);
        grant = { ...grant, mayConnect: next.mayConnect ?? grant.mayConnect };
        if (guard) await next.recording?.takeOver?.(guard);
      },
      takeNotes: () => {
        const moved = this.ports
          .list(member)
          .filter(({ inside, outside }) => inside !== outside && !toldPorts.has(outside));
        for (const { outside } of moved) toldPorts.add(outside);
        const notes = moved.map(
          ({ inside, outside }) =>
            `Port ${inside} is taken on this machine, so the browser and the user reach it at localhost:${outside}.`,
        );
        return [...(guard?.takeRefusals() ?? []), ...notes];
      },
    };
  }
}

function send(child: ChildProcess, message: ToSandbox): void {
  child.send(message, () => undefined);
}

/** The first descendant that has a network of its own. */
function processInside(pid: number): number | undefined {
  try {
    if (readlinkSync(`/proc/${pid}/ns/net`) !== readlinkSync("/proc/self/ns/net")) return pid;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "latin1").split(" ").filter(Boolean);
    return children.map((child) => processInside(Number(child))).find(Boolean);
  } catch {
    return undefined;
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
