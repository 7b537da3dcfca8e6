import { stripVTControlCharacters } from "node:util";
import { messageOf, ToolError } from "../../base/errors";
import type { HealthCheck } from "../../base/health";
import type { Host } from "../../host/host";
import type { TerminalMirror } from "../../host/terminal";
import type { Access, Grant } from "../../permissions/access";
import { commandLine } from "../../permissions/commands/quoting";
import type { Workspace } from "../../workspace/workspace";
import { userShell, type Dialect } from "./dialects";
import { describeEnd, Job } from "./job";
import { Launcher, type Launch, type StartedProcess } from "./launcher";
import { OutputPipes } from "./output-pipes";
import { ShellSession } from "./session";
import { commandTimeout } from "./settings";

/** A tool's context fits. */
export interface RunOptions {
  grant: Grant;
  signal: AbortSignal;
  /** Is given live output as plain text. */
  emit?(text: string): void;
  timeoutMs?: number;
}

const runningLimit = 32;
const finishedKept = 20;
const liveCharacters = 200_000;

/** Runs the agent's commands as our own child processes. */
export class Shell {
  private readonly launcher: Launcher;
  private readonly pipes = new OutputPipes();
  private readonly jobs = new Map<string, Job>();
  private readonly background = new WeakSet<Job>();
  private readonly mirrors = new WeakMap<Job, TerminalMirror>();
  private readonly sessions = new Map<string, ShellSession>();
  private lastId = 0;

  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
  ) {
    this.launcher = new Launcher(host, workspace);
  }

  get dialect(): Dialect {
    return userShell(this.host);
  }

  /** The real shell's name, for the model. */
  describe(): string {
    try {
      return this.dialect.description;
    } catch (error) {
      return `none. ${messageOf(error)}`;
    }
  }

  /** The environment for anything that the agent starts. It holds no model or search keys. */
  environment(): NodeJS.ProcessEnv {
    return { ...this.launcher.environment() };
  }

  /** Starts a process whose three streams the caller handles, such as a server. It ends with this service at the latest. */
  spawn(launch: Launch, grant: Grant): Promise<StartedProcess> {
    return this.launcher.start(launch, grant, ["pipe", "pipe", "pipe"]);
  }

  /** Runs to the end, a time-out or a cancel, which throws. `reportOf(job)` words the result. */
  async run(launch: Launch, options: RunOptions): Promise<Job> {
    const { signal, timeoutMs = this.host.settings.get(commandTimeout) } = options;
    signal.throwIfAborted();
    const job = await this.begin(this.newJob(launch, options.grant), launch, options.grant, "command");
    let emitted = 0;
    const listener = job.onProgress((text) => {
      if (text && emitted < liveCharacters) options.emit?.(stripVTControlCharacters(text));
      emitted += text.length;
    });
    const cancel = (): void => void job.stop();
    const timer = setTimeout(() => void job.stop({ kind: "timed-out", afterMs: timeoutMs }), timeoutMs);
    signal.addEventListener("abort", cancel);
    if (signal.aborted) cancel();
    await job.ended;
    clearTimeout(timer);
    signal.removeEventListener("abort", cancel);
    void listener.dispose();
    signal.throwIfAborted();
    if (job.leftChildren) this.keepInBackground(job, options.grant);
    return job;
  }

  async startJob(launch: Launch, grant: Grant, timeoutMs?: number): Promise<Job> {
    const job = await this.begin(this.newJob(launch, grant), launch, grant, "job");
    this.keepInBackground(job, grant);
    if (timeoutMs) {
      const timer = setTimeout(() => void job.stop({ kind: "timed-out", afterMs: timeoutMs }), timeoutMs);
      void job.ended.then(() => clearTimeout(timer));
    }
    return job;
  }

  /** Those that were started in the background, or left something there. */
  listJobs(): Job[] {
    return [...this.jobs.values()].filter((job) => this.background.has(job));
  }

  job(id: string): Job {
    const job = this.jobs.get(id) ?? this.jobs.get(`job-${id}`);
    if (job) return job;
    const known = this.listJobs().map((each) => each.id);
    const hint = known.length
      ? `The jobs are ${known.join(", ")}.`
      : "Start one with run_terminal_command and background: true.";
    throw new ToolError(`There is no job ${id}.`, { advice: { model: hint } });
  }

  /** Brings the relays to servers in the sandbox up to date, so that one that has just said it is ready can be reached. */
  async refreshPorts(): Promise<void> {
    await this.launcher.sandboxPorts();
  }

  /** The access that opening an address is. A server in the sandbox needs no approval in `auto`. */
  async accessTo(url: URL): Promise<Access & { kind: "host" }> {
    const isRelayed =
      ["localhost", "127.0.0.1", "[::1]"].includes(url.hostname) &&
      (await this.launcher.sandboxPorts()).includes(Number(url.port || 80));
    return { kind: "host", url: url.href, coveredBy: isRelayed ? "sandbox" : undefined };
  }

  findSession(id: string): ShellSession | undefined {
    return this.sessions.get(id);
  }

  async startSession(id: string, cwd: string, grant: Grant): Promise<ShellSession> {
    const { dialect } = this;
    const existing = this.sessions.get(id);
    if (existing && !existing.job.end)
      throw new ToolError(`The session ${id} is running already.`, { advice: { model: "Use action execute." } });
    const session = new ShellSession(this.newJob({ command: `session ${id}` }, grant), dialect, cwd);
    const launch = { argv: [dialect.path, ...dialect.sessionArguments], verbatim: dialect.verbatim, cwd };
    this.keepInBackground(await this.begin(session.job, launch, grant, "session"), {});
    this.sessions.set(id, session);
    return session;
  }

  async checkHealth(): Promise<HealthCheck[]> {
    try {
      return [{ name: "Shell", status: "ok", detail: `${this.dialect.description} (${this.dialect.path})` }];
    } catch (error) {
      return [{ name: "Shell", status: "broken", detail: messageOf(error) }];
    }
  }

  async dispose(): Promise<void> {
    await this.launcher.dispose();
    for (const job of this.jobs.values()) job.dispose();
    this.pipes.dispose();
  }

  private keepInBackground(job: Job, { recording }: Pick<Grant, "recording">): void {
    this.background.add(job);
    this.mirrors.get(job)?.moveToBackground();
    job.sandbox?.sharePorts();
    recording?.extend(job.gone);
  }

  private newJob(launch: Launch, grant: Grant): Job {
    const finished = [...this.jobs.values()].filter((job) => job.end && !job.leftChildren);
    if (this.jobs.size - finished.length >= runningLimit) {
      throw new ToolError(`${runningLimit} commands are running already.`, {
        advice: { model: "End one with job_kill first.", user: "Stop one first." },
      });
    }
    // Ordinary commands go first, so that a job that failed long ago can still be asked why.
    const oldestFirst = finished.toSorted((a, b) => Number(this.background.has(a)) - Number(this.background.has(b)));
    for (const job of oldestFirst.slice(0, -finishedKept)) {
      job.dispose();
      this.jobs.delete(job.id);
    }
    return new Job(
      `job-${++this.lastId}`,
      "argv" in launch ? commandLine(launch.argv) : launch.command,
      grant.sandboxed,
    );
  }

  private async begin(job: Job, launch: Launch, grant: Grant, kind: "command" | "job" | "session"): Promise<Job> {
    await job.start(this.launcher, this.pipes, launch, grant, kind === "session" ? "pipe" : "ignore");
    this.jobs.set(job.id, job);
    const folderLabel =
      launch.cwd && launch.cwd !== this.workspace.root ? `(${this.workspace.display(launch.cwd)}) ` : "";
    const mirror = this.host.editor?.terminal.mirror(
      folderLabel + job.title,
      () => void job.stop(),
      kind !== "command",
    );
    if (!mirror) return job;
    this.mirrors.set(job, mirror);
    show(job, mirror);
    return job;
  }
}

function show(job: Job, mirror: TerminalMirror): void {
  job.onProgress((text) => text && mirror.write(text));
  void job.ended.then(async (end) => {
    if (job.leftChildren) await job.gone;
    mirror.end(describeEnd(end));
  });
}
