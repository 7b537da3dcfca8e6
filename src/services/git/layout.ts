import { existsSync, readFileSync, statSync } from "node:fs";
import path from "node:path";

/** Where a repository keeps its files. */
export interface GitLayout {
  /** The top of the working tree. */
  top: string;
  /** Holds HEAD and the index. It differs from `commonFolder` in a linked worktree. */
  gitFolder: string;
  commonFolder: string;
}

/** The repository whose working tree begins exactly at `top`. Reading its files is much faster than asking git. */
export function repositoryAt(top: string): GitLayout | undefined {
  const marker = path.join(top, ".git");
  if (!existsSync(marker)) return undefined;
  try {
    const gitFolder = statSync(marker).isDirectory()
      ? marker
      : path.resolve(top, readFileSync(marker, "utf8").replace("gitdir:", "").trim());
    // The sandbox holds the place of a missing `.git` with an empty folder.
    if (!existsSync(path.join(gitFolder, "HEAD"))) return undefined;
    const pointer = path.join(gitFolder, "commondir");
    const commonFolder = existsSync(pointer)
      ? path.resolve(gitFolder, readFileSync(pointer, "utf8").trim())
      : gitFolder;
    return { top, gitFolder, commonFolder };
  } catch {
    return undefined;
  }
}

export function findRepository(folder: string): GitLayout | undefined {
  const parent = path.dirname(folder);
  return repositoryAt(folder) ?? (parent === folder ? undefined : findRepository(parent));
}

export function isLinkedWorktree(repository: GitLayout | undefined): repository is GitLayout {
  return repository !== undefined && repository.gitFolder !== repository.commonFolder;
}

/** The repositories that hold these folders, each once. */
export function repositoriesOf(folders: string[]): GitLayout[] {
  const found = folders.flatMap((folder) => findRepository(folder) ?? []);
  return [...new Map(found.map((repository) => [repository.top, repository])).values()];
}
