import path from "node:path";
import type { Protocol } from "devtools-protocol";
import { escapeRegExp } from "../../../base/regexp";
import type { Breakpoint } from "../../../host/debug";
import type { Inspector } from "./inspector";
import { isInsideTry, Script } from "./script";

type Pause = Protocol.Debugger.PausedEvent;
export type StopReason = "breakpoint" | "step" | "pause" | "exception";

export interface DebuggeeEvents {
  stopped(reason: StopReason): void;
  bound(breakpoint: Breakpoint): void;
}

const libraries = ["^node:", String.raw`[\\/]node_modules[\\/]`];
/** Code that an assertion library calls is meant to throw. */
const assertionLibrary = /^node:assert|[\\/]node_modules[\\/](.*[\\/])?(expect|chai|should)[\\/]/;
const handlesRejection = /\brejects\b|\.catch\(/;

/** One Node process under the debugger. */
export class Debuggee {
  pause?: Pause;
  readonly scripts = new Map<string, Script>();
  private breakpoints: Breakpoint[] = [];
  /** V8's ids of the real breakpoints, and of those that only catch a file's first statement. */
  private readonly real = new Set<string>();
  private readonly entries = new Set<string>();
  private readonly prepared = new Set<Script>();
  private expected?: "step" | "pause";
  private lastException?: string;

  constructor(
    readonly inspector: Inspector,
    private readonly isTest: boolean,
    private readonly events: DebuggeeEvents,
  ) {
    inspector.on("Debugger.scriptParsed", (parsed) => this.scripts.set(parsed.scriptId, new Script(parsed)));
    inspector.on("Debugger.paused", (pause) => this.onPause(pause));
    inspector.on("NodeRuntime.waitingForDisconnect", () => inspector.close());
  }

  async begin(breakpoints: Breakpoint[]): Promise<void> {
    await this.inspector.sendAny("NodeRuntime.notifyWhenWaitingForDisconnect", { enabled: true });
    await this.inspector.send("Debugger.enable", {});
    // V8 takes an error for caught when a test runner or Node's own loader catches it, so each one is looked at.
    await this.inspector.send("Debugger.setPauseOnExceptions", { state: "all" });
    await this.setBreakpoints(breakpoints);
    await this.inspector.send("Runtime.runIfWaitingForDebugger");
  }

  /**
   * A line's place in compiled code is known only once that is loaded. So a script that is named like the file is stopped
   * at its first statement, and gets the real breakpoints there.
   */
  async setBreakpoints(breakpoints: Breakpoint[]): Promise<void> {
    for (const breakpointId of [...this.real, ...this.entries])
      await this.inspector.send("Debugger.removeBreakpoint", { breakpointId });
    for (const set of [this.real, this.entries, this.prepared]) set.clear();
    this.breakpoints = breakpoints;
    const names = [...new Set(breakpoints.map(({ file }) => path.parse(file).name))];
    if (!names.length) return;
    const spellings = names.flatMap((name) => [name, encodeURI(name)]).map(escapeRegExp);
    const urlRegex = String.raw`^(?!node:)(?!.*[\\/]node_modules[\\/]).*[\\/](${spellings.join("|")})\.\w+($|\?)`;
    this.entries.add(
      (await this.inspector.send("Debugger.setBreakpointByUrl", { urlRegex, lineNumber: 0, columnNumber: 0 }))
        .breakpointId,
    );
    await this.prepareScripts();
  }

  async resume(how: "resume" | "stepOver" | "stepInto" | "stepOut"): Promise<void> {
    this.pause = undefined;
    this.expected = how === "resume" ? undefined : "step";
    // V8 ignores what is thrown in a blackboxed script, and assertions are, so libraries are skipped only in a step.
    await this.inspector.send("Debugger.setBlackboxPatterns", { patterns: how === "resume" ? [] : libraries });
    await this.inspector.sendAny(`Debugger.${how}`);
  }

  async interrupt(): Promise<void> {
    this.expected = "pause";
    await this.inspector.send("Debugger.pause");
  }

  /** Sets the real breakpoints in the scripts that lack them, and gives their places. */
  private async prepareScripts(): Promise<Protocol.Debugger.Location[]> {
    const places: Protocol.Debugger.Location[] = [];
    for (const script of [...this.scripts.values()].filter((each) => each.isOwn && !this.prepared.has(each))) {
      this.prepared.add(script);
      for (const breakpoint of this.breakpoints) {
        const location = script.locate(breakpoint.file, breakpoint.line);
        const set =
          location &&
          (await this.inspector
            .send("Debugger.setBreakpoint", { location, condition: breakpoint.condition })
            .catch(() => undefined));
        if (!set) continue;
        this.real.add(set.breakpointId);
        if (!breakpoint.condition) places.push(set.actualLocation);
        this.events.bound(breakpoint);
      }
    }
    return places;
  }

  private async onPause(pause: Pause): Promise<void> {
    const reason = await this.reasonFor(pause);
    if (!reason) return this.inspector.send("Debugger.resume", {});
    this.pause = pause;
    this.expected = undefined;
    this.events.stopped(reason);
  }

  private async reasonFor(pause: Pause): Promise<StopReason | undefined> {
    const { reason, hitBreakpoints = [], callFrames } = pause;
    if (reason === "exception" || reason === "promiseRejection")
      return (await this.isFailure(pause)) ? "exception" : undefined;
    if (hitBreakpoints.some((id) => this.real.has(id))) return "breakpoint";
    if (!hitBreakpoints.length) return this.expected ?? "breakpoint";
    const here = JSON.stringify(callFrames[0]?.location);
    return (await this.prepareScripts()).some((place) => JSON.stringify(place) === here) ? "breakpoint" : this.expected;
  }

  /** An error that will end the program or fail the test: the project's code is running, and neither catches nor expects it. */
  private async isFailure({ reason, callFrames, data }: Pause): Promise<boolean> {
    const { description = "", uncaught } = (data ?? {}) as { description?: string; uncaught?: boolean };
    const scriptOf = ({ location }: Protocol.Debugger.CallFrame): Script | undefined =>
      this.scripts.get(location.scriptId);
    const own = callFrames.filter((frame) => scriptOf(frame)?.isOwn);
    const outermost = own.at(-1);
    if (!outermost || (description && description === this.lastException)) return false;
    if (!uncaught) {
      const callers = callFrames.slice(callFrames.indexOf(outermost) + 1);
      const { lineNumber, columnNumber } = outermost.functionLocation ?? {};
      const isLoading =
        !lineNumber &&
        !columnNumber &&
        callers.every((frame) => scriptOf(frame)?.url.startsWith("node:internal/") ?? true);
      const between = callFrames.slice(callFrames.indexOf(own[0]!), callFrames.indexOf(outermost));
      const isMeant = between.some(
        (frame) =>
          assertionLibrary.test(scriptOf(frame)?.url ?? "") || /^(assertThrows|throws)$/.test(frame.functionName),
      );
      const isOwnFault = own[0] === callFrames[0] || /^\w*Assert|expect\(/.test(description);
      if (isMeant || !isOwnFault || !(this.isTest || isLoading)) return false;
      for (const { location } of own) {
        const { scriptSource } = await this.inspector.send("Debugger.getScriptSource", { scriptId: location.scriptId });
        if (reason === "promiseRejection" && handlesRejection.test(scriptSource.split("\n")[location.lineNumber] ?? ""))
          return false;
        if (
          await Promise.resolve()
            .then(() => isInsideTry(scriptSource, location))
            .catch(() => false)
        )
          return false;
      }
    }
    this.lastException = description;
    return true;
  }
}
