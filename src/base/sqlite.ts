import { mkdirSync, rmSync } from "node:fs";
import path from "node:path";
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "./errors";

export type SqlValue = SQLInputValue;

export interface DatabaseOptions {
  readOnly?: boolean;
  /** How long a statement blocks while another connection holds the file. */
  timeoutMs?: number;
}

/** A connection to a SQLite file that several processes may have open. */
export class Database {
  private readonly connection: DatabaseSync;
  private readonly statements = new Map<string, StatementSync>();

  constructor(
    readonly file: string,
    { readOnly = false, timeoutMs = 30_000 }: DatabaseOptions = {},
  ) {
    if (!readOnly) mkdirSync(path.dirname(file), { recursive: true });
    // Loaded on first use, so that a start that opens no database does not pay for it.
    const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
    this.connection = new DatabaseSync(file, { readOnly, timeout: timeoutMs });
  }

  /** Opens data that can be computed again: a file of another version, or a damaged one, is started anew. */
  static derived(file: string, version: number, schema: string, options?: DatabaseOptions): Database {
    for (let attempt = 1; ; attempt++) {
      const database = new Database(file, options);
      try {
        database.exec(
          "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 8000000",
        );
        if (database.version === 0) database.create(version, schema);
        if (database.version === version) return database;
      } catch (error) {
        if (!isDamage(error) || attempt > 1) {
          database.close();
          throw error;
        }
      }
      database.discard();
    }
  }

  /** The version of the schema; 0 for a new file. */
  get version(): number {
    return this.get<{ user_version: number }>("PRAGMA user_version")!.user_version;
  }

  /** Changes whenever another connection has written. */
  get foreignWrites(): number {
    return this.get<{ data_version: number }>("PRAGMA data_version")!.data_version;
  }

  get inTransaction(): boolean {
    return this.connection.isTransaction;
  }

  /** Sets a new file up, unless another process has just done so. */
  create(version: number, schema: string): void {
    this.transaction(() => {
      if (this.version === 0) this.exec(`${schema}; PRAGMA user_version = ${version}`);
    });
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  /** Gives the id of the row that was inserted, if one was. */
  run(sql: string, ...values: SqlValue[]): number {
    return Number(this.cached(sql).run(...values).lastInsertRowid);
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.cached(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.cached(sql).all(...values) as Row[];
  }

  /** Rows as arrays, which cost a fraction of what objects do. A text that is used here must be used nowhere else. */
  tuples<Row extends unknown[]>(sql: string, ...values: SqlValue[]): Row[] {
    const statement = this.cached(sql);
    statement.setReturnArrays(true);
    return statement.all(...values) as unknown as Row[];
  }

  /** A statement that is not cached, for generated SQL or for reading rows one at a time. */
  prepare(sql: string): StatementSync {
    return this.connection.prepare(sql);
  }

  /** Defines an SQL function that takes any number of arguments. */
  defineFunction(name: string, deterministic: boolean, body: (...values: SqlValue[]) => SqlValue): void {
    this.connection.function(name, { varargs: true, deterministic }, body);
  }

  /** Runs `work` in a write transaction, or as part of the one that is open. */
  transaction<T>(work: () => T): T {
    if (this.inTransaction) return work();
    this.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.exec("COMMIT");
      return result;
    } finally {
      // On a full disk SQLite has rolled back by itself.
      if (this.inTransaction) this.exec("ROLLBACK");
    }
  }

  /** Begins a write transaction, unless another connection keeps one for longer than this one's timeout. */
  tryBegin(): boolean {
    try {
      this.exec("BEGIN IMMEDIATE");
      return true;
    } catch (error) {
      if (isBusy(error)) return false;
      throw error;
    }
  }

  /** Begins a write transaction by polling, which with a timeout of 0 does not block the event loop. */
  async begin(signal: AbortSignal, onWait?: () => void): Promise<void> {
    for (let pause = 2; !this.tryBegin(); pause = Math.min(pause * 2, 100)) {
      onWait?.();
      await sleep(pause, undefined, { signal });
    }
  }

  close(): void {
    if (this.connection.isOpen) this.connection.close();
  }

  /** Closes the database and deletes it. */
  discard(): void {
    this.close();
    for (const suffix of ["", "-wal", "-shm"]) rmSync(this.file + suffix, { force: true });
  }

  /** Values belong in parameters, so the texts are few. */
  private cached(sql: string): StatementSync {
    let statement = this.statements.get(sql);
    if (!statement) this.statements.set(sql, (statement = this.connection.prepare(sql)));
    return statement;
  }
}

/** Stands for a list in `x IN ${list}`, whose parameter is the list as JSON. */
export const list = "(SELECT value FROM json_each(?))";

/** The test `x ${test}` for some ids, with its parameter. One id is far cheaper to ask for than a list of one. */
export function among(ids: number[]): { test: string; value: SqlValue } {
  return ids.length === 1 ? { test: "= ?", value: ids[0]! } : { test: `IN ${list}`, value: JSON.stringify(ids) };
}

const rowsPerStatement = 64;

/** Inserts many rows with one statement, since crossing into SQLite costs more than a row does. */
export class BulkInsert {
  private readonly values: SqlValue[] = [];
  private count = 0;
  private readonly single: string;
  private readonly many: string;
  private readonly width: number;

  constructor(
    private readonly db: Database,
    table: string,
    columns: string,
  ) {
    this.width = columns.split(",").length;
    const row = `(${Array(this.width).fill("?").join(",")})`;
    this.single = `INSERT INTO ${table} (${columns}) VALUES ${row}`;
    this.many = this.single + `,${row}`.repeat(rowsPerStatement - 1);
  }

  add(...row: SqlValue[]): void {
    for (let at = 0; at < row.length; at++) this.values[this.count++] = row[at]!;
    if (this.count < this.width * rowsPerStatement) return;
    this.db.run(this.many, ...this.values);
    this.count = 0;
  }

  flush(): void {
    for (let start = 0; start < this.count; start += this.width) {
      this.db.run(this.single, ...this.values.slice(start, start + this.width));
    }
    this.count = 0;
  }
}

function resultCode(error: unknown): number | undefined {
  if (!(error instanceof Error)) return undefined;
  return "errcode" in error && typeof error.errcode === "number" ? error.errcode & 0xff : resultCode(error.cause);
}

/** SQLITE_BUSY or SQLITE_LOCKED. */
export function isBusy(error: unknown): boolean {
  return resultCode(error) === 5 || resultCode(error) === 6;
}

/** Stored data that is not what was written, although SQLite can read it. */
export class DamagedData extends Error {}

/** SQLITE_CORRUPT or SQLITE_NOTADB. */
export function isDamage(error: unknown): boolean {
  return error instanceof DamagedData || resultCode(error) === 11 || resultCode(error) === 26;
}

/** SQLITE_READONLY, SQLITE_IOERR, SQLITE_FULL or SQLITE_CANTOPEN, or the same from the file system. */
export function isDiskFault(error: unknown): boolean {
  return (
    [8, 10, 13, 14].includes(resultCode(error) ?? 0) || ["ENOSPC", "EDQUOT", "EROFS"].includes(codeOf(error) ?? "")
  );
}
