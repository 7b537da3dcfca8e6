import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import type { Breakpoint, DebugSession } from "../../host/debug";
import { realPath } from "../../workspace/paths";

const keptOutput = 4000;
const inspectorChatter =
  /^(Debugger attached\.|Waiting for the debugger to disconnect\.\.\.|Type 'dlv help'.*|Detaching.*)\s*$/;
const resumingCommands = [
  "continue",
  "next",
  "stepIn",
  "stepOut",
  "stepBack",
  "reverseContinue",
  "restartFrame",
  "goto",
];

/** The file that an adapter's path stands for. In a remote window it arrives as a URI. */
export function sourceFile(source: Dap.Source | undefined): string | undefined {
  const path = source?.path;
  if (!path || path.startsWith("<") || source.sourceReference) return undefined;
  if (!/^[a-z][\w+-]+:\/\//i.test(path)) return realPath(path);
  const local = path.replace(/^vscode-remote:\/\/[^/]*/, "file://");
  return local.startsWith("file:") ? realPath(fileURLToPath(local)) : undefined;
}

/** A session's state, as read from the messages that pass between its adapter and whoever drives it. */
export abstract class TrackedSession implements DebugSession {
  readonly root: TrackedSession;
  stopped: Dap.StoppedEvent["body"] | undefined;
  ended = false;
  exitCode: number | undefined;
  private output = "";
  private dropped = 0;
  private readonly bound = new Map<string, boolean>();
  private readonly breakpointIds = new Map<number, string>();
  private readonly awaitedBreakpoints = new Map<number, string[]>();
  private readonly resumes = new Map<number, Dap.StoppedEvent["body"] | undefined>();

  constructor(
    readonly name: string,
    parent: TrackedSession | undefined,
    private readonly changed: () => void,
  ) {
    this.root = parent?.root ?? this;
  }

  abstract request<Body>(command: string, args?: object): Promise<Body>;
  abstract stop(): Promise<void>;

  takeOutput(): string {
    const text =
      (this.dropped ? `[${this.dropped} earlier characters left out]\n` : "") + stripVTControlCharacters(this.output);
    this.output = "";
    this.dropped = 0;
    return text;
  }

  isBound({ file, line }: Breakpoint): boolean | undefined {
    return this.bound.get(`${file}:${line}`);
  }

  /** Takes each message, in either direction. */
  observe(message: Dap.ProtocolMessage): void {
    if (message.type === "event") this.onEvent(message as Dap.Event);
    else if (message.type === "response") this.onResponse(message as Dap.Response);
    else this.onRequest(message as Dap.Request);
  }

  markEnded(): void {
    this.ended = true;
    this.stopped = undefined;
    this.changed();
  }

  private onRequest({ command, seq, arguments: args }: Dap.Request): void {
    if (resumingCommands.includes(command)) this.resumes.set(seq, this.stopped);
    if (command !== "setBreakpoints") return;
    const { source, breakpoints = [] } = args as Dap.SetBreakpointsArguments;
    this.awaitedBreakpoints.set(
      seq,
      breakpoints.map(({ line }) => `${sourceFile(source)}:${line}`),
    );
  }

  private onResponse({ command, request_seq: seq, success, body }: Dap.Response): void {
    // An adapter need not announce that it resumes, and its next stop may overtake this answer.
    if (success && this.resumes.has(seq) && this.resumes.get(seq) === this.stopped) this.stopped = undefined;
    if (command === "setBreakpoints") {
      const answers = (body as Dap.SetBreakpointsResponse["body"] | undefined)?.breakpoints ?? [];
      this.awaitedBreakpoints.get(seq)?.forEach((place, index) => {
        const { id, verified = false } = answers[index] ?? {};
        if (id !== undefined) this.breakpointIds.set(id, place);
        this.root.bound.set(place, verified || (this.root.bound.get(place) ?? false));
      });
    }
    if (this.resumes.delete(seq) || this.awaitedBreakpoints.delete(seq)) this.changed();
  }

  private onEvent({ event, body }: Dap.Event): void {
    switch (event) {
      case "stopped":
        this.stopped = { ...(body as Dap.StoppedEvent["body"]) };
        return this.changed();
      case "continued": {
        const { threadId, allThreadsContinued } = body as Dap.ContinuedEvent["body"];
        if (allThreadsContinued || threadId === this.stopped?.threadId) this.stopped = undefined;
        return this.changed();
      }
      case "exited":
        this.root.exitCode = (body as Dap.ExitedEvent["body"]).exitCode;
        return;
      case "breakpoint": {
        const { id, verified } = (body as Dap.BreakpointEvent["body"]).breakpoint;
        const place = id === undefined ? undefined : this.breakpointIds.get(id);
        if (place && verified) this.root.bound.set(place, true);
        return;
      }
      case "output":
        return this.root.print(body as Dap.OutputEvent["body"]);
    }
  }

  private print({ category, output }: Dap.OutputEvent["body"]): void {
    if (category === "telemetry" || inspectorChatter.test(output)) return;
    // Delve has no event for it.
    const status = /^Process \d+ has exited with status (-?\d+)/.exec(output)?.[1];
    if (status) return void (this.exitCode = Number(status));
    const all = this.output + output;
    this.dropped += Math.max(0, all.length - keptOutput);
    this.output = all.slice(-keptOutput);
  }
}
