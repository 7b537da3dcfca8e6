import type { ApprovalAnswer, ApprovalRequest } from "../protocol/permissions";
import type { ReviewDecision, ReviewRequest } from "../protocol/review";

/** The person behind a call: a chat, a terminal prompt, or a policy where nobody can be asked. */
export interface UserChannel {
  approve(request: ApprovalRequest, signal: AbortSignal): Promise<ApprovalAnswer>;
  /** Waits for the user to accept or reject a change set that is not applied yet. */
  review(request: ReviewRequest, signal: AbortSignal): Promise<ReviewDecision>;
  /** Lists a change set that was applied without review, to keep or undo. */
  showApplied(request: ReviewRequest): void;
  /** Undefined when nobody can answer. */
  ask(question: string, options: string[], signal: AbortSignal): Promise<string | undefined>;
}

/** A file that an edit is about to change, with the lines that go and those that come. */
export interface PlannedFile {
  file: string;
  before: string;
  after: string;
}

/** Who makes a tool call, and on whose behalf. */
export interface Caller {
  /** `main`, a role's name, `cli`, `mcp` or `editor`. */
  agent: string;
  /** A command line or MCP call counts as a conversation of its own kind. */
  conversationId: string;
  /** One user message and all that follows from it. It is also the id of that turn's checkpoint. */
  turnId: string;
  user: UserChannel;
  signal: AbortSignal;
  /** The call is a model's, in a turn of ours, so what it has read is known. */
  inTurn?: boolean;
  /** Plan mode: whatever the profile, only what `restricted` allows. */
  readOnly?: boolean;
  /** Is shown an edit before its review, and throws to refuse it. */
  checkEdit?(files: PlannedFile[]): Promise<void>;
}
