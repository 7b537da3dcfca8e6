import { existsSync } from "node:fs";
import path from "node:path";
import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import * as vscode from "vscode";
import { ToolError } from "../../base/errors";
import { Emitter } from "../../base/events";
import { samePlace } from "../../services/debug/breakpoints";
import { TrackedSession } from "../../services/debug/tracked-session";
import type { Breakpoint, DebugConfiguration, DebugHost, DebugSession } from "../../host/debug";
import { fileOf, uriOf } from "../host/uris";

/** Marks the configurations that the agent starts, since the editor does not say which session a start became. */
const startKey = "__codebuddyStart";

class EditorSession extends TrackedSession {
  constructor(
    readonly native: vscode.DebugSession,
    parent: EditorSession | undefined,
    changed: () => void,
  ) {
    super(native.name, parent, changed);
  }

  async request<Body>(command: string, args?: object): Promise<Body> {
    return (await this.native.customRequest(command, args)) as Body;
  }

  async stop(): Promise<void> {
    await vscode.debug.stopDebugging(this.native);
  }
}

function sourceBreakpoints(): (Breakpoint & { native: vscode.SourceBreakpoint })[] {
  return vscode.debug.breakpoints
    .filter((native) => native instanceof vscode.SourceBreakpoint)
    .map((native) => ({
      native,
      file: fileOf(native.location.uri),
      line: native.location.range.start.line + 1,
      condition: native.condition,
    }));
}

/** js-debug lets an uncaught exception end the program unless the user has ticked a box, and the locals are then gone. */
function pauseOnUncaught(args: Dap.SetExceptionBreakpointsArguments): void {
  if (!args.filterOptions?.some(({ filterId }) => filterId === "uncaught"))
    args.filterOptions = [...(args.filterOptions ?? []), { filterId: "uncaught" }];
}

class EditorDebugHost implements DebugHost {
  private readonly changes = new Emitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly live = new Map<string, EditorSession>();
  private readonly starts = new Map<unknown, EditorSession | undefined>();
  private focusKeepers = 0;
  private readonly listeners = vscode.Disposable.from(
    vscode.debug.registerDebugAdapterTrackerFactory("*", { createDebugAdapterTracker: (native) => this.track(native) }),
    vscode.debug.onDidTerminateDebugSession(({ id }) => {
      const session = this.live.get(id);
      this.live.delete(id);
      session?.markEnded();
    }),
  );

  sessions(): DebugSession[] {
    return [...this.live.values()];
  }

  activeSession(): DebugSession | undefined {
    return this.live.get(vscode.debug.activeDebugSession?.id ?? "");
  }

  supports(type: string): boolean {
    return vscode.extensions.all.some(({ packageJSON }) => {
      const { contributes } = packageJSON as { contributes?: { debuggers?: { type: string }[] } };
      return contributes?.debuggers?.some((offered) => offered.type === type);
    });
  }

  bundledDebugpyAdapter(): string | undefined {
    const folder = vscode.extensions.getExtension("ms-python.debugpy")?.extensionPath;
    return folder && [path.join(folder, "bundled", "libs", "debugpy", "adapter")].find(existsSync);
  }

  async start(folder: string, configuration: DebugConfiguration): Promise<DebugSession> {
    const id = crypto.randomUUID();
    this.starts.set(id, undefined);
    try {
      const options = { suppressDebugView: true, suppressSaveBeforeStart: true };
      const marked = { ...configuration, internalConsoleOptions: "neverOpen", [startKey]: id };
      const started = await vscode.debug.startDebugging(
        vscode.workspace.getWorkspaceFolder(uriOf(folder)),
        marked,
        options,
      );
      const session = this.starts.get(id);
      // A short program may have ended before the editor counts it as started.
      if (session && (started || session.exitCode !== undefined)) return session;
      if (session) this.live.delete(session.native.id);
      throw new ToolError(
        `The editor could not start "${configuration.name}". ${session?.takeOutput().trim() || "Check its program and runtime."}`,
      );
    } finally {
      this.starts.delete(id);
    }
  }

  keepFocus(): () => void {
    this.focusKeepers++;
    return () => void this.focusKeepers--;
  }

  breakpoints(): Breakpoint[] {
    return sourceBreakpoints().flatMap(({ native, ...breakpoint }) =>
      native.enabled && !native.logMessage ? [breakpoint] : [],
    );
  }

  addBreakpoints(breakpoints: Breakpoint[]): void {
    const location = ({ file, line }: Breakpoint): vscode.Location =>
      new vscode.Location(uriOf(file), new vscode.Position(line - 1, 0));
    vscode.debug.addBreakpoints(
      breakpoints.map((breakpoint) => new vscode.SourceBreakpoint(location(breakpoint), true, breakpoint.condition)),
    );
  }

  removeBreakpoints(breakpoints: Breakpoint[]): void {
    const matching = sourceBreakpoints().filter(
      (known) => known.native.enabled && !known.native.logMessage && breakpoints.some((gone) => samePlace(known, gone)),
    );
    vscode.debug.removeBreakpoints(matching.map(({ native }) => native));
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private track(native: vscode.DebugSession): vscode.DebugAdapterTracker {
    const parent = this.live.get(native.parentSession?.id ?? "");
    const session = new EditorSession(native, parent, () => this.changes.fire());
    const { configuration, type } = (session.root as EditorSession).native;
    const start: unknown = configuration[startKey];
    this.live.set(native.id, session);
    if (!parent && this.starts.has(start)) this.starts.set(start, session);
    return {
      onWillReceiveMessage: (message: Dap.Request) => {
        if (start && message.command === "setExceptionBreakpoints" && type === "pwa-node")
          pauseOnUncaught(message.arguments);
        session.observe(message);
      },
      onDidSendMessage: (message: Dap.StoppedEvent) => {
        // The editor would otherwise open the file and put the keyboard there. It reads the message after this.
        if (message.event === "stopped" && this.focusKeepers) message.body.preserveFocusHint = true;
        if (message.type !== "request") session.observe(message);
      },
    };
  }
}

export function createDebugHost(): DebugHost {
  return new EditorDebugHost();
}
