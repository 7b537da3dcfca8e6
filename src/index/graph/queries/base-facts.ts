import { extractFile } from "../../../languages/extract-file";
import type { FileFacts } from "../../../languages/shared/facts";
import { GitError, readGitBytes } from "../../../services/git/run";
import type { IndexedProject } from "../extension";
import { maxFileKilobytes } from "../settings";
import { sourceText } from "../tree/source-text";

/** A file's text at a commit, unless it is too large to parse. */
export async function sourceAt(
  project: IndexedProject,
  commit: string,
  path: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const bytes = await readGitBytes(project.root, ["cat-file", "blob", `${commit}:./${path}`], { signal }).catch(
    (error: unknown) => {
      // A submodule can be named like a source file.
      if (!(error instanceof GitError)) throw error;
    },
  );
  return bytes && bytes.length <= project.setting(maxFileKilobytes) * 1024 ? sourceText(bytes) : undefined;
}

/** What these files defined at a commit. */
export async function factsAt(
  project: IndexedProject,
  commit: string,
  paths: string[],
  signal: AbortSignal,
): Promise<Map<string, FileFacts>> {
  const facts = new Map<string, FileFacts>();
  for (const path of paths) {
    const source = await sourceAt(project, commit, path, signal);
    if (source !== undefined) facts.set(path, await extractFile(path, source));
  }
  return facts;
}
