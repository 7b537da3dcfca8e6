import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { foldersAbove, projectDataFolder } from "./paths";

/* A project's data is filed under its path. So that it follows a renamed folder, the path is noted by the folder's inode. */

/** Undefined where the system keeps no birth time, without which an inode may be that of a deleted folder. */
function noteOf(dataHome: string, root: string): string | undefined {
  const stats = statSync(root, { bigint: true, throwIfNoEntry: false });
  return stats?.birthtimeNs
    ? path.join(dataHome, "projects", ".paths", `${stats.ino}-${stats.birthtimeNs}`)
    : undefined;
}

export function noteProject(dataHome: string, root: string): void {
  try {
    const note = noteOf(dataHome, root);
    if (!note || (existsSync(note) && readFileSync(note, "utf8") === root)) return;
    mkdirSync(path.dirname(note), { recursive: true });
    writeFileSync(note, root);
  } catch {
    // The disk is full, and the next start tries again.
  }
}

/** The data folder of the path that this very folder had before, if it has been renamed or moved. */
function formerDataFolder(dataHome: string, root: string): string | undefined {
  const note = noteOf(dataHome, root);
  const former = note && existsSync(note) ? readFileSync(note, "utf8") : root;
  // A folder that is still at its old path too, as through a second mount, has not moved.
  if (former === root || noteOf(dataHome, former) === note) return undefined;
  return [projectDataFolder(dataHome, former)].find(existsSync);
}

/** Moves a renamed project's conversations, undo data and rules to its new name. The index is built again. */
export function adoptRenamedProject(dataHome: string, root: string): void {
  const [from, to] = [formerDataFolder(dataHome, root), projectDataFolder(dataHome, root)];
  if (!from) return;
  try {
    mkdirSync(to, { recursive: true });
    for (const name of readdirSync(from)) {
      // Git and conversations know a worktree by its path, so it stays where it is.
      const stays = name === "index" || name === "worktrees" || existsSync(path.join(to, name));
      if (!stays) renameSync(path.join(from, name), path.join(to, name));
    }
    noteProject(dataHome, root);
  } catch {
    // Another process is at it, or still has the data open. What is left is tried again at the next start.
  }
}

/** The closest folder at or above `folder` (a real path) that has undo data. */
export function closestProjectWithUndo(dataHome: string, folder: string): string | undefined {
  const hasUndo = (data: string | undefined): boolean => !!data && existsSync(path.join(data, "undo", "undo.sqlite"));
  return [folder, ...foldersAbove(folder)].find(
    (root) => hasUndo(projectDataFolder(dataHome, root)) || hasUndo(formerDataFolder(dataHome, root)),
  );
}
