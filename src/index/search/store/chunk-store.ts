import { existsSync } from "node:fs";
import { sha256 } from "../../../base/hash";
import { Database, isDamage, list } from "../../../base/sqlite";
import { isSecondary, type Chunk, type ChunkContent, type ChunkSource, type Extent } from "../chunks/chunk";
import { passageOf } from "../chunks/passage";
import type { LineRange } from "../history/line-tracking";
import { postingsOf, TermIndex, type Segment } from "./term-index";

/** Raise it when the tables, the chunker, the terms or the passages change. */
const formatVersion = 5;

const schema = `
CREATE TABLE sources (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, hash TEXT NOT NULL, data TEXT NOT NULL);
CREATE TABLE chunks (
  row INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL, chunkId TEXT NOT NULL,
  startKey TEXT NOT NULL, wholeKey TEXT NOT NULL,
  type TEXT NOT NULL, name TEXT NOT NULL COLLATE NOCASE, symbolId TEXT NOT NULL, owner TEXT NOT NULL,
  startLine INTEGER NOT NULL, endLine INTEGER NOT NULL, ranges TEXT, part INTEGER NOT NULL, parts INTEGER NOT NULL,
  symbolLines INTEGER NOT NULL, isTest INTEGER NOT NULL, isExported INTEGER NOT NULL, isLocal INTEGER NOT NULL,
  setupLine INTEGER, depth INTEGER, characters INTEGER NOT NULL
);
CREATE INDEX chunks_by_source ON chunks (source, symbolId);
CREATE INDEX chunks_by_start ON chunks (startKey);
CREATE INDEX chunks_by_whole ON chunks (wholeKey);
CREATE INDEX chunks_by_name ON chunks (name);
CREATE TABLE texts (row INTEGER PRIMARY KEY, summary TEXT, text TEXT NOT NULL);
CREATE TABLE postings (
  source INTEGER PRIMARY KEY, firstRow INTEGER NOT NULL, isSecondary INTEGER NOT NULL,
  lengths BLOB NOT NULL, ends BLOB NOT NULL, terms BLOB NOT NULL, occurrences BLOB NOT NULL
)`;

type PostingsRow = Record<"lengths" | "ends" | "terms" | "occurrences", Uint8Array> &
  Record<"firstRow" | "isSecondary", number> & { path: string };

interface Row extends Omit<
  Chunk,
  "source" | "keys" | "ranges" | "isTest" | "isExported" | "isLocal" | "setupLine" | "depth"
> {
  source: number;
  startKey: string;
  wholeKey: string;
  ranges: string | null;
  isTest: number;
  isExported: number;
  isLocal: number;
  setupLine: number | null;
  depth: number | null;
}

/** Chunks with their text and their terms. Rows are never changed or reused, so what was read stays true. */
export class ChunkStore {
  private readonly database: Database;
  private readonly chunks = new Map<number, Chunk>();
  private readonly sources = new Map<number, ChunkSource>();
  private writes = 0;
  private indexed?: { version: string; index: TermIndex; segments: Map<number, Segment> };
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
  replace(sources: { source: ChunkSource; contents: ChunkContent[] }[], removed: string[] = []): void {
    if (!sources.length && !removed.length) return;
    this.database.transaction(() => {
      for (const path of [...removed, ...sources.map(({ source }) => source.path)]) this.remove(path);
      for (const { source, contents } of sources) this.insert(source, contents);
    });
    this.writes++;
  }

  /** Fills a store that was never written with a copy of another, if that can be read. */
  seedFrom(file: string): void {
    const { database } = this;
    const isNew = (): boolean => !database.get("SELECT 1 FROM sqlite_sequence");
    if (!isNew() || !existsSync(file)) return;
    try {
      database.run("ATTACH ? AS seed", file);
      database.transaction(() => {
        const version = database.get<{ user_version: number }>("PRAGMA seed.user_version")!.user_version;
        if (version !== formatVersion || !isNew()) return;
        for (const table of ["sources", "chunks", "texts", "postings"])
          database.exec(`INSERT INTO main.${table} SELECT * FROM seed.${table}`);
      });
      this.writes++;
    } catch (error) {
      if (!isDamage(error)) throw error;
    } finally {
      if (database.get("SELECT 1 FROM pragma_database_list WHERE name = 'seed'")) database.exec("DETACH seed");
    }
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

  keys(extent: Extent): Set<string> {
    return new Set(this.database.tuples<[string]>(`SELECT DISTINCT ${extent}Key FROM chunks`).flat());
  }

  withKeys(extent: Extent, keys: string[]): Chunk[] {
    return this.select(`SELECT row FROM chunks WHERE ${extent}Key IN ${list}`, JSON.stringify(keys));
  }

  /** The first piece of a definition. */
  withSymbol(path: string, symbolId: string): Chunk | undefined {
    const sql =
      "SELECT row FROM chunks WHERE source = (SELECT id FROM sources WHERE path = ?) AND symbolId = ? LIMIT 1";
    return this.select(sql, path, symbolId)[0];
  }

  withId(chunkId: string): Chunk | undefined {
    return this.select("SELECT row FROM chunks WHERE chunkId = ?", chunkId)[0];
  }

  /** Whatever the letter case. */
  named(name: string): Chunk[] {
    return this.select("SELECT row FROM chunks WHERE name = ? AND part = 0", name);
  }

  inSource(path: string): Chunk[] {
    return this.select(
      "SELECT row FROM chunks WHERE source = (SELECT id FROM sources WHERE path = ?) ORDER BY row",
      path,
    );
  }

  text(chunk: Chunk): string {
    return this.database.get<{ text: string }>("SELECT text FROM texts WHERE row = ?", chunk.row)?.text ?? "";
  }

  contentOf(chunk: Chunk): ChunkContent {
    const sql = "SELECT summary, text FROM texts WHERE row = ?";
    const { summary, text = "" } = this.database.get<{ summary: string | null; text: string }>(sql, chunk.row) ?? {};
    return { ...chunk, summary: summary ?? undefined, text };
  }

  /** The setup of the suites around a test, outermost first. */
  setupOf(chunk: Chunk): string[] {
    const { setupLine } = chunk;
    if (setupLine === undefined || setupLine >= chunk.startLine) return [];
    const suites = this.inSource(chunk.source.path).filter(({ type }) => type === "test_setup");
    const suite = suites.find(({ startLine }) => startLine === setupLine);
    return suite ? [...this.setupOf(suite), this.text(suite)] : [];
  }

  /** It is held in memory, and after a write only the sources that changed are read again. */
  termIndex(): TermIndex {
    const { version } = this;
    if (this.indexed?.version !== version) {
      const segments = new Map<number, Segment>();
      for (const [id] of this.database.tuples<[number]>("SELECT id FROM sources ORDER BY path")) {
        const segment = this.indexed?.segments.get(id) ?? this.readSegment(id);
        if (segment) segments.set(id, segment);
      }
      this.indexed = { version, segments, index: new TermIndex([...segments.values()]) };
    }
    return this.indexed.index;
  }

  at(row: number): Chunk | undefined {
    const known = this.chunks.get(row);
    if (known) return known;
    const found = this.database.get<Row>("SELECT * FROM chunks WHERE row = ?", row);
    return found && this.remember(found);
  }

  close(): void {
    this.database.close();
  }

  private select(sql: string, ...values: string[]): Chunk[] {
    return this.database.all<{ row: number }>(sql, ...values).flatMap(({ row }) => this.at(row) ?? []);
  }

  private readSegment(id: number): Segment | undefined {
    const sql = "SELECT path, postings.* FROM postings JOIN sources ON id = source WHERE source = ?";
    const row = this.database.get<PostingsRow>(sql, id);
    if (!row) return undefined;
    const integers = ({ buffer, byteOffset, length }: Uint8Array): Int32Array =>
      new Int32Array(buffer, byteOffset, length >> 2);
    const { path, firstRow, occurrences } = row;
    const [lengths, ends, terms] = [integers(row.lengths), integers(row.ends), integers(row.terms)];
    return { path, firstRow, isSecondary: row.isSecondary === 1, lengths, ends, terms, occurrences };
  }

  private remember({ startKey, wholeKey, ...row }: Row): Chunk {
    if (!this.sources.has(row.source)) {
      const { data } = this.database.get<{ data: string }>("SELECT data FROM sources WHERE id = ?", row.source)!;
      this.sources.set(row.source, JSON.parse(data) as ChunkSource);
    }
    const source = this.sources.get(row.source)!;
    const chunk: Chunk = {
      ...row,
      source,
      keys: { start: startKey, whole: wholeKey },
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
    database.run("DELETE FROM postings WHERE source = ?", id);
    for (const { row } of database.all<{ row: number }>("DELETE FROM chunks WHERE source = ? RETURNING row", id)) {
      database.run("DELETE FROM texts WHERE row = ?", row);
      this.chunks.delete(row);
    }
  }

  private insert(source: ChunkSource, contents: ChunkContent[]): void {
    const { database } = this;
    const { path, hash } = source;
    const id = database.run("INSERT INTO sources VALUES (NULL, ?, ?, ?)", path, hash, JSON.stringify(source));
    let row = 0;
    const seen = new Map<string, number>();
    for (const content of contents) {
      const occurrence = seen.get(content.symbolId) ?? 0;
      seen.set(content.symbolId, occurrence + 1);
      const isTest = content.isTest || source.isTest;
      row = database.run(
        "INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        id,
        sha256(`${path}\0${content.symbolId}\0${occurrence}`).slice(0, 12),
        keyOf({ ...content, isTest }, "start"),
        keyOf({ ...content, isTest }, "whole"),
        content.type,
        content.name,
        content.symbolId,
        content.owner,
        content.startLine,
        content.endLine,
        content.ranges ? JSON.stringify(content.ranges) : null,
        content.part,
        content.parts,
        content.symbolLines,
        Number(isTest),
        Number(content.isExported),
        Number(content.isLocal),
        content.setupLine ?? null,
        content.depth ?? null,
        content.text.length,
      );
      database.run("INSERT INTO texts VALUES (?, ?, ?)", row, content.summary ?? null, content.text);
    }
    const { lengths, ends, terms, occurrences } = postingsOf(path, contents);
    if (!terms.length) return;
    database.run(
      "INSERT INTO postings VALUES (?, ?, ?, ?, ?, ?, ?)",
      id,
      row - contents.length + 1,
      Number(isSecondary(source)),
      ...[lengths, ends, terms].map(({ buffer }) => new Uint8Array(buffer)),
      occurrences,
    );
  }
}

function keyOf(content: ChunkContent, extent: Extent): string {
  const { text, maxTokens } = passageOf(content, extent);
  return sha256(`${maxTokens}\0${text}`).slice(0, 20);
}
