import { readdirSync, readFileSync, type Dirent } from "node:fs";
import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { isMissing, messageOf, ToolError } from "../../base/errors";
import { linesOf } from "../../base/lines";
import { Exclusions } from "../../workspace/exclusions";
import { relativeInside } from "../../workspace/paths";
import { findRepository, isLinkedWorktree, repositoryAt } from "./repository";

/** Never a project's own source, whether or not a .gitignore says so. */
const foreignFolders = new Set(
  `.git .hg .svn .jj .codebuddy node_modules bower_components __pycache__ site-packages .tox .nox .mypy_cache
  .pytest_cache .ruff_cache .gradle .next .nuxt .svelte-kit .turbo .parcel-cache .yarn .pnpm-store .terraform
  .vscode-test`.split(/\s+/),
);

/** One ignore file. A path from the root becomes a path from that file's folder by losing `strip` and gaining `lead`. */
interface Rules {
  patterns: Ignore;
  strip: number;
  lead: string;
}

function readRules(file: string, strip: number, lead: string): Rules[] {
  try {
    const bytes = readFileSync(file);
    const text = bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8");
    const lines = linesOf(text).filter((line) => line.trim() && !line.startsWith("#"));
    const options = { ignorecase: process.platform !== "linux", allowRelativePaths: true };
    return lines.length ? [{ patterns: ignore(options).add(lines), strip, lead }] : [];
  } catch {
    return [];
  }
}

/** The nearest file that has an opinion decides. */
function isIgnored(rules: Rules[], relative: string): boolean {
  for (const { patterns, strip, lead } of rules) {
    const { ignored, unignored } = patterns.test(lead + relative.slice(strip));
    if (ignored || unignored) return ignored;
  }
  return false;
}

export interface Listing {
  files: string[];
  /** Folders that could not be listed. */
  unreadable: string[];
}

/** Which files under a root belong to the project. */
export class FileTree {
  private readonly exclusions: Exclusions;
  /** The rules in force in each folder of the last listing. */
  private folders = new Map<string, Rules[]>();

  constructor(
    readonly root: string,
    /** A folder that is passed over if it lies inside, since indexing writes to it. */
    private readonly dataHome: string,
  ) {
    this.exclusions = new Exclusions(root);
  }

  /** `onFolder` is called before a folder is read, so that a watcher started there misses nothing. */
  list(limit: number, onFolder?: (folder: string) => void): Listing {
    const listing: Listing = { files: [], unreadable: [] };
    const excluded = this.exclusions.snapshot();
    const folders = new Map<string, Rules[]>();
    const ownData = relativeInside(this.root, this.dataHome);
    const visit = (folder: string, inherited: Rules[]): void => {
      onFolder?.(folder);
      const entries = this.entries(folder, listing);
      if (!entries || (folder && this.isForeign(folder, entries))) return;
      const prefix = folder && `${folder}/`;
      const rules = entries.some(({ name }) => name === ".gitignore")
        ? [...readRules(path.join(this.root, folder, ".gitignore"), prefix.length, ""), ...inherited]
        : inherited;
      folders.set(folder, rules);
      for (const entry of entries) {
        const isFolder = entry.isDirectory();
        if ((!isFolder && !entry.isFile()) || foreignFolders.has(entry.name)) continue;
        const relative = prefix + entry.name;
        const tested = isFolder ? `${relative}/` : relative;
        if (relative === ownData || isIgnored(rules, tested) || excluded(tested)) continue;
        if (isFolder) visit(relative, rules);
        else if (listing.files.push(relative) > limit) throw this.tooMany(limit);
      }
    };
    visit("", this.outerRules());
    this.folders = folders;
    return listing;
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
      const rules = this.folders.get(parts.slice(0, depth).join("/"));
      if (!rules) continue;
      if (isIgnored(rules, relative)) return "git ignores it";
      const below = parts.slice(0, depth + 1).join("/");
      const entries = depth < parts.length - 1 ? this.entries(below, { files: [], unreadable: [] }) : undefined;
      return entries && this.isForeign(below, entries)
        ? `${below} is a virtual environment or another worktree`
        : undefined;
    }
    return undefined;
  }

  private entries(folder: string, listing: Listing): Dirent[] | undefined {
    try {
      return readdirSync(this.root + path.sep + folder, { withFileTypes: true });
    } catch (cause) {
      if (!folder)
        throw new ToolError(`${this.root} cannot be read (${messageOf(cause)}). Check the folder.`, { cause });
      if (!isMissing(cause)) listing.unreadable.push(folder);
      return undefined;
    }
  }

  private isForeign(folder: string, entries: Dirent[]): boolean {
    return entries.some(
      ({ name }) =>
        name === "pyvenv.cfg" ||
        name === "conda-meta" ||
        (name === ".git" && isLinkedWorktree(repositoryAt(path.join(this.root, folder)))),
    );
  }

  /** The repository's rules from above the root. A root that they ignore was opened on purpose, so then none apply. */
  private outerRules(): Rules[] {
    const repository = findRepository(this.root);
    if (!repository) return [];
    const leadFrom = (folder: string): string => (folder === this.root ? "" : `${relativeInside(folder, this.root)}/`);
    const rules: Rules[] = [];
    for (let folder = this.root; folder !== repository.top;) {
      folder = path.dirname(folder);
      rules.push(...readRules(path.join(folder, ".gitignore"), 0, leadFrom(folder)));
    }
    rules.push(...readRules(path.join(repository.commonFolder, "info", "exclude"), 0, leadFrom(repository.top)));
    return this.root !== repository.top && isIgnored(rules, "") ? [] : rules;
  }

  private tooMany(limit: number): ToolError {
    return new ToolError(
      `${this.root} has more than ${limit.toLocaleString("en-US")} files, so it is not indexed. Open a smaller folder, ` +
        "name what to leave out in .codebuddyignore, or raise codebuddy.index.maxFiles.",
    );
  }
}
