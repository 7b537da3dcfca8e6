import { messageOf, ToolError } from "../../../base/errors";
import { sha256 } from "../../../base/hash";
import { Database, isDamage } from "../../../base/sqlite";

export type Metadata = Record<string, unknown>;

export interface StoredDocument {
  id: string;
  text: string;
  metadata: Metadata;
}

export interface CollectionHeader {
  name: string;
  createdAt: string;
  /** A JSON Schema for metadata, which makes the collection typed. */
  schema?: Metadata;
}

/** People wrote what this file holds, so a later version must migrate it. See test/fixtures/stored. */
export const collectionFormat = 1;

const schema = `
CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE documents (id TEXT PRIMARY KEY, hash TEXT NOT NULL, metadata TEXT NOT NULL, text TEXT NOT NULL)`;

/** One collection's documents. It needs nothing but SQLite, and all that is derived from it can be made again. */
export class DocumentStore {
  private readonly database: Database;

  constructor(readonly file: string) {
    this.database = new Database(file);
    try {
      if (this.database.version === 0) this.database.create(collectionFormat, schema);
      if (this.database.version > collectionFormat) {
        throw new ToolError(`${file} was written by a newer CodeBuddy. Update CodeBuddy to use this collection.`);
      }
    } catch (error) {
      this.database.close();
      if (!isDamage(error)) throw error;
      throw new ToolError(
        `${file} is damaged (${messageOf(error)}) and was left as it is. Restore it from a backup, or delete it.`,
      );
    }
  }

  /** Undefined until the collection's creation is complete. */
  get about(): CollectionHeader | undefined {
    return this.value<CollectionHeader>("about");
  }

  /** Changes with every write. */
  get revision(): string {
    return `${this.about?.createdAt} ${this.value<number>("revision")}`;
  }

  /** For a copy of a shared collection, the state of the original that it holds. */
  get mirrored(): string | undefined {
    return this.value<string>("mirrored");
  }

  get size(): number {
    return this.database.get<{ n: number }>("SELECT count(*) AS n FROM documents")!.n;
  }

  /** False if it exists already. */
  create(about: CollectionHeader): boolean {
    return this.database.transaction(() => !this.about && (this.set("about", about), true));
  }

  /** The hash of each document's text, by its id. */
  hashes(): Map<string, string> {
    const rows = this.database.all<{ id: string; hash: string }>("SELECT id, hash FROM documents");
    return new Map(rows.map(({ id, hash }) => [id, hash]));
  }

  has(id: string): boolean {
    return this.database.get("SELECT 1 FROM documents WHERE id = ?", id) !== undefined;
  }

  text(id: string): string {
    return this.database.get<{ text: string }>("SELECT text FROM documents WHERE id = ?", id)?.text ?? "";
  }

  metadata(id: string): Metadata {
    const row = this.database.get<{ metadata: string }>("SELECT metadata FROM documents WHERE id = ?", id);
    return JSON.parse(row?.metadata ?? "{}") as Metadata;
  }

  metadataKeys(): string[] {
    const sql = "SELECT DISTINCT key FROM documents, json_each(metadata) ORDER BY key";
    return this.database.all<{ key: string }>(sql).map(({ key }) => key);
  }

  /** Applies all of a change or none of it. With `about`, it replaces everything. */
  write(change: { put?: StoredDocument[]; remove?: string[]; mirrored?: string; about?: CollectionHeader }): void {
    const { database } = this;
    database.transaction(() => {
      if (change.about) {
        database.exec("DELETE FROM documents");
        this.set("about", change.about);
      }
      for (const id of change.remove ?? []) database.run("DELETE FROM documents WHERE id = ?", id);
      for (const { id, text, metadata } of change.put ?? []) {
        const sql = "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)";
        database.run(sql, id, sha256(text).slice(0, 20), JSON.stringify(metadata), text);
      }
      if (change.mirrored) this.set("mirrored", change.mirrored);
      this.set("revision", (this.value<number>("revision") ?? 0) + 1);
    });
  }

  close(): void {
    this.database.close();
  }

  private value<T>(key: string): T | undefined {
    const row = this.database.get<{ value: string }>("SELECT value FROM about WHERE key = ?", key);
    return row && (JSON.parse(row.value) as T);
  }

  private set(key: string, value: unknown): void {
    this.database.run("INSERT OR REPLACE INTO about VALUES (?, ?)", key, JSON.stringify(value));
  }
}
