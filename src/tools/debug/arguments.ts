import { z } from "zod";
import type { Debugger } from "../../services/debug/debugger";
import type { Access, Cover } from "../../permissions/access";
import type { ToolContext, ToolServices } from "../tool";

export type DebugContext = ToolContext<{ debug: Debugger }>;

export type DebugServices = ToolServices<{ debug: Debugger }>;

export const frameId = z.number().int().optional().describe("From debug_get_stack_trace; the paused frame by default");
export const timeoutMs = z.number().int().min(1).max(600_000).optional().describe("How long to wait for a stop");
export const line = z.number().int().min(1);
export const condition = z.string().min(1).optional();

/** An expression is code that runs inside the program, with the program's rights. */
export function runsCode(
  title: string,
  expressions: (string | undefined)[],
  coveredBy: Cover | "own-sandbox" | undefined,
): Access[] {
  const subject = expressions.filter(Boolean).join("\n");
  return subject ? [{ kind: "confirm", title, subject, coveredBy }] : [];
}

export function stepIn({ stepCover }: Debugger): Access[] {
  return stepCover ? [{ kind: "step", coveredBy: stepCover }] : [];
}
