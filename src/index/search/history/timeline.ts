import { findFixes, type Commit } from "./commit";

/** One commit's change to one file. */
export interface FileRevision {
  commit: Commit;
  /** The file's name in that commit. */
  path: string;
  /** Lines added and deleted. */
  changed: number;
  isFix: boolean;
}

/** Each living file's changes, newest first, through its renames. `commits` has children before parents. */
export function buildTimelines(
  commits: readonly Commit[],
  living: ReadonlyMap<string, unknown>,
): Map<string, FileRevision[]> {
  const fixes = findFixes(commits);
  const timelines = new Map<string, FileRevision[]>();
  /** What became of a name as of the commit being read; null once the name belonged to some other file. */
  const became = new Map<string, string | null>();
  const today = (path: string): string | null => (became.has(path) ? became.get(path)! : path);
  const add = (file: string, revision: FileRevision): void => {
    if (!timelines.get(file)?.push(revision)) timelines.set(file, [revision]);
  };
  for (const commit of commits) {
    const files = commit.changes.map(({ path }) => today(path));
    commit.changes.forEach(({ path, from, added, deleted }, i) => {
      if (files[i]) add(files[i], { commit, path, changed: added + deleted, isFix: fixes.has(commit.hash) });
      if (from) became.set(path, null);
    });
    commit.changes.forEach(({ from }, i) => {
      if (!from) return;
      const file = files[i]!;
      became.set(from, file);
      // A parallel branch went on using the old name, and was read before the rename.
      if (!file || living.has(from)) return;
      for (const revision of timelines.get(from) ?? []) add(file, revision);
      timelines.delete(from);
    });
  }
  for (const file of timelines.keys()) if (!living.has(file)) timelines.delete(file);
  return timelines;
}
