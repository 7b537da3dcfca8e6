import { lstatSync } from "node:fs";
import path from "node:path";
import type { FileRecords, Stamp } from "../store/files";
import type { FileTree } from "./file-tree";
import { compareFile, statFile } from "./stamps";
import { TreeWatcher } from "./watcher";

/** How the files on disk differ from the index. */
export interface Changes {
  /** New files among them. */
  changed: string[];
  removed: string[];
  /** The same content at a new time. */
  touched: Map<string, Stamp>;
}

export const noChanges = (): Changes => ({ changed: [], removed: [], touched: new Map() });

/** Files that decide which other files belong. */
const ruleFiles = /(^|\/)(\.gitignore|\.codebuddyignore|pyvenv\.cfg|conda-meta|\.git)$/;
/** The system drops events without a word when its queue is full, so a large burst is not taken at face value. */
const burst = 1000;

/** Finds what changed: from a watcher's reports while there is one, and otherwise by looking at every file. */
export class ChangeTracker {
  unreadableFolders: string[] = [];
  private watcher: TreeWatcher | undefined;
  private suspects = new Set<string>();
  private mustScan = true;
  private events = 0;

  constructor(
    readonly tree: FileTree,
    private readonly fileLimit: () => number,
  ) {}

  get watching(): boolean {
    return this.watcher !== undefined && !this.watcher.failure;
  }

  get watchFailure(): string | undefined {
    return this.watcher?.failure;
  }

  /** True when nothing can have changed since the last `take`. */
  get quiet(): boolean {
    if (this.tree.trackedFilesChanged()) this.suspectAll();
    return this.watching && !this.mustScan && !this.suspects.size;
  }

  watch(onChange: () => void): void {
    this.mustScan = true;
    this.watcher ??= new TreeWatcher(this.tree.root, (relative) => {
      if (++this.events > burst) this.suspectAll();
      else if (relative === undefined) this.suspectAll();
      else this.suspect(relative);
      if (!this.quiet) onChange();
    });
  }

  suspect(relative: string): void {
    if (this.mustScan) return;
    if (ruleFiles.test(relative) && this.tree.hasFolder(path.posix.dirname(relative).replace(/^\.$/, "")))
      this.suspectAll();
    else if (!this.tree.whyExcluded(relative)) this.suspects.add(relative);
  }

  suspectAll(): void {
    this.mustScan = true;
  }

  /** The changes since the last call. If they are not then stored, call `suspectAll`. */
  take(files: FileRecords): Changes {
    const suspects = [...this.suspects];
    if (this.tree.trackedFilesChanged()) this.suspectAll();
    const scan = this.mustScan || !this.watching || suspects.some((relative) => this.needsScan(relative, files));
    const changes = scan ? this.scan(files) : this.compare(suspects, files);
    this.suspects.clear();
    this.mustScan = false;
    this.events = 0;
    return changes;
  }

  /** Looks at every file, and leaves what `take` will report as it is. */
  scan(files: FileRecords): Changes {
    const list = (onFolder?: (folder: string) => void): ReturnType<FileTree["list"]> =>
      this.tree.list(this.fileLimit(), onFolder);
    const listing = this.watcher ? this.watcher.follow(list) : list();
    this.unreadableFolders = listing.unreadable;
    const changes = this.compare(listing.files, files);
    const listed = new Set(listing.files);
    for (const known of files.keys()) if (!listed.has(known)) changes.removed.push(known);
    return changes;
  }

  compare(paths: Iterable<string>, files: FileRecords): Changes {
    const changes = noChanges();
    for (const relative of paths) {
      const record = files.get(relative);
      if (!record) {
        if (statFile(path.join(this.tree.root, relative))) changes.changed.push(relative);
        continue;
      }
      const state = compareFile(this.tree.root, record);
      if (state.kind === "changed") changes.changed.push(relative);
      else if (state.kind === "missing") changes.removed.push(relative);
      else if (state.kind === "touched") changes.touched.set(relative, state.stamp);
    }
    return changes;
  }

  close(): void {
    this.watcher?.close();
  }

  /** A folder that came or went changes more than one path. */
  private needsScan(relative: string, files: FileRecords): boolean {
    if (this.tree.hasFolder(relative)) return true;
    try {
      const stats = lstatSync(path.join(this.tree.root, relative));
      if (stats.isDirectory()) return !this.tree.whyExcluded(`${relative}/`);
      if (files.has(relative)) return false;
      // Where letter case is ignored, a renamed file is still found under its old name; only a listing tells.
      return process.platform !== "linux" || !this.tree.hasFolder(path.posix.dirname(relative).replace(/^\.$/, ""));
    } catch {
      return false;
    }
  }
}
