import type { DebugProtocol } from "@vscode/debugprotocol";
import type { Event } from "../base/events";

/** An entry as launch.json holds it. */
export interface DebugConfiguration {
  type: string;
  name: string;
  request: string;
  [key: string]: unknown;
}

export interface Breakpoint {
  /** Absolute. */
  file: string;
  /** Counted from 1. */
  line: number;
  condition?: string;
}

/** One connection to a debug adapter. A program may have several: js-debug stops in a child of the one that was started. */
export interface DebugSession {
  readonly name: string;
  /** The session that was started; this one, unless it is a child. */
  readonly root: DebugSession;
  /** Why it is paused, while it is. Each stop is a new object. */
  readonly stopped: DebugProtocol.StoppedEvent["body"] | undefined;
  readonly ended: boolean;
  /** These three are kept on the root, for it and its children. */
  readonly exitCode: number | undefined;
  /** What the program has printed since the last call. */
  takeOutput(): string;
  /** Whether the adapter has found code for a breakpoint; undefined until it has been told of it. */
  isBound(breakpoint: Breakpoint): boolean | undefined;
  request<Body>(command: string, args?: object): Promise<Body>;
  /** Ends a program that was launched, and lets go of one that was attached to. */
  stop(): Promise<void>;
}

/** The editor's debug sessions. */
export interface DebugHost {
  /** Those that have not ended, the user's own too, oldest first. */
  sessions(): DebugSession[];
  /** The one that the user has selected. */
  activeSession(): DebugSession | undefined;
  /** A session has started, stopped, resumed or ended, or has answered about breakpoints. */
  onDidChange: Event<void>;
  /** Whether an installed extension supplies this type of debugger. */
  supports(type: string): boolean;
  /** The adapter that the Python Debugger extension carries, if that is installed. */
  bundledDebugpyAdapter(): string | undefined;
  start(folder: string, configuration: DebugConfiguration): Promise<DebugSession>;
  /** Until the function that it gives is called, a stop does not move the user's focus. */
  keepFocus(): () => void;
  breakpoints(): Breakpoint[];
  addBreakpoints(breakpoints: Breakpoint[]): void;
  removeBreakpoints(breakpoints: Breakpoint[]): void;
  dispose(): void;
}
