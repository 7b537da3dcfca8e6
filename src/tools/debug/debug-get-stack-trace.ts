import { z } from "zod";
import { count } from "../../base/words";
import { stackOf } from "../../services/debug/inspect";
import { describeFrame, isOwnCode } from "../../services/debug/report";
import { defineTool } from "../tool";
import type { DebugContext } from "./arguments";

export const debugGetStackTrace = defineTool({
  name: "debug_get_stack_trace",
  group: "debug",
  effect: "read",
  live: true,
  description: "The call stack of the paused program, with each frame's id.",
  input: z.object({
    threadId: z.number().int().optional(),
    levels: z.number().int().min(1).max(200).default(30),
    libraries: z.boolean().default(false).describe("List frames outside the project too"),
  }),
  display: { icon: "debug-stackframe", label: "Call stack" },
  async run({ threadId, levels, libraries }, { debug, workspace, signal }: DebugContext) {
    const stack = await debug.answered(stackOf(debug.paused(), levels + 1, threadId), signal);
    const frames = stack.slice(0, levels);
    const shown = frames.filter((frame, index) => libraries || index === 0 || isOwnCode(frame, workspace));
    const lines = shown.map((frame) => `frameId ${frame.id}: ${describeFrame(frame, workspace)}`);
    if (shown.length < frames.length) lines.push(`[${count(frames.length - shown.length, "library frame")} left out.]`);
    if (stack.length > levels) lines.push("[The stack goes deeper: raise levels.]");
    return {
      text: lines.join("\n") || "That thread has no frames.",
      data: {
        frames: frames.map(({ id, name, file, sourceName, line }) => ({
          id,
          name,
          path: file ? workspace.display(file) : sourceName,
          line,
        })),
      },
    };
  },
});
