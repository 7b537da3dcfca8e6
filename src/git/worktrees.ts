// These commands write, but never to the user's files, index or branches.
import { mkdtemp, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { runGitWithoutHooks as git } from "./run";

export async function addWorktree(repository: string, folder: string, commit: string): Promise<void> {
  await git(repository, ["worktree", "add", "--detach", "--quiet", folder, commit]);
}

export async function removeWorktree(repository: string, folder: string): Promise<void> {
  await git(repository, ["worktree", "remove", "--force", folder]).catch(() =>
    rm(folder, { recursive: true, force: true }),
  );
}

/** The id of a tree that holds a worktree's files as they are now, untracked ones too. */
export async function snapshotTree(folder: string): Promise<string> {
  const scratch = await mkdtemp(path.join(os.tmpdir(), "codebuddy-index-"));
  try {
    const env = { GIT_INDEX_FILE: path.join(scratch, "index") };
    await git(folder, ["read-tree", "HEAD"], env);
    await git(folder, ["add", "--all"], env);
    const tree = (await git(folder, ["write-tree"], env)).trim();
    // A ref of the worktree's own keeps the tree from being collected, and goes when the worktree does.
    await git(folder, ["update-ref", `refs/worktree/codebuddy/${tree}`, tree]);
    return tree;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
