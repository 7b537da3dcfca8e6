import { readFileSync, readlinkSync, type Stats } from "node:fs";
import path from "node:path";
import { decodeFileName, nativePath } from "../../../base/file-names";
import { stampOfStats } from "../../../base/file-stamp";
import { foldersAbove } from "../../../workspace/paths";
import { MIN_COPY_BYTES } from "../store/blobs";
import { UndoDatabase } from "../store/database";
import { blobId, idOfFile, isLargeId, MAX_FILE_BYTES } from "../store/file-ids";
import { roomForCopies } from "../store/room";
import { NOT_SAVED, UndoStore, type Change, type StoredPath, type Version } from "../store/undo-store";
import { Committed } from "./committed";
import { GitSnapshot, type GitSettle } from "./git-snapshot";
import { owns, Tree, type Share, type Suspect } from "./tree";

export interface BaselineOptions {
  roots: string[];
  root: string;
  storeFolder: string;
  dataHome: string;
  processId: string;
  share: Share;
  maxStoreBytes: number;
}

export interface Difference extends Change<Version> {
  /** A new name for a file that is older than the command. */
  movedIn: boolean;
  /** When it last changed, unless it is gone. */
  time?: number;
}

interface Known extends Version {
  stamp: string;
  size: number;
  inGit: boolean;
  inode?: number;
  /** Which budget its copy counts against, if it has one. */
  budget?: Budget;
}

interface Update {
  suspect: Suspect;
  before?: Known;
  after?: Known;
  bytes?: Buffer;
}

/** Source files have a budget of their own, so that data can never crowd them out. */
type Budget = "source" | "data";
/** Before a command, git's copy will do and the budgets hold. After one, what it wrote is always kept. */
type Purpose = "before" | "named" | "after";

const BATCH_FILES = 500;
const BATCH_BYTES = 2 * 1024 * 1024;
/** Of the store's cap, for each budget of each thread. */
const BUDGET_SHARE = 1 / 8;

/** Knows the content of each covered file, so that it can still be had after a command has overwritten it. */
export class Baseline {
  private readonly store: UndoStore;
  private readonly git?: GitSnapshot;
  private trees: Tree[] = [];
  private repositories: Committed[] = [];
  private readonly known = new Map<string, Known>();
  private readonly uncopied = new Map<string, Suspect>();
  private used = { source: 0, data: 0 };
  private room = 0;
  private refreshedAt = 0;

  constructor(private readonly options: BaselineOptions) {
    this.store = new UndoStore(new UndoDatabase(options.storeFolder, { unsynced: true }), options.root);
    if (options.share.index === 0) this.git = new GitSnapshot(this.store, options.roots, options.processId);
  }

  /** Takes the files as they are now. */
  async refresh(named: string[]): Promise<string[]> {
    const starting = this.trees.length === 0 || !this.repositories.every((repository) => repository.isIntact());
    const stored = starting ? await this.start() : undefined;
    this.refreshedAt = Date.now();
    this.git?.begin();
    this.absorb(this.walk(), "before", stored);
    if (stored?.size) this.store.database.transaction(() => stored.forEach((_, file) => this.deleteRow(file)));
    return this.cover(named);
  }

  /** Copies the files in or under the paths that a command names, whatever the budgets. Gives all that still has no copy. */
  cover(named: string[]): string[] {
    const names = new Set(named);
    const isNamed = ({ file }: Suspect): boolean => [file, ...foldersAbove(file)].some((each) => names.has(each));
    if (names.size) this.absorb([...this.uncopied.values()].filter(isNamed), "named");
    return [...this.uncopied.keys(), ...(this.git ? this.trees.flatMap((tree) => [...tree.tooLarge]) : [])];
  }

  /** What has changed since the last scan, with both versions in the store. */
  async differences(git?: GitSettle): Promise<Difference[]> {
    if (git) this.git?.settle(git);
    return this.describe(this.absorb(this.walk(), "after"));
  }

  /** What has changed since the last scan of a process that was killed. */
  async recover(started: number): Promise<Difference[]> {
    const stored = await this.start();
    this.refreshedAt = started;
    const suspects = this.walk();
    const found = new Set(suspects.map(({ file }) => file));
    const gone = [...stored.keys()].filter((file) => !found.has(file)).map((file) => ({ file }));
    for (const [file, row] of stored) this.known.set(file, row);
    const changed = suspects.filter(({ file, stats }) => stored.get(file)?.stamp !== stampOfStats(stats!));
    const differences = await this.describe(this.absorb([...changed, ...gone], "after"));
    this.trees = [];
    return differences;
  }

  writtenByGit(changes: Change<Version>[]): string[] {
    return changes.filter(({ file, after }) => this.git?.wrote(file, after?.blob)).map(({ file }) => file);
  }

  private walk(): Suspect[] {
    return this.trees.flatMap((tree) => tree.walk());
  }

  private async describe(all: Update[]): Promise<Difference[]> {
    const { blobs, database } = this.store;
    const updates = all.filter(isChange);
    const wanted = updates.flatMap(({ before }) => (before?.inGit && !blobs.has(before.blob) ? before.blob : []));
    for (const repository of this.repositories) {
      for (const ids = wanted.filter((id) => repository.has(id)); ids.length;) {
        const contents = await repository.read(ids.splice(0, BATCH_FILES));
        database.transaction(() => contents.forEach((bytes) => blobs.put(bytes)));
      }
    }
    const version = (known: Known | undefined, idWillDo: boolean): Version | undefined =>
      known && {
        blob: blobs.has(known.blob) || (idWillDo && isLargeId(known.blob)) ? known.blob : NOT_SAVED,
        mode: known.mode,
      };
    return updates.map(({ suspect: { file, stats, newFolders }, before, after }) => ({
      file,
      before: version(before, false),
      after: version(after, true),
      newFolders,
      newInode: before?.inode !== after?.inode,
      movedIn: !before && bornBefore(stats!, this.refreshedAt),
      time: stats?.ctimeMs,
    }));
  }

  /** Gives what an earlier run knew, which spares reading the files that have not changed since. */
  private async start(): Promise<Map<string, Known>> {
    const { roots, share, dataHome } = this.options;
    this.repositories = (await Promise.all(roots.map((root) => Committed.find(root)))).filter((found) => !!found);
    this.trees = roots.map((root) => new Tree(root, share, dataHome));
    this.known.clear();
    this.uncopied.clear();
    this.used = { source: 0, data: 0 };
    const stored = new Map<string, Known>();
    type Row = Version & { path: StoredPath; stamp: string; in_git: number };
    for (const { path: name, stamp, blob, mode, in_git } of this.store.database.all<Row>("SELECT * FROM baseline")) {
      const file = typeof name === "string" ? name : decodeFileName(Buffer.from(name));
      if (owns(share, path.dirname(file))) stored.set(file, { stamp, blob, mode, size: 0, inGit: in_git === 1 });
    }
    return stored;
  }

  private absorb(suspects: Suspect[], purpose: Purpose, stored?: Map<string, Known>): Update[] {
    if (suspects.length === 0) return [];
    this.room = roomForCopies(this.store.database, this.options.maxStoreBytes);
    const updates: Update[] = [];
    let [flushed, pendingBytes] = [0, 0];
    const smallestFirst = suspects.toSorted((a, b) => (a.stats?.size ?? 0) - (b.stats?.size ?? 0));
    for (const suspect of smallestFirst) {
      const before = this.known.get(suspect.file);
      if (before?.budget) this.used[before.budget] -= before.size;
      const remembered = this.recall(suspect, stored);
      const { after, bytes } = remembered
        ? { after: remembered, bytes: undefined }
        : this.examine(suspect, purpose, before);
      this.note(suspect, after);
      if (remembered || (!before && !after)) continue;
      updates.push({ suspect, before, after, bytes });
      pendingBytes += bytes?.length ?? 0;
      if (pendingBytes > BATCH_BYTES || updates.length - flushed >= BATCH_FILES) {
        this.save(updates.slice(flushed));
        [flushed, pendingBytes] = [updates.length, 0];
      }
    }
    if (updates.length > flushed) this.save(updates.slice(flushed));
    return updates;
  }

  private note(suspect: Suspect, known: Known | undefined): void {
    if (known) this.known.set(suspect.file, known);
    else this.known.delete(suspect.file);
    if (known?.budget) this.used[known.budget] += known.size;
    if (known && !known.budget && !known.inGit) this.uncopied.set(suspect.file, suspect);
    else this.uncopied.delete(suspect.file);
  }

  private recall(suspect: Suspect, stored?: Map<string, Known>): Known | undefined {
    const { file, stats } = suspect;
    const row = stored?.get(file);
    stored?.delete(file);
    if (!row || !stats || row.stamp !== stampOfStats(stats) || row.blob === NOT_SAVED) return undefined;
    if (row.inGit ? !this.inGit(row.blob) : isLargeId(row.blob) && !this.store.blobs.has(row.blob)) return undefined;
    return { ...row, size: stats.size, inode: stats.ino, budget: row.inGit ? undefined : budgetOf(suspect) };
  }

  private examine(suspect: Suspect, purpose: Purpose, before?: Known): Pick<Update, "after" | "bytes"> {
    const { file, stats } = suspect;
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return {};
    const { size, mode, ino: inode } = stats;
    const unsaved: Known = { stamp: stampOfStats(stats), size, mode, inode, blob: NOT_SAVED, inGit: false };
    if (size > MAX_FILE_BYTES && purpose === "before") return { after: unsaved };
    let bytes: Buffer | undefined;
    let blob: string;
    try {
      if (size < MIN_COPY_BYTES)
        bytes = stats.isFile() ? readFileSync(nativePath(file)) : readlinkSync(nativePath(file), "buffer");
      blob = bytes ? blobId(bytes) : idOfFile(file);
    } catch {
      return { after: unsaved };
    }
    const untouched = blob === before?.blob && mode === before.mode;
    if ((purpose !== "after" || untouched) && this.inGit(blob)) return { after: { ...unsaved, blob, inGit: true } };
    const budget = budgetOf(suspect);
    const isStored = !bytes && this.store.blobs.has(blob);
    const overBudget = purpose === "before" && this.used[budget] + size > this.options.maxStoreBytes * BUDGET_SHARE;
    if (!isStored && purpose === "after" && isLargeId(blob)) return { after: { ...unsaved, blob } };
    if (!isStored && (overBudget || size > this.room)) return { after: unsaved };
    if (!isStored) this.room -= size;
    return {
      after: { ...unsaved, budget, blob: bytes || isStored ? blob : this.store.blobs.putFile(file, stats) },
      bytes,
    };
  }

  private save(updates: Update[]): void {
    const { database, blobs } = this.store;
    database.transaction(() => {
      for (const update of updates) {
        const { suspect, after, bytes } = update;
        if (bytes) blobs.put(bytes, after!.blob);
        update.bytes = undefined;
        if (!after) this.deleteRow(suspect.file);
        else {
          const stamp = suspect.racy && after.blob !== NOT_SAVED ? "" : after.stamp;
          const row = [nativePath(suspect.file), stamp, after.blob, after.mode, Number(after.inGit)];
          database.run("INSERT OR REPLACE INTO baseline VALUES (?, ?, ?, ?, ?)", ...row);
        }
      }
    });
  }

  private deleteRow(file: string): void {
    this.store.database.run("DELETE FROM baseline WHERE path = ?", nativePath(file));
  }

  private inGit(blob: string): boolean {
    return this.repositories.some((repository) => repository.has(blob));
  }
}

function budgetOf({ stats, ignored }: Suspect): Budget {
  return ignored || stats!.size >= MIN_COPY_BYTES ? "data" : "source";
}

function isChange({ before, after, suspect }: Update): boolean {
  if (suspect.uncovered) return false;
  if (!before || !after) return true;
  if (before.blob === NOT_SAVED || after.blob === NOT_SAVED) return before.stamp !== after.stamp;
  return before.blob !== after.blob || before.mode !== after.mode;
}

function bornBefore({ birthtimeMs, mtimeMs }: Stats, time: number): boolean {
  // macOS moves the birth time back with the modification time, as unpacking an archive does.
  const backdated = process.platform === "darwin" && birthtimeMs === mtimeMs;
  return birthtimeMs > 0 && !backdated && birthtimeMs < time - (birthtimeMs % 1000 === 0 ? 2100 : 50);
}
