import { lstatSync, type Stats } from "node:fs";
import path from "node:path";
import { isMissing } from "../../../base/errors";
import { nativePath } from "../../../base/file-names";
import { settledStamp, stampOfStats } from "../../../base/file-stamp";
import type { CommandRecord } from "../commands/command-record";
import { idOfFile, MAX_FILE_BYTES } from "../store/file-ids";
import { FOLDER, NOT_SAVED, type StoredPath, type UndoStore, type Version } from "../store/undo-store";

/** A path as it was just before a command wrote to it. */
export interface Original {
  version?: Version;
  inode?: string;
  stamp?: string;
}

interface PendingRow {
  path: StoredPath;
  blob: string | null;
  mode: number;
  inode: string | null;
}

/** Undefined unless it is a file, a link or a folder. */
export function statsOf(file: string): Stats | undefined {
  try {
    const stats = lstatSync(nativePath(file), { throwIfNoEntry: false });
    return stats && (stats.isFile() || stats.isSymbolicLink() || stats.isDirectory()) ? stats : undefined;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

const inodeOf = (stats: Stats | undefined): string | undefined => stats && `${stats.ino}:${stats.birthtimeMs}`;

/** The paths that a command has begun to change. Each is in the store from before the write, so a kill loses none. */
export class PendingWrites {
  readonly originals = new Map<string, Original>();

  constructor(
    private readonly store: UndoStore,
    private readonly commandId: string,
    /** The id of each large file that has been read through, which spares reading it again. */
    private readonly knownIds = new Map<string, { stamp: string; id: string }>(),
  ) {}

  /** What a command that was killed left behind. */
  static load(store: UndoStore, commandId: string): PendingWrites {
    const pending = new PendingWrites(store, commandId);
    for (const row of store.database.all<PendingRow>("SELECT * FROM pending WHERE command = ?", commandId)) {
      const version = row.blob === null ? undefined : { blob: row.blob, mode: row.mode };
      pending.originals.set(store.absolute(row.path), { version, inode: row.inode ?? undefined });
    }
    return pending;
  }

  /** Whether the store has this file as it is, so that saving it takes no space. */
  isSaved(file: string, stats: Stats): boolean {
    const known = this.knownIds.get(file);
    return known?.stamp === stampOfStats(stats) && this.store.blobs.has(known.id);
  }

  /** Saves a path as it is now. Throws if that cannot be done. */
  begin(file: string, stats: Stats | undefined, copy = true): void {
    const version = stats && (copy ? this.versionOf(file, stats, true) : { blob: NOT_SAVED, mode: stats.mode });
    const inode = inodeOf(stats);
    const row = [this.commandId, this.store.stored(file), version?.blob ?? null, version?.mode ?? 0, inode ?? null];
    this.store.database.run("INSERT OR REPLACE INTO pending VALUES (?, ?, ?, ?, ?)", ...row);
    this.originals.set(file, { version, inode, stamp: stats && stampOfStats(stats) });
  }

  /** Records what has become of these paths. `isUncertain` says of each whether someone else may have written it. */
  end(files: string[], record: CommandRecord, isUncertain = (_file: string): boolean => false): void {
    const changes = files.map((file) => ({ file, original: this.originals.get(file)!, ...this.outcomeOf(file) }));
    record.add((setId) => {
      for (const { file, original, after, inode } of changes) {
        const uncertain = isUncertain(file);
        for (const role of ["applied", "folder"] as const) {
          const ofRole = (version?: Version): Version | undefined =>
            (version?.blob === FOLDER) === (role === "folder") ? version : undefined;
          const change = { file, before: ofRole(original.version), after: ofRole(after), uncertain };
          if (change.before === change.after) continue;
          this.store.continueEntry(setId, role, { ...change, newInode: inode !== original.inode });
        }
      }
      this.discard(files);
    });
  }

  discard(files: string[]): void {
    for (const file of files) {
      const sql = "DELETE FROM pending WHERE command = ? AND path = ?";
      this.store.database.run(sql, this.commandId, this.store.stored(file));
      this.originals.delete(file);
    }
  }

  private outcomeOf(file: string): { after?: Version; inode?: string } {
    const original = this.originals.get(file)!;
    try {
      // Beneath a folder that has become a link, the path leads to some other file.
      const stats = statsOf(path.dirname(file))?.isDirectory() ? statsOf(file) : undefined;
      const unsavedAndSame = original.version?.blob === NOT_SAVED && stats && stampOfStats(stats) === original.stamp;
      const after = unsavedAndSame ? original.version : stats && this.versionOf(file, stats, false);
      return { after, inode: inodeOf(stats) };
    } catch {
      return { after: { blob: NOT_SAVED, mode: 0 } };
    }
  }

  /** What a command has written is needed only for merging, so of a file too large for that the id is enough. */
  private versionOf(file: string, stats: Stats, needsCopy: boolean): Version {
    const { mode, size } = stats;
    if (stats.isDirectory()) return { blob: FOLDER, mode };
    if (this.isSaved(file, stats)) return { blob: this.knownIds.get(file)!.id, mode };
    const stamp = settledStamp(stats);
    const blob = needsCopy || size <= MAX_FILE_BYTES ? this.store.blobs.putFile(file, stats) : idOfFile(file);
    if (size > 1024 * 1024) this.knownIds.set(file, { stamp, id: blob });
    return { blob, mode };
  }
}
