import { z } from "zod";
import { ToolError } from "../../base/errors";
import { describeEnd } from "../../services/shell/job";
import { sandboxHint } from "../../services/shell/report";
import type { ShellSession } from "../../services/shell/session";
import type { Shell } from "../../services/shell/shell";
import { defineTool, type ToolContext, type ToolOutput, type ToolServices } from "../tool";
import { commandText, folderOf, unsandboxed, waitMs } from "./arguments";

const commandWaitMs = 30_000;

const input = z
  .object({
    action: z.enum(["start", "execute", "read", "terminate"]),
    sessionId: z.string().min(1).max(100).describe("A name of your choice"),
    command: commandText.optional(),
    waitMs: waitMs.describe("How long to wait for the command to end: 30000 for execute, 0 for read"),
    cwd: z.string().optional().describe("For start"),
    unsandboxed,
  })
  .superRefine((args, context) => {
    const fitting = {
      start: ["command", "waitMs", "cwd", "unsandboxed"],
      execute: ["command", "waitMs"],
      read: ["waitMs"],
      terminate: [] as string[],
    };
    for (const name of ["command", "waitMs", "cwd", "unsandboxed"] as const) {
      if (args[name] === undefined || fitting[args.action].includes(name)) continue;
      context.addIssue({ code: "custom", path: [name], message: `does not belong to action ${args.action}` });
    }
    if (args.action === "execute" && !args.command)
      context.addIssue({ code: "custom", path: ["command"], message: "is needed for execute" });
  });

export const manageTerminal = defineTool({
  name: "manage_terminal",
  group: "terminal",
  effect: "act",
  effectOf: ({ action }) => (action === "read" ? "read" : action === "terminate" ? "note" : "act"),
  live: true,
  description: "A shell session that keeps its folder and environment between commands.",
  input,
  display: { icon: "terminal", label: "Terminal", subject: ({ command, action }) => command ?? action },
  paths: ({ cwd }) => [cwd],
  access({ action, sessionId, command, cwd, unsandboxed }, { shell, workspace }: ToolServices<{ shell: Shell }>) {
    if (action === "start") {
      return [
        { kind: "command", command: command ?? "# start a shell session", cwd: folderOf(cwd, workspace), unsandboxed },
      ];
    }
    if (action !== "execute" || !command) return [];
    const session = shell.findSession(sessionId);
    return [{ kind: "command", command, cwd: session?.cwd, unsandboxed: session && !session.job.sandboxed }];
  },
  async run({ action, sessionId, command, waitMs, cwd }, context: ToolContext<{ shell: Shell }>) {
    const { shell, workspace, grant } = context;
    const session =
      action === "start"
        ? await shell.startSession(sessionId, folderOf(cwd, workspace), grant)
        : shell.findSession(sessionId);
    if (!session) throw new ToolError(`There is no session ${sessionId}. Begin it with action start.`);
    if (action === "terminate") await session.job.stop();
    if (command && session.job.end)
      throw new ToolError(`The session ${sessionId} has ended.`, {
        advice: { model: "Begin it again with action start." },
      });
    if (command) await session.execute(command, grant);
    else if (action === "start")
      return `Session ${sessionId} started: ${shell.describe()} in ${workspace.display(session.cwd)}.`;
    await waitForCommand(session, waitMs ?? (command ? commandWaitMs : 0), context, command !== undefined);
    await shell.refreshPorts();
    return report(session, workspace.display(session.cwd), command !== undefined);
  },
});

async function waitForCommand(
  session: ShellSession,
  ms: number,
  { signal, emit }: ToolContext,
  startedIt: boolean,
): Promise<void> {
  const listener = session.job.onProgress(emit);
  try {
    await session.job.waitUntil(() => session.lastCode !== undefined, ms, signal);
  } catch (cancel) {
    if (startedIt) await session.job.stop();
    throw cancel;
  } finally {
    void listener.dispose();
  }
}

function report({ job, lastCode }: ShellSession, cwd: string, startedIt: boolean): ToolOutput {
  const output = job.takeOutput();
  const exitCode = job.end?.kind === "exited" ? job.end.code : (lastCode ?? null);
  let state = `Exit code ${exitCode}. Folder: ${cwd}`;
  if (job.end) state = `${describeEnd(job.end)}. The session has ended.`;
  else if (lastCode === undefined) state = "Still running. Wait with action read and waitMs.";
  return {
    text: [
      output.trimEnd(),
      state,
      ...(job.sandbox?.takeNotes() ?? []),
      job.sandboxed && exitCode ? sandboxHint(output, "start a session") : "",
    ]
      .filter(Boolean)
      .join("\n"),
    data: { output, exitCode, cwd, running: !job.end && lastCode === undefined, ended: job.end !== undefined },
    isError: startedIt && !!exitCode,
  };
}
