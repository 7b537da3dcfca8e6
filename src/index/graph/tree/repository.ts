import { stampOfFiles } from "../../../base/file-stamp";
import type { GitLayout } from "../../../services/git/layout";
import { tryGit } from "../../../services/git/run";

/** The files of which git writes at least one when HEAD moves. */
export function headFiles(gitFolder: string): string[] {
  return ["HEAD", "logs/HEAD", "reftable/tables.list"].map((name) => `${gitFolder}/${name}`);
}

/** Changes whenever HEAD may have moved. */
export function headStamp(repository: GitLayout | undefined): string {
  if (!repository) return "";
  return stampOfFiles(headFiles(repository.gitFolder));
}

/** The commit that a name stands for; undefined if there is none, or no git. */
export async function commitOf(root: string, name = "HEAD"): Promise<string | undefined> {
  return (await tryGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]))?.trim();
}
