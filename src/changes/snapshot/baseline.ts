import { readFileSync, readlinkSync, type Stats } from "node:fs";
import path from "node:path";
import { stampOfStats } from "../../base/file-stamp";
import { MAX_FILE_BYTES } from "../content";
import { blobId, Blobs } from "../store/blobs";
import { Database } from "../store/database";
import { NOT_SAVED, type Change, type Version } from "../store/history";
import { Committed } from "./committed";
import { owns, Tree, type Share, type Suspect } from "./tree";

export interface BaselineOptions {
  roots: string[];
  storeFolder: string;
  dataHome: string;
  share: Share;
  /** How many bytes of files this share may keep copies of. */
  budget: number;
}

export interface Difference extends Change<Version> {
  /** A new name for a file that is older than the command. */
  movedIn: boolean;
}

interface Known extends Version {
  stamp: string;
  size: number;
  inGit: boolean;
}

interface Update {
  suspect: Suspect;
  before?: Known;
  after?: Known;
  bytes?: Buffer;
}

const BATCH_FILES = 500;
const BATCH_BYTES = 2 * 1024 * 1024;

/** Knows the content of each covered file, so that it can still be had after a command has overwritten it. */
export class Baseline {
  private readonly database: Database;
  private readonly blobs: Blobs;
  private trees: Tree[] = [];
  private repositories: Committed[] = [];
  private readonly known = new Map<string, Known>();
  private copiedBytes = 0;
  private refreshedAt = 0;

  constructor(private readonly options: BaselineOptions) {
    this.database = new Database(options.storeFolder);
    this.blobs = new Blobs(this.database);
  }

  /** Takes the files as they are now. */
  async refresh(): Promise<void> {
    const starting = this.trees.length === 0 || !this.repositories.every((repository) => repository.isIntact());
    const stored = starting ? await this.start() : undefined;
    this.refreshedAt = Date.now();
    this.absorb(
      this.trees.flatMap((tree) => tree.walk(true)),
      true,
      stored,
    );
    if (!stored?.size) return;
    this.database.transaction(() => {
      for (const file of stored.keys()) this.database.run("DELETE FROM baseline WHERE path = ?", file);
    });
  }

  /** What has changed since the last call of either method, with both versions in the store. */
  async differences(): Promise<Difference[]> {
    const updates = this.absorb(
      this.trees.flatMap((tree) => tree.walk(false)),
      false,
    ).filter(isChange);
    const wanted = updates.flatMap(({ before }) => (before?.inGit && !this.blobs.has(before.blob) ? before.blob : []));
    for (const repository of this.repositories) {
      for (const ids = wanted.filter((id) => repository.has(id)); ids.length;) {
        const contents = await repository.read(ids.splice(0, BATCH_FILES));
        this.database.transaction(() => contents.forEach((bytes) => this.blobs.put(bytes)));
      }
    }
    const version = (known?: Known): Version | undefined =>
      known && { blob: this.blobs.has(known.blob) ? known.blob : NOT_SAVED, mode: known.mode };
    return updates.map(({ suspect: { file, stats, newFolders }, before, after }) => ({
      file,
      before: version(before),
      after: version(after),
      newFolders,
      movedIn: !before && bornBefore(stats!, this.refreshedAt),
    }));
  }

  /** Gives what an earlier run knew, which spares reading the files that have not changed since. */
  private async start(): Promise<Map<string, Known>> {
    const { roots, share, dataHome } = this.options;
    this.repositories = (await Promise.all(roots.map((root) => Committed.find(root)))).filter((found) => !!found);
    this.trees = roots.map((root) => new Tree(root, share, dataHome));
    this.known.clear();
    this.copiedBytes = 0;
    const rows = this.database.all<Version & { path: string; stamp: string; in_git: number }>("SELECT * FROM baseline");
    return new Map(
      rows
        .filter((row) => owns(share, path.dirname(row.path)))
        .map(({ path, stamp, blob, mode, in_git }) => [path, { stamp, blob, mode, size: 0, inGit: in_git === 1 }]),
    );
  }

  private absorb(suspects: Suspect[], borrow: boolean, stored?: Map<string, Known>): Update[] {
    const updates: Update[] = [];
    let [flushed, pendingBytes] = [0, 0];
    for (const suspect of suspects) {
      const before = this.known.get(suspect.file);
      this.copiedBytes -= copiedSize(before);
      const remembered = this.recall(suspect, stored);
      const { after, bytes } = remembered
        ? { after: remembered, bytes: undefined }
        : this.examine(suspect, borrow, before);
      this.copiedBytes += copiedSize(after);
      if (after) this.known.set(suspect.file, after);
      else this.known.delete(suspect.file);
      if (remembered || (!before && !after)) continue;
      updates.push({ suspect, before, after, bytes });
      pendingBytes += bytes?.length ?? 0;
      if (pendingBytes > BATCH_BYTES || updates.length - flushed >= BATCH_FILES) {
        this.store(updates.slice(flushed));
        [flushed, pendingBytes] = [updates.length, 0];
      }
    }
    if (updates.length > flushed) this.store(updates.slice(flushed));
    return updates;
  }

  private recall({ file, stats }: Suspect, stored?: Map<string, Known>): Known | undefined {
    const row = stored?.get(file);
    stored?.delete(file);
    if (!row || !stats || row.stamp !== stampOfStats(stats) || row.blob === NOT_SAVED) return undefined;
    return !row.inGit || this.inGit(row.blob) ? { ...row, size: stats.size } : undefined;
  }

  private examine({ file, stats }: Suspect, borrow: boolean, before?: Known): Pick<Update, "after" | "bytes"> {
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return {};
    const after: Known = {
      stamp: stampOfStats(stats),
      size: stats.size,
      mode: stats.mode,
      blob: NOT_SAVED,
      inGit: false,
    };
    if (stats.size > MAX_FILE_BYTES) return { after };
    let bytes: Buffer;
    try {
      bytes = stats.isFile() ? readFileSync(file) : readlinkSync(file, "buffer");
    } catch {
      return { after };
    }
    const blob = blobId(bytes);
    const untouched = blob === before?.blob && stats.mode === before.mode;
    if ((borrow || untouched) && this.inGit(blob)) return { after: { ...after, blob, inGit: true } };
    return this.copiedBytes + stats.size > this.options.budget ? { after } : { after: { ...after, blob }, bytes };
  }

  private store(updates: Update[]): void {
    this.database.transaction(() => {
      for (const update of updates) {
        const { suspect, after, bytes } = update;
        if (bytes) this.blobs.put(bytes, after!.blob);
        update.bytes = undefined;
        if (!after) this.database.run("DELETE FROM baseline WHERE path = ?", suspect.file);
        else {
          const row = [suspect.file, suspect.racy ? "" : after.stamp, after.blob, after.mode, Number(after.inGit)];
          this.database.run("INSERT OR REPLACE INTO baseline VALUES (?, ?, ?, ?, ?)", ...row);
        }
      }
    });
  }

  private inGit(blob: string): boolean {
    return this.repositories.some((repository) => repository.has(blob));
  }
}

function copiedSize(known: Known | undefined): number {
  return known && known.blob !== NOT_SAVED && !known.inGit ? known.size : 0;
}

function isChange({ before, after }: Update): boolean {
  if (!before || !after) return true;
  if (before.blob === NOT_SAVED || after.blob === NOT_SAVED) return before.stamp !== after.stamp;
  return before.blob !== after.blob || before.mode !== after.mode;
}

function bornBefore({ birthtimeMs, mtimeMs }: Stats, time: number): boolean {
  // macOS moves the birth time back with the modification time, as unpacking an archive does.
  const backdated = process.platform === "darwin" && birthtimeMs === mtimeMs;
  return birthtimeMs > 0 && !backdated && birthtimeMs < time - (birthtimeMs % 1000 === 0 ? 2100 : 50);
}
