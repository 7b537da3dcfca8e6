import { lstatSync, readdirSync, type Dirent, type Stats } from "node:fs";
import path from "node:path";
import { crc32 } from "node:zlib";
import { isMissing } from "../../base/errors";
import { Exclusions } from "../../workspace/exclusions";
import { stampOfFile, stampOfFiles } from "../../base/file-stamp";
import { ignoreTest, outerIgnoreFiles, readIgnoreFile, type IgnoreFile } from "../../workspace/ignore-rules";

/** A file that may differ from how it was at the last walk. Without `stats`, it is gone or no longer covered. */
export interface Suspect {
  file: string;
  stats?: Stats;
  /** Its times are too fresh to show a further write, so the next walk suspects it again. */
  racy?: boolean;
  newFolders: number;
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

  constructor(readonly path: string) {}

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

class Folder extends Stamp {
  files: Stamp[] = [];
  folders: Folder[] = [];
  hasIgnoreFile = false;
  /** Undefined until the folder has been walked once. */
  rulesStamp?: string;
  ownRules: IgnoreFile[] = [];
}

interface Walk {
  now: number;
  reloadRules: boolean;
  suspects: Suspect[];
}

const QUIETLY = { throwIfNoEntry: false } as const;

/** Null when the entry cannot be looked at, which is not the same as its being gone. */
function look(file: string): Stats | undefined | null {
  try {
    return lstatSync(file, QUIETLY);
  } catch (error) {
    return isMissing(error) ? undefined : null;
  }
}

/** The files under a root that are not ignored. A walk costs one `lstat` a file: folders are listed only on change. */
export class Tree {
  private readonly top: Folder;
  private outerStamp?: string;
  private outerRules: IgnoreFile[] = [];
  private excluded: (relative: string) => unknown = () => false;

  constructor(
    private readonly root: string,
    private readonly share: Share,
    private readonly dataHome: string,
  ) {
    this.top = new Folder(root);
  }

  /**
   * Without `reloadRules`, known folders keep their ignore rules. If a command edits `.gitignore`, the files that it
   * uncovers would otherwise pass for the command's own, and undo would delete them.
   */
  walk(reloadRules: boolean): Suspect[] {
    const walk: Walk = { now: Date.now(), reloadRules, suspects: [] };
    const relist = reloadRules && this.reloadOuterRules();
    this.visit(this.top, this.outerRules, relist, 0, walk);
    return walk.suspects;
  }

  private reloadOuterRules(): boolean {
    const outer = outerIgnoreFiles(this.root);
    const stamp = stampOfFiles([path.join(this.root, ".codebuddyignore"), ...outer.map(({ file }) => file)]);
    if (stamp === this.outerStamp) return false;
    this.outerStamp = stamp;
    this.outerRules = outer.flatMap(({ file, folder }) => readIgnoreFile(file, folder));
    this.excluded = new Exclusions(this.root).snapshot();
    return true;
  }

  private visit(folder: Folder, inherited: IgnoreFile[], relist: boolean, newFolders: number, walk: Walk): void {
    const stats = look(folder.path);
    if (stats === null) return;
    if (!stats?.isDirectory()) return this.forget(folder, walk);
    const changed = folder.update(stats, walk.now);
    const isNew = folder.rulesStamp === undefined;
    if (isNew) newFolders++;
    if (changed || (walk.reloadRules && folder.hasIgnoreFile)) {
      const file = path.join(folder.path, ".gitignore");
      const stamp = stampOfFile(file);
      folder.hasIgnoreFile = Boolean(stamp || folder.rulesStamp);
      if (stamp !== folder.rulesStamp && (isNew || walk.reloadRules)) {
        [folder.rulesStamp, folder.ownRules, relist] = [stamp, stamp ? readIgnoreFile(file) : [], true];
      }
    }
    const rules = folder.ownRules.length ? [...folder.ownRules, ...inherited] : inherited;
    if (changed || relist) this.list(folder, rules, walk);

    for (const file of folder.files) {
      const found = look(file.path);
      if (found === undefined) walk.suspects.push({ file: file.path, newFolders });
      else if (found && file.update(found, walk.now)) {
        walk.suspects.push({ file: file.path, stats: found, racy: file.racy, newFolders });
      }
    }
    for (const child of folder.folders) this.visit(child, rules, relist, newFolders, walk);
  }

  private list(folder: Folder, rules: IgnoreFile[], walk: Walk): void {
    let entries: Dirent[];
    try {
      entries = readdirSync(folder.path, { withFileTypes: true });
    } catch {
      folder.racy = true;
      return;
    }
    const ignored = ignoreTest(folder.path, rules);
    const mine = owns(this.share, folder.path);
    const prefix = path.relative(this.root, folder.path).split(path.sep).filter(Boolean);
    const oldFiles = new Map(folder.files.map((file) => [file.path, file]));
    const oldFolders = new Map(folder.folders.map((child) => [child.path, child]));
    [folder.files, folder.folders] = [[], []];
    for (const entry of entries) {
      const isFolder = entry.isDirectory();
      if (!isFolder && !(mine && (entry.isFile() || entry.isSymbolicLink()))) continue;
      const file = path.join(folder.path, entry.name);
      if (file === this.dataHome || ignored(entry.name, isFolder)) continue;
      if (this.excluded([...prefix, entry.name].join("/") + (isFolder ? "/" : ""))) continue;
      if (isFolder) folder.folders.push(oldFolders.get(file) ?? new Folder(file));
      else folder.files.push(oldFiles.get(file) ?? new Stamp(file));
      (isFolder ? oldFolders : oldFiles).delete(file);
    }
    for (const file of oldFiles.keys()) walk.suspects.push({ file, newFolders: 0 });
    for (const child of oldFolders.values()) this.forget(child, walk);
  }

  private forget(folder: Folder, walk: Walk): void {
    for (const file of folder.files) walk.suspects.push({ file: file.path, newFolders: 0 });
    for (const child of folder.folders) this.forget(child, walk);
    [folder.files, folder.folders, folder.racy] = [[], [], true];
  }
}
