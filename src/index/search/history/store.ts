import { Database } from "../../../base/sqlite";
import type { Commit } from "./commit";
import type { BlameRun, FileHunks } from "./log";

const schema = `
CREATE TABLE state (value TEXT NOT NULL);
CREATE TABLE commits (place INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, data TEXT NOT NULL);
CREATE TABLE hunks (hash TEXT PRIMARY KEY, data TEXT NOT NULL);
CREATE TABLE last_changes (path TEXT PRIMARY KEY, blob TEXT NOT NULL, time INTEGER);
CREATE TABLE blame (path TEXT PRIMARY KEY, blob TEXT NOT NULL, data TEXT NOT NULL)`;

export interface GitHistoryState {
  head: string;
  /** Where a shallow clone's history is cut off; empty for a whole one. */
  boundary: string;
  lineCounts: boolean;
}

/** What was read from git, so that only new commits are read again. */
export class GitHistoryStore {
  private readonly database: Database;

  constructor(file: string) {
    this.database = Database.derived(file, 2, schema);
  }

  state(): GitHistoryState | undefined {
    const row = this.database.get<{ value: string }>("SELECT value FROM state");
    return row && (JSON.parse(row.value) as GitHistoryState);
  }

  /** Children before parents. */
  commits(): Commit[] {
    const rows = this.database.all<{ data: string }>("SELECT data FROM commits ORDER BY place DESC");
    return rows.map(({ data }) => JSON.parse(data) as Commit);
  }

  /** Moves to another head in one step. `added` has children before parents. */
  advance(state: GitHistoryState, removed: string[] | "all", added: Commit[]): void {
    const { database } = this;
    database.transaction(() => {
      database.exec("DELETE FROM state");
      database.run("INSERT INTO state VALUES (?)", JSON.stringify(state));
      if (removed === "all") {
        for (const table of ["commits", "hunks", "last_changes", "blame"]) database.exec(`DELETE FROM ${table}`);
      } else for (const hash of removed) database.run("DELETE FROM commits WHERE hash = ?", hash);
      for (const commit of added.toReversed()) {
        database.run("INSERT OR IGNORE INTO commits (hash, data) VALUES (?, ?)", commit.hash, JSON.stringify(commit));
      }
    });
  }

  hunks(hash: string): FileHunks | undefined {
    const row = this.database.get<{ data: string }>("SELECT data FROM hunks WHERE hash = ?", hash);
    return row && (JSON.parse(row.data) as FileHunks);
  }

  putHunks(hunks: [hash: string, files: FileHunks][]): void {
    this.database.transaction(() => {
      for (const [hash, files] of hunks) {
        this.database.run("INSERT OR REPLACE INTO hunks VALUES (?, ?)", hash, JSON.stringify(files));
      }
    });
  }

  /** Null if the history was searched in vain; undefined if it was not searched. */
  lastChange(path: string, blob: string): number | null | undefined {
    const sql = "SELECT time FROM last_changes WHERE path = ? AND blob = ?";
    return this.database.get<{ time: number | null }>(sql, path, blob)?.time;
  }

  putLastChanges(changes: [path: string, blob: string, time: number | null][]): void {
    this.database.transaction(() => {
      for (const change of changes)
        this.database.run("INSERT OR REPLACE INTO last_changes VALUES (?, ?, ?)", ...change);
    });
  }

  blame(path: string, blob: string): BlameRun[] | undefined {
    const row = this.database.get<{ data: string }>("SELECT data FROM blame WHERE path = ? AND blob = ?", path, blob);
    return row && (JSON.parse(row.data) as BlameRun[]);
  }

  putBlame(path: string, blob: string, runs: BlameRun[]): void {
    this.database.run("INSERT OR REPLACE INTO blame VALUES (?, ?, ?)", path, blob, JSON.stringify(runs));
  }

  close(): void {
    this.database.close();
  }
}
