import { lstatSync, type Stats } from "node:fs";
import path from "node:path";
import { crc32 } from "node:zlib";
import { isMissing } from "../../../base/errors";
import { nativePath } from "../../../base/file-names";
import { stampOfFiles } from "../../../base/file-stamp";
import { Exclusions } from "../../../workspace/exclusions";
import { Walker, type Entry, type Folder } from "../../files/walker";
import { isCovered } from "../commands/coverage";

/** A file that may differ from how it was at the last walk. Without `stats`, it is gone or no longer covered. */
export interface Suspect {
  file: string;
  stats?: Stats;
  /** Its times are too fresh to show a further write, so the next walk suspects it again. */
  racy?: boolean;
  ignored?: boolean;
  /** It is still there, but a rule now leaves it out. */
  uncovered?: boolean;
  newFolders?: number;
}

/** Several threads each look at the files of a share of the folders. */
export interface Share {
  index: number;
  of: number;
}

export function owns({ index, of }: Share, folder: string): boolean {
  return crc32(folder) % of === index;
}

class Stamp {
  private size = -1;
  private mtime = 0;
  private ctime = 0;
  private inode = 0;
  racy = true;

  constructor(
    readonly path: string,
    readonly ignored = false,
  ) {}

  /** Whether the entry may have changed since the last call. */
  update(stats: Stats, now: number): boolean {
    const same = stats.ctimeMs === this.ctime && stats.mtimeMs === this.mtime && stats.size === this.size;
    if (same && stats.ino === this.inode && !this.racy) return false;
    ({ size: this.size, mtimeMs: this.mtime, ctimeMs: this.ctime, ino: this.inode } = stats);
    // Some file systems count in seconds, or in twos of them.
    this.racy = now - this.ctime < (this.ctime % 1000 === 0 ? 2100 : 50);
    return true;
  }
}

class Branch extends Stamp {
  files: Stamp[] = [];
  branches: Branch[] = [];
  isNew = true;
}

interface Walk {
  now: number;
  relist: boolean;
  suspects: Suspect[];
}

/** An ignored folder with more entries is not scanned: it is a data set, and looking at it would slow every command. */
const MAX_IGNORED_ENTRIES = 5000;
const QUIETLY = { throwIfNoEntry: false } as const;

/** Null when the entry cannot be looked at, which is not the same as its being gone. */
function look(file: string): Stats | undefined | null {
  try {
    return lstatSync(nativePath(file), QUIETLY);
  } catch (error) {
    return isMissing(error) ? undefined : null;
  }
}

/** The files under a root that undo covers. A walk costs one `lstat` a file: folders are listed only on change. */
export class Tree {
  /** Ignored folders that are left out for their size. */
  readonly tooLarge = new Set<string>();
  private readonly walker: Walker;
  private readonly top: Branch;
  private rulesStamp?: string;
  private excluded: (relative: string) => unknown = () => false;

  constructor(
    private readonly root: string,
    private readonly share: Share,
    private readonly dataHome: string,
  ) {
    this.walker = new Walker(root);
    this.top = new Branch(root);
  }

  walk(): Suspect[] {
    const stamp = stampOfFiles([".codebuddyignore", ".gitignore"].map((name) => path.join(this.root, name)));
    const relist = this.walker.trackedFilesChanged() || stamp !== this.rulesStamp;
    if (relist) this.excluded = new Exclusions(this.root).snapshot();
    this.rulesStamp = stamp;
    const walk: Walk = { now: Date.now(), relist, suspects: [] };
    this.visit(this.top, this.walker.top(), 0, walk);
    return walk.suspects;
  }

  private visit(branch: Branch, folder: Folder, newFolders: number, walk: Walk): void {
    const stats = look(branch.path);
    if (stats === null) return;
    if (!stats?.isDirectory()) return this.forget(branch, false, walk);
    if (branch.isNew && folder.parent) newFolders++;
    branch.isNew = false;
    if (branch.update(stats, walk.now) || walk.relist) this.list(branch, folder, walk);

    for (const file of branch.files) {
      const found = look(file.path);
      if (found === undefined) walk.suspects.push({ file: file.path });
      else if (found && file.update(found, walk.now)) {
        walk.suspects.push({ file: file.path, stats: found, racy: file.racy, ignored: file.ignored, newFolders });
      }
    }
    for (const child of branch.branches) this.visit(child, folder.child(path.basename(child.path)), newFolders, walk);
  }

  private list(branch: Branch, folder: Folder, walk: Walk): void {
    try {
      folder.list();
    } catch {
      branch.racy = true;
      return;
    }
    const mine = owns(this.share, branch.path);
    const oldFiles = new Map(branch.files.map((file) => [file.path, file]));
    const oldBranches = new Map(branch.branches.map((child) => [child.path, child]));
    const uncovered = new Set<string>();
    [branch.files, branch.branches] = [[], []];
    for (const entry of folder.list()) {
      const [{ name }, isFolder] = [entry, entry.isDirectory()];
      if (!isFolder && !(mine && (entry.isFile() || entry.isSymbolicLink()))) continue;
      const file = folder.pathOf(name);
      if (
        file === this.dataHome ||
        !isCovered(folder, name, isFolder) ||
        this.excluded(folder.prefix + name + (isFolder ? "/" : ""))
      ) {
        uncovered.add(file);
      } else if (!isFolder) {
        branch.files.push(oldFiles.get(file) ?? new Stamp(file, folder.ignores(name, false)));
        oldFiles.delete(file);
      } else {
        const child = oldBranches.get(file) ?? new Branch(file, folder.ignores(name, true));
        if (child.isNew && child.ignored && !branch.ignored && this.isTooLarge(folder.child(name))) continue;
        branch.branches.push(child);
        oldBranches.delete(file);
      }
    }
    for (const file of oldFiles.keys()) walk.suspects.push({ file, uncovered: uncovered.has(file) });
    for (const [file, child] of oldBranches) this.forget(child, uncovered.has(file), walk);
  }

  private isTooLarge(folder: Folder): boolean {
    let entries = 0;
    const counts = (entry: Entry, parent: Folder): boolean =>
      entries <= MAX_IGNORED_ENTRIES && isCovered(parent, entry.name, entry.isDirectory()) && ++entries > 0;
    if (!this.tooLarge.has(folder.path)) folder.walk(counts);
    if (entries > MAX_IGNORED_ENTRIES) this.tooLarge.add(folder.path);
    return this.tooLarge.has(folder.path);
  }

  private forget(branch: Branch, uncovered: boolean, walk: Walk): void {
    for (const file of branch.files) walk.suspects.push({ file: file.path, uncovered });
    for (const child of branch.branches) this.forget(child, uncovered, walk);
    [branch.files, branch.branches, branch.racy] = [[], [], true];
  }
}
