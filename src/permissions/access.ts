import type { AllowedBy } from "../protocol/audit";

export type Effect = "read" | "note" | "edit" | "act";

interface Launch {
  /** Absolute. */
  cwd?: string;
  /**
   * It will not run in the OS sandbox, so `auto` asks. Set this unless the shell service starts it under the call's
   * `Grant`.
   */
  unsandboxed?: boolean;
  /** What else a yes covers in `auto`, as a sentence for the question. */
  covers?: string;
}

/** Text for the user's shell or, with `posix`, programs that are written out as a POSIX shell would read them. */
export type CommandAccess = Launch & { kind: "command"; command: string; posix?: boolean };

/** A program started without a shell. It crosses the same command rules. */
export type ProgramAccess = Launch & { kind: "program"; argv: string[] };

/**
 * In `auto`, what makes a question needless: it stays in the sandbox, or the user has approved the session that it is
 * part of. `own-sandbox` holds if the same call's program runs in the sandbox.
 */
export type Cover = "sandbox" | "user";

/** What a call is about to do, beyond its effect, for the gate to judge. */
export type Access =
  | CommandAccess
  | ProgramAccess
  /** A request to an address, which needs approval once per host. */
  | { kind: "host"; url: string; coveredBy?: Cover }
  /** A step in something that has been allowed as a whole, such as a debug session. */
  | { kind: "step"; coveredBy: Cover }
  /** Something that asks in `ask` and `auto` whatever the tool's effect. */
  | { kind: "confirm"; title: string; subject: string; coveredBy?: Cover | "own-sandbox" };

/** What a command's own words say that it will change. Paths are absolute, and a folder stands for all in it. */
export interface CommandIntent {
  writes: string[];
  deletes: string[];
  /** It runs git to change something. */
  runsGit: boolean;
}

/** How an allowed call must run. */
export interface Grant {
  /** Commands run inside the OS sandbox. */
  sandboxed: boolean;
  /** In the sandbox, each write waits until its file is saved for undo. */
  guarded?: boolean;
  allowedBy?: AllowedBy;
  intent?: CommandIntent;
  /** Whether a sandboxed command may connect to this host. It asks the user, once per host. */
  mayConnect?(host: string): Promise<boolean>;
  /** Asks the user about something that has come up while a sandboxed command runs. */
  confirm?(question: { title: string; subject: string; reason: string }): Promise<boolean>;
  /** Added by the checkpoint that the call runs in. */
  recording?: Recording;
}

/** How the processes that a call starts take part in undo. */
export interface Recording {
  /** Paths of which there is no copy, so that the sandbox must not let them be changed. */
  readOnly: string[];
  /** Goes on recording after the call has returned, as for a job. */
  extend(until: Promise<unknown>): void;
  /** Under a guarded grant: answers the write filter that a process holds. Folders above `pinned` paths keep their names. */
  guard?(filter: { pid: number; descriptor: number }, pinned: string[]): Promise<GuardedProcess>;
  /** Under a guarded grant: what a process that an earlier call started does from now on belongs to this call. */
  takeOver?(process: GuardedProcess): Promise<void>;
}

export interface GuardedProcess {
  /** A sentence on each kind of write that was refused since the last call. */
  takeRefusals(): string[];
  /** To be called once it has exited. */
  end(): Promise<void>;
}
