import { messageOf } from "../../../base/errors";
import { stampOfFiles } from "../../../base/file-stamp";
import { pacer } from "../../../base/pacer";
import { GitError } from "../../../services/git/run";
import { SharedJob, type Progress } from "../shared-job";
import { findCoChanges, type CoChange } from "./co-change";
import { mapToParent, type LineRange } from "./line-tracking";
import { readBlame, readHunks, readUncommittedHunks, type BlameRun, type FileHunks } from "./log";
import { readHead, readSnapshot, type Head, type HistorySnapshot } from "./repository";
import {
  blameSignalsOf,
  chunkSignalsOf,
  chunkWindowDays,
  fileWindowDays,
  runsWithin,
  secondsPerDay,
  signalsOf,
  type GitSignals,
} from "./signals";
import { GitHistoryStore } from "./store";
import type { FileRevision } from "./timeline";

/** The files whose history is wanted. */
export interface WorkingTree {
  root: string;
  /** Changes when any file does. */
  readonly generation: number;
  paths(): Iterable<string>;
}

const commitsPerHunkRead = 2000;
const ageStepSeconds = 3600;

/** A working tree's git history in three layers, each slower than the last: commits, hunks and blame. */
export class GitHistory {
  /** Grows whenever a signal may have changed. */
  version = 0;
  snapshot?: HistorySnapshot;
  /** The time that ages are counted from, in seconds. */
  private now = 0;
  private head?: Head;
  private readonly store: GitHistoryStore;
  private readonly hunksByCommit = new Map<string, FileHunks>();
  private readonly blameByFile = new Map<string, BlameRun[]>();
  private uncommitted: FileHunks = {};
  private hunksAt?: { snapshot?: HistorySnapshot; generation: number };
  private blameAt?: HistorySnapshot;
  private partners?: Map<string, CoChange[]>;

  readonly commits = new SharedJob(
    () => this.commitsAreCurrent(),
    (signal) => this.readCommits(signal),
  );

  readonly hunks = new SharedJob(
    () => this.commitsAreCurrent() && this.hunksAreCurrent(),
    (signal, progress) => this.readHunks(signal, progress),
  );

  readonly blame = new SharedJob(
    () => this.commitsAreCurrent() && this.blameAt === this.snapshot,
    async (signal, progress) => {
      await this.commits.finish(signal);
      const { snapshot } = this;
      await this.blameFiles([...this.tree.paths()], signal, progress);
      this.blameAt = snapshot;
    },
  );

  constructor(
    private readonly tree: WorkingTree,
    storeFile: string,
  ) {
    this.store = new GitHistoryStore(storeFile);
  }

  /** Whether chunk signals can be given for the working tree as it is. */
  get hasHunks(): boolean {
    return !!this.snapshot?.lineCounts && this.hunksAreCurrent();
  }

  /** What limits the signals, for the reader of an answer that rests on them. */
  notes(): string[] {
    if (this.head?.kind === "none") return [`There are no git signals: ${this.head.why}.`];
    if (!this.snapshot) return ["The git history is still being read, so there are no git signals yet."];
    const { boundary, lineCounts, commits, tree } = this.snapshot;
    if (!tree.size) return ["There are no git signals: nothing in this folder is committed."];
    return [
      boundary && "This is a shallow clone, so git signals cover only part of the history (git fetch --unshallow).",
      !lineCounts && "This partial clone lacks old file contents, so there are no line counts, chunk signals or blame.",
      !commits.length && "No commit is from the last 12 months, so only ages and blame are known.",
    ].filter((note): note is string => Boolean(note));
  }

  /** Undefined for a file that is not committed. */
  fileSignals(path: string, lines: number): GitSignals | undefined {
    if (!this.snapshot?.tree.has(path)) return undefined;
    const all = this.snapshot.timelines.get(path) ?? [];
    const recent = all.filter(({ commit }) => commit.time >= this.since(fileWindowDays));
    const last = all[0]?.commit.time ?? this.snapshot.lastChanges.get(path);
    return Object.assign(signalsOf(recent, lines, this.now, last), blameSignalsOf(this.blameByFile.get(path)));
  }

  /** The signals of lines of the working tree's file. They are right only while `hasHunks` holds. */
  chunkSignals(path: string, ranges: LineRange[], file: GitSignals): GitSignals {
    const runs = runsWithin(this.blameByFile.get(path) ?? [], this.atHead(path, ranges));
    const last = runs.length ? runs.reduce((latest, run) => Math.max(latest, run[3]), 0) : undefined;
    return Object.assign(
      chunkSignalsOf(this.revisionsOfLines(path, ranges), ranges, file, this.now, last),
      blameSignalsOf(runs),
    );
  }

  /** The commits of the last six months that changed these lines, which are followed back through every change. */
  revisionsOfLines(path: string, lines: LineRange[]): FileRevision[] {
    const revisions: FileRevision[] = [];
    let ranges = this.atHead(path, lines);
    for (const revision of this.snapshot?.timelines.get(path) ?? []) {
      if (!ranges.length) break;
      const hunks = this.hunksByCommit.get(revision.commit.hash)?.[revision.path];
      if (!Array.isArray(hunks)) continue;
      const step = mapToParent(ranges, hunks);
      if (step.changed && revision.commit.time >= this.since(chunkWindowDays)) {
        revisions.push({ ...revision, changed: step.changed });
      }
      ranges = step.ranges;
    }
    return revisions;
  }

  coChanges(): Map<string, CoChange[]> {
    return (this.partners ??= findCoChanges(this.snapshot?.timelines ?? new Map(), this.since(fileWindowDays)));
  }

  /** Whether `blameFiles` has nothing left to do for this file. */
  isBlamed(path: string): boolean {
    return this.blameByFile.has(path) || !this.snapshot?.lineCounts || !this.snapshot.tree.has(path);
  }

  async blameFiles(paths: string[], signal: AbortSignal, progress?: Progress): Promise<void> {
    const { snapshot } = this;
    const pace = pacer(signal);
    for (const [done, path] of paths.entries()) {
      if (!snapshot || snapshot !== this.snapshot) return;
      if (this.isBlamed(path)) continue;
      const blob = snapshot.tree.get(path)!;
      let runs = blameOfFirstCommit(snapshot.timelines.get(path)) ?? this.store.blame(path, blob);
      if (!runs) {
        runs = await readBlame(this.tree.root, snapshot.head, path, signal).catch(ifGitFails([]));
        this.store.putBlame(path, blob, runs);
      }
      if (snapshot === this.snapshot) this.blameByFile.set(path, runs);
      this.version++;
      progress?.(done + 1, paths.length);
      await pace();
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.commits, this.hunks, this.blame].map((job) => job.close()));
    this.store.close();
  }

  private since(days: number): number {
    return this.now - days * secondsPerDay;
  }

  private atHead(path: string, ranges: LineRange[]): LineRange[] {
    return Object.hasOwn(this.uncommitted, path) ? mapToParent(ranges, this.uncommitted[path]!).ranges : ranges;
  }

  private commitsAreCurrent(): boolean {
    return (
      !!this.head && Date.now() / 1000 - this.now < ageStepSeconds && this.head.stamp === stampOfFiles(this.head.watch)
    );
  }

  private hunksAreCurrent(): boolean {
    return this.hunksAt?.snapshot === this.snapshot && this.hunksAt?.generation === this.tree.generation;
  }

  private async readCommits(signal: AbortSignal): Promise<void> {
    let head = await readHead(this.tree.root, signal);
    const before = this.snapshot;
    if (head.kind === "none") this.snapshot = undefined;
    else if (head.hash !== before?.head || head.boundary !== before.boundary) {
      try {
        this.snapshot = await readSnapshot(this.tree.root, this.store, head, signal);
      } catch (error) {
        if (!(error instanceof GitError)) throw error;
        const { watch, stamp } = head;
        head = { kind: "none", why: `git log failed (${messageOf(error).split("\n")[0]})`, watch, stamp };
        this.snapshot = undefined;
      }
    }
    for (const path of this.blameByFile.keys()) {
      if (before?.tree.get(path) !== this.snapshot?.tree.get(path)) this.blameByFile.delete(path);
    }
    this.head = head;
    this.now = Date.now() / 1000;
    this.partners = undefined;
    this.version++;
  }

  private async readHunks(signal: AbortSignal, progress: Progress): Promise<void> {
    await this.commits.finish(signal);
    const { snapshot } = this;
    const { root, generation } = this.tree;
    if (snapshot?.lineCounts) {
      const pace = pacer(signal);
      const missing: string[] = [];
      // An older commit counts for nothing, but lines drift through it on the way to a recent one.
      const oldest = snapshot.commits.findLastIndex(({ time }) => time >= this.since(chunkWindowDays));
      for (const { hash, changes } of snapshot.commits.slice(0, oldest + 1)) {
        if (!changes.length || this.hunksByCommit.has(hash)) continue;
        const stored = this.store.hunks(hash);
        if (stored) this.hunksByCommit.set(hash, stored);
        else missing.push(hash);
        await pace();
      }
      for (let done = 0; done < missing.length; done += commitsPerHunkRead) {
        progress(done, missing.length);
        const hashes = missing.slice(done, done + commitsPerHunkRead);
        const read = await readHunks(root, hashes, signal).catch(ifGitFails(new Map<string, FileHunks>()));
        this.store.putHunks([...read].filter(([hash]) => hash));
        for (const hash of hashes) this.hunksByCommit.set(hash, read.get(hash) ?? {});
      }
      this.uncommitted = await readUncommittedHunks(root, snapshot.head, signal).catch(ifGitFails({}));
    }
    this.hunksAt = { snapshot, generation };
    this.version++;
  }
}

/** A file that only the root commit touched needs no `git blame`, which spares a new or shallow repository all of them. */
function blameOfFirstCommit(timeline: FileRevision[] | undefined): BlameRun[] | undefined {
  const only = timeline?.length === 1 ? timeline[0] : undefined;
  return only && !only.commit.parents.length ? [[1, only.changed, only.commit.author, only.commit.time]] : undefined;
}

function ifGitFails<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof GitError) return fallback;
    throw error;
  };
}
