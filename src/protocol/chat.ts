import { z } from "zod";
import { event, request } from "./channel";
import {
  answer,
  fixes,
  image,
  restoreChoices,
  type ConversationEvent,
  type ConversationState,
  type ConversationSummary,
  type TranscriptItem,
} from "./transcript";

const nothing = z.object({});
const inConversation = z.object({ conversationId: z.string() });

/** What the page is told about the conversation that it shows, in order. */
export type FeedUpdate =
  | Exclude<ConversationEvent, { type: "reset" }>
  /** The last items, in place of all that was shown. `hidden` counts those before them. */
  | { type: "snapshot"; state: ConversationState; items: TranscriptItem[]; hidden: number }
  | { type: "earlier"; items: TranscriptItem[]; hidden: number };

export const feedUpdated = event<FeedUpdate[]>("chat.updated");
/** The conversations that are open in this window. */
export const tabsChanged = event<ConversationSummary[]>("chat.tabs");

export type Screen = "chat" | "history" | "models" | "permissions" | "audit" | "memory" | "mcp" | "rules" | "changes";
export const screenRequested = event<Screen>("chat.screen");
/** Adds text to the message being written, and puts the caret there. */
export const draftExtended = event<string>("chat.draft");

/** The page has loaded, and is to be sent a snapshot. */
export const connect = request<void>()("chat.connect", nothing);
export const loadEarlier = request<void>()("chat.earlier", nothing);

export const draft = z.object({ text: z.string(), images: z.array(image) });
export type Draft = z.infer<typeof draft>;

/** Settles once the message is taken, not when its turn ends. */
export const sendMessage = request<void>()("chat.send", draft.extend({ whileBusy: z.enum(["queue", "steer"]) }));
export const rerunMessage = request<void>()(
  "chat.rerun",
  inConversation.extend({ itemId: z.string(), text: z.string(), restoreFiles: z.boolean() }),
);
/** `steer` hands the message to the running turn; `remove` takes it back. */
export const changeQueued = request<void>()(
  "chat.queued",
  inConversation.extend({ id: z.string(), action: z.enum(["steer", "remove"]) }),
);
export const stopTurn = request<void>()("chat.stop", inConversation);
export const stopInBackground = request<void>()("chat.stopInBackground", inConversation.extend({ id: z.string() }));
export const forkConversation = request<void>()("chat.fork", inConversation.extend({ itemId: z.string() }));
export const answerItem = request<void>()("chat.answer", inConversation.extend({ itemId: z.string(), answer }));
export const editPlan = request<void>()(
  "chat.editPlan",
  inConversation.extend({ itemId: z.string(), text: z.string() }),
);
export const setPlanMode = request<void>()("chat.plan", inConversation.extend({ on: z.boolean() }));
export const applyFix = request<void>()("chat.fix", inConversation.extend({ fix: z.enum(fixes) }));
export const restoreTurn = request<void>()(
  "chat.restore",
  inConversation.extend({ turnId: z.string(), what: z.enum(restoreChoices) }),
);
export const redoRestore = request<void>()("chat.redo", inConversation);
export interface RestoreReport {
  conversationId: string;
  text: string;
  stage: "working" | "restored" | "redone" | "failed";
}
/** A restore or a redo has begun or ended. */
export const restoreChanged = event<RestoreReport>("chat.restoreChanged");

/** A command that runs on in the background. */
export interface RunningJob {
  id: number;
  command: string;
}
export const listJobs = request<RunningJob[]>()("jobs.list", nothing);
export const jobsChanged = event<void>("jobs.changed");
export const showJob = request<void>()("jobs.show", z.object({ id: z.number() }));
export const stopJob = request<void>()("jobs.stop", z.object({ id: z.number() }));

export const listConversations = request<ConversationSummary[]>()("chat.list", z.object({ query: z.string() }));
export const showConversation = request<void>()("chat.show", inConversation);
export const closeConversation = request<void>()("chat.close", inConversation);
export const renameConversation = request<void>()(
  "chat.rename",
  inConversation.extend({ title: z.string().trim().min(1) }),
);
export const deleteConversation = request<void>()("chat.delete", inConversation);
export const exportConversation = request<void>()("chat.export", inConversation);

export interface Suggestion {
  /** What replaces the word being typed, with its `@` or `/`. */
  insert: string;
  label: string;
  detail?: string;
  /** A codicon's name. */
  icon: string;
  /** A command that takes nothing more, and so runs when it is picked. */
  runs?: boolean;
}

/** Completes a word that begins with `@` or `/`. */
export const suggest = request<Suggestion[]>()("chat.suggest", z.object({ word: z.string() }));
/** Runs one of the chat's own slash commands, by its name. */
export const runSlashCommand = request<void>()("chat.slash", z.object({ name: z.string() }));

/** For each list of paths, the position of the first that names a file of the workspace, or -1. */
export const findFiles = request<number[]>()("editor.findFiles", z.array(z.array(z.string())));
export const openPlace = request<void>()(
  "editor.open",
  z.object({ path: z.string(), line: z.number().optional(), endLine: z.number().optional() }),
);
export const insertCode = request<void>()("editor.insert", z.object({ code: z.string() }));
