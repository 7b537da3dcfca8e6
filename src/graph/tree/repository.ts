import { existsSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { stampOfFiles } from "../../base/file-stamp";
import { tryGit } from "../../git/run";

export interface Repository {
  /** The top of the working tree. */
  top: string;
  /** Holds HEAD. It differs from `commonFolder` in a linked worktree. */
  gitFolder: string;
  commonFolder: string;
}

/** The repository whose working tree begins exactly at `top`. Reading its files is much faster than asking git. */
export function repositoryAt(top: string): Repository | undefined {
  const marker = path.join(top, ".git");
  if (!existsSync(marker)) return undefined;
  try {
    const gitFolder = statSync(marker).isDirectory()
      ? marker
      : path.resolve(top, readFileSync(marker, "utf8").replace("gitdir:", "").trim());
    const pointer = path.join(gitFolder, "commondir");
    const commonFolder = existsSync(pointer)
      ? path.resolve(gitFolder, readFileSync(pointer, "utf8").trim())
      : gitFolder;
    return { top, gitFolder, commonFolder };
  } catch {
    return undefined;
  }
}

export function findRepository(folder: string): Repository | undefined {
  const parent = path.dirname(folder);
  return repositoryAt(folder) ?? (parent === folder ? undefined : findRepository(parent));
}

export function isLinkedWorktree(repository: Repository | undefined): repository is Repository {
  return repository !== undefined && repository.gitFolder !== repository.commonFolder;
}

/** The files of which git writes at least one when HEAD moves. */
export function headFiles(gitFolder: string): string[] {
  return ["HEAD", "logs/HEAD", "reftable/tables.list"].map((name) => `${gitFolder}/${name}`);
}

/** Changes whenever HEAD may have moved. */
export function headStamp(repository: Repository | undefined): string {
  if (!repository) return "";
  return stampOfFiles(headFiles(repository.gitFolder));
}

/** The commit that a name stands for; undefined if there is none, or no git. */
export async function commitOf(root: string, name = "HEAD"): Promise<string | undefined> {
  return (await tryGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]))?.trim();
}
