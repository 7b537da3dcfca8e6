import { existsSync, readdirSync, readFileSync, type Dirent } from "node:fs";
import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { decodeFileName, nativePath } from "../../base/file-names";
import { linesOf } from "../../base/lines";
import { decodeText } from "../../base/text";
import { relativeInside } from "../../workspace/paths";
import { findRepository, repositoryAt, type GitLayout } from "../git/layout";
import { TrackedFiles } from "./tracked-files";

export type Entry = Pick<Dirent, "name" | "isFile" | "isDirectory" | "isSymbolicLink">;

/** One ignore file. `lead` is the way from its folder to the folder in which it is applied. */
interface IgnoreFile {
  patterns: Ignore;
  lead: string;
}

/** How git sees the entries of one folder. */
interface GitView {
  /** The closest first. */
  ignoreFiles: IgnoreFile[];
  /** The folder itself matches a pattern, so all in it does. */
  matched: boolean;
  tracked?: TrackedFiles;
  /** The way from the working tree's top to the folder. */
  lead: string;
}

/** Walks the files under a root, and knows which of them git ignores. Links are not followed. */
export class Walker {
  private readonly repositories = new Map<string, TrackedFiles>();

  constructor(readonly root: string) {}

  /** The root. Each `Folder` reads its ignore rules once, so a new one sees them as they are now. */
  top(): Folder {
    this.trackedFilesChanged();
    return new Folder(this, this.root, "");
  }

  /** The folder at a path from the root, with `/`. */
  folder(relative: string): Folder {
    return relative.split("/").reduce((folder, name) => (name ? folder.child(name) : folder), this.top());
  }

  /** Whether git has begun or ceased to track a path that a walk asked about. */
  trackedFilesChanged(): boolean {
    return [...this.repositories.values()].filter((tracked) => tracked.refresh()).length > 0;
  }

  trackedIn(repository: GitLayout): TrackedFiles {
    let tracked = this.repositories.get(repository.top);
    if (!tracked) this.repositories.set(repository.top, (tracked = new TrackedFiles(repository)));
    return tracked;
  }
}

export class Folder {
  private entries?: Entry[];
  private view?: GitView;
  private holdsTracked?: boolean;

  constructor(
    private readonly walker: Walker,
    readonly path: string,
    /** From the root, with a last `/`; empty for the root. */
    readonly prefix: string,
    readonly parent?: Folder,
  ) {}

  get name(): string {
    return path.basename(this.path);
  }

  /** Throws if the folder cannot be read. */
  list(): Entry[] {
    return (this.entries ??= readEntries(this.path));
  }

  listOrNone(): Entry[] {
    try {
      return this.list();
    } catch {
      return [];
    }
  }

  has(name: string): boolean {
    return this.entries?.some((entry) => entry.name === name) ?? existsSync(nativePath(this.pathOf(name)));
  }

  pathOf(name: string): string {
    return this.path.endsWith(path.sep) ? this.path + name : this.path + path.sep + name;
  }

  child(name: string): Folder {
    return new Folder(this.walker, this.pathOf(name), `${this.prefix}${name}/`, this);
  }

  /**
   * Visits every entry below this folder. It goes into a folder if `visit` gives true for its entry and `enter` for
   * the folder itself. Those that cannot be read are passed over.
   */
  walk(visit: (entry: Entry, folder: Folder) => boolean, enter?: (folder: Folder) => boolean): void {
    if (enter && !enter(this)) return;
    for (const entry of this.listOrNone()) {
      if (visit(entry, this) && entry.isDirectory()) this.child(entry.name).walk(visit, enter);
    }
    // A caller may keep the folder for its rules.
    this.entries = undefined;
  }

  /** As in git, an entry is ignored if a pattern matches it and it is not tracked, nor holds anything that is. */
  ignores(name: string, isFolder: boolean): boolean {
    return this.matchesPattern(name, isFolder) && !this.tracks(name, isFolder);
  }

  /** The closest ignore file with a matching rule wins. */
  matchesPattern(name: string, isFolder: boolean): boolean {
    const { ignoreFiles, matched } = this.gitView();
    return matched || matches(ignoreFiles, isFolder ? `${name}/` : name);
  }

  tracks(name: string, isFolder: boolean): boolean {
    const { tracked, lead } = this.gitView();
    // Asking about the folder first keeps the questions few where nothing is tracked, as in node_modules.
    if (lead && this.parent && !(this.holdsTracked ??= this.parent.tracks(this.name, true))) return false;
    return tracked?.has(lead + name + (isFolder ? "/" : "")) ?? false;
  }

  private gitView(): GitView {
    if (this.view) return this.view;
    const own = this.has(".gitignore") ? readIgnoreFile(this.pathOf(".gitignore"), "") : [];
    const outer = this.inherited();
    return (this.view = { ...outer, ignoreFiles: [...own, ...outer.ignoreFiles] });
  }

  private inherited(): GitView {
    const repository = !this.parent ? findRepository(this.path) : this.has(".git") && repositoryAt(this.path);
    if (repository) return this.viewFrom(repository);
    if (!this.parent) return { ignoreFiles: [], matched: false, lead: "" };
    const { ignoreFiles, tracked, lead } = this.parent.gitView();
    const step = `${this.name}/`;
    return {
      ignoreFiles: ignoreFiles.map((file) => ({ ...file, lead: file.lead + step })),
      matched: this.parent.matchesPattern(this.name, true),
      tracked,
      lead: lead + step,
    };
  }

  /** The repository's rules from above this folder. A root that they ignore was opened on purpose, so then none apply. */
  private viewFrom(repository: GitLayout): GitView {
    const leadFrom = (folder: string): string => (folder === this.path ? "" : `${relativeInside(folder, this.path)}/`);
    const files: IgnoreFile[] = [];
    for (let folder = this.path; folder !== repository.top;) {
      folder = path.dirname(folder);
      files.push(...readIgnoreFile(path.join(folder, ".gitignore"), leadFrom(folder)));
    }
    const lead = leadFrom(repository.top);
    files.push(...readIgnoreFile(path.join(repository.commonFolder, "info", "exclude"), lead));
    const ignoreFiles = lead && matches(files, "") ? [] : files;
    return { ignoreFiles, matched: false, tracked: this.walker.trackedIn(repository), lead };
  }
}

function matches(ignoreFiles: IgnoreFile[], entry: string): boolean {
  for (const { patterns, lead } of ignoreFiles) {
    const { ignored, unignored } = patterns.test(lead + entry);
    if (ignored || unignored) return ignored;
  }
  return false;
}

function readIgnoreFile(file: string, lead: string): IgnoreFile[] {
  try {
    const { text } = decodeText(readFileSync(nativePath(file)), "utf8");
    const lines = linesOf(text).filter((line) => line.trim() && !line.startsWith("#"));
    const options = { ignorecase: process.platform !== "linux", allowRelativePaths: true };
    return lines.length ? [{ patterns: ignore(options).add(lines), lead }] : [];
  } catch {
    return [];
  }
}

function readEntries(folder: string): Entry[] {
  const entries = readdirSync(nativePath(folder), { withFileTypes: true });
  if (!entries.some(({ name }) => name.includes("\ufffd"))) return entries;
  return readdirSync(nativePath(folder), { withFileTypes: true, encoding: "buffer" }).map((entry) =>
    Object.assign(entry, { name: decodeFileName(entry.name) }),
  );
}
