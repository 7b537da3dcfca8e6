import { z } from "zod";
import { ToolError } from "../../base/errors";
import { toBreakpoint } from "../../services/debug/breakpoints";
import type { Breakpoint } from "../../host/debug";
import { defineTool } from "../tool";
import { condition, line, runsCode, stepIn, type DebugContext, type DebugServices } from "./arguments";

const input = z.object({
  action: z.enum(["set", "remove", "list"]),
  filePath: z.string().min(1).optional(),
  line: line.optional().describe("Leave out to remove all in the file"),
  condition,
});

async function change(
  { action, filePath, line, condition }: z.infer<typeof input>,
  { debug, workspace }: DebugContext,
): Promise<Breakpoint | undefined> {
  if (!filePath) throw new ToolError(`The action ${action} needs filePath.`);
  if (action === "set") {
    if (!line) throw new ToolError("The action set needs line.");
    const added = await toBreakpoint({ filePath, line, condition }, workspace);
    debug.breakpoints.add([added]);
    return added;
  }
  const { absolute, display } = workspace.resolve(filePath, "read");
  const matching = debug.breakpoints
    .list()
    .filter((known) => known.file === absolute && (!line || known.line === line));
  if (!matching.length)
    throw new ToolError(`There is no breakpoint at ${display}${line ? `:${line}` : ""}. The action list shows them.`);
  debug.breakpoints.remove(matching);
  return undefined;
}

export const debugBreakpoints = defineTool({
  name: "debug_breakpoints",
  group: "debug",
  effect: "read",
  effectOf: ({ action }) => (action === "list" ? "read" : "act"),
  live: true,
  description: "Set, remove or list breakpoints, before or during a debug session.",
  input,
  display: { icon: "debug-breakpoint", label: "Breakpoints", subject: ({ filePath, action }) => filePath ?? action },
  paths: ({ filePath }) => [filePath],
  access: ({ condition }, { debug }: DebugServices) =>
    condition ? runsCode("Run this condition in the debugged program?", [condition], debug.codeCover) : stepIn(debug),
  async run(args, context: DebugContext) {
    const { debug, workspace, signal } = context;
    const stray = Object.entries({
      condition: args.action !== "set" && args.condition,
      line: args.action === "list" && args.line,
    }).find(([, value]) => value);
    if (stray) throw new ToolError(`The action ${args.action} does not take ${stray[0]}.`);
    const session =
      args.action === "list" ? undefined : await debug.breakpointsSent(await change(args, context), signal);
    const only =
      args.action === "list" && args.filePath ? workspace.resolve(args.filePath, "read").absolute : undefined;
    const breakpoints = debug.breakpoints
      .list()
      .filter(({ file }) => !only || file === only)
      .map((known) => ({
        path: workspace.display(known.file),
        line: known.line,
        condition: known.condition,
        bound: session?.isBound(known),
      }));
    const lines = breakpoints.map(
      ({ path, line, condition, bound }) =>
        `${path}:${line}${condition ? ` if ${condition}` : ""}${bound === false ? " (no code loaded there yet)" : ""}`,
    );
    return {
      text: lines.length ? `Breakpoints:\n${lines.join("\n")}` : "There are no breakpoints.",
      data: { breakpoints },
    };
  },
});
