import type { Advice } from "../base/errors";
import type { AllowedBy } from "../protocol/audit";
import type { AllowRule } from "../protocol/permissions";
import type { CommandIntent } from "./access";

export interface ApprovalQuestion {
  title: string;
  subject: string;
  reason?: string;
  /** What "always allow" would store. Absent when it is not on offer. */
  rules?: Pick<AllowRule, "kind" | "value">[];
}

export type Verdict = (
  | { kind: "allow"; by: AllowedBy }
  | { kind: "sandbox" }
  | { kind: "ask"; question: ApprovalQuestion }
  | { kind: "deny"; message: string; advice?: Advice }
) & { intent?: CommandIntent };
