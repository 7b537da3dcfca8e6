import { describeEnd, type Job } from "./job";

export interface JobReport {
  text: string;
  data: {
    jobId: string;
    running: boolean;
    exitCode: number | null;
    timedOut: boolean;
    sandboxed: boolean;
    output: string;
  };
  isError: boolean;
}

const sandboxSigns =
  /read-only file system|EROFS|permission denied|EACCES|EPERM|not permitted|busy|ENOTFOUND|EAI_AGAIN|ECONNREFUSED|resolve host|connect|proxy|\b403\b/i;

/** A job's new output and its state, as a tool answers them. */
export function reportOf(job: Job, output = job.takeOutput()): JobReport {
  const { end, id, sandboxed } = job;
  const exitCode = end?.kind === "exited" ? end.code : null;
  const timedOut = end?.kind === "timed-out";
  const notes = [end ? `${describeEnd(end)}.` : `Running as ${id}.`];
  if (timedOut) notes.push("Give a longer timeoutMs, or background: true for a server or a watcher.");
  if (job.leftChildren) notes.push(`It left a process running; job_kill ${id} ends that.`);
  notes.push(...(job.sandbox?.takeNotes() ?? []));
  if (sandboxed && exitCode) notes.push(sandboxHint(output));
  return {
    text: [output.trimEnd(), notes.join(" ").trim()].filter(Boolean).join("\n"),
    data: { jobId: id, running: !end, exitCode, timedOut, sandboxed, output },
    isError: end !== undefined && exitCode !== 0,
  };
}

/** Empty unless the output of a sandboxed command looks as if the sandbox stopped it. */
export function sandboxHint(output: string, remedy = "repeat it"): string {
  if (output.includes("unsupported file type"))
    return "The sandbox hides a secret file that git tracks. Use git_read or git_ops, or name the files.";
  return sandboxSigns.test(output)
    ? `It ran in the sandbox: no writes outside the workspace or to what undo cannot keep, no secrets or credentials, and only approved hosts. If that is the cause, ${remedy} with unsandboxed: true, which asks the user.`
    : "";
}
