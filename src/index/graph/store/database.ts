import { statSync } from "node:fs";
import { Queue } from "../../../base/async";
import { DamagedData, Database } from "../../../base/sqlite";
import { formatVersion, schema } from "../schema.sql";
import { graphFileIn } from "./location";

export interface Meta {
  /** Grows when files change; 0 until the first build is complete. */
  revision: number;
  generation: number;
  nextNodeId: number;
  indexedAt: string;
  /** HEAD when the files were last compared with the index, and the stamp of git's files at that time. */
  head: { commit?: string; stamp: string };
  /** The limits that decided which files were parsed. */
  limits: string;
  /** The stamp of the SCIP index that was read, and why it could not be. */
  scip: string;
  scipProblem: string;
  /** When set, only files with these extensions are parsed. */
  extensions: string[];
  history: IndexRun[];
  /** The index folder that this graph was first copied from. */
  seededFrom: string;
}

export interface IndexRun {
  time: string;
  parsed: number;
  removed: number;
  resolved: number;
  milliseconds: number;
}

export function readMeta<Key extends keyof Meta>(db: Database, key: Key): Meta[Key] | undefined {
  const row = db.get<{ value: string }>("SELECT value FROM meta WHERE key = ?", key);
  return row && (JSON.parse(row.value) as Meta[Key]);
}

export function writeMeta<Key extends keyof Meta>(db: Database, key: Key, value: Meta[Key]): void {
  db.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, JSON.stringify(value));
}

export function countUp(db: Database, key: "revision" | "generation"): void {
  writeMeta(db, key, (readMeta(db, key) ?? 0) + 1);
}

function identityOf(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false, bigint: true });
  return stats && `${stats.dev}:${stats.ino}`;
}

/**
 * One project's graph on disk. Any number of processes read it; whichever needs to write takes SQLite's write lock
 * for one transaction, so a writer that dies leaves the last complete graph and frees the lock.
 */
export class GraphDatabase {
  private readonly writes = new Queue();
  private snapshot: { revision?: number } | undefined;
  private readonly identity: string | undefined;

  private constructor(
    readonly file: string,
    /** Sees only what is committed, so a query never meets half an update. */
    readonly reader: Database,
    readonly writer: Database,
  ) {
    this.identity = identityOf(file);
  }

  /** The caller holds the lock on the folder, since a new file is set up in several steps. */
  static open(folder: string, options: { readOnly: boolean }): GraphDatabase {
    const file = graphFileIn(folder);
    const writer = new Database(file, { readOnly: options.readOnly, timeoutMs: 5000 });
    try {
      const version = writer.version;
      if (version === 0 && !writer.get("SELECT 1 FROM sqlite_schema")) {
        writer.exec(`PRAGMA synchronous = OFF; PRAGMA page_size = 8192; PRAGMA journal_mode = WAL;
          BEGIN; ${schema} PRAGMA user_version = ${formatVersion}; COMMIT`);
      } else if (version !== formatVersion) {
        throw new DamagedData(`it had format ${version}, and this release uses format ${formatVersion}`);
      }
      writer.exec(`PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16000; PRAGMA journal_size_limit = 1000000;
        PRAGMA busy_timeout = 0`);
      const reader = new Database(file, { readOnly: true, timeoutMs: 5000 });
      reader.exec("PRAGMA cache_size = -16000");
      return new GraphDatabase(file, reader, writer);
    } catch (error) {
      writer.close();
      throw error;
    }
  }

  /** True once another process has cleared or replaced the index, after which these connections see a dead file. */
  get replaced(): boolean {
    return identityOf(this.file) !== this.identity;
  }

  /** Grows with every update that is committed; 0 before the first. */
  get revision(): number {
    const read = (): number => readMeta(this.reader, "revision") ?? 0;
    return this.snapshot ? (this.snapshot.revision ??= read()) : read();
  }

  /** Until it returns, `work` reads one state of the graph, whatever another process commits meanwhile. */
  read<T>(work: () => T): T {
    this.reader.run("BEGIN");
    this.snapshot = {};
    try {
      return work();
    } finally {
      this.snapshot = undefined;
      if (this.reader.inTransaction) this.reader.run("COMMIT");
    }
  }

  /** Runs `work` in a transaction, after this process's earlier writes and any other process's present one. */
  write<T>(signal: AbortSignal, work: (db: Database) => Promise<T> | T, onWait?: () => void): Promise<T> {
    return this.writes.run(async () => {
      signal.throwIfAborted();
      await this.writer.begin(signal, onWait);
      try {
        const result = await work(this.writer);
        this.writer.exec("COMMIT");
        return result;
      } finally {
        if (this.writer.inTransaction) this.writer.exec("ROLLBACK");
      }
    });
  }

  /** Whether this or another process is writing now. */
  get busy(): boolean {
    if (this.writer.inTransaction || !this.writer.tryBegin()) return true;
    this.writer.exec("ROLLBACK");
    return false;
  }

  async close(): Promise<void> {
    await this.writes.run(() => {
      this.reader.close();
      // The last connection to close folds the log into the file, which only a writer can do.
      this.writer.close();
    });
  }
}
