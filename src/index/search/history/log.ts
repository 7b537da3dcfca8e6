// Reads what git knows. Paths are relative to `root`, which may be a folder inside the repository.
import { patchedPath } from "../../../services/git/patch";
import { readGit, streamGitRecords } from "../../../services/git/run";
import { kindOf, taskIdsOf, type Commit } from "./commit";
import type { Hunk } from "./line-tracking";

/** Git otherwise flushes its output after each commit. */
const env = { GIT_FLUSH: "0" };
const log = ["log", "--relative", "--root", "--encoding=UTF-8", "--no-notes"];
const patch = ["-U0", "--inter-hunk-context=0", "-M", "--src-prefix=a/", "--dst-prefix=b/"];

/**
 * The commits of `revisions` since a time, children before parents. Without `lineCounts` no file's content is read,
 * which is all that a partial clone allows.
 */
export async function readCommits(
  root: string,
  revisions: string[],
  options: { since: number; lineCounts: boolean; signal: AbortSignal },
): Promise<Commit[]> {
  const { since, lineCounts, signal } = options;
  const args = [
    ...log,
    "-z",
    "--topo-order",
    `--max-age=${since}`,
    "--format=%x01%H%n%P%n%at%n%aN%n%B",
    ...(lineCounts ? ["--numstat", "-M"] : ["--name-status", "-M100%"]),
    ...revisions,
    "--",
  ];
  const commits: Commit[] = [];
  let pathsDue = 0;
  for await (const record of streamGitRecords(root, args, "\0", { signal, env })) {
    const changes = commits.at(-1)?.changes ?? [];
    if (pathsDue) {
      changes.at(-1)![--pathsDue ? "from" : "path"] = record;
    } else if (record.startsWith("\x01")) {
      commits.push(parseHeader(record));
    } else if (lineCounts) {
      const [, added, deleted, path] = /^\n?([\d-]+)\t([\d-]+)\t(.*)$/s.exec(record) ?? [];
      if (path === undefined) continue;
      changes.push({ path, added: Number(added) || 0, deleted: Number(deleted) || 0 });
      if (!path) pathsDue = 2;
    } else if (record.trim()) {
      changes.push({ path: "", added: 0, deleted: 0 });
      pathsDue = record.trim().startsWith("R") ? 2 : 1;
    }
  }
  return commits;
}

function parseHeader(record: string): Commit {
  const [hash = "", parentList = "", time, author = "", ...lines] = record.slice(1).split("\n");
  const parents = parentList ? parentList.split(" ") : [];
  const message = lines.join("\n");
  const kind = kindOf(message, parents.length);
  return { hash, parents, time: Number(time), author, kind, taskIds: taskIdsOf(message), changes: [] };
}

/** The blob id of every file at a commit. */
export async function readTree(root: string, head: string, signal: AbortSignal): Promise<Map<string, string>> {
  const entries = (await readGit(root, ["ls-tree", "-r", "-z", head], { signal })).matchAll(/ blob (\w+)\t([^\0]*)/g);
  return new Map(Array.from(entries, ([, blob, path]) => [path!, blob!]));
}

/** When each of `paths` last changed. It reads names only, and stops once it has seen them all. */
export async function readLastChanges(
  root: string,
  head: string,
  paths: ReadonlySet<string>,
  signal: AbortSignal,
): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  const args = [...log, "-z", "--name-only", "--no-renames", "--format=%x01%at", head, "--"];
  let time = 0;
  for await (const record of streamGitRecords(root, args, "\0", { signal, env })) {
    const path = record.replace(/^\n/, "");
    if (record.startsWith("\x01")) time = Number(record.slice(1));
    else if (paths.has(path) && !times.has(path)) times.set(path, time);
    if (times.size === paths.size) break;
  }
  return times;
}

export type FileHunks = Record<string, Hunk[]>;

/** The changed line ranges of each of `hashes`, by file. */
export function readHunks(root: string, hashes: string[], signal: AbortSignal): Promise<Map<string, FileHunks>> {
  const args = [...log, "--no-walk=unsorted", "--stdin", "--format=%x01%H", "-p", ...patch];
  return parsePatches(streamGitRecords(root, args, "\n", { signal, env, input: `${hashes.join("\n")}\n` }));
}

/** The changed line ranges that lead from `head` to the working tree. */
export async function readUncommittedHunks(root: string, head: string, signal: AbortSignal): Promise<FileHunks> {
  const lines = streamGitRecords(root, ["diff", "--relative", ...patch, head, "--"], "\n", { signal });
  return (await parsePatches(lines)).get("") ?? {};
}

async function parsePatches(lines: AsyncIterable<string>): Promise<Map<string, FileHunks>> {
  const commits = new Map<string, FileHunks>();
  let files: FileHunks = {};
  let hunks: Hunk[] = [];
  // An added line that reads "++ x" looks like a file header, which can only come before a file's first hunk.
  let inHeader = false;
  commits.set("", files);
  for await (const line of lines) {
    if (line.startsWith("\x01")) commits.set(line.slice(1), (files = {}));
    else if (line.startsWith("diff --git ")) inHeader = true;
    else if (inHeader && line.startsWith("+++ ")) files[patchedPath(line.slice(4))] = hunks = [];
    else if (line.startsWith("@@ ")) {
      inHeader = false;
      const [, oldStart, oldLines = 1, start, added = 1] = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(line) ?? [];
      hunks.push([Number(oldStart), Number(oldLines), Number(start), Number(added)]);
    }
  }
  return commits;
}

/** A run of lines that one commit wrote. */
export type BlameRun = [start: number, lines: number, author: string, time: number];

export async function readBlame(root: string, head: string, path: string, signal: AbortSignal): Promise<BlameRun[]> {
  const output = await readGit(root, ["blame", "--incremental", "--encoding=UTF-8", head, "--", path], { signal });
  const commits = new Map<string, { author: string; time: number }>();
  const runs: BlameRun[] = [];
  let current = { start: 0, lines: 0, commit: { author: "", time: 0 } };
  for (const line of output.split("\n")) {
    const [, hash, start, lines] = /^([\da-f]{40,64}) \d+ (\d+) (\d+)$/.exec(line) ?? [];
    if (hash) {
      if (!commits.has(hash)) commits.set(hash, { author: "", time: 0 });
      current = { start: Number(start), lines: Number(lines), commit: commits.get(hash)! };
    } else if (line.startsWith("author ")) current.commit.author = line.slice(7);
    else if (line.startsWith("author-time ")) current.commit.time = Number(line.slice(12));
    else if (line.startsWith("filename ")) {
      runs.push([current.start, current.lines, current.commit.author, current.commit.time]);
    }
  }
  return runs;
}
