import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { stampOfFiles } from "../../../base/file-stamp";
import { sha256 } from "../../../base/hash";
import { GitError, readGit, tryGit } from "../../../services/git/run";
import { headFiles } from "../../graph/tree/repository";
import type { Commit } from "./commit";
import { readCommits, readLastChanges, readTree } from "./log";
import { fileWindowDays, secondsPerDay } from "./signals";
import type { GitHistoryState, GitHistoryStore } from "./store";
import { buildTimelines, type FileRevision } from "./timeline";

/** The history at one commit. */
export interface HistorySnapshot extends GitHistoryState {
  commits: Commit[];
  /** Blob ids by path. */
  tree: Map<string, string>;
  timelines: Map<string, FileRevision[]>;
  /** When the files that have no timeline last changed. */
  lastChanges: Map<string, number>;
  /** How many commits had to be read from git to get here. */
  commitsRead: number;
}

/**
 * The files that change when HEAD moves. A look at them costs microseconds, where asking git costs as much as a whole
 * search. They are stamped before git is asked, so a move in between is noticed.
 */
interface Watched {
  watch: string[];
  stamp: string;
}

export type Head = Watched & ({ kind: "none"; why: string } | { kind: "commit"; hash: string; boundary: string });

/** Where HEAD stands. */
export async function readHead(root: string, signal: AbortSignal): Promise<Head> {
  const withoutRepository = watched([path.join(root, ".git")]);
  let folders: string[];
  try {
    const listing = await readGit(root, ["rev-parse", "--git-dir", "--git-common-dir"], { signal });
    folders = listing.split("\n", 2).map((folder) => path.resolve(root, folder));
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const why = /not a git repository/.test(error.message) ? "this folder is not a git repository" : error.message;
    return { kind: "none", why: why.split("\n")[0]!.replace(/\.$/, ""), ...withoutRepository };
  }
  const [own, common] = folders as [string, string];
  const shallow = path.join(common, "shallow");
  const branch = /^ref: (.+)/.exec(readFileSync(path.join(own, "HEAD"), "utf8"))?.[1] ?? "packed-refs";
  const files = watched([shallow, path.join(common, branch), ...headFiles(own)]);
  const hash = (await tryGit(root, ["rev-parse", "-q", "--verify", "HEAD^{commit}"], { signal }))?.trim();
  if (!hash) return { kind: "none", why: "the repository has no commits yet", ...files };
  return { kind: "commit", hash, boundary: existsSync(shallow) ? sha256(readFileSync(shallow)) : "", ...files };
}

function watched(watch: string[]): Watched {
  return { watch, stamp: stampOfFiles(watch) };
}

/** Brings the store to `head`, reading only the commits that it lacks. */
export async function readSnapshot(
  root: string,
  store: GitHistoryStore,
  head: Extract<Head, { kind: "commit" }>,
  signal: AbortSignal,
): Promise<HistorySnapshot> {
  const [{ state, commits, commitsRead }, tree] = await Promise.all([
    advance(root, store, head, signal),
    readTree(root, head.hash, signal),
  ]);
  const timelines = buildTimelines(commits, tree);
  const quiet = [...tree].filter(([file]) => !timelines.has(file));
  const undated = quiet.filter(([file, blob]) => store.lastChange(file, blob) === undefined);
  if (undated.length) {
    const times = await readLastChanges(root, head.hash, new Set(undated.map(([file]) => file)), signal);
    store.putLastChanges(undated.map(([file, blob]) => [file, blob, times.get(file) ?? null]));
  }
  const lastChanges = new Map<string, number>();
  for (const [file, blob] of quiet) {
    const time = store.lastChange(file, blob);
    if (time) lastChanges.set(file, time);
  }
  return { ...state, commits, tree, timelines, lastChanges, commitsRead };
}

async function advance(
  root: string,
  store: GitHistoryStore,
  { hash, boundary }: { hash: string; boundary: string },
  signal: AbortSignal,
): Promise<{ state: GitHistoryState; commits: Commit[]; commitsRead: number }> {
  const before = store.state();
  const comparable = before?.boundary === boundary;
  if (comparable && before.head === hash) return { state: before, commits: store.commits(), commitsRead: 0 };
  const since = Math.floor(Date.now() / 1000) - fileWindowDays * secondsPerDay;
  // Git fails here if the old head was pruned after a rebase, and then all is read again.
  const left = comparable ? await tryGit(root, ["rev-list", before.head, `^${hash}`, "--"], { signal }) : undefined;
  const revisions = left === undefined ? [hash] : [hash, `^${before!.head}`];
  const state = { head: hash, boundary, lineCounts: left === undefined || before!.lineCounts };
  const added = await readCommits(root, revisions, { since, lineCounts: true, signal }).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    state.lineCounts = false;
    return readCommits(root, revisions, { since, lineCounts: false, signal });
  });
  store.advance(state, left?.split("\n") ?? "all", added);
  return { state, commits: left === undefined ? added : store.commits(), commitsRead: added.length };
}
