import path from "node:path";
import { ToolError } from "../../base/errors";
import { realPath, relativeInside } from "../../workspace/paths";
import type { Workspace, WorkspacePath } from "../../workspace/workspace";
import { GitError, readGit, readGitBytes, tryGit } from "./run";
import { dirtySubmodules, filteredFiles } from "./working-tree";

export interface StatusEntry {
  status: string;
  file: string;
}

/** The part of a repository that lies in the workspace. */
export class Repository {
  private constructor(
    private readonly workspace: Workspace,
    /** Where git runs: the repository's top, or the workspace folder if that lies deeper. */
    readonly folder: string,
    private readonly top: string,
    private readonly signal?: AbortSignal,
  ) {}

  /** The one that holds `location`, which need not exist any more. */
  static async around(workspace: Workspace, location: WorkspacePath, signal?: AbortSignal): Promise<Repository> {
    for (let folder = location.absolute; ; folder = path.dirname(folder)) {
      const args = ["rev-parse", "--show-toplevel"];
      const top = await (folder === location.root.path
        ? readGit(folder, args, { signal }).catch(explain)
        : tryGit(folder, args, { signal }).catch(() => undefined));
      if (top === undefined) continue;
      const real = realPath(top.trimEnd());
      if (relativeInside(real, folder) === undefined)
        throw new ToolError("This repository's working tree lies outside the workspace.");
      return new Repository(
        workspace,
        relativeInside(location.root.path, real) === undefined ? location.root.path : real,
        real,
        signal,
      );
    }
  }

  read(...args: string[]): Promise<string> {
    return readGit(this.folder, args, { signal: this.signal });
  }

  /** A file's bytes at a commit. */
  blob(commit: string, location: WorkspacePath): Promise<Buffer> {
    return readGitBytes(this.folder, ["cat-file", "blob", `${commit}:./${this.relative(location)}`], {
      signal: this.signal,
    });
  }

  /** The id of the commit that `revision` names. Only this reaches git's arguments, so no revision is taken for an option. */
  async commit(revision: string): Promise<string> {
    const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
    const id = (await tryGit(this.folder, args, { signal: this.signal }))?.trim();
    if (id && /^[\da-f]+$/.test(id)) return id;
    throw new ToolError(
      revision === "HEAD" ? "This repository has no commits yet." : `${revision} is no commit, branch or tag here.`,
    );
  }

  /** Where HEAD and a branch part. Undefined if `name` is no branch, or HEAD holds all of it. */
  async mergeBaseWithBranch(name: string): Promise<string | undefined> {
    const options = { signal: this.signal };
    const full = await tryGit(
      this.folder,
      ["rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name],
      options,
    );
    if (!/^refs\/(heads|remotes)\//.test(full ?? "")) return undefined;
    const tip = await this.commit(name);
    const base = (await tryGit(this.folder, ["merge-base", tip, "HEAD"], options))?.trim();
    return base === tip ? undefined : base;
  }

  dirtySubmodules(pathspec: string): Promise<string[]> {
    return dirtySubmodules(this.folder, pathspec, this.signal);
  }

  filtered(modified: string[]): ReturnType<typeof filteredFiles> {
    return filteredFiles(this.folder, modified, this.signal);
  }

  /** A path as git must be given it. */
  relative({ absolute, display }: WorkspacePath): string {
    const relative = relativeInside(this.folder, absolute);
    if (relative === undefined)
      throw new ToolError(`${display} is in another repository.`, {
        advice: { model: "Name it in a call of its own." },
      });
    return relative || ".";
  }

  pathspec(location: WorkspacePath): string {
    return this.relative(location).replace(/^(?=:|.*[*?[\\])/, ":(literal)");
  }

  /** Why a path from `folder` may not be read, if it may not. */
  exclusion(relative: string): "secret" | "ignored" | undefined {
    const location = this.workspace.locate(path.join(this.folder, relative));
    return location?.root.exclusions.reason(location.relative + (relative.endsWith("/") ? "/" : ""));
  }

  /** Pathspecs that leave out excluded files. An excluded folder is named once, as its files may not fit on a command line. */
  excluding(files: string[]): string[] {
    return [...new Set(files.map((file) => this.outermostExcluded(file)))].map((name) => `:(exclude,literal)${name}`);
  }

  /**
   * The same for `git add`, which fails on a pathspec that spells out a git-ignored folder, even to exclude it. It lets a
   * pattern pass. A place with an untracked file is not git-ignored and stays literal, as git misreads such a pattern
   * when it looks for new files in a subfolder.
   */
  excludingFromAdd(changes: StatusEntry[]): string[] {
    const locations = Map.groupBy(changes, ({ file }) => this.outermostExcluded(file));
    return Array.from(locations, ([name, inside]) => {
      if (inside.some(({ status }) => status === "??")) return [`:(exclude,literal)${name}`];
      const endings = new Set(inside.map(({ file }) => (file === name ? "" : "/**")));
      return Array.from(endings, (ending) => `:(exclude,glob)${asPattern(name)}${ending}`);
    }).flat();
  }

  private outermostExcluded(file: string): string {
    const folders = Array.from(file.matchAll(/\//g), ({ index }) => file.slice(0, index));
    return folders.find((folder) => this.exclusion(`${folder}/`)) ?? file;
  }

  async holdsUncommitted(worktree: string): Promise<boolean> {
    return (
      (await readGit(worktree, ["status", "--porcelain", "--ignored", "--untracked-files=normal"], {
        signal: this.signal,
      })) !== ""
    );
  }

  /** Each changed path, from `folder`, with git's two status letters. */
  async changes(pathspecs: string[], ...options: string[]): Promise<StatusEntry[]> {
    const records = await this.read("status", "--porcelain", "-z", "--no-renames", ...options, "--", ...pathspecs);
    const prefix = relativeInside(this.top, this.folder);
    return records
      .split("\0")
      .flatMap((record) =>
        record ? { status: record.slice(0, 2), file: record.slice(prefix ? prefix.length + 4 : 3) } : [],
      );
  }
}

/** A glob for this path that begins with a wildcard. Brackets do the quoting, as on Windows a backslash is a separator. */
function asPattern(name: string): string {
  return name.replace(/^.|[*?[\\]/gsu, (character) => {
    if (character === "\\") return "\\\\";
    // First in a class these would negate it, and a class never matches a slash.
    if (character === "!" || character === "^") return `[/${character}]`;
    // Git matches a class against one byte.
    return `[${character}]`.repeat(Buffer.byteLength(character));
  });
}

function explain(error: unknown): never {
  if (error instanceof GitError && /not a git repository/.test(error.message)) {
    throw new ToolError(
      "This folder is not a git repository. Run git init to make it one, or give the path of one inside it.",
    );
  }
  throw error;
}
