import { mkdirSync, rmSync } from "node:fs";
import path from "node:path";
import { DatabaseSync, type StatementSync } from "node:sqlite";
import { isDamage } from "../../graph/store/sql";

/** A SQLite file that several windows may have open, with its statements prepared once. */
export class Database {
  private readonly connection: DatabaseSync;
  private readonly statements = new Map<string, StatementSync>();

  constructor(private readonly file: string) {
    mkdirSync(path.dirname(file), { recursive: true });
    this.connection = new DatabaseSync(file, { timeout: 30_000 });
  }

  /** Opens a store that can be computed again: one of another version, or a damaged one, is started anew. */
  static derived(file: string, version: number, schema: string): Database {
    for (let attempt = 1; ; attempt++) {
      const database = new Database(file);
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

  /** Closes the store and deletes it. */
  discard(): void {
    this.close();
    for (const suffix of ["", "-wal", "-shm"]) rmSync(this.file + suffix, { force: true });
  }

  get version(): number {
    return this.get<{ user_version: number }>("PRAGMA user_version")!.user_version;
  }

  /** Changes whenever another process has written. */
  get foreignWrites(): number {
    return this.get<{ data_version: number }>("PRAGMA data_version")!.data_version;
  }

  create(version: number, schema: string): void {
    this.transaction(() => {
      if (this.version === 0) this.exec(`${schema}; PRAGMA user_version = ${version}`);
    });
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  /** Gives the id of the row that was inserted, if one was. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.prepared(sql).run(...values).lastInsertRowid);
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.prepared(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  transaction<T>(work: () => T): T {
    this.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.exec("COMMIT");
      return result;
    } catch (error) {
      if (this.connection.isTransaction) this.exec("ROLLBACK");
      throw error;
    }
  }

  close(): void {
    if (this.connection.isOpen) this.connection.close();
  }

  private prepared(sql: string): StatementSync {
    let statement = this.statements.get(sql);
    if (!statement) this.statements.set(sql, (statement = this.connection.prepare(sql)));
    return statement;
  }
}

type Value = string | number | null | Uint8Array;
