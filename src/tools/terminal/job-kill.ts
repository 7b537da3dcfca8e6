import { z } from "zod";
import { reportOf } from "../../services/shell/report";
import type { Shell } from "../../services/shell/shell";
import { defineTool, type ToolContext } from "../tool";
import { renamed } from "../translation";
import { jobId } from "./arguments";

export const jobKill = defineTool({
  name: "job_kill",
  group: "terminal",
  effect: "note",
  core: true,
  description: "End a job and its children.",
  input: z.object({ jobId }),
  display: { icon: "debug-stop", label: "Stop job", subject: ({ jobId }) => jobId },
  aliases: ["killshell", "killbash", "taskstop"],
  translate: (args) => renamed(args, { shell_id: "jobId", task_id: "jobId" }),
  async run({ jobId }, { shell }: ToolContext<{ shell: Shell }>) {
    const job = shell.job(jobId);
    await job.stop();
    const { data } = reportOf(job);
    const result =
      data.exitCode === null ? "was stopped" : `had ended with exit code ${data.exitCode}; nothing of it is left`;
    return { text: `${data.output.trimEnd()}\n${job.id} ${result}.`.trimStart(), data };
  },
});
