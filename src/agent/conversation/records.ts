import { z } from "zod";
import { isObject } from "../../pipeline/arguments";
import { userMessage, type Task, type TranscriptItem } from "../../protocol/transcript";
import { message } from "../messages";

export const formatVersion = 1;

const usage = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cachedTokens: z.number(),
  cost: z.number().optional(),
});
// Rows are most of a file, and only shown. They are checked without being copied, so that a long conversation opens fast.
const item = z.custom<TranscriptItem>(
  (value) => isObject(value) && [value.id, value.turnId, value.kind].every((field) => typeof field === "string"),
);

export const worktree = z.object({
  folder: z.string(),
  /** The tree or commit that it started from. */
  base: z.string(),
  /** Each time that changes were brought back: the tree from which further ones count, and the turn that wrote them. */
  broughtBack: z.array(z.object({ base: z.string(), turnId: z.string().optional() })).optional(),
  /** What the set-up command made that git ignores. */
  setUpFiles: z.array(z.string()).optional(),
});
export type Worktree = z.infer<typeof worktree>;

/** What a conversation remembers beside its messages. A record holds only the fields that changed. */
const facts = z.object({
  title: z.string(),
  planMode: z.boolean(),
  tasks: z.array(z.custom<Task>()),
  queued: z.array(z.object({ id: z.string(), message: userMessage, steer: z.boolean() })),
  usage,
  /** What had been spent when the user last lifted the spending cap. */
  capBase: z.number(),
  context: z
    .object({ limit: z.number(), parts: z.array(z.object({ label: z.string(), tokens: z.number() })) })
    .optional(),
  worktree: worktree.optional(),
  /** The turn that has begun and not ended. If no process holds the conversation's lock, it was cut off. */
  openTurn: z.string().nullable().optional(),
});
export type Metadata = z.infer<typeof facts>;

/** One line of a conversation's file. Lines are only ever added. */
export const record = z.discriminatedUnion("type", [
  z.object({ type: z.literal("header"), version: z.number() }),
  z.object({ type: z.literal("facts"), facts: facts.partial() }),
  z.object({ type: z.literal("item"), item }),
  z.object({ type: z.literal("update"), id: z.string(), change: z.custom<object>(isObject) }),
  z.object({ type: z.literal("delta"), id: z.string(), field: z.enum(["text", "reasoning"]), text: z.string() }),
  z.object({ type: z.literal("message"), turnId: z.string(), message }),
  /** From here on, the model is shown these messages in place of all before. */
  z.object({ type: z.literal("compaction"), turnId: z.string(), messages: z.array(message) }),
  /** From here on, the model is not shown the results of these calls. */
  z.object({ type: z.literal("mask"), turnId: z.string(), callIds: z.array(z.string()) }),
  /** Hides a turn and all after it, until a `redo`. */
  z.object({ type: z.literal("rewind"), turnId: z.string() }),
  z.object({ type: z.literal("redo") }),
]);
export type LogRecord = z.infer<typeof record>;
