import { DamagedData, type Database } from "../../../base/sqlite";
import type { FileFacts } from "../../../languages/shared/facts";

/** In characters of JSON. It keeps memory flat however large the project is. */
const maxCachedSize = 40_000_000;

/** FNV-1a. Two keys that collide only cause a file to be resolved needlessly. */
function hashKey(key: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return hash | 0;
}

/** What parsing found in each file, and what each file's resolution rests on. Both are read from disk on demand. */
export class FactsStore {
  private readonly factsByFile = new Map<number, { facts: FileFacts; size: number }>();
  private cachedSize = 0;
  private readonly idsByFile = new Map<number, number[]>();
  private keysByFile: Map<number, Int32Array> | undefined;

  constructor(private readonly db: Database) {}

  facts(fileId: number): FileFacts | undefined {
    const cached = this.factsByFile.get(fileId);
    if (cached) return cached.facts;
    const row = this.db.get<{ json: string }>("SELECT json FROM facts WHERE file_id = ?", fileId);
    return row && this.remember(fileId, parseFacts(row.json), row.json.length);
  }

  /** The node of each definition, in the order of the file's facts. */
  nodeIds(fileId: number): number[] {
    let ids = this.idsByFile.get(fileId);
    if (!ids) {
      const row = this.db.get<{ ids: string }>("SELECT node_ids AS ids FROM facts WHERE file_id = ?", fileId);
      this.idsByFile.set(fileId, (ids = row ? (JSON.parse(row.ids) as number[]) : []));
    }
    return ids;
  }

  save(fileId: number, facts: FileFacts, json: string, nodeIds: number[]): void {
    this.db.run("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", fileId, JSON.stringify(nodeIds), json);
    this.remember(fileId, facts, json.length);
    this.idsByFile.set(fileId, nodeIds);
  }

  remove(fileId: number): void {
    this.db.run("DELETE FROM facts WHERE file_id = ?", fileId);
    this.db.run("DELETE FROM dependencies WHERE file_id = ?", fileId);
    this.forget(fileId);
    for (const cache of [this.idsByFile, this.keysByFile]) cache?.delete(fileId);
  }

  saveDependencies(fileId: number, keys: string[]): void {
    const hashes = new Int32Array(keys.length);
    keys.forEach((key, at) => (hashes[at] = hashKey(key)));
    if (keys.length) this.db.run("INSERT OR REPLACE INTO dependencies VALUES (?, ?)", fileId, hashes);
    else this.db.run("DELETE FROM dependencies WHERE file_id = ?", fileId);
    this.keysByFile?.set(fileId, hashes);
  }

  private remember(fileId: number, facts: FileFacts, size: number): FileFacts {
    this.forget(fileId);
    for (const oldest of this.factsByFile.keys()) {
      if (this.cachedSize + size <= maxCachedSize) break;
      this.forget(oldest);
    }
    this.factsByFile.set(fileId, { facts, size });
    this.cachedSize += size;
    return facts;
  }

  private forget(fileId: number): void {
    this.cachedSize -= this.factsByFile.get(fileId)?.size ?? 0;
    this.factsByFile.delete(fileId);
  }

  /** The files whose resolution rests on any of these keys. */
  dependentsOf(keys: string[]): number[] {
    if (!keys.length) return [];
    this.keysByFile ??= new Map(
      this.db
        .all<{ id: number; keys: Uint8Array }>("SELECT file_id AS id, keys FROM dependencies")
        .map((row) => [row.id, new Int32Array(row.keys.slice().buffer)]),
    );
    const changed = new Set(keys.map(hashKey));
    return [...this.keysByFile].filter(([, hashes]) => hashes.some((hash) => changed.has(hash))).map(([id]) => id);
  }
}

function parseFacts(json: string): FileFacts {
  try {
    return JSON.parse(json) as FileFacts;
  } catch (cause) {
    throw new DamagedData("a file's stored facts could not be read", { cause });
  }
}
