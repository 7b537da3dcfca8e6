// These commands write, but never to the user's files, index or branches.
import { cp, lstat, mkdtemp, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { readGit, runGitWithoutHooks as git, tryGit } from "./run";

/** Checks out the last commit, then copies in the uncommitted changes to the files that `isWanted` (by absolute path). */
export async function addWorktree(top: string, folder: string, isWanted: (file: string) => boolean): Promise<void> {
  await git(top, ["worktree", "add", "--detach", "--quiet", folder, "HEAD"]);
  const status = await readGit(top, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
  const changed = status
    .split("\0")
    .flatMap((record) => record.slice(3) || [])
    .filter((name) => isWanted(path.join(top, name)));
  const stats = await Promise.all(changed.map((name) => lstat(path.join(top, name)).catch(() => undefined)));
  // First all that goes, since a file may have become a folder.
  for (const name of changed)
    await rm(path.join(folder, name), { force: true, recursive: true }).catch(() => undefined);
  for (const [index, name] of changed.entries()) {
    if (stats[index]?.isDirectory() === false)
      await cp(path.join(top, name), path.join(folder, name), { verbatimSymlinks: true });
  }
}

export async function removeWorktree(repository: string, folder: string): Promise<void> {
  await git(repository, ["worktree", "remove", "--force", folder]).catch(() =>
    rm(folder, { recursive: true, force: true }),
  );
}

/** A worktree names its repository by path, so it loses it when the project's folder is renamed. */
export async function reconnectWorktree(repository: string, folder: string): Promise<void> {
  if (!(await tryGit(folder, ["rev-parse", "--git-dir"]))) await git(repository, ["worktree", "repair", folder]);
}

/** The id of a tree that holds a worktree's files as they are now, untracked ones too. */
export function snapshotTree(folder: string, since = "HEAD"): Promise<string> {
  return writeTree(folder, since, (env) => git(folder, ["add", "--all"], { env }));
}

/** The id of a tree that is `base` with these files (paths from `folder`) replaced or, without content, removed. */
export function treeWith(
  folder: string,
  base: string,
  files: Map<string, { bytes: Buffer; executable: boolean } | undefined>,
): Promise<string> {
  return writeTree(folder, base, async (env) => {
    const prefix = (await readGit(folder, ["rev-parse", "--show-prefix"])).replace(/\n$/, "");
    const entries: string[] = [];
    for (const [name, file] of files) {
      const id =
        file && (await git(folder, ["hash-object", "-w", "--stdin", `--path=${name}`], { input: file.bytes })).trim();
      entries.push(
        `${id ? `${file.executable ? 100755 : 100644} ${id}` : `0 ${"0".repeat(base.length)}`}\t${prefix}${name}\0`,
      );
    }
    await git(folder, ["update-index", "-z", "--index-info"], { env, input: entries.join("") });
  });
}

async function writeTree(
  folder: string,
  base: string,
  change: (env: NodeJS.ProcessEnv) => Promise<unknown>,
): Promise<string> {
  const scratch = await mkdtemp(path.join(os.tmpdir(), "codebuddy-index-"));
  try {
    const env = { GIT_INDEX_FILE: path.join(scratch, "index") };
    await git(folder, ["read-tree", base], { env });
    await change(env);
    const tree = (await git(folder, ["write-tree"], { env })).trim();
    // A ref of the worktree's own keeps the tree from being collected, and goes when the worktree does.
    await git(folder, ["update-ref", `refs/worktree/codebuddy/${tree}`, tree]);
    return tree;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
