import { z } from "zod";

export const outcomes = ["ok", "error", "denied", "rate_limited", "cached", "cancelled"] as const;

/**
 * Why a call could run: the `user` approved it, a `rule` of theirs covers it, the `mode` asks nothing, it ran in the
 * `sandbox`, or it is `harmless` and needs no approval.
 */
export const allowances = ["user", "rule", "mode", "sandbox", "harmless"] as const;
export type AllowedBy = (typeof allowances)[number];

export const auditRecord = z.looseObject({
  /** ISO 8601. */
  time: z.string(),
  agent: z.string(),
  tool: z.string(),
  args: z.unknown(),
  outcome: z.enum(outcomes),
  durationMs: z.number(),
  allowedBy: z.enum(allowances).optional(),
  conversationId: z.string().optional(),
  turnId: z.string().optional(),
  /** Why a call failed or was refused. */
  reason: z.string().optional(),
});
export type AuditRecord = z.infer<typeof auditRecord>;

/** A record with what its call was about. */
export type AuditRow = AuditRecord & { subject: string };

export const auditQuery = z.object({
  agent: z.string().optional(),
  tool: z.string().optional(),
  outcome: z.enum(outcomes).optional(),
  /** Matches anywhere in a record, in any letter case. */
  text: z.string().optional(),
  limit: z.number().int().positive().optional(),
});
export type AuditQuery = z.infer<typeof auditQuery>;
