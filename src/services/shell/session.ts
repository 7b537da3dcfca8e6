import { randomBytes } from "node:crypto";
import { ToolError } from "../../base/errors";
import type { Grant } from "../../permissions/access";
import type { Dialect } from "./dialects";
import type { Job } from "./job";

/** A shell that stays, and so keeps its folder, variables and functions from one command to the next. */
export class ShellSession {
  /** The exit code of the last command; undefined while it runs. */
  lastCode: number | undefined = 0;
  private readonly mark = `codebuddy-done-${randomBytes(8).toString("hex")}:`;
  private finished?: PromiseWithResolvers<void>;
  /** Output that may be the start of the mark. */
  private held = Buffer.alloc(0);

  constructor(
    readonly job: Job,
    private readonly dialect: Dialect,
    public cwd: string,
  ) {
    job.filter = (chunk) => this.withoutMark(chunk);
  }

  async execute(command: string, grant: Grant): Promise<void> {
    if (grant.sandboxed && !this.job.sandboxed) throw new ToolError("This session has no sandbox. Start a new one.");
    if (this.lastCode === undefined) {
      throw new ToolError("This session is still running a command. Wait with action read, or terminate it.");
    }
    this.lastCode = undefined;
    await this.job.sandbox?.handOver(grant);
    this.finished = Promise.withResolvers();
    // What it starts in the background of a sandbox has not been approved, so it is followed to the session's end.
    grant.recording?.extend(this.job.sandboxed ? this.job.gone : Promise.race([this.finished.promise, this.job.gone]));
    this.job.send(this.dialect.sessionLine(command, this.mark));
  }

  private withoutMark(chunk: Buffer): Buffer {
    const bytes = Buffer.concat([this.held, chunk]);
    const start = bytes.indexOf(this.mark);
    const end = start < 0 ? -1 : bytes.indexOf("\n", start);
    if (end < 0) {
      const keep = start < 0 ? bytes.length - this.partialMark(bytes) : start;
      this.held = bytes.subarray(keep);
      return bytes.subarray(0, keep);
    }
    // With `set -x` the shell also echoes the line that prints the mark, which has no code right after it.
    const report = /^(-?\d+) "?(.*?)"?\r?$/s.exec(bytes.toString("utf8", start + this.mark.length, end));
    if (report) {
      this.lastCode = Number(report[1]);
      this.cwd = report[2] ?? this.cwd;
      this.finished?.resolve();
      queueMicrotask(this.job.flush);
    }
    this.held = Buffer.alloc(0);
    return Buffer.concat([bytes.subarray(0, start), this.withoutMark(bytes.subarray(end + 1))]);
  }

  private partialMark(bytes: Buffer): number {
    const ending = bytes.toString("latin1", Math.max(0, bytes.length - this.mark.length));
    for (let length = ending.length; length > 0; length--)
      if (this.mark.startsWith(ending.slice(-length))) return length;
    return 0;
  }
}
