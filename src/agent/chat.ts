import type { Event } from "../base/events";
import type { UserChannel } from "../host/caller";
import type { EffortChoice, ModelChoice, ModelStatus } from "../protocol/models";
import type {
  Answer,
  ConversationEvent,
  ConversationState,
  ConversationSummary,
  Restored,
  TranscriptItem,
  UserMessage,
} from "../protocol/transcript";
import type { RestoreOptions } from "../services/changes/contract";
import type { Checkout } from "./environment";

export type TurnEnd = "done" | "stopped" | "paused" | "failed";

/** One conversation, as the sidebar and the command line drive it. */
export interface Conversation {
  readonly id: string;
  readonly state: ConversationState;
  /** Every row so far, with streamed text up to date. */
  readonly items: readonly TranscriptItem[];
  onEvent: Event<ConversationEvent>;
  /** Takes in what another window has added. It costs one look at the file when nothing has changed. */
  refresh(): Promise<void>;
  /**
   * Starts a turn and settles when it ends; it never rejects, since failures become notices. While a turn runs the
   * message waits for the next one, or with `steer` reaches the model before its next step. `/NAME` uses a skill.
   */
  send(message: UserMessage, whileBusy?: "queue" | "steer"): Promise<TurnEnd>;
  unqueue(id: string): void;
  /** Goes on from where the last turn failed, paused or was interrupted, or tries a failed compaction again. */
  retry(): Promise<TurnEnd>;
  /** Ends the model call and the running tools, and settles when the turn has ended. `all` ends background subagents too. */
  stop(what?: "turn" | "all"): Promise<void>;
  stopInBackground(id: string): Promise<void>;
  /** Settles with the last turn's end, once no turn and no subagent is left at work. */
  settled(): Promise<TurnEnd>;
  answer(itemId: string, answer: Answer): void;
  /** Changes a plan that waits. The model is given the new text with the next message. */
  editPlan(itemId: string, text: string): void;
  /** Puts questions to `user` from now on, and not in rows that wait for `answer`. */
  answerThrough(user: UserChannel): void;
  setPlanMode(on: boolean): void;
  /** Replaces the history that the model sees with a summary. */
  compact(): Promise<void>;
  /** Checks the change of the turn that a receipt's row belongs to, and fills that row in. */
  verify(itemId: string): Promise<void>;
  /** Goes back to just before a turn, and gives a sentence on what happened. Editing a message is this, then `send`. */
  restore(turnId: string, what: Restored, confirm?: RestoreOptions["confirm"]): Promise<string>;
  /** Takes back the last `restore`. */
  redo(): Promise<string>;
  /** Offers all that a worktree conversation changed as one review in the main checkout. */
  bringBack(): Promise<void>;
  /** Where it works: in its worktree, or else in the workspace. */
  checkout(): Promise<Checkout>;
}

export interface Conversations {
  /** Newest first; with `query`, those whose title or text holds it. */
  list(query?: string): Promise<ConversationSummary[]>;
  /** Nothing is stored until its first message. */
  create(options?: { worktree?: boolean }): Promise<Conversation>;
  open(id: string): Promise<Conversation>;
  /** A new conversation with all before a message of the user's, or all up to and with an answer. Files are not copied. */
  fork(id: string, itemId: string): Promise<Conversation>;
  rename(id: string, title: string): Promise<void>;
  /** Work in its worktree that was not brought back is deleted only if `confirm` says so. False if it does not. */
  delete(id: string, confirm?: (unmerged: string[]) => Promise<boolean>): Promise<boolean>;
  export(id: string, format: "markdown" | "json"): Promise<string>;
  /** Any open conversation's title or activity changed. */
  onDidChange: Event<ConversationSummary>;
}

export interface Models {
  /** Looks for keys in the environment and for running local servers. */
  status(): Promise<ModelStatus>;
  /** The models that a provider says it has. */
  list(provider: string): Promise<string[]>;
  select(choice: ModelChoice): Promise<void>;
  setEffort(effort: EffortChoice): Promise<void>;
  /** Tries the address and the key first. If that fails it throws, and what was stored before stays. */
  configure(provider: string, values: { apiKey?: string; baseUrl?: string }): Promise<void>;
  removeKey(provider: string): Promise<void>;
  /** Installs, downloads and starts a local model, with progress through the Host, and selects it. */
  startLocal(signal: AbortSignal): Promise<void>;
  /** One answer without tools. Undefined when no model is set up. */
  complete(prompt: string, signal: AbortSignal): Promise<string | undefined>;
  onDidChange: Event<void>;
}
