import { decodeText } from "../../base/text";
import { readBlobs, streamGitRecords, tryGit } from "../../services/git/run";
import { secretPathspecs } from "../../workspace/exclusions";

/** In a long history, what was found by then has to do. The newest commits come first. */
const SEARCH_MS = 3000;
const MAX_VERSIONS = 300;
const MAX_BYTES = 64 * 1024;

/** The versions of secret files that a repository's history and index hold. */
export class CommittedSecrets {
  private tips?: string;
  private readonly read = new Set<string>();

  constructor(private readonly root: string) {}

  /** Those that have not been given before. Paths are from the root. */
  async findNew(isSecret: (relative: string) => boolean): Promise<{ relative: string; text: string }[]> {
    const found = new Map<string, string>();
    const note = (id: string | undefined, relative: string): void => {
      if (id && !this.read.has(id) && found.size < MAX_VERSIONS && isSecret(relative)) found.set(id, relative);
    };
    const [tips, staged] = await Promise.all([
      tryGit(this.root, ["rev-parse", "--all", "HEAD"]),
      tryGit(this.root, ["ls-files", "--stage", "-z", "--", ...secretPathspecs]),
    ]);
    for (const [, id, relative = ""] of (staged ?? "").matchAll(/\d+ (\w+) \d\t([^\0]*)\0/g)) note(id, relative);
    if (tips && tips !== this.tips) await this.searchHistory(note);
    this.tips = tips;
    return this.contentsOf(found);
  }

  private async searchHistory(note: (id: string | undefined, relative: string) => void): Promise<void> {
    const args = [
      "log",
      "--all",
      "--stdin",
      "--format=",
      "--raw",
      "--relative",
      "--no-abbrev",
      "--no-renames",
      "--diff-filter=AM",
      "-z",
    ];
    const searched = this.tips?.replace(/^(?=.)/gm, "^") ?? "";
    const options = { input: searched, signal: AbortSignal.timeout(SEARCH_MS) };
    try {
      let id: string | undefined;
      for await (const record of streamGitRecords(this.root, [...args, "--", ...secretPathspecs], "\0", options)) {
        if (id) note(id, record);
        id = id ? undefined : /:\d+ \d+ \w+ (\w+) /.exec(record)?.[1];
      }
    } catch {
      // The time is up.
    }
  }

  private async contentsOf(found: Map<string, string>): Promise<{ relative: string; text: string }[]> {
    const contents = await readBlobs(this.root, [...found.keys()]);
    for (const id of found.keys()) this.read.add(id);
    return [...contents].map(([id, bytes]) => ({
      relative: found.get(id)!,
      text: decodeText(bytes.subarray(0, MAX_BYTES), "utf8").text,
    }));
  }
}
