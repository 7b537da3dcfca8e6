import { abortable } from "../../base/async";
import { messageOf, ToolError } from "../../base/errors";
import { Emitter } from "../../base/events";
import type { Breakpoint, DebugConfiguration, DebugHost, DebugSession } from "../../host/debug";
import type { Host } from "../../host/host";
import type { Cover, Grant } from "../../permissions/access";
import type { Shell } from "../shell/shell";
import { AdapterSession } from "./adapter-session";
import { streamsOf } from "./adapter-streams";
import { Breakpoints } from "./breakpoints";
import { currentThread } from "./inspect";
import { inspectedLaunch, InspectedProcess } from "./inspected-process";
import type { LaunchPlan } from "./launch-plan";
import { debugTimeout } from "./settings";
import type { TrackedSession } from "./tracked-session";

export type Outcome =
  | { kind: "paused" | "running"; session: DebugSession }
  | { kind: "ended"; session: DebugSession; unbound: Breakpoint[] };

export type Step = "next" | "stepIn" | "stepOut" | "continue" | "pause";

const startPatienceMs = 90_000;
const answerPatienceMs = 60_000;

/** Drives debug sessions: those that the agent starts, and those that the user has. */
export class Debugger {
  readonly breakpoints: Breakpoints;
  private readonly editor: DebugHost | undefined;
  private readonly changes = new Emitter<void>();
  /** The session that the agent started last, and what to undo when it ends. */
  private started: { session: DebugSession; release(): void; cover?: Cover; program?: InspectedProcess } | undefined;
  /** The sessions in which the user has allowed a step. */
  private readonly steppable = new WeakSet<DebugSession>();
  private programEnded?: Promise<void>;
  private starting = false;

  constructor(
    private readonly host: Host,
    private readonly shell: Pick<Shell, "spawn">,
  ) {
    this.editor = host.editor?.debug;
    this.breakpoints = new Breakpoints(this.editor);
    this.editor?.onDidChange(() => this.changes.fire());
    this.changes.event(() => this.started?.session.ended && this.releaseStarted());
  }

  /** Whether the agent started this session, as opposed to the user. */
  isAgents(session: DebugSession): boolean {
    return this.starting || session.root === this.started?.session;
  }

  /** What makes a question about running code in the present session needless in `auto`. */
  get codeCover(): Cover | undefined {
    return this.started?.cover;
  }

  /** The same for stepping, in any mode. With no session, there is nothing to step through. */
  get stepCover(): Cover | undefined {
    if (this.started || !this.sessions().length) return this.started?.cover ?? "user";
    return this.steppable.has(this.current().root) ? "user" : undefined;
  }

  /** Starts a program, in place of the one that the agent started before, and waits for its first stop or its end. */
  async start(
    plan: LaunchPlan,
    breakpoints: Breakpoint[],
    { grant, signal }: { grant: Grant; signal: AbortSignal },
    timeoutMs?: number,
  ): Promise<Outcome> {
    if (this.starting) throw new ToolError("Another debug session is starting. Wait for it, then try again.");
    this.starting = true;
    try {
      await this.stopStarted();
      const undo = [this.breakpoints.lend(breakpoints), this.editor?.keepFocus()];
      const release = (): void => undo.forEach((step) => step?.());
      const launched = await this.launch(grant.sandboxed ? plan.inSandbox! : plan, grant, signal).catch(
        (error: unknown) => {
          release();
          throw error;
        },
      );
      // A rule that lets the program run says nothing of other code.
      const cover = grant.sandboxed ? "sandbox" : grant.allowedBy === "user" ? "user" : undefined;
      this.started = { ...launched, release, cover };
    } finally {
      this.starting = false;
    }
    const { session } = this.started;
    try {
      const outcome = await this.nextOutcome(session, new Set(), signal, timeoutMs);
      return outcome.kind === "ended"
        ? { ...outcome, unbound: breakpoints.filter((breakpoint) => !session.isBound(breakpoint)) }
        : outcome;
    } finally {
      if (signal.aborted || session.ended) await this.stopStarted();
    }
  }

  /** The session to work on: the agent's own if it has one, else the user's; and of its children the one that is paused. */
  current(): DebugSession {
    const live = this.sessions();
    const active = this.editor?.activeSession();
    const root =
      this.started?.session ??
      (active?.stopped ? active : (live.findLast(({ stopped }) => stopped) ?? active ?? live.at(-1)))?.root;
    if (!root)
      throw new ToolError(`There is no debug session.`, {
        advice: { model: `Start one with debug_start${this.editor ? ", or ask the user to start theirs" : ""}.` },
      });
    const family = live.filter((session) => session.root === root);
    return (
      family.find((session) => session === active && session.stopped) ??
      family.find(({ stopped }) => stopped) ??
      family.at(-1) ??
      root
    );
  }

  paused(): DebugSession {
    const session = this.current();
    if (!session.stopped)
      throw new ToolError(`"${session.root.name}" is running.`, {
        advice: { model: "Pause it with debug_control, or set a breakpoint and continue." },
      });
    return session;
  }

  async step(step: Step, signal: AbortSignal, timeoutMs?: number): Promise<Outcome> {
    const session = step === "pause" || step === "continue" ? this.current() : this.paused();
    const { stopped } = session;
    this.steppable.add(session.root);
    if (step === "pause" && stopped) return { kind: "paused", session };
    const giveFocusBack = this.editor?.keepFocus();
    try {
      if (stopped || step === "pause") {
        const send = async (): Promise<unknown> => session.request(step, { threadId: await currentThread(session) });
        // The program may end before the adapter answers.
        await this.answered(send(), signal).catch((error: unknown) =>
          session.ended ? undefined : Promise.reject(error),
        );
      }
      return await this.nextOutcome(session.root, new Set([stopped]), signal, timeoutMs);
    } finally {
      giveFocusBack?.();
    }
  }

  async stop(signal: AbortSignal): Promise<Outcome> {
    const { root } = this.current();
    // Let go of, it would run on for a moment.
    await this.started?.program?.end();
    await this.answered(root.stop(), signal);
    await this.until(() => root.ended || undefined, answerPatienceMs, signal);
    return root.ended ? { kind: "ended", session: root, unbound: [] } : { kind: "running", session: root };
  }

  /** Waits until the running session has heard of a change to the breakpoints, and gives that session. */
  async breakpointsSent(added: Breakpoint | undefined, signal: AbortSignal): Promise<DebugSession | undefined> {
    if (!this.sessions().length) return undefined;
    const { root } = this.current();
    if (root instanceof AdapterSession) await this.answered(root.setBreakpoints(this.breakpoints.list()), signal);
    else await this.until(() => (added && root.isBound(added)) || undefined, 1500, signal);
    return root;
  }

  /** Bounds the wait for an adapter, which does not answer while the code that it evaluates is stuck. */
  async answered<T>(work: Promise<T>, signal: AbortSignal, timeoutMs = answerPatienceMs): Promise<T> {
    const deadline = AbortSignal.timeout(timeoutMs);
    try {
      return await abortable(work, AbortSignal.any([signal, deadline]));
    } catch (cause) {
      signal.throwIfAborted();
      if (deadline.aborted)
        throw new ToolError(`The debugger did not answer within ${timeoutMs / 1000} s.`, {
          advice: { model: "End the session with debug_control stop." },
        });
      throw cause instanceof ToolError ? cause : new ToolError(messageOf(cause), { cause });
    }
  }

  async dispose(): Promise<void> {
    await abortable(this.stopStarted(), AbortSignal.timeout(3000)).catch(() => undefined);
    this.editor?.dispose();
  }

  private sessions(): DebugSession[] {
    const own = this.started?.session instanceof AdapterSession ? [this.started.session] : [];
    return [...(this.editor?.sessions() ?? []), ...own];
  }

  private async launch(
    { folder, configuration, adapter, inspect }: NonNullable<LaunchPlan["inSandbox"]>,
    grant: Grant,
    signal: AbortSignal,
  ): Promise<{ session: DebugSession; program?: InspectedProcess }> {
    if (adapter) return { session: await this.startAdapter(adapter, folder, configuration, grant, signal) };
    if (!inspect) return { session: await this.startInEditor(folder, configuration, signal) };
    const process = await this.shell.spawn({ ...inspectedLaunch(inspect.argv, inspect.env), cwd: inspect.cwd }, grant);
    grant.recording?.extend(process.gone);
    const program = new InspectedProcess(process);
    try {
      const attaching = await this.answered(program.attaching(configuration), signal, startPatienceMs);
      const session = await this.startInEditor(folder, attaching, signal);
      program.reportTo(session as TrackedSession);
      return { session, program };
    } catch (error) {
      await program.end();
      throw error;
    }
  }

  private startInEditor(folder: string, configuration: DebugConfiguration, signal: AbortSignal): Promise<DebugSession> {
    const starting = this.editor!.start(folder, configuration);
    return this.answered(starting, signal, startPatienceMs).catch((error: unknown) => {
      starting.then((late) => late.stop()).catch(() => undefined);
      throw error;
    });
  }

  private async startAdapter(
    adapter: NonNullable<LaunchPlan["adapter"]>,
    folder: string,
    configuration: DebugConfiguration,
    grant: Grant,
    signal: AbortSignal,
  ): Promise<DebugSession> {
    const process = await this.shell.spawn({ argv: adapter.argv, cwd: folder, env: adapter.env }, grant);
    if (grant.sandboxed) grant.recording?.extend(process.gone);
    const streams = await this.answered(streamsOf(process, adapter.listens), signal, startPatienceMs).catch(
      async (error: unknown) => {
        await process.end();
        throw error;
      },
    );
    const session = new AdapterSession(configuration, process, streams, () => this.changes.fire());
    try {
      await this.answered(session.begin(this.breakpoints.list(), adapter), signal, startPatienceMs);
      return session;
    } catch (cause) {
      await session.stop();
      signal.throwIfAborted();
      const { missing } = adapter;
      // A compiler's errors come as output.
      const problem = missing?.says.test(messageOf(cause))
        ? missing.advice
        : `${messageOf(cause)}\n${session.takeOutput()}`;
      throw new ToolError(problem.trim(), { cause });
    }
  }

  private async nextOutcome(
    root: DebugSession,
    seen: Set<unknown>,
    signal: AbortSignal,
    timeoutMs?: number,
  ): Promise<Outcome> {
    const check = (): Outcome | undefined => {
      if (root.ended) return { kind: "ended", session: root, unbound: [] };
      const session = this.sessions().find((each) => each.root === root && each.stopped && !seen.has(each.stopped));
      return session && { kind: "paused", session };
    };
    const outcome = await this.until(check, timeoutMs ?? this.host.settings.get(debugTimeout), signal);
    if (outcome?.kind === "ended") await (this.started?.program?.endSoon() ?? this.programEnded);
    return outcome ?? { kind: "running", session: root };
  }

  /** What `check` gives, as soon as it gives anything; undefined when the time is up. */
  private async until<T>(check: () => T | undefined, timeoutMs: number, signal: AbortSignal): Promise<T | undefined> {
    const { promise, resolve } = Promise.withResolvers<T | undefined>();
    const look = (): void => {
      const found = check();
      if (found !== undefined) resolve(found);
    };
    const listener = this.changes.event(look);
    const timer = setTimeout(() => resolve(undefined), timeoutMs);
    look();
    return abortable(promise, signal).finally(() => {
      clearTimeout(timer);
      void listener.dispose();
    });
  }

  private async stopStarted(): Promise<void> {
    const session = this.started?.session;
    await this.started?.program?.end();
    if (session && !session.ended) await session.stop();
    this.releaseStarted();
  }

  private releaseStarted(): void {
    const { started } = this;
    this.started = undefined;
    started?.release();
    // A debugger that has only attached leaves the program running when it lets go.
    this.programEnded = started?.program?.endSoon();
  }
}
