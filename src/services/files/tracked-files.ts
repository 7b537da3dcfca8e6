import path from "node:path";
import { nativePath } from "../../base/file-names";
import { stampOfFile } from "../../base/file-stamp";
import type { GitLayout } from "../git/layout";
import { tryGitSync } from "../git/run";

/** What one repository's index lists. Git is asked on first use, and again once the index has changed. */
export class TrackedFiles {
  private stamp?: string;
  /** One character for each byte, so that they are in git's order for JavaScript too. */
  private sorted?: string[];
  private readonly answers = new Map<string, boolean>();

  constructor(private readonly repository: GitLayout) {}

  /** Whether git tracks a file, or with a last `/` anything in a folder. The path is from the working tree's top. */
  has(relative: string): boolean {
    let answer = this.answers.get(relative);
    if (answer === undefined) this.answers.set(relative, (answer = this.search(relative)));
    return answer;
  }

  /** Catches up with the index, and tells whether an earlier answer is now wrong. */
  refresh(): boolean {
    if (this.stamp === undefined || this.stamp === this.indexStamp()) return false;
    this.sorted = undefined;
    const wrong = [...this.answers].filter(([relative, answer]) => this.search(relative) !== answer);
    for (const [relative] of wrong) this.answers.delete(relative);
    return wrong.length > 0;
  }

  private search(relative: string): boolean {
    const sorted = (this.sorted ??= this.read());
    const wanted = Buffer.from(nativePath(relative)).toString("latin1");
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (sorted[middle]! < wanted) low = middle + 1;
      else high = middle;
    }
    if (!wanted.endsWith("/")) return sorted[low] === wanted;
    // A submodule is listed as a file.
    return !!sorted[low]?.startsWith(wanted) || this.search(relative.slice(0, -1));
  }

  private read(): string[] {
    this.stamp = this.indexStamp();
    const listing = this.stamp ? tryGitSync(this.repository.top, ["ls-files", "-z"]) : undefined;
    return listing?.toString("latin1").split("\0").slice(0, -1) ?? [];
  }

  private indexStamp(): string {
    return stampOfFile(path.join(this.repository.gitFolder, "index"));
  }
}
