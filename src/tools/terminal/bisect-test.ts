import { z } from "zod";
import { shorten } from "../../base/words";
import type { Verifier } from "../../services/verify/verifier";
import { defineTool, type ToolContext, type ToolServices } from "../tool";

export const bisectTest = defineTool({
  name: "bisect_test",
  group: "terminal",
  effect: "act",
  description:
    "For a failing test that passed earlier, find the turn and the hunk that broke it, in a scratch copy. Gives the patch that undoes only that hunk.",
  input: z.object({ test: z.string().trim().min(1).describe("FILE::NAME, or a test file") }),
  display: { icon: "search", label: "Find the hunk that broke", subject: ({ test }) => test },
  access: ({ test }, { verifier }: ToolServices<{ verifier: Verifier }>) => verifier.bisectAccess(test),
  async run({ test }, context: ToolContext<{ verifier: Verifier }>) {
    const culprit = await context.verifier.bisect(test, { ...context, emit: undefined });
    const { turnId, time, hunks, undo } = culprit;
    const lines = [
      `${test} broke in the turn ${turnId}, of ${new Date(time).toLocaleString()}:`,
      ...hunks.map(({ path, line, diff }) => `${path}:${line}\n${shorten(diff, 2000)}`),
      undo
        ? `The test passes with this patch, which undoes nothing else:\n${undo}`
        : "Later changes stand in the way, so undoing this alone does not make the test pass.",
    ];
    return { text: lines.join("\n"), data: culprit };
  },
});
