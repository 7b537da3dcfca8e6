import path from "node:path";
import { ToolError } from "../../../base/errors";
import { Emitter } from "../../../base/events";
import { decodeFileName, nativePath } from "../../../base/file-names";
import type { HunkState } from "../../../protocol/review";
import { toPosix } from "../../../workspace/paths";
import type { GitChange } from "../../git/state";
import type { Content } from "../content";
import { Blobs } from "./blobs";
import type { UndoDatabase } from "./database";
import { isLargeId } from "./file-ids";

/** A file's content in the store. */
export interface Version {
  blob: string;
  mode: number;
}

/** In place of a blob, for content of which no copy could be made. */
export const NOT_SAVED = "";
/** In place of a blob, for a folder. */
export const FOLDER = "folder";

export interface Change<T> {
  /** Absolute. */
  file: string;
  before?: T;
  after?: T;
  /** How many of the folders above the file were made for it. */
  newFolders?: number;
  movedFrom?: string;
  /** The file changed while a command ran, but another program may have been the author. */
  uncertain?: boolean;
  /** A command put another file in its place, so other hard links to what is there now must not be written through. */
  newInode?: boolean;
}

/** What a command did to a repository's branches and index. */
export interface RepositoryChange {
  /** The top of its working tree. */
  top: string;
  change: GitChange;
  uncertain?: boolean;
}

/** Whose work a change is. */
export type Author = Pick<ChangeSet, "conversation" | "turn" | "label">;

export interface ChangeSet {
  id: string;
  /** A `revert` takes hunks of an edit back; a `restore` takes whole turns back, and a `redo` a restore. */
  kind: "edit" | "command" | "revert" | "restore" | "redo";
  /** `expired` sets have lost their content to the size cap. */
  status: "proposed" | "applied" | "expired";
  conversation: string;
  turn: string;
  label: string;
  time: number;
  /** What the user decided, by hunk id. */
  hunks: Record<string, HunkState>;
}

/** A review shows the `shown` entries. They differ from the `applied` ones by rejected hunks and by merges. A `folder` entry is one that was made or removed, and has only modes. */
type Role = "shown" | "applied" | "folder";

interface EntryRow {
  path: StoredPath;
  before: string | null;
  before_mode: number;
  after: string | null;
  after_mode: number;
  new_folders: number;
  moved_from: StoredPath | null;
  uncertain: number | null;
  new_inode: number | null;
}

/** From the root, with `/`. A name that is not UTF-8 is stored as bytes. */
export type StoredPath = string | Uint8Array;

const SEEN_LIMIT = 1000;

/** The record of change sets, and of what each agent last saw of a file. */
export class UndoStore {
  readonly blobs: Blobs;
  private readonly touched = new Emitter<string>();
  /** Gives the id of a set that is being changed, perhaps inside a transaction that is still open. */
  readonly onDidTouch = this.touched.event;

  constructor(
    readonly database: UndoDatabase,
    private readonly root: string,
    private readonly encodingOf: (file: string) => string | undefined = () => undefined,
  ) {
    this.blobs = new Blobs(database);
  }

  /** A set that is saved again moves to the end, so that sets are in the order in which they were applied. */
  saveSet({ id, kind, status, conversation, turn, label, time, hunks }: ChangeSet): void {
    const sql = `INSERT OR REPLACE INTO sets (id, kind, status, conversation, turn, label, time, hunks)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
    this.database.run(sql, id, kind, status, conversation, turn, label, time, JSON.stringify(hunks));
    this.touched.fire(id);
  }

  /** Tells the listeners that another thread has added to a turn. */
  announce(): void {
    for (const { id } of this.database.all<{ id: string }>("SELECT id FROM sets ORDER BY seq DESC LIMIT 1"))
      this.touched.fire(id);
  }

  setHunks(id: string, hunks: ChangeSet["hunks"]): void {
    this.database.run("UPDATE sets SET hunks = ? WHERE id = ?", JSON.stringify(hunks), id);
    this.touched.fire(id);
  }

  addChanges(id: string, role: Role, changes: Change<Content>[]): void {
    const save = (content?: Content): Version | undefined =>
      content && { blob: content.large?.id ?? this.blobs.put(content.bytes), mode: content.mode };
    const entries = changes.map((change) => ({ ...change, before: save(change.before), after: save(change.after) }));
    this.addEntries(id, role, entries);
  }

  addEntries(id: string, role: Role, entries: Change<Version>[]): void {
    for (const { file, before, after, newFolders, movedFrom, uncertain, newInode } of entries) {
      this.database.run(
        "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ...[id, role, this.stored(file), before?.blob ?? null, before?.mode ?? 0, after?.blob ?? null],
        ...[after?.mode ?? 0, newFolders ?? 0, movedFrom ? this.stored(movedFrom) : null],
        ...[Number(uncertain ?? false), Number(newInode ?? false)],
      );
    }
  }

  entries(id: string, role: Role): Change<Version>[] {
    return this.entriesWhere("set_id = ? AND role = ?", id, role);
  }

  /** Grows with every entry that any process adds. */
  get lastEntry(): number {
    return this.database.all<{ seq: number | null }>("SELECT max(seq) AS seq FROM entries")[0]?.seq ?? 0;
  }

  /** The changes that were made to a file, oldest first, in any set, also one that has been undone. */
  changesTo(file: string, sinceEntry = 0): Change<Version>[] {
    return this.entriesWhere("path = ? AND role = 'applied' AND seq > ?", this.stored(file), sinceEntry);
  }

  /** Every stored version of a file, newest first, with the time and label of the last change that met it. */
  versionsOf(file: string): { id: string; time: number; label: string; side: "before" | "after" }[] {
    type Row = Pick<EntryRow, "before" | "after"> & { time: number; label: string };
    const sql = `SELECT before, after, time, label FROM entries JOIN sets ON id = set_id
      WHERE path = ? AND role = 'applied' ORDER BY entries.seq DESC`;
    const all = this.database
      .all<Row>(sql, this.stored(file))
      .flatMap(({ time, label, ...row }) =>
        (["after", "before"] as const).map((side) => ({ id: row[side] ?? NOT_SAVED, time, label, side })),
      );
    return [...Map.groupBy(all, ({ id }) => id)].flatMap(([id, [newest]]) => (this.blobs.has(id) ? newest! : []));
  }

  /** Adds a change to a command's set. If it follows on from the set's last change to that file, the two become one. */
  continueEntry(id: string, role: Role, change: Change<Version>): void {
    const sql = "SELECT * FROM entries WHERE path = ? AND role = ? AND +set_id = ? ORDER BY seq DESC LIMIT 1";
    const [row] = this.database.all<EntryRow & { seq: number }>(sql, this.stored(change.file), role, id);
    const last = row && this.toChange(row);
    if (row && last && sameVersion(last.after, change.before) && last.uncertain === !!change.uncertain) {
      this.database.run("DELETE FROM entries WHERE seq = ?", row.seq);
      change = { ...change, before: last.before, newInode: last.newInode || change.newInode };
    }
    if (!sameVersion(change.before, change.after)) this.addEntries(id, role, [change]);
  }

  isEmpty(id: string): boolean {
    const sql =
      "SELECT 1 FROM entries WHERE set_id = ? UNION ALL SELECT 1 FROM sets WHERE id = ? AND git IS NOT NULL LIMIT 1";
    return this.database.all(sql, id, id).length === 0;
  }

  /** Whether a set is the newest, and in effect, so that more can be added to it. */
  isOpen(id: string): boolean {
    const sql = `SELECT 1 FROM sets WHERE id = ? AND status = 'applied' AND restored_by IS NULL
      AND seq = (SELECT max(seq) FROM sets)`;
    return this.database.all(sql, id).length > 0;
  }

  deleteSet(id: string): void {
    this.database.run("DELETE FROM sets WHERE id = ?", id);
  }

  addRepositoryChanges(id: string, changes: RepositoryChange[]): void {
    if (changes.length === 0) return;
    const all = [...this.repositoryChanges(id), ...changes].map((each) => ({ ...each, top: this.stored(each.top) }));
    this.database.run("UPDATE sets SET git = ? WHERE id = ?", JSON.stringify(all), id);
  }

  repositoryChanges(id: string): RepositoryChange[] {
    const [row] = this.database.all<{ git: string | null }>("SELECT git FROM sets WHERE id = ?", id);
    return (JSON.parse(row?.git ?? "[]") as RepositoryChange[]).map((each) => ({
      ...each,
      top: this.absolute(each.top),
    }));
  }

  load(version: Version | undefined, file: string): Content | undefined {
    if (!version) return undefined;
    const { blob: id, mode } = version;
    if (isLargeId(id)) return { bytes: Buffer.alloc(0), mode, large: { id, file: this.blobs.copyOf(id) } };
    const bytes = this.blobs.get(id);
    if (bytes) return { bytes, mode, encoding: this.encodingOf(file) };
    throw new ToolError(
      `The saved copy of ${this.stored(file)} is missing from ${this.database.file}, so nothing was changed. Restore the file from version control or a backup.`,
    );
  }

  get(id: string): (ChangeSet & { restored: boolean }) | undefined {
    return this.sets("id = ?", id)[0];
  }

  /** Oldest first. A set is in effect from when it is applied until its turn is restored. */
  inEffect(filter?: { turns: string[] } | { conversation: string }): ChangeSet[] {
    const live = "status != 'proposed' AND kind NOT IN ('restore', 'redo') AND restored_by IS NULL";
    if (!filter) return this.sets(live);
    return "turns" in filter
      ? this.sets(`${live} AND turn IN (SELECT value FROM json_each(?))`, JSON.stringify(filter.turns))
      : this.sets(`${live} AND conversation = ?`, filter.conversation);
  }

  /** Edits in effect that show a file and were applied after `time`. */
  recentEdits(file: string, time: number): ChangeSet[] {
    const shows = "EXISTS (SELECT 1 FROM entries WHERE set_id = sets.id AND role = 'shown' AND path = ?)";
    return this.sets(`status = 'applied' AND restored_by IS NULL AND time > ? AND ${shows}`, time, this.stored(file));
  }

  lastRestore(conversation?: string): ChangeSet | undefined {
    return this.sets("kind = 'restore' AND restored_by IS NULL").findLast(
      (set) => !conversation || set.conversation === conversation,
    );
  }

  /** Whether the last restore took back any of these turns. */
  wereRestoredLast(turns: string[]): boolean {
    const condition = "restored_by = ? AND turn IN (SELECT value FROM json_each(?))";
    return this.sets(condition, this.lastRestore()?.id ?? "", JSON.stringify(turns)).length > 0;
  }

  markRestored(sets: ChangeSet[], restoreId: string): void {
    for (const { id } of sets) {
      this.database.run("UPDATE sets SET restored_by = ? WHERE id = ?", restoreId, id);
      this.touched.fire(id);
    }
  }

  /** Puts what a restore took back into effect again. The restore's own record stays, with the versions that it replaced. */
  markRedone(restore: ChangeSet, redoId: string): void {
    for (const set of this.sets("restored_by = ?", restore.id)) this.touched.fire(set.id);
    this.database.run("UPDATE sets SET restored_by = NULL WHERE restored_by = ?", restore.id);
    this.markRestored([restore], redoId);
  }

  seen(reader: string, file: string): string | undefined {
    const sql = "SELECT blob FROM seen WHERE reader = ? AND path = ?";
    const [row] = this.database.all<{ blob: string }>(sql, reader, this.stored(file));
    return row && this.blobs.get(row.blob)?.toString();
  }

  setSeen(reader: string, file: string, text: string | undefined): void {
    this.database.transaction(() => {
      this.database.run("DELETE FROM seen WHERE reader = ? AND path = ?", reader, this.stored(file));
      if (text === undefined) return;
      this.database.run(
        "INSERT INTO seen VALUES (?, ?, ?)",
        reader,
        this.stored(file),
        this.blobs.put(Buffer.from(text)),
      );
      this.database.run("DELETE FROM seen WHERE rowid <= (SELECT max(rowid) FROM seen) - ?", SEEN_LIMIT);
    });
  }

  /** Drops the oldest turns, a tenth at a time, until the store fits. The newest turn always stays. */
  trim(maxBytes: number): void {
    if (this.database.usedBytes() <= maxBytes) return;
    const turns = this.database
      .all<{ turn: string }>("SELECT turn FROM sets WHERE status != 'expired' GROUP BY turn ORDER BY max(seq)")
      .slice(0, -1);
    const batch = Math.ceil(turns.length / 10);
    const crowded = (): boolean => {
      this.blobs.dropUnused();
      return this.database.usedBytes() > maxBytes * 0.8;
    };
    while (crowded() && turns.length) {
      this.database.transaction(() => {
        for (const { turn } of turns.splice(0, batch)) {
          this.database.run("DELETE FROM entries WHERE set_id IN (SELECT id FROM sets WHERE turn = ?)", turn);
          this.database.run("DELETE FROM sets WHERE turn = ? AND status = 'proposed'", turn);
          this.database.run("UPDATE sets SET status = 'expired', hunks = '{}', git = NULL WHERE turn = ?", turn);
        }
        this.database.run("DELETE FROM seen WHERE rowid < (SELECT avg(rowid) FROM seen)");
      });
    }
    this.database.shrink();
  }

  private sets(condition: string, ...values: (StoredPath | number)[]): (ChangeSet & { restored: boolean })[] {
    type Row = Omit<ChangeSet, "hunks"> & { hunks: string; restored_by: string | null };
    return this.database
      .all<Row>(
        `SELECT id, kind, status, conversation, turn, label, time, hunks, restored_by FROM sets WHERE ${condition} ORDER BY seq`,
        ...values,
      )
      .map((row) => ({
        ...row,
        hunks: JSON.parse(row.hunks) as ChangeSet["hunks"],
        restored: row.restored_by !== null,
      }));
  }

  stored(file: string): StoredPath {
    return nativePath(toPosix(path.relative(this.root, file)));
  }

  absolute(stored: StoredPath): string {
    return path.resolve(this.root, typeof stored === "string" ? stored : decodeFileName(Buffer.from(stored)));
  }

  private entriesWhere(condition: string, ...values: (StoredPath | number)[]): Change<Version>[] {
    const sql = `SELECT * FROM entries WHERE ${condition} ORDER BY seq`;
    return this.database.all<EntryRow>(sql, ...values).map((row) => this.toChange(row));
  }

  private toChange(row: EntryRow): Change<Version> {
    return {
      file: this.absolute(row.path),
      before: row.before === null ? undefined : { blob: row.before, mode: row.before_mode },
      after: row.after === null ? undefined : { blob: row.after, mode: row.after_mode },
      newFolders: row.new_folders,
      movedFrom: row.moved_from === null ? undefined : this.absolute(row.moved_from),
      uncertain: row.uncertain === 1,
      newInode: row.new_inode === 1,
    };
  }
}

/** Content that was not saved is never known to be the same. */
export function sameVersion(a: Version | undefined, b: Version | undefined): boolean {
  return a && b ? a.blob === b.blob && a.mode === b.mode && a.blob !== NOT_SAVED : a === b;
}
