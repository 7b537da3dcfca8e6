import path from "node:path";
import { sha256 } from "../../../base/hash";
import { Database, isDamage } from "../../../base/sqlite";
import { dot, normalise } from "./embedder";

const schema = `
CREATE TABLE models (id TEXT PRIMARY KEY, name TEXT NOT NULL, probe BLOB NOT NULL);
CREATE TABLE vectors (model TEXT NOT NULL, key TEXT NOT NULL, vector BLOB NOT NULL, UNIQUE (model, key))`;

/** About 200 MB with the default model. */
const maxVectors = 400_000;

/** A byte for each number moves a cosine by about 0.001. */
function toBytes(vector: Float32Array): Uint8Array {
  const scale = 127 / (vector.reduce((max, value) => Math.max(max, Math.abs(value)), 0) || 1);
  const bytes = new Int8Array(vector.length);
  for (let i = 0; i < vector.length; i++) bytes[i] = Math.round(vector[i]! * scale);
  return new Uint8Array(bytes.buffer);
}

function toVector({ buffer, byteOffset, length }: Uint8Array): Float32Array {
  return normalise(new Float32Array(new Int8Array(buffer, byteOffset, length)));
}

/** Vectors by model and content hash, shared by all of a user's projects, branches and worktrees. */
export class VectorCache {
  private database: Database;

  constructor(private readonly dataHome: string) {
    this.database = this.open();
  }

  /**
   * The id under which a model's vectors are kept. `probe` is its vector for a fixed sentence, which tells when the
   * weights behind a name have been replaced.
   */
  identify(name: string, probe: Float32Array): string {
    return this.write(() => {
      const known = this.database.all<{ id: string; probe: Uint8Array }>("SELECT * FROM models WHERE name = ?", name);
      const same = known.find((row) => row.probe.length === probe.length && dot(toVector(row.probe), probe) > 0.98);
      if (same) return same.id;
      // The id rests on the probe too, so other weights get another id even where this cache never saw the first.
      const signs = probe.subarray(0, 16).map(Math.sign).join();
      let id = sha256(`${name}\0${probe.length}\0${signs}`).slice(0, 12);
      while (known.some((row) => row.id === id)) id = sha256(id).slice(0, 12);
      this.database.run("INSERT INTO models VALUES (?, ?, ?)", id, name, toBytes(probe));
      return id;
    });
  }

  get(model: string, key: string): Float32Array | undefined {
    const sql = "SELECT vector FROM vectors WHERE model = ? AND key = ?";
    const row = this.withRepair(() => this.database.get<{ vector: Uint8Array }>(sql, model, key));
    return row && toVector(row.vector);
  }

  put(model: string, keys: string[], vectors: Float32Array[]): void {
    this.write(() => {
      let last = 0;
      keys.forEach((key, i) => {
        last = this.database.run("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", model, key, toBytes(vectors[i]!));
      });
      this.database.run("DELETE FROM vectors WHERE rowid <= ?", last - maxVectors);
    });
  }

  close(): void {
    this.database.close();
  }

  private open(): Database {
    return Database.derived(path.join(this.dataHome, "embeddings", "cache.sqlite"), 2, schema);
  }

  private write<T>(work: () => T): T {
    return this.withRepair(() => this.database.transaction(work));
  }

  /** The cache lies outside every project's index, so discarding one of those would not repair it. */
  private withRepair<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!isDamage(error)) throw error;
      this.database.discard();
      this.database = this.open();
      return work();
    }
  }
}
