import path from "node:path";
import { ToolError } from "../../base/errors";
import { Emitter } from "../../base/events";
import type { HunkState } from "../../protocol/review";
import { toPosix } from "../../workspace/paths";
import type { Content } from "../content";
import { Blobs } from "./blobs";
import type { Database } from "./database";

/** A file's content in the store. */
export interface Version {
  blob: string;
  mode: number;
}

/** In place of a blob, for content that was too large to save. */
export const NOT_SAVED = "";

export interface Change<T> {
  /** Absolute. */
  file: string;
  before?: T;
  after?: T;
  /** How many of the folders above the file were made for it. */
  newFolders?: number;
  movedFrom?: string;
}

export interface ChangeSet {
  id: string;
  /** A `revert` takes hunks of an edit back; a `restore` takes whole turns back. */
  kind: "edit" | "command" | "revert" | "restore";
  /** `expired` sets have lost their content to the size cap. */
  status: "proposed" | "applied" | "expired";
  conversation: string;
  turn: string;
  label: string;
  time: number;
  /** What the user decided, by hunk id. */
  hunks: Record<string, HunkState>;
}

/** A review shows the `shown` entries. They differ from the `applied` ones by rejected hunks and by merges. */
type Role = "shown" | "applied";

interface EntryRow {
  path: string;
  before: string | null;
  before_mode: number;
  after: string | null;
  after_mode: number;
  new_folders: number;
  moved_from: string | null;
}

const SEEN_LIMIT = 1000;

/** The record of change sets, and of what each agent last saw of a file. */
export class History {
  readonly blobs: Blobs;
  private readonly touched = new Emitter<string>();
  /** Gives the id of a set that is being changed, perhaps inside a transaction that is still open. */
  readonly onDidTouch = this.touched.event;

  constructor(
    readonly database: Database,
    private readonly root: string,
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

  setHunks(id: string, hunks: ChangeSet["hunks"]): void {
    this.database.run("UPDATE sets SET hunks = ? WHERE id = ?", JSON.stringify(hunks), id);
    this.touched.fire(id);
  }

  addChanges(id: string, role: Role, changes: Change<Content>[]): void {
    const save = (content?: Content): Version | undefined =>
      content && { blob: this.blobs.put(content.bytes), mode: content.mode };
    const entries = changes.map((change) => ({ ...change, before: save(change.before), after: save(change.after) }));
    this.addEntries(id, role, entries);
  }

  addEntries(id: string, role: Role, entries: Change<Version>[]): void {
    for (const { file, before, after, newFolders, movedFrom } of entries) {
      this.database.run(
        "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ...[id, role, this.stored(file), before?.blob ?? null, before?.mode ?? 0, after?.blob ?? null],
        ...[after?.mode ?? 0, newFolders ?? 0, movedFrom ? this.stored(movedFrom) : null],
      );
    }
  }

  entries(id: string, role: Role): Change<Version>[] {
    const rows = this.database.all<EntryRow>(
      "SELECT * FROM entries WHERE set_id = ? AND role = ? ORDER BY seq",
      id,
      role,
    );
    return rows.map((row) => ({
      file: path.resolve(this.root, row.path),
      before: row.before === null ? undefined : { blob: row.before, mode: row.before_mode },
      after: row.after === null ? undefined : { blob: row.after, mode: row.after_mode },
      newFolders: row.new_folders,
      movedFrom: row.moved_from === null ? undefined : path.resolve(this.root, row.moved_from),
    }));
  }

  load(version: Version | undefined, name: string): Content | undefined {
    if (!version) return undefined;
    const bytes = this.blobs.get(version.blob);
    if (bytes) return { bytes, mode: version.mode };
    throw new ToolError(
      `The saved copy of ${name} is missing from ${this.database.file}, so nothing was changed. Restore the file from version control or a backup.`,
    );
  }

  get(id: string): (ChangeSet & { restored: boolean }) | undefined {
    return this.sets("id = ?", id)[0];
  }

  /** Oldest first. A set is in effect from when it is applied until its turn is restored. */
  inEffect(scope?: { turns: string[] } | { conversation: string }): ChangeSet[] {
    const live = "status != 'proposed' AND kind != 'restore' AND restored_by IS NULL";
    if (!scope) return this.sets(live);
    return "turns" in scope
      ? this.sets(`${live} AND turn IN (SELECT value FROM json_each(?))`, JSON.stringify(scope.turns))
      : this.sets(`${live} AND conversation = ?`, scope.conversation);
  }

  /** Edits in effect that show a file and were applied after `time`. */
  recentEdits(file: string, time: number): ChangeSet[] {
    const shows = "EXISTS (SELECT 1 FROM entries WHERE set_id = sets.id AND role = 'shown' AND path = ?)";
    return this.sets(`status = 'applied' AND restored_by IS NULL AND time > ? AND ${shows}`, time, this.stored(file));
  }

  lastRestore(conversation?: string): ChangeSet | undefined {
    return this.sets("kind = 'restore'").findLast((set) => !conversation || set.conversation === conversation);
  }

  markRestored(sets: ChangeSet[], restoreId: string): void {
    for (const { id } of sets) {
      this.database.run("UPDATE sets SET restored_by = ? WHERE id = ?", restoreId, id);
      this.touched.fire(id);
    }
  }

  forgetRestore(id: string): void {
    for (const set of this.sets("restored_by = ?", id)) this.touched.fire(set.id);
    this.database.run("UPDATE sets SET restored_by = NULL WHERE restored_by = ?", id);
    this.database.run("DELETE FROM entries WHERE set_id = ?", id);
    this.database.run("DELETE FROM sets WHERE id = ?", id);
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
          this.database.run("UPDATE sets SET status = 'expired', hunks = '{}' WHERE turn = ?", turn);
        }
        this.database.run("DELETE FROM seen WHERE rowid < (SELECT avg(rowid) FROM seen)");
      });
    }
    this.database.shrink();
  }

  private sets(condition: string, ...values: (string | number)[]): (ChangeSet & { restored: boolean })[] {
    type Row = Omit<ChangeSet, "hunks"> & { hunks: string; restored_by: string | null };
    return this.database.all<Row>(`SELECT * FROM sets WHERE ${condition} ORDER BY seq`, ...values).map((row) => ({
      ...row,
      hunks: JSON.parse(row.hunks) as ChangeSet["hunks"],
      restored: row.restored_by !== null,
    }));
  }

  private stored(file: string): string {
    return toPosix(path.relative(this.root, file));
  }
}
