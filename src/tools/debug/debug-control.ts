import { z } from "zod";
import { reportOf } from "../../services/debug/report";
import { defineTool } from "../tool";
import { stepIn, timeoutMs, type DebugContext, type DebugServices } from "./arguments";

export const debugControl = defineTool({
  name: "debug_control",
  group: "debug",
  effect: "act",
  description:
    "Step, continue, pause or stop the debug session. Answers with the new place, its source and the locals.",
  input: z.object({ action: z.enum(["next", "stepIn", "stepOut", "continue", "pause", "stop"]), timeoutMs }),
  display: { icon: "debug-continue", label: "Debugger", subject: ({ action }) => action },
  access: (_args, { debug }: DebugServices) => stepIn(debug),
  async run({ action, timeoutMs }, { debug, workspace, signal }: DebugContext) {
    const outcome = await (action === "stop" ? debug.stop(signal) : debug.step(action, signal, timeoutMs));
    return debug.answered(reportOf(outcome, workspace), signal);
  },
});
