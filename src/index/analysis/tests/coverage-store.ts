import path from "node:path";
import { Database, list } from "../../../base/sqlite";
import type { ClosablePart, IndexedProject } from "../../graph/extension";

const formatVersion = 3;
const schema = `
-- A test without a name stands for what runs outside any test: its file's set-up, or a module's import.
CREATE TABLE tests (
  id INTEGER PRIMARY KEY, file TEXT NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL,
  symbol TEXT, -- the test's own definition
  spawns INTEGER NOT NULL, breadth INTEGER NOT NULL, -- how many parts it ran
  UNIQUE (file, name, kind)
);
-- One version of a function, or of another part of a file.
CREATE TABLE parts (
  id INTEGER PRIMARY KEY, path TEXT NOT NULL, symbol TEXT NOT NULL, hash TEXT NOT NULL,
  fileHash TEXT NOT NULL, -- of the file in which it last ran, so that a file that is still the same need not be parsed
  UNIQUE (path, symbol, hash)
);
CREATE TABLE hits (
  part INTEGER NOT NULL, test INTEGER NOT NULL,
  missed TEXT NOT NULL, -- JSON: the lines that did not run, counted from the part's first
  passed INTEGER NOT NULL,
  is_latest INTEGER NOT NULL, -- 0 for the base of a change, which is kept until that change is checked no more
  in_base_run INTEGER NOT NULL, -- in a whole run that passed before the change, which holds again if that is undone
  PRIMARY KEY (part, test)
) WITHOUT ROWID;
CREATE INDEX hits_by_test ON hits (test);
-- The test files that ran whole, with the hash that each had then.
CREATE TABLE test_files (path TEXT PRIMARY KEY, hash TEXT NOT NULL);
`;

export interface RecordedTest {
  id: number;
  file: string;
  name: string;
  kind: "test" | "setup" | "import";
  symbol: string | null;
  spawns: number;
  breadth: number;
}

export interface PartKey {
  path: string;
  symbol: string;
  hash: string;
}

export interface Hit {
  test: number;
  hash: string;
  missed: string;
  passed: number;
  in_base_run: number;
}

interface HitRow extends Omit<Hit, "test" | "hash"> {
  part: number;
  is_latest: number;
}

export type NewRecord = Omit<RecordedTest, "id" | "breadth"> & {
  passed: boolean;
  /** Without `missed`, the lines of an earlier run stay. */
  hits: (PartKey & { fileHash: string; missed?: number[] })[];
};

/** Which tests ran which code, from real runs. It is part of the index, and can be recorded again. */
export class CoverageStore implements ClosablePart {
  private readonly db: Database;

  constructor({ indexFolder }: IndexedProject) {
    this.db = Database.derived(path.join(indexFolder, "test-coverage", "coverage.db"), formatVersion, schema);
  }

  tests(): RecordedTest[] {
    return this.db.all("SELECT * FROM tests");
  }

  testFiles(): Map<string, string> {
    return new Map(this.db.tuples<[string, string]>("SELECT path, hash FROM test_files"));
  }

  /** The runs of any version of a part, or without `symbol`, of any part of a file. */
  hitsOf(file: string, symbol?: string): (Hit & { symbol: string })[] {
    const sql = `SELECT test, symbol, hash, missed, passed, in_base_run FROM parts JOIN hits ON part = id
      WHERE path = ?1 AND (?2 IS NULL OR symbol = ?2)`;
    return this.db.all(sql, file, symbol ?? null);
  }

  /** The tests, set-ups and imports that ran any part of a file. */
  testsThrough(file: string): number[] {
    return this.db
      .tuples<[number]>("SELECT DISTINCT test FROM parts JOIN hits ON part = id WHERE path = ?", file)
      .flat();
  }

  parts(): (PartKey & { id: number; fileHash: string })[] {
    return this.db.all("SELECT * FROM parts WHERE hash != ''");
  }

  /** The tests whose last run went through any of these parts. */
  testsLastThrough(parts: number[]): number[] {
    const sql = `SELECT DISTINCT test FROM hits WHERE is_latest AND part IN ${list}`;
    return this.db.tuples<[number]>(sql, JSON.stringify(parts)).flat();
  }

  /** The tests whose run before a change went through any of these parts. */
  testsOnBaseThrough(parts: number[]): number[] {
    const sql = `SELECT DISTINCT test FROM hits WHERE in_base_run AND part IN ${list}`;
    return this.db.tuples<[number]>(sql, JSON.stringify(parts)).flat();
  }

  /** Whether a run in which a test passed before a change is kept. */
  hasBaseRun(test: number): boolean {
    return !!this.db.get("SELECT 1 FROM hits WHERE test = ? AND in_base_run LIMIT 1", test);
  }

  /** Replaces what was known of these tests and files, apart from the runs of the versions in `baseHashes`. */
  save(records: NewRecord[], wholeFiles: Map<string, string>, baseHashes: string[]): void {
    const { db } = this;
    const idOf = (sql: string, ...values: (string | number | null)[]): number =>
      db.get<{ id: number }>(`${sql} RETURNING id`, ...values)!.id;
    const partIds = new Map<string, number>();
    const partId = ({ path: file, symbol, hash, fileHash }: NewRecord["hits"][number]): number => {
      const key = `${file}\0${symbol}\0${hash}`;
      const sql = "INSERT INTO parts VALUES (NULL, ?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET fileHash = ?4";
      if (!partIds.has(key)) partIds.set(key, idOf(sql, file, symbol, hash, fileHash));
      return partIds.get(key)!;
    };
    db.transaction(() => {
      const sql = `SELECT id FROM parts WHERE hash != '' AND hash IN ${list}`;
      const baseParts = new Set(db.tuples<[number]>(sql, JSON.stringify(baseHashes)).flat());
      const saved = records.map(({ file, name, kind, symbol, spawns, passed, hits }) => {
        const upsert = `INSERT INTO tests VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6)
          ON CONFLICT DO UPDATE SET symbol = ?4, spawns = ?5, breadth = ?6`;
        const id = idOf(upsert, file, name, kind, symbol, spawns, hits.length);
        this.saveHits(id, new Map(hits.map((hit) => [partId(hit), hit.missed])), passed, baseParts);
        return id;
      });
      for (const [file, hash] of wholeFiles) {
        const gone = `SELECT id FROM tests WHERE file = ? AND kind = 'test' AND id NOT IN ${list}`;
        db.run(`DELETE FROM hits WHERE test IN (${gone})`, file, JSON.stringify(saved));
        db.run(`DELETE FROM tests WHERE id IN (${gone})`, file, JSON.stringify(saved));
        db.run("INSERT OR REPLACE INTO test_files VALUES (?, ?)", file, hash);
      }
      db.run("DELETE FROM parts WHERE NOT EXISTS (SELECT 1 FROM hits WHERE part = parts.id)");
    });
  }

  /** Writes only the rows that differ, since most of a run is as the one before. */
  private saveHits(
    test: number,
    ran: Map<number, number[] | undefined>,
    passed: boolean,
    baseParts: Set<number>,
  ): void {
    const { db } = this;
    const rows = db.all<HitRow>("SELECT part, missed, passed, is_latest, in_base_run FROM hits WHERE test = ?", test);
    const onBase = rows.filter(({ part }) => baseParts.has(part));
    const keepsBaseRun = onBase.some((row) => row.in_base_run);
    const lastWasBaseRun = onBase.some((row) => row.is_latest && row.passed);
    const old = new Map(rows.map((row) => [row.part, row]));
    for (const part of new Set([...old.keys(), ...ran.keys()])) {
      const [was, missed] = [old.get(part), ran.get(part)];
      const row = {
        missed: missed ? JSON.stringify(missed) : (was?.missed ?? "[]"),
        passed: ran.has(part) ? Number(passed) : was!.passed,
        is_latest: Number(ran.has(part)),
        in_base_run: (keepsBaseRun ? was?.in_base_run : lastWasBaseRun && was?.is_latest) || 0,
      };
      // A test that fails stops early, so what it ran before may still concern it.
      if (passed && !row.is_latest && !row.in_base_run && !baseParts.has(part))
        db.run("DELETE FROM hits WHERE part = ? AND test = ?", part, test);
      else if (Object.entries(row).some(([column, value]) => was?.[column as keyof HitRow] !== value))
        db.run("INSERT OR REPLACE INTO hits VALUES (?, ?, ?, ?, ?, ?)", part, test, ...Object.values(row));
    }
  }

  async close(): Promise<void> {
    this.db.close();
  }
}

const openStore = (project: IndexedProject): CoverageStore => new CoverageStore(project);

export function coverageOf(project: IndexedProject): CoverageStore {
  return project.part(openStore);
}
