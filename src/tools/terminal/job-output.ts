import { z } from "zod";
import { patternProblem } from "../../permissions/deny-patterns";
import { matchesInTime } from "../../permissions/timed-match";
import { page } from "../../services/shell/excerpt";
import type { Job } from "../../services/shell/job";
import { plainText } from "../../services/shell/output-log";
import { reportOf } from "../../services/shell/report";
import type { Shell } from "../../services/shell/shell";
import { defineTool, type ToolContext } from "../tool";
import { renamed } from "../translation";
import { jobId, waitMs } from "./arguments";

const patternWaitMs = 30_000;

export const jobOutput = defineTool({
  name: "job_output",
  group: "terminal",
  effect: "read",
  core: true,
  live: true,
  description: "A job's status and new output.",
  input: z.object({
    jobId,
    waitFor: z.string().min(1).max(200).optional().describe("A regex to wait for"),
    waitMs: waitMs.describe("Up to 600000; 30000 with waitFor, else 0"),
    offset: z.number().int().min(0).optional().describe("Reread from this byte"),
  }),
  display: { icon: "output", label: "Job output", subject: ({ jobId }) => jobId },
  aliases: ["bashoutput", "taskoutput"],
  translate: (args) =>
    renamed(args, {
      bash_id: "jobId",
      shell_id: "jobId",
      task_id: "jobId",
      timeout: "waitMs",
      block: undefined,
      filter: undefined,
    }),
  async run({ jobId, waitFor, waitMs, offset }, { shell, signal }: ToolContext<{ shell: Shell }>) {
    const job = shell.job(jobId);
    const limit = waitMs ?? (waitFor ? patternWaitMs : 0);
    const matched = await job.waitUntil(waitFor ? watcher(job, waitFor) : () => false, limit, signal);
    await shell.refreshPorts();
    const { text, data } = reportOf(job, offset === undefined ? job.takeOutput() : page(job.log, offset, job.id));
    const missed =
      waitFor && !matched ? `\nNo new output matched ${waitFor}${job.end ? "" : ` within ${limit / 1000} s`}.` : "";
    return {
      text: `${data.output ? "" : "No new output. "}${text}${missed}`,
      data: { ...data, ...(waitFor && { matched }) },
    };
  },
});

/** Searches the unread output, each part once but for an overlap that catches a match across two parts. */
function watcher({ log, cursor }: Job, pattern: string): () => Promise<boolean> {
  const [step, overlap] = [200_000, 2000];
  let searched = cursor;
  return async () => {
    for (const end = log.size; searched < end;) {
      const from = log.firstKept(Math.max(cursor, searched - overlap));
      const bytes = log.bytes(from, from + step);
      const text = plainText(bytes);
      if (text.includes(pattern) || (!patternProblem(pattern) && (await matchesInTime(pattern, [text])))) return true;
      searched = from + bytes.length > searched ? from + bytes.length : log.firstKept(searched) + overlap;
    }
    return false;
  };
}
