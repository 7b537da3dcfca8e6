import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import { abortable } from "../../base/async";
import { messageOf, ToolError } from "../../base/errors";
import type { Breakpoint, DebugConfiguration } from "../../host/debug";
import type { StartedProcess } from "../shell/launcher";
import type { AdapterStreams } from "./adapter-streams";
import type { Adapter } from "./launch-plan";
import { frame, FrameReader } from "./dap-framing";
import { TrackedSession } from "./tracked-session";

const disconnectPatienceMs = 2000;

/** A session with an adapter that CodeBuddy started, where the editor has none or there is no editor. */
export class AdapterSession extends TrackedSession {
  private readonly waiting = new Map<number, PromiseWithResolvers<unknown>>();
  private readonly initialized = Promise.withResolvers<void>();
  private readonly filesWithBreakpoints = new Set<string>();
  private failure: ToolError | undefined;
  private lastSeq = 0;

  constructor(
    private readonly configuration: DebugConfiguration,
    private readonly process: StartedProcess,
    private readonly streams: AdapterStreams,
    changed: () => void,
  ) {
    super(configuration.name, undefined, changed);
    const { child } = process;
    const reader = new FrameReader();
    let errors = "";
    streams.input.on("error", () => undefined); // The exit that caused it is reported.
    child.stderr?.on("data", (chunk) => (errors = (errors + String(chunk)).slice(-500)));
    streams.output.on("data", (chunk: Buffer) => {
      try {
        for (const message of reader.push(chunk)) this.receive(message as Dap.ProtocolMessage);
      } catch (error) {
        this.end(`The debug adapter does not follow the protocol: ${messageOf(error)}.`);
      }
    });
    child.on("close", () => this.end(`The debug adapter has ended. ${errors.trim()}`.trim()));
  }

  /** The adapter answers `launch` only after it has been configured, and asks to be configured only after `launch`. */
  async begin(breakpoints: Breakpoint[], { exceptionFilters = [], failureFunctions = [] }: Adapter): Promise<void> {
    const { configuration } = this;
    await this.request("initialize", {
      clientID: "codebuddy",
      adapterID: configuration.type,
      pathFormat: "path",
      linesStartAt1: true,
      columnsStartAt1: true,
      supportsVariableType: true,
    } satisfies Dap.InitializeRequestArguments);
    const configure = async (): Promise<void> => {
      await this.initialized.promise;
      await this.setBreakpoints(breakpoints);
      if (exceptionFilters.length) await this.request("setExceptionBreakpoints", { filters: exceptionFilters });
      if (failureFunctions.length) await this.request("setFunctionBreakpoints", { breakpoints: failureFunctions });
      await this.request("configurationDone");
    };
    await Promise.all([this.request(configuration.request, configuration), configure()]);
  }

  /** Replaces all of the session's breakpoints. */
  async setBreakpoints(breakpoints: Breakpoint[]): Promise<void> {
    for (const { file } of breakpoints) this.filesWithBreakpoints.add(file);
    for (const path of this.filesWithBreakpoints) {
      const inFile = breakpoints
        .filter(({ file }) => file === path)
        .map(({ line, condition }) => ({ line, condition }));
      await this.request("setBreakpoints", { source: { path }, breakpoints: inFile });
    }
  }

  request<Body>(command: string, args: object = {}): Promise<Body> {
    if (this.failure) return Promise.reject(this.failure);
    const request: Dap.Request = { seq: ++this.lastSeq, type: "request", command, arguments: args };
    const answer = Promise.withResolvers<unknown>();
    this.waiting.set(request.seq, answer);
    this.observe(request);
    this.streams.input.write(frame(request));
    return answer.promise as Promise<Body>;
  }

  async stop(): Promise<void> {
    const goodbye = this.request("disconnect", { terminateDebuggee: this.configuration.request === "launch" });
    await abortable(goodbye, AbortSignal.timeout(disconnectPatienceMs)).catch(() => undefined);
    await this.process.end();
    this.end("The debug session has ended.");
  }

  private receive(message: Dap.ProtocolMessage): void {
    if (message.type === "request") {
      const { seq, command } = message as Dap.Request;
      return void this.streams.input.write(
        frame({ seq: ++this.lastSeq, type: "response", request_seq: seq, command, success: false }),
      );
    }
    this.observe(message);
    if (message.type === "event") {
      const { event } = message as Dap.Event;
      if (event === "initialized") this.initialized.resolve();
      if (event === "terminated") void this.stop();
      return;
    }
    const { request_seq: seq, success, body, message: problem } = message as Dap.Response;
    if (success) this.waiting.get(seq)?.resolve(body);
    else
      this.waiting
        .get(seq)
        ?.reject(new ToolError(body?.error?.format ?? problem ?? "The debug adapter refused the request."));
    this.waiting.delete(seq);
  }

  private end(why: string): void {
    if (this.failure) return;
    this.failure = new ToolError(why);
    for (const answer of this.waiting.values()) answer.reject(this.failure);
    this.markEnded();
    void this.process.end();
  }
}
