import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";

const statements = new WeakMap<DatabaseSync, Map<string, StatementSync>>();

/** A statement that is compiled once for each connection. Values belong in parameters, so the texts are few. */
export function prepared(db: DatabaseSync, sql: string): StatementSync {
  let known = statements.get(db);
  if (!known) statements.set(db, (known = new Map()));
  let statement = known.get(sql);
  if (!statement) known.set(sql, (statement = db.prepare(sql)));
  return statement;
}

export function all<Row>(db: DatabaseSync, sql: string, ...values: SQLInputValue[]): Row[] {
  return prepared(db, sql).all(...values) as Row[];
}

/** Rows as arrays, which cost a fraction of what objects do. A text that is used here must be used nowhere else. */
export function tuples<Row extends unknown[]>(db: DatabaseSync, sql: string, ...values: SQLInputValue[]): Row[] {
  const statement = prepared(db, sql);
  statement.setReturnArrays(true);
  return statement.all(...values) as unknown as Row[];
}

export function one<Row>(db: DatabaseSync, sql: string, ...values: SQLInputValue[]): Row | undefined {
  return prepared(db, sql).get(...values) as Row | undefined;
}

export function run(db: DatabaseSync, sql: string, ...values: SQLInputValue[]): void {
  prepared(db, sql).run(...values);
}

/** Stands for a list in `x IN ${list}`, whose parameter is the list as JSON. */
export const list = "(SELECT value FROM json_each(?))";

/** The test `x ${test}` for some ids, with its parameter. One id is far cheaper to ask for than a list of one. */
export function among(ids: number[]): { test: string; value: SQLInputValue } {
  return ids.length === 1 ? { test: "= ?", value: ids[0]! } : { test: `IN ${list}`, value: JSON.stringify(ids) };
}

const rowsPerStatement = 64;

/** Inserts many rows with one statement, since crossing into SQLite costs more than a row does. */
export class BulkInsert {
  private readonly values: SQLInputValue[] = [];
  private count = 0;
  private readonly single: string;
  private readonly many: string;
  private readonly width: number;

  constructor(
    private readonly db: DatabaseSync,
    table: string,
    columns: string,
  ) {
    this.width = columns.split(",").length;
    const row = `(${Array(this.width).fill("?").join(",")})`;
    this.single = `INSERT INTO ${table} (${columns}) VALUES ${row}`;
    this.many = this.single + `,${row}`.repeat(rowsPerStatement - 1);
  }

  add(...row: SQLInputValue[]): void {
    for (let at = 0; at < row.length; at++) this.values[this.count++] = row[at]!;
    if (this.count < this.width * rowsPerStatement) return;
    prepared(this.db, this.many).run(...this.values);
    this.count = 0;
  }

  flush(): void {
    for (let start = 0; start < this.count; start += this.width) {
      prepared(this.db, this.single).run(...this.values.slice(start, start + this.width));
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
export class DamagedIndex extends Error {}

/** SQLITE_CORRUPT or SQLITE_NOTADB. */
export function isDamage(error: unknown): boolean {
  return error instanceof DamagedIndex || resultCode(error) === 11 || resultCode(error) === 26;
}

/** SQLITE_READONLY, SQLITE_IOERR, SQLITE_FULL or SQLITE_CANTOPEN, or the same from the file system. */
export function isDiskFault(error: unknown): boolean {
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  return [8, 10, 13, 14].includes(resultCode(error) ?? 0) || ["ENOSPC", "EDQUOT", "EROFS"].includes(code);
}
