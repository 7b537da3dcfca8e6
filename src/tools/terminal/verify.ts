import { z } from "zod";
import { ArgumentError } from "../../base/errors";
import { receiptText } from "../../services/verify/receipt";
import type { Verifier } from "../../services/verify/verifier";
import { defineTool, type ToolContext, type ToolServices } from "../tool";

export const verify = defineTool({
  name: "verify",
  group: "terminal",
  effect: "act",
  description:
    "Check a change with the tests that reach it, and compare failures with the base. Says of each changed function: broke, fixed, passed or unreached. By default, the uncommitted change.",
  input: z.object({
    base: z.string().trim().min(1).optional().describe("A branch or commit, to check all since then"),
    turn: z.string().min(1).optional().describe("A turn's id, to check only its changes"),
    all: z.boolean().optional().describe("Run and measure every test"),
    timeoutMs: z.number().int().min(1).max(86_400_000).optional(),
  }),
  display: { icon: "verified", label: "Verify", subject: ({ base }) => base },
  async access(request, { verifier }: ToolServices<{ verifier: Verifier }>) {
    if (request.base && request.turn) throw new ArgumentError("Give either base or turn, not both.");
    return verifier.access(request);
  },
  async run(request, context: ToolContext<{ verifier: Verifier }>) {
    const deadline = request.timeoutMs && Date.now() + request.timeoutMs;
    const receipt = await context.verifier.verify(request, { ...context, deadline });
    const isError = receipt.verdict === "broke" || receipt.verdict === "not checked";
    return { text: receiptText(receipt), data: receipt, isError };
  },
});
