import { existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import { messageOf, ToolError } from "../../../base/errors";
import { Database, isDiskFault, type SqlValue } from "../../../base/sqlite";

const FORMAT_VERSION = 2;

const firstFormat = `
  CREATE TABLE blobs (id TEXT PRIMARY KEY, data BLOB);
  CREATE TABLE parts (blob TEXT, position INTEGER, part TEXT, PRIMARY KEY (blob, position)) WITHOUT ROWID;
  CREATE TABLE sets (
    seq INTEGER PRIMARY KEY, id TEXT UNIQUE, kind TEXT, status TEXT, conversation TEXT, turn TEXT, label TEXT,
    time INTEGER, hunks TEXT, restored_by TEXT
  );
  CREATE INDEX sets_by_turn ON sets (turn);
  CREATE TABLE entries (
    seq INTEGER PRIMARY KEY, set_id TEXT, role TEXT, path TEXT, before TEXT, before_mode INTEGER, after TEXT,
    after_mode INTEGER, new_folders INTEGER, moved_from TEXT
  );
  CREATE INDEX entries_by_set ON entries (set_id);
  CREATE TABLE seen (reader TEXT, path TEXT, blob TEXT, PRIMARY KEY (reader, path));
  CREATE TABLE baseline (path TEXT PRIMARY KEY, stamp TEXT, blob TEXT, mode INTEGER, in_git INTEGER) WITHOUT ROWID;
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT)
`;

const secondFormat = `
  ALTER TABLE sets ADD COLUMN git TEXT;
  ALTER TABLE entries ADD COLUMN uncertain INTEGER;
  ALTER TABLE entries ADD COLUMN new_inode INTEGER;
  CREATE INDEX entries_by_path ON entries (path);
  CREATE TABLE copies (id TEXT PRIMARY KEY, size INTEGER);
  CREATE TABLE pending (
    command TEXT, path TEXT, blob TEXT, mode INTEGER, inode TEXT, PRIMARY KEY (command, path)
  ) WITHOUT ROWID;
  PRAGMA user_version = 2
`;

export interface UndoDatabaseOptions {
  /** Commits do not wait for the disk. They still survive a kill, but perhaps not a power cut. */
  unsynced?: boolean;
  onOpen?(): void;
}

/** A workspace's undo data. The file is created by the first write, and several processes may have it open. */
export class UndoDatabase {
  readonly file: string;
  private database?: Database;

  constructor(
    readonly folder: string,
    private readonly options: UndoDatabaseOptions = {},
  ) {
    this.file = path.join(folder, "undo.sqlite");
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.database || existsSync(this.file) ? this.open().all<Row>(sql, ...values) : [];
  }

  run(sql: string, ...values: SqlValue[]): void {
    this.open().run(sql, ...values);
  }

  transaction<T>(work: () => T): T {
    return this.open().transaction(work);
  }

  usedBytes(): number {
    const sql =
      "SELECT (page_count - freelist_count) * page_size + (SELECT total(size) FROM copies) AS n FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    return this.all<{ n: number }>(sql)[0]?.n ?? 0;
  }

  shrink(): void {
    this.open().exec("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(PASSIVE)");
  }

  close(): void {
    this.database?.close();
    this.database = undefined;
  }

  explain(cause: unknown): ToolError {
    if (cause instanceof ToolError) return cause;
    const advice = isDiskFault(cause)
      ? "Free some disk space."
      : "If it is damaged, delete its folder to start a new undo history.";
    return new ToolError(`The undo data in ${this.file} cannot be used (${messageOf(cause)}). ${advice}`, { cause });
  }

  private open(): Database {
    if (this.database) return this.database;
    let database: Database | undefined;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      database = new Database(this.file, { timeoutMs: 10_000 });
      database.exec("PRAGMA journal_size_limit = 1048576; PRAGMA wal_autocheckpoint = 128");
      if (database.version === 0) {
        database.exec("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
        database.create(1, firstFormat);
      }
      if (database.version === 1) migrate(database);
      if (this.options.unsynced) database.exec("PRAGMA synchronous = NORMAL");
    } catch (cause) {
      database?.close();
      throw this.explain(cause);
    }
    if (database.version > FORMAT_VERSION) {
      database.close();
      throw new ToolError(`The undo data in ${this.file} is from a newer CodeBuddy. Update CodeBuddy.`);
    }
    this.options.onOpen?.();
    return (this.database = database);
  }
}

function migrate(database: Database): void {
  database.transaction(() => {
    if (database.version === 1) database.exec(secondFormat);
  });
}
