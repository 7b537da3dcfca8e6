import { sha256 } from "../../base/hash";
import type { Chunk, Cut, Source } from "../chunks/chunk";
import { separateWords } from "../chunks/words";
import type { LineRange } from "../history/drift";
import { Database } from "./database";

/** Raise it when the tables or the chunker change. */
const formatVersion = 3;
/** Raise both when `embeddingText` changes. This one is part of every content hash, so all is embedded again. */
const textVersion = 2;

const schema = `
CREATE TABLE sources (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, hash TEXT NOT NULL, data TEXT NOT NULL);
CREATE TABLE chunks (
  row INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL, chunkId TEXT NOT NULL, key TEXT NOT NULL,
  type TEXT NOT NULL, name TEXT NOT NULL COLLATE NOCASE, symbolId TEXT NOT NULL, owner TEXT NOT NULL,
  startLine INTEGER NOT NULL, endLine INTEGER NOT NULL, ranges TEXT, part INTEGER NOT NULL, parts INTEGER NOT NULL,
  symbolLines INTEGER NOT NULL, isTest INTEGER NOT NULL, isExported INTEGER NOT NULL, isLocal INTEGER NOT NULL,
  setupLine INTEGER, depth INTEGER, characters INTEGER NOT NULL
);
CREATE INDEX chunks_by_source ON chunks (source);
CREATE INDEX chunks_by_key ON chunks (key);
CREATE INDEX chunks_by_name ON chunks (name);
CREATE TABLE texts (row INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE VIRTUAL TABLE words USING fts5(
  name, context, body, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
);
-- A first build commits many small batches, and merging them four at a time took a tenth of it.
INSERT INTO words (words, rank) VALUES ('automerge', 16)`;

interface Row extends Omit<Chunk, "source" | "ranges" | "isTest" | "isExported" | "isLocal" | "setupLine" | "depth"> {
  source: number;
  ranges: string | null;
  isTest: number;
  isExported: number;
  isLocal: number;
  setupLine: number | null;
  depth: number | null;
}

/** Chunks with their text and their BM25 index. Rows are never changed or reused, so what was read stays true. */
export class ChunkStore {
  private readonly database: Database;
  private readonly chunks = new Map<number, Chunk>();
  private readonly sources = new Map<number, Source>();
  private writes = 0;
  private listed?: { version: string; chunks: Chunk[] };

  constructor(file: string) {
    this.database = Database.derived(file, formatVersion, schema);
  }

  /** Changes with every write, by this process or another. */
  get version(): string {
    return `${this.writes}.${this.database.foreignWrites}`;
  }

  get size(): number {
    return this.database.get<{ n: number }>("SELECT count(*) AS n FROM chunks")!.n;
  }

  hashes(): Map<string, string> {
    const rows = this.database.all<{ path: string; hash: string }>("SELECT path, hash FROM sources");
    return new Map(rows.map(({ path, hash }) => [path, hash]));
  }

  /** Puts sources in place of their earlier versions and drops others, all or nothing. */
  replace(sources: { source: Source; cuts: Cut[] }[], removed: string[] = []): void {
    if (!sources.length && !removed.length) return;
    this.database.transaction(() => {
      for (const path of [...removed, ...sources.map(({ source }) => source.path)]) this.remove(path);
      for (const { source, cuts } of sources) this.insert(source, cuts);
    });
    this.writes++;
  }

  all(): Chunk[] {
    const { version } = this;
    if (this.listed?.version !== version) {
      const chunks = this.chunks.size
        ? this.select("SELECT row FROM chunks")
        : this.database.all<Row>("SELECT * FROM chunks").map((row) => this.remember(row));
      this.listed = { version, chunks };
    }
    return this.listed.chunks;
  }

  keys(): Set<string> {
    return new Set(
      this.database.all<{ key: string }>("SELECT key FROM chunks ORDER BY isTest, row").map(({ key }) => key),
    );
  }

  withKeys(keys: string[]): Chunk[] {
    return this.select("SELECT row FROM chunks WHERE key IN (SELECT value FROM json_each(?))", JSON.stringify(keys));
  }

  withId(chunkId: string): Chunk | undefined {
    return this.select("SELECT row FROM chunks WHERE chunkId = ?", chunkId)[0];
  }

  /** Whatever the letter case. */
  named(name: string): Chunk[] {
    return this.select("SELECT row FROM chunks WHERE name = ? AND part = 0", name);
  }

  inSource(path: string): Chunk[] {
    return this.select("SELECT row FROM chunks WHERE source = (SELECT id FROM sources WHERE path = ?)", path);
  }

  text(chunk: Chunk): string {
    return this.database.get<{ text: string }>("SELECT text FROM texts WHERE row = ?", chunk.row)?.text ?? "";
  }

  /** The setup of the suites around a test, outermost first. */
  setupOf(chunk: Chunk): string[] {
    const { setupLine } = chunk;
    if (setupLine === undefined || setupLine >= chunk.startLine) return [];
    const suites = this.inSource(chunk.source.path).filter(({ type }) => type === "test_setup");
    const suite = suites.find(({ startLine }) => startLine === setupLine);
    return suite ? [...this.setupOf(suite), this.text(suite)] : [];
  }

  /** The best `limit` matches of an FTS5 query by BM25, in which a name weighs most; all of them if `limit` is negative. */
  *matching(query: string, limit: number): Generator<{ chunk: Chunk; score: number }> {
    const sql = `SELECT rowid AS row, -bm25(words, 10, 3, 1) AS score FROM words WHERE words MATCH ?
      ORDER BY score DESC LIMIT ?`;
    for (const { row, score } of this.database.all<{ row: number; score: number }>(sql, query, limit)) {
      const chunk = this.at(row);
      if (chunk) yield { chunk, score };
    }
  }

  close(): void {
    this.database.close();
  }

  private select(sql: string, ...values: string[]): Chunk[] {
    return this.database.all<{ row: number }>(sql, ...values).flatMap(({ row }) => this.at(row) ?? []);
  }

  private at(row: number): Chunk | undefined {
    const known = this.chunks.get(row);
    if (known) return known;
    const found = this.database.get<Row>("SELECT * FROM chunks WHERE row = ?", row);
    return found && this.remember(found);
  }

  private remember(row: Row): Chunk {
    if (!this.sources.has(row.source)) {
      const { data } = this.database.get<{ data: string }>("SELECT data FROM sources WHERE id = ?", row.source)!;
      this.sources.set(row.source, JSON.parse(data) as Source);
    }
    const source = this.sources.get(row.source)!;
    const chunk: Chunk = {
      ...row,
      source,
      ranges: row.ranges ? (JSON.parse(row.ranges) as LineRange[]) : undefined,
      isTest: row.isTest === 1,
      isExported: row.isExported === 1,
      isLocal: row.isLocal === 1,
      setupLine: row.setupLine ?? undefined,
      depth: row.depth ?? undefined,
    };
    this.chunks.set(row.row, chunk);
    return chunk;
  }

  private remove(path: string): void {
    const { database } = this;
    const id = database.get<{ id: number }>("DELETE FROM sources WHERE path = ? RETURNING id", path)?.id;
    if (id === undefined) return;
    this.sources.delete(id);
    for (const { row } of database.all<{ row: number }>("DELETE FROM chunks WHERE source = ? RETURNING row", id)) {
      database.run("DELETE FROM texts WHERE row = ?", row);
      database.run("DELETE FROM words WHERE rowid = ?", row);
      this.chunks.delete(row);
    }
  }

  private insert(source: Source, cuts: Cut[]): void {
    const { database } = this;
    const { path, hash } = source;
    const id = database.run("INSERT INTO sources VALUES (NULL, ?, ?, ?)", path, hash, JSON.stringify(source));
    const pathWords = separateWords(path.replace(/\.\w+$/, ""));
    const seen = new Map<string, number>();
    for (const cut of cuts) {
      const occurrence = seen.get(cut.symbolId) ?? 0;
      seen.set(cut.symbolId, occurrence + 1);
      const row = database.run(
        "INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        id,
        sha256(`${path}\0${cut.symbolId}\0${occurrence}`).slice(0, 12),
        sha256(`${textVersion}\0${cut.type}\0${cut.owner}\0${cut.name}\0${cut.text}`).slice(0, 20),
        cut.type,
        cut.name,
        cut.symbolId,
        cut.owner,
        cut.startLine,
        cut.endLine,
        cut.ranges ? JSON.stringify(cut.ranges) : null,
        cut.part,
        cut.parts,
        cut.symbolLines,
        Number(cut.isTest || source.isTest),
        Number(cut.isExported),
        Number(cut.isLocal),
        cut.setupLine ?? null,
        cut.depth ?? null,
        cut.text.length,
      );
      database.run("INSERT INTO texts VALUES (?, ?)", row, cut.text);
      database.run(
        "INSERT INTO words (rowid, name, context, body) VALUES (?, ?, ?, ?)",
        row,
        separateWords(cut.name),
        `${separateWords(cut.owner)} ${pathWords}`,
        separateWords(cut.text),
      );
    }
  }
}
