import type { Disposable } from "../base/events";
import type { Caller } from "../host/caller";
import type { WorkspacePath } from "../workspace/workspace";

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
  /** Runs a command's work, and adds what it changed in the workspace to the caller's turn. */
  track<T>(caller: Caller, work: () => Promise<T>): Promise<T>;
  /** Puts files back as they were before these turns, and gives a sentence on what happened. */
  restore(turnIds: string[], conversationId?: string): Promise<string>;
  /** Takes back the last restore: of that conversation, or else of any. */
  redo(conversationId?: string): Promise<string>;
  /** The turns that have changes to undo, newest first. */
  list(): Turn[];
}

export interface Turn {
  turnId: string;
  /** Milliseconds since 1970. */
  time: number;
  paths: string[];
}
