import { z } from "zod";
import { shorten } from "../../base/words";
import { describeEnd } from "../../services/shell/job";
import type { Shell } from "../../services/shell/shell";
import { defineTool, type ToolContext } from "../tool";

export const jobList = defineTool({
  name: "job_list",
  group: "terminal",
  effect: "read",
  live: true,
  description: "List background jobs and terminal sessions.",
  input: z.object({}),
  display: { icon: "server-process", label: "List jobs" },
  run(_args, { shell }: ToolContext<{ shell: Shell }>) {
    const jobs = shell.listJobs().map((job) => ({
      jobId: job.id,
      command: job.title,
      running: !job.end || job.leftChildren,
      status: describeEnd(job.end) + (job.leftChildren ? ", left a process running" : ""),
      unreadBytes: job.log.size - job.cursor,
    }));
    const lines = jobs.map(({ jobId, status, unreadBytes, command }) => {
      return `${jobId}  ${status}${unreadBytes ? ", new output" : ""}  ${shorten(command.replaceAll("\n", " "), 100)}`;
    });
    return { text: lines.join("\n") || "No jobs.", data: { jobs } };
  },
});
