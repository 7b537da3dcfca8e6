import { ToolError } from "../../base/errors";
import type { Fix } from "../../protocol/transcript";

/** A part of a request that some servers and models refuse, and that a request can do without. */
export type Feature =
  | "images"
  | "effort"
  | "reasoningSummary"
  | "encryptedReasoning"
  | "thinkingBinding"
  | "eagerInput"
  | "addedTools"
  | "cacheControl"
  | "streamUsage"
  | "responsesApi"
  | "chatApi";

/** A failed model request: one plain sentence, and what can be done about it. */
export class ModelError extends ToolError {
  override name = "ModelError";

  constructor(
    message: string,
    /** `transient` is worth another try; `too_long` a shorter request; `stale_reasoning` one without earlier reasoning. */
    readonly kind: "transient" | "too_long" | "stale_reasoning" | "final",
    readonly fix: Fix,
    readonly details: {
      retryAfterMs?: number;
      contextLimit?: number;
      /** What the provider's words may be objecting to. */
      refused?: Feature[];
      cause?: unknown;
    } = {},
  ) {
    super(message, { cause: details.cause });
  }
}
