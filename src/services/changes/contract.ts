import type { Readable } from "node:stream";
import type { Disposable } from "../../base/events";
import type { Caller } from "../../host/caller";
import type { Grant } from "../../permissions/access";
import type { WorkspacePath } from "../../workspace/workspace";

/** One file's part in a change set. Paths are as a model gives them. */
export type FileEdit =
  /**
   * `base` is the text that `text` was derived from, where the caller read the file itself; what has changed since is
   * merged. The file's line endings are kept, and with `style` either more or less than that.
   */
  | { kind: "write"; path: string; text: string; base?: string; style?: WriteStyle }
  /** Exact content of any kind. With `base` (empty for a new file), text is merged and other changed content refused. */
  | { kind: "bytes"; path: string; bytes: Uint8Array; base?: Uint8Array; executable?: boolean }
  /** Refused if the file exists. */
  | { kind: "create"; path: string; text: string }
  /** Derives the new text from the file as it is now, after the set's earlier edits. The result is written as it is. */
  | { kind: "update"; path: string; update(text: string): Rewritten | Promise<Rewritten> }
  /** With `base`, a file that no longer has this content is refused. */
  | { kind: "delete"; path: string; base?: string | Uint8Array }
  | { kind: "move"; path: string; to: string };

/** `match` also keeps the file's indentation and final newline; `verbatim` keeps only its encoding. */
export type WriteStyle = "match" | "verbatim";

export interface Rewritten {
  text: string;
  /** What the model should know about how its edit was read. */
  notes?: string[];
}

export interface ProposalOptions {
  dryRun?: boolean;
  /** Waits for review in every mode. */
  alwaysReview?: boolean;
}

export interface EditOutcome {
  /** The answer for the model: paths changed, what the user rejected and why, and what the observers had to say. */
  text: string;
  changeSetId?: string;
  changed: string[];
  rejected: string[];
}

/** Called just before files (absolute paths) change. What it gives is called just after, and may add to the answer. */
export type EditObserver = (files: string[], signal: AbortSignal) => Promise<() => Promise<string | undefined>>;

/** The one writer. */
export interface Changes {
  /** A file's text, from its unsaved buffer first. With `reader`, later edits are checked against this version. */
  read(file: WorkspacePath, reader?: Caller): Promise<string>;
  /** Validates the edits whole, has them reviewed if the mode says so, and applies all that was accepted or nothing. */
  propose(label: string, edits: FileEdit[], caller: Caller, options?: ProposalOptions): Promise<EditOutcome>;
  observe(observer: EditObserver): Disposable;
}

/** A checkpoint for every turn. */
export interface Checkpoints {
  /** Runs a command's work, which must start its processes under the grant that it is given. What they change joins the caller's turn. */
  track<T>(caller: Caller, grant: Grant, work: (grant: Grant) => Promise<T>): Promise<T>;
  /** Puts files and the repository back as they were before these turns. */
  restore(turnIds: string[], options?: RestoreOptions): Promise<Restore>;
  /** Takes back the last restore: of that conversation, or else of any. */
  redo(conversationId?: string): Promise<Restore>;
  /** The turns that have changes to undo, newest first. */
  list(): Promise<UndoableTurn[]>;
  /** All that is stored of a file (an absolute path), newest first. */
  versionsOf(file: string): Promise<FileVersion[]>;
}

export interface RestoreOptions {
  conversationId?: string;
  /** Asks whether to take back these too: they changed during a command, but their author is not known. The default is no. */
  confirm?(subjects: string[]): Promise<boolean>;
}

export interface Restore {
  /** What happened, in a few sentences. */
  text: string;
  /** False if anything was left as it is. */
  complete: boolean;
  leftUncertain?: boolean;
  /** The last restore had already taken these turns back, so this one left nothing to redo. */
  repeated?: boolean;
}

export interface FileVersion {
  id: string;
  time: number;
  /** The file held this just before or just after the change with this label. */
  side: "before" | "after";
  label: string;
  read(): Readable;
}

export interface UndoableTurn {
  turnId: string;
  /** Milliseconds since 1970. */
  time: number;
  paths: string[];
}
