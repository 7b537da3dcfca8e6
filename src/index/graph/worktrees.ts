import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { Database } from "../../base/sqlite";
import { findRepository, isLinkedWorktree } from "../../services/git/layout";
import { tryGit } from "../../services/git/run";
import { realPath } from "../../workspace/paths";
import type { Project } from "./project";
import { formatVersion } from "./schema.sql";
import { readMeta, writeMeta } from "./store/database";
import { graphFileIn, indexFolderOf, summaryFileIn } from "./store/location";
import { commitOf } from "./tree/repository";

/** Runs `use` on a folder's graph if it holds a complete one that this release can read. */
function withBuiltGraph<T>(indexFolder: string, use: (db: Database) => T): T | undefined {
  if (!existsSync(graphFileIn(indexFolder))) return undefined;
  let db: Database | undefined;
  try {
    db = new Database(graphFileIn(indexFolder), { readOnly: true, timeoutMs: 5000 });
    const readable = db.version === formatVersion;
    return readable && readMeta(db, "revision") ? use(db) : undefined;
  } catch {
    return undefined;
  } finally {
    db?.close();
  }
}

export function isBuilt(indexFolder: string): boolean {
  return withBuiltGraph(indexFolder, () => true) ?? false;
}

export interface Sibling {
  /** The folder in another worktree that corresponds to the project's root. */
  root: string;
  isMain: boolean;
}

/** For a root in a linked worktree, the repository's other checkouts that have an index, the main one first. */
export async function indexedSiblings(root: string, dataHome: string): Promise<Sibling[]> {
  const repository = findRepository(root);
  if (!isLinkedWorktree(repository)) return [];
  const listing = (await tryGit(root, ["worktree", "list", "--porcelain"])) ?? "";
  return [...listing.matchAll(/^worktree (.+)$/gm)]
    .map(([, top], at) => ({
      root: realPath(path.resolve(top!, path.relative(repository.top, root))),
      isMain: at === 0,
    }))
    .filter((sibling) => sibling.root !== root && isBuilt(indexFolderOf(dataHome, sibling.root)));
}

/** A smaller project is indexed sooner than another's index is found and copied. */
const minFilesToCopy = 200;
const sampledFiles = 50;
const minSharedFiles = 30;
const maxIndexesCompared = 20;

/** The index folder of the project that has the most files in common with `root`, such as another clone or release. */
export function similarIndex(root: string, dataHome: string): string | undefined {
  const projects = path.dirname(path.dirname(indexFolderOf(dataHome, root)));
  const indexedAt = (folder: string): number =>
    statSync(summaryFileIn(folder), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sharedFiles = (db: Database): number => {
    const { n } = db.get<{ n: number }>("SELECT count(*) AS n FROM files WHERE skipped IS NULL")!;
    if (n < minFilesToCopy || readMeta(db, "extensions")?.length) return 0;
    const sql = "SELECT path, size FROM files WHERE skipped IS NULL ORDER BY hash LIMIT ?";
    const sample = db.all<{ path: string; size: number }>(sql, sampledFiles);
    return sample.filter((it) => statSync(path.join(root, it.path), { throwIfNoEntry: false })?.size === it.size)
      .length;
  };
  return (existsSync(projects) ? readdirSync(projects, { withFileTypes: true }) : [])
    .flatMap((entry) => (entry.isDirectory() ? path.join(projects, entry.name, "index") : []))
    .map((folder) => ({ folder, time: indexedAt(folder) }))
    .sort((a, b) => b.time - a.time)
    .slice(0, maxIndexesCompared)
    .map(({ folder }) => ({ folder, shared: withBuiltGraph(folder, sharedFiles) ?? 0 }))
    .sort((a, b) => b.shared - a.shared)
    .find(({ shared }) => shared >= minSharedFiles)?.folder;
}

/** True only while both trees are clean and at the indexed commit, and the index matches its own tree. */
export async function mayBorrow({ root, lender, db, tracker, updates }: Project): Promise<boolean> {
  const indexed = readMeta(db, "head")?.commit;
  if (!lender || !indexed) return false;
  const checks = [root, lender].flatMap((tree) => [
    commitOf(tree).then((commit) => commit === indexed),
    tryGit(tree, ["status", "--porcelain", "--untracked-files=normal"]).then((status) => status === ""),
  ]);
  if (!(await Promise.all(checks)).every(Boolean)) return false;
  const { changed, removed } = tracker.scan(updates.files);
  return changed.length + removed.length === 0;
}

/** Starts an index as a copy of a sibling's, so that the first update parses only the files that differ. */
export function seed(root: string, indexFolder: string, from: string): boolean {
  const draft = path.join(indexFolder, "seed.db");
  mkdirSync(indexFolder, { recursive: true });
  rmSync(draft, { force: true });
  if (!withBuiltGraph(from, (db) => db.prepare("VACUUM INTO ?").run(draft))) return false;
  const copy = new Database(draft);
  try {
    // The sibling's times say nothing of this tree's files, so each is compared by its content.
    copy.exec(
      `PRAGMA journal_mode = WAL; DELETE FROM meta WHERE key IN ('head', 'history'); UPDATE files SET ctime = 0`,
    );
    copy.prepare("UPDATE nodes SET name = ? WHERE label = 'Project'").run(path.basename(root));
    writeMeta(copy, "seededFrom", from);
  } finally {
    copy.close();
  }
  renameSync(draft, graphFileIn(indexFolder));
  return true;
}
