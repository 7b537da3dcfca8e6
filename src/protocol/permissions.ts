import { z } from "zod";

export const profiles = ["restricted", "standard", "trusted"] as const;
export type Profile = (typeof profiles)[number];

export const approvalModes = ["ask", "auto", "full"] as const;
export type ApprovalMode = (typeof approvalModes)[number];

export interface PermissionState {
  profile: Profile;
  mode: ApprovalMode;
  /** What the user should know: a rules file that does not parse, no sandbox here, content that awaits confirmation. */
  warnings: string[];
  /** The workspace's permissions.json would loosen the rules, and the user has not confirmed it yet. */
  awaitsConfirmation?: boolean;
}

export interface ApprovalRequest {
  tool: string;
  /** A short question, such as "Run this command?". */
  title: string;
  /** The command, address or arguments, shown verbatim. */
  subject: string;
  /** Why this needs the user. */
  reason?: string;
  /** What "always allow" would cover, such as `npm test`. Absent when it is not on offer. */
  always?: string;
  /** The same as rules. */
  rules?: Pick<AllowRule, "kind" | "value">[];
}

export const approvalAnswer = z.object({
  choice: z.enum(["once", "always", "deny"]),
  reason: z.string().optional(),
});
export type ApprovalAnswer = z.infer<typeof approvalAnswer>;

/** An "always allow" answer, kept for one workspace. */
export const allowRule = z.object({
  id: z.string(),
  /** `command`: a command's first words. `tool`: a tool's name. `mcp`: `server/tool`. `host`: a host name. */
  kind: z.enum(["command", "tool", "mcp", "host"]),
  value: z.string(),
  /** Milliseconds since 1970. */
  created: z.number(),
});
export type AllowRule = z.infer<typeof allowRule>;
