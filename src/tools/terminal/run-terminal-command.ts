import { z } from "zod";
import { reportOf } from "../../services/shell/report";
import type { Shell } from "../../services/shell/shell";
import { defineTool, type ToolContext, type ToolServices } from "../tool";
import { commandText, folderOf, unsandboxed } from "./arguments";
import { asPatch, commandForms, translateCommand } from "./other-harnesses";

/** Long enough to see a job fail at once, which saves the model a call. */
const firstOutputMs = 500;

export const runTerminalCommand = defineTool({
  name: "run_terminal_command",
  group: "terminal",
  effect: "act",
  core: true,
  description: "Run a shell command, with no input. Use background for servers.",
  input: z.object({
    command: commandText,
    background: z.boolean().optional(),
    cwd: z.string().optional(),
    timeoutMs: z.number().int().min(1).max(86_400_000).optional(),
    unsandboxed,
  }),
  display: { icon: "terminal", label: "Run", subject: ({ command }) => command },
  paths: ({ cwd }) => [cwd],
  aliases: ["bash", "shell", "shell_command", "exec_command", "run_shell_command", "execute"],
  translate: translateCommand,
  redirect: asPatch,
  forms: commandForms,
  access: ({ command, cwd, unsandboxed }, { workspace }: ToolServices<{ shell: Shell }>) => [
    { kind: "command", command, cwd: folderOf(cwd, workspace), unsandboxed },
  ],
  async run(
    { command, background, cwd, timeoutMs },
    { shell, workspace, grant, signal, emit }: ToolContext<{ shell: Shell }>,
  ) {
    const launch = { command, cwd: folderOf(cwd, workspace) };
    if (!background) return reportOf(await shell.run(launch, { grant, signal, emit, timeoutMs }));
    const job = await shell.startJob(launch, grant, timeoutMs);
    await job
      .waitUntil(() => false, firstOutputMs, signal)
      .catch(async (cancel: unknown) => {
        await job.stop();
        throw cancel;
      });
    if (job.end) return reportOf(job);
    const report = reportOf(job, "");
    return {
      ...report,
      text: `${report.text} Read it with job_output (jobId, waitFor); end it with job_kill.`,
    };
  },
});
