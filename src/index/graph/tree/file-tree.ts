import path from "node:path";
import { isMissing, messageOf, ToolError } from "../../../base/errors";
import { Walker, type Entry, type Folder } from "../../../services/files/walker";
import { isLinkedWorktree, repositoryAt } from "../../../services/git/layout";
import { Exclusions } from "../../../workspace/exclusions";
import { relativeInside } from "../../../workspace/paths";

/** Never a project's own source, whether or not a .gitignore says so. */
const foreignFolders = new Set(
  `.git .hg .svn .jj .codebuddy node_modules bower_components __pycache__ site-packages .tox .nox .mypy_cache
  .pytest_cache .ruff_cache .gradle .next .nuxt .svelte-kit .turbo .parcel-cache .yarn .pnpm-store .terraform
  .vscode-test`.split(/\s+/),
);

export interface Listing {
  files: string[];
  /** Folders that could not be listed. */
  unreadable: string[];
}

/** Which files under a root belong to the project. */
export class FileTree {
  private readonly exclusions: Exclusions;
  private readonly walker: Walker;
  /** The folders of the last listing, with their ignore rules. */
  private folders = new Map<string, Folder>();

  constructor(
    readonly root: string,
    /** A folder that is passed over if it lies inside, since indexing writes to it. */
    private readonly dataHome: string,
  ) {
    this.exclusions = new Exclusions(root);
    this.walker = new Walker(root);
  }

  /** `onFolder` is called before a folder is read, so that a watcher started there misses nothing. */
  list(limit: number, onFolder?: (folder: string) => void): Listing {
    const listing: Listing = { files: [], unreadable: [] };
    const excluded = this.exclusions.snapshot();
    const folders = new Map<string, Folder>();
    const ownData = relativeInside(this.root, this.dataHome);
    const enter = (folder: Folder): boolean => {
      const relative = folder.prefix.slice(0, -1);
      onFolder?.(relative);
      if (!this.isReadable(folder, listing) || (relative && isForeign(folder))) return false;
      folders.set(relative, folder);
      return true;
    };
    const visit = (entry: Entry, folder: Folder): boolean => {
      const isFolder = entry.isDirectory();
      if ((!isFolder && !entry.isFile()) || foreignFolders.has(entry.name)) return false;
      const relative = folder.prefix + entry.name;
      if (relative === ownData || folder.ignores(entry.name, isFolder)) return false;
      if (excluded(isFolder ? `${relative}/` : relative)) return false;
      if (!isFolder && listing.files.push(relative) > limit) throw this.tooMany(limit);
      return true;
    };
    this.walker.top().walk(visit, enter);
    this.folders = folders;
    return listing;
  }

  /** Whether git has begun or ceased to track a path that an ignore rule matches, which no watcher reports. */
  trackedFilesChanged(): boolean {
    return this.walker.trackedFilesChanged();
  }

  /** Whether the last listing went into this folder. */
  hasFolder(folder: string): boolean {
    return this.folders.has(folder);
  }

  /** Why a path (with a last `/` for a folder) is left out, by the rules of the last listing; undefined if it is not. */
  whyExcluded(relative: string): string | undefined {
    const parts = relative.split("/").filter(Boolean);
    const foreign = parts.find((part) => foreignFolders.has(part));
    if (foreign) return `${foreign} is never indexed`;
    const reason = this.exclusions.reason(relative);
    if (reason) return reason === "secret" ? "it may hold secrets" : "it is named in .codebuddyignore";
    if (
      relativeInside(this.dataHome, path.join(this.root, relative)) !== undefined &&
      relativeInside(this.root, this.dataHome)
    ) {
      return "it is CodeBuddy's own data";
    }
    for (let depth = parts.length - 1; depth >= 0; depth--) {
      const folder = this.folders.get(parts.slice(0, depth).join("/"));
      if (!folder) continue;
      const isAbove = depth < parts.length - 1;
      if (folder.ignores(parts[depth]!, isAbove || relative.endsWith("/"))) return "git ignores it";
      const below = folder.child(parts[depth]!);
      return isAbove && isForeign(below)
        ? `${below.prefix.slice(0, -1)} is a virtual environment or another worktree`
        : undefined;
    }
    return undefined;
  }

  private isReadable(folder: Folder, listing: Listing): boolean {
    try {
      folder.list();
      return true;
    } catch (cause) {
      if (!folder.parent)
        throw new ToolError(`${this.root} cannot be read (${messageOf(cause)}). Check the folder.`, { cause });
      if (!isMissing(cause)) listing.unreadable.push(folder.prefix.slice(0, -1));
      return false;
    }
  }

  private tooMany(limit: number): ToolError {
    return new ToolError(
      `${this.root} has more than ${limit.toLocaleString("en-US")} files, so it is not indexed. Open a smaller folder, ` +
        "name what to leave out in .codebuddyignore, or raise codebuddy.index.maxFiles.",
    );
  }
}

function isForeign(folder: Folder): boolean {
  return (
    folder.has("pyvenv.cfg") ||
    folder.has("conda-meta") ||
    (folder.has(".git") && isLinkedWorktree(repositoryAt(folder.path)))
  );
}
