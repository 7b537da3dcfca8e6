import { z } from "zod";
import type { outcomes } from "./audit";
import { approvalAnswer, type ApprovalAnswer, type ApprovalRequest } from "./permissions";
import type { Receipt } from "./receipt";
import { reviewDecision } from "./review";

export const image = z.object({ mimeType: z.string(), data: z.string().describe("base64") });
export type Image = z.infer<typeof image>;

/** Context that goes to the model with a message: what an `@` mention or a palette action stands for. */
export const attachment = z.object({ label: z.string(), text: z.string() });
export type Attachment = z.infer<typeof attachment>;

export const userMessage = z.object({
  text: z.string(),
  images: z.array(image).optional(),
  attachments: z.array(attachment).optional(),
  /** The row of the plan that it approves. */
  approvesPlan: z.string().optional(),
  /** The turn completes a change that the user began, so the two are verified together. */
  finishesUserChange: z.boolean().optional(),
});
export type UserMessage = z.infer<typeof userMessage>;

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  cachedTokens: number;
  /** US dollars. Absent when the model's price is not known. */
  cost?: number;
}

/** The share of the input that the provider read from its cache. */
export function cachedPercent({ inputTokens, cachedTokens }: Usage): number {
  return inputTokens ? Math.floor((100 * cachedTokens) / inputTokens) : 0;
}

export interface Task {
  id: string;
  content: string;
  status: "pending" | "in_progress" | "completed";
  priority: "low" | "medium" | "high";
}

export type Outcome = (typeof outcomes)[number];

/** How a tool call is shown. `icon` is a codicon's name. */
export interface CallDisplay {
  icon: string;
  label: string;
  subject: string;
}

/** What the button beside an error does. */
export const fixes = ["set-key", "set-address", "pick-model", "retry"] as const;
export type Fix = (typeof fixes)[number];

/** What going back to before a message takes back. */
export const restoreChoices = ["both", "files", "conversation"] as const;
export type Restored = (typeof restoreChoices)[number];

interface Item {
  id: string;
  turnId: string;
  /** The `task` call whose subagent made this item. */
  parentId?: string;
}

/** `waiting` items are answered with an `Answer` of the same kind; a stop or a crash makes them `cancelled`. */
type Waiting = "waiting" | "answered" | "cancelled";

/** One row of a conversation as a person sees it. */
export type TranscriptItem = Item &
  (
    | { kind: "user"; message: UserMessage; steering?: boolean }
    | { kind: "assistant"; agent: string; text: string; reasoning: string; streaming: boolean }
    | {
        kind: "tool";
        agent: string;
        name: string;
        args: Record<string, unknown>;
        /** Derived from the tool's definition for each view, and never stored. */
        display?: CallDisplay;
        status: "running" | Outcome;
        /** Live output while running, then the result, which is worded for the model. */
        text: string;
        /** Why it failed, for a person. A command or a test that ran and failed has only its output. */
        problem?: string;
        images?: Image[];
        durationMs?: number;
      }
    | { kind: "approval"; request: ApprovalRequest; status: Waiting; answer?: ApprovalAnswer }
    | { kind: "review"; changeSetId: string; label: string; paths: string[]; status: Waiting | "applied" }
    | { kind: "question"; question: string; options: string[]; status: Waiting; answer?: string }
    | {
        kind: "plan";
        /** With the user's edits. */
        text: string;
        /** The last text that the model knows of, once the user has edited it. */
        seenByModel?: string;
        status: Waiting;
        approved?: boolean;
      }
    | { kind: "notice"; level: "info" | "warn" | "error"; text: string; fix?: Fix }
    /** `offered`: the user may start the check. */
    | { kind: "receipt"; status: "offered" | "running" | "cancelled" | "done"; receipt?: Receipt }
    | { kind: "usage"; usage: Usage }
  );

export const answer = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("approval"), answer: approvalAnswer }),
  z.object({ kind: z.literal("review"), decision: reviewDecision }),
  z.object({ kind: z.literal("question"), text: z.string() }),
  z.object({ kind: z.literal("plan"), approved: z.boolean(), text: z.string() }),
]);
export type Answer = z.infer<typeof answer>;

export interface ContextUse {
  /** The model's window, in tokens. */
  limit: number;
  /** What fills it: instructions, tools, messages, tool results. */
  parts: { label: string; tokens: number }[];
}

export interface ConversationSummary {
  id: string;
  title: string;
  /** Milliseconds since 1970. */
  updated: number;
  activity: "idle" | "running" | "waiting";
  /** The folder of the git worktree that it runs in. */
  worktree?: string;
}

/** A subagent that works on after its `task` call has answered. `id` is that call's row. */
export interface BackgroundAgent {
  id: string;
  role: string;
  assignment: string;
}

export interface QueuedMessage {
  id: string;
  message: UserMessage;
  steer?: boolean;
  /** The turn that it waited for did not end well, so it goes only if the user says so. */
  held?: boolean;
}

export interface ConversationState extends ConversationSummary {
  planMode: boolean;
  queued: QueuedMessage[];
  tasks: Task[];
  background: BackgroundAgent[];
  usage: Usage;
  context?: ContextUse;
}

export type ConversationEvent =
  /** A new item, or the new whole of one with the same id. */
  | { type: "item"; item: TranscriptItem }
  /** Text to append to a field of an item. */
  | { type: "delta"; id: string; field: "text" | "reasoning"; text: string }
  | { type: "state"; state: ConversationState }
  /** Items were taken away or put back, so the transcript must be read again. */
  | { type: "reset" };
