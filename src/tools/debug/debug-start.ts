import { z } from "zod";
import { toBreakpoint } from "../../services/debug/breakpoints";
import type { Debugger } from "../../services/debug/debugger";
import { planLaunch } from "../../services/debug/launch-plan";
import { reportOf } from "../../services/debug/report";
import { unsandboxed } from "../terminal/arguments";
import { defineTool, type ToolServices } from "../tool";
import { condition, line, runsCode, timeoutMs } from "./arguments";

const filePath = z.string().min(1);

/** Models also write a breakpoint as `path:line`. */
const breakpoint = z.preprocess((given) => {
  const place = typeof given === "string" ? /^(.+):(\d+)$/.exec(given) : null;
  return place ? { filePath: place[1], line: Number(place[2]) } : given;
}, z.strictObject({ filePath, line, condition }));

export const debugStart = defineTool({
  name: "debug_start",
  group: "debug",
  effect: "act",
  description:
    "Run a program, a test or a launch.json entry in the debugger. It stops at breakpoints, a failed assertion or an uncaught exception, and answers with source and locals.",
  input: z.object({
    program: filePath.optional(),
    args: z.array(z.string()).optional().describe("For program"),
    test: filePath.optional().describe("A test file, or a test's id as its runner prints it"),
    configuration: z.string().min(1).optional().describe("A name in launch.json"),
    breakpoints: z.array(breakpoint).max(100).default([]).describe("For this run"),
    timeoutMs,
    unsandboxed,
  }),
  display: {
    icon: "debug-alt",
    label: "Debug",
    subject: ({ test, program, configuration }) => test ?? program ?? configuration,
  },
  paths: ({ program }) => [program],
  async access({ breakpoints, unsandboxed, ...target }, { host, workspace }: ToolServices<{ debug: Debugger }>) {
    await Promise.all(breakpoints.map((given) => toBreakpoint(given, workspace)));
    const { accesses } = await planLaunch({ ...target, breakpoints }, host, workspace);
    return [
      ...accesses.map((access) => (unsandboxed ? { ...access, unsandboxed } : access)),
      ...runsCode(
        "Run these conditions in the debugged program?",
        breakpoints.map((given) => given.condition),
        "own-sandbox",
      ),
    ];
  },
  async run({ breakpoints, timeoutMs, ...target }, { debug, host, workspace, grant, signal }) {
    const places = await Promise.all(breakpoints.map((given) => toBreakpoint(given, workspace)));
    const outcome = await debug.start(
      await planLaunch({ ...target, breakpoints }, host, workspace),
      places,
      { grant, signal },
      timeoutMs,
    );
    return debug.answered(reportOf(outcome, workspace), signal);
  },
});
