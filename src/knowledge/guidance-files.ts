import { readdir, readFile, stat } from "node:fs/promises";
import { isMissing, messageOf } from "../base/errors";
import { splitLines } from "../base/lines";
import { decodeText, isBinary } from "../base/text";
import type { Workspace } from "../workspace/workspace";

const maxBytes = 1024 * 1024;

/** Reads the files that instruct the agent. One that cannot be used is reported once, and the rest go on. */
export class GuidanceFiles {
  private readonly reported = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly warn: (message: string) => void,
  ) {}

  report(problem: string): void {
    if (!this.reported.has(problem)) this.warn(problem);
    this.reported.add(problem);
  }

  name(file: string): string {
    return this.workspace.display(file);
  }

  /** The text with `\n` line endings. A workspace's file is read by the workspace's rules, so no link leads to a secret. */
  async read(file: string, owner: "workspace" | "user" = "workspace"): Promise<string | undefined> {
    try {
      const stats = await stat(file);
      if (!stats.isFile()) return undefined;
      const verdict = owner === "workspace" ? this.workspace.judge(file, "read") : undefined;
      if (verdict?.kind === "ignored") return undefined;
      if (verdict && verdict.kind !== "allowed") throw new Error("it leads outside the workspace or to a secret");
      if (stats.size > maxBytes) throw new Error("it is larger than 1 MB");
      const bytes = await readFile(file);
      if (isBinary(bytes)) throw new Error("it is not text");
      return splitLines(decodeText(bytes).text).join("\n");
    } catch (error) {
      if (!isMissing(error)) this.report(`${this.name(file)}:1 is passed over: ${messageOf(error)}.`);
      return undefined;
    }
  }

  /** A folder's entries in name order; none if it cannot be listed. */
  async list(folder: string): Promise<string[]> {
    return (await readdir(folder).catch(() => [])).sort();
  }
}
