// A debug adapter for Node, with only what the agent's tools ask for. The editor's own is not published apart from it.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import type { Protocol } from "devtools-protocol";
import type { Breakpoint } from "../../../host/debug";
import { inspectorChatter } from "../inspected-process";
import { Debuggee } from "./debuggee";
import { Inspector } from "./inspector";
import { describeValue } from "./values";

interface Launch {
  cwd: string;
  runtimeExecutable?: string;
  runtimeArgs?: string[];
  program?: string;
  args?: string[];
  env?: Record<string, string | null>;
  isTest?: boolean;
}

/** Runs first in the program and in every Node process below it: opens the inspector, says where, and waits. */
const announce = (port: number): string =>
  `import i from"node:inspector";import n from"node:net";import w from"node:worker_threads";` +
  `if(w.isMainThread&&!i.url()){i.open(0,"127.0.0.1");` +
  `if(await new Promise(r=>n.connect(${port},"127.0.0.1").on("error",()=>r()).end(i.url(),e=>r(!e))))i.waitForDebugger()}`;

/** What a test runner's wrapper or compiler adds to a scope. */
const machinery = /^(__vite_ssr|__vi_|__import_|__name$|__dirname$|__filename$|exports$|require$|module$|jest$)/;

export class NodeAdapter {
  private readonly debuggees = new Map<number, Debuggee>();
  private readonly breakpoints = new Map<string, (Breakpoint & { id: number })[]>();
  /** Frames and objects by the numbers that the client knows them by. */
  private readonly handles: {
    debuggee: Debuggee;
    frame?: Protocol.Debugger.CallFrame;
    objectId?: string;
    isScope?: boolean;
  }[] = [];
  private readonly configured = Promise.withResolvers<void>();
  private child?: ChildProcess;
  private lastId = 0;

  constructor(private readonly emit: (event: string, body?: object) => void) {}

  /** By the command's name. */
  readonly requests = {
    initialize: () => ({ supportsConditionalBreakpoints: true }),
    launch: (launch: Launch) => this.launch(launch),
    setExceptionBreakpoints: () => ({}),
    configurationDone: () => this.configured.resolve(),
    disconnect: () => void this.child?.kill("SIGKILL"),
    setBreakpoints: (args: Dap.SetBreakpointsArguments) => this.setBreakpoints(args),
    threads: () => ({ threads: [...this.debuggees.keys()].reverse().map((id) => ({ id, name: `process ${id}` })) }),
    continue: ({ threadId }: Dap.ContinueArguments) => this.resume(threadId, "resume"),
    next: ({ threadId }: Dap.NextArguments) => this.resume(threadId, "stepOver"),
    stepIn: ({ threadId }: Dap.StepInArguments) => this.resume(threadId, "stepInto"),
    stepOut: ({ threadId }: Dap.StepOutArguments) => this.resume(threadId, "stepOut"),
    pause: ({ threadId }: Dap.PauseArguments) => this.debuggee(threadId).interrupt(),
    stackTrace: ({ threadId, levels }: Dap.StackTraceArguments) => ({
      stackFrames: this.stack(this.debuggee(threadId), levels),
    }),
    scopes: ({ frameId }: Dap.ScopesArguments) => ({ scopes: this.scopes(frameId) }),
    variables: async ({ variablesReference }: Dap.VariablesArguments) => ({
      variables: await this.variables(variablesReference),
    }),
    evaluate: (args: Dap.EvaluateArguments) => this.evaluate(args),
    exceptionInfo: ({ threadId }: Dap.ExceptionInfoArguments) => ({
      exceptionId: this.exceptionIn(this.debuggee(threadId)),
    }),
  };

  private async launch({
    cwd,
    runtimeExecutable = "node",
    runtimeArgs = [],
    program,
    args = [],
    env = {},
    isTest = false,
  }: Launch): Promise<void> {
    this.emit("initialized");
    await this.configured.promise;
    const server = createServer(
      (socket) =>
        void text(socket)
          .then((url) => this.attach(url, isTest))
          .catch(() => undefined),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    const all = Object.fromEntries(
      Object.entries({ ...process.env, ...env }).filter(([, value]) => value !== null),
    ) as NodeJS.ProcessEnv;
    const preload = `--import=data:text/javascript,${encodeURIComponent(announce((server.address() as AddressInfo).port))}`;
    const child = (this.child = spawn(runtimeExecutable, [...runtimeArgs, ...(program ? [program] : []), ...args], {
      cwd,
      env: { ...all, NODE_OPTIONS: `${preload} ${all.NODE_OPTIONS ?? ""}`, ELECTRON_RUN_AS_NODE: undefined },
      stdio: ["ignore", "pipe", "pipe"],
    }));
    for (const stream of [child.stdout, child.stderr])
      stream
        .setEncoding("utf8")
        .on("data", (output: string) => this.emit("output", { output: output.replace(inspectorChatter, "") }));
    await once(child, "spawn");
    child.on("close", (exitCode) => {
      this.emit("exited", { exitCode: exitCode ?? undefined });
      this.emit("terminated");
    });
  }

  private async attach(url: string, isTest: boolean): Promise<void> {
    const threadId = ++this.lastId;
    const inspector = await Inspector.connect(url);
    const debuggee = new Debuggee(inspector, isTest, {
      // One stop is reported at a time. Another process's waits until that one goes on.
      stopped: (reason) => {
        this.stops.push({ reason, threadId });
        if (this.stops.length === 1) this.emit("stopped", this.stops[0]);
      },
      bound: (breakpoint) => this.emit("breakpoint", { breakpoint: { ...breakpoint, verified: true } }),
    });
    this.debuggees.set(threadId, debuggee);
    void inspector.closed.then(() => this.debuggees.delete(threadId));
    await debuggee.begin([...this.breakpoints.values()].flat());
  }

  private readonly stops: Dap.StoppedEvent["body"][] = [];

  private async resume(threadId: number, how: Parameters<Debuggee["resume"]>[0]): Promise<void> {
    this.stops.shift();
    const [next] = this.stops;
    await this.debuggee(threadId).resume(how);
    if (next) this.emit("stopped", next);
  }

  private async setBreakpoints({
    source: { path: file = "" },
    breakpoints = [],
  }: Dap.SetBreakpointsArguments): Promise<object> {
    const own = breakpoints.map(({ line, condition }) => ({ id: ++this.lastId, file, line, condition }));
    this.breakpoints.set(file, own);
    // The client must have the ids before it hears that they are bound.
    setImmediate(() => {
      for (const debuggee of this.debuggees.values())
        debuggee.setBreakpoints([...this.breakpoints.values()].flat()).catch(() => undefined);
    });
    const isLoaded = ({ line }: Breakpoint): boolean =>
      [...this.debuggees.values()].some(({ scripts }) =>
        [...scripts.values()].some((script) => script.isOwn && script.locate(file, line)),
      );
    return { breakpoints: own.map((breakpoint) => ({ id: breakpoint.id, verified: isLoaded(breakpoint) })) };
  }

  private debuggee(threadId: number): Debuggee {
    const found = this.debuggees.get(threadId);
    if (!found) throw new Error(`There is no thread ${threadId}.`);
    return found;
  }

  private handle(id: number): NodeAdapter["handles"][number] {
    const found = this.handles[id - 1];
    if (!found) throw new Error(`There is no frame or value ${id}. Get the stack again.`);
    return found;
  }

  private stack(debuggee: Debuggee, levels?: number): Dap.StackFrame[] {
    return (debuggee.pause?.callFrames ?? []).slice(0, levels).map((frame) => {
      const script = debuggee.scripts.get(frame.location.scriptId);
      const { file, line = 0 } = script?.placeOf(frame.location) ?? {};
      const source = { path: file, name: file ? path.basename(file) : script?.url };
      return {
        id: this.handles.push({ debuggee, frame }),
        name: frame.functionName || "<anonymous>",
        source,
        line,
        column: 1,
      };
    });
  }

  private scopes(frameId: number): Dap.Scope[] {
    const { debuggee, frame } = this.handle(frameId);
    return (frame?.scopeChain ?? []).map(({ type, object: { objectId } }) => ({
      name: type[0]!.toUpperCase() + type.slice(1),
      variablesReference: this.handles.push({ debuggee, objectId, isScope: true }),
      expensive: type === "global",
    }));
  }

  private async variables(reference: number): Promise<Dap.Variable[]> {
    const { debuggee, objectId = "", isScope } = this.handle(reference);
    const { result, privateProperties = [] } = await debuggee.inspector.send("Runtime.getProperties", {
      objectId,
      ownProperties: true,
      generatePreview: true,
    });
    return [...result, ...privateProperties].flatMap(({ name, value }) =>
      value && !(isScope && machinery.test(name)) ? [{ name, ...this.shown(debuggee, value) }] : [],
    );
  }

  private async evaluate({ expression, frameId = 0 }: Dap.EvaluateArguments): Promise<object> {
    const { debuggee, frame } = this.handle(frameId);
    const callFrameId = frame?.callFrameId ?? "";
    const { result, exceptionDetails } = await debuggee.inspector.send("Debugger.evaluateOnCallFrame", {
      callFrameId,
      expression,
      generatePreview: true,
    });
    if (exceptionDetails) throw new Error(describeValue(result).split("\n")[0]);
    const { value, ...rest } = this.shown(debuggee, result);
    return { result: value, ...rest };
  }

  private exceptionIn({ pause }: Debuggee): string {
    const thrown = pause?.data as Protocol.Runtime.RemoteObject | undefined;
    return stripVTControlCharacters(thrown ? describeValue(thrown) : "").replace(/\n\s+at [^]*/, "");
  }

  private shown(debuggee: Debuggee, object: Protocol.Runtime.RemoteObject): Omit<Dap.Variable, "name"> {
    const { objectId, type } = object;
    return {
      value: describeValue(object),
      type,
      variablesReference: objectId ? this.handles.push({ debuggee, objectId }) : 0,
    };
  }
}
