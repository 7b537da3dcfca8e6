import { randomUUID } from "node:crypto";
import fs, { type Stats } from "node:fs";
import path from "node:path";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { nativePath } from "../../../base/file-names";
import type { UndoDatabase } from "./database";
import { blobId, idOfFile, isLargeId } from "./file-ids";

/** A file that a command changes is copied whole from this size on, which is many times faster than compressing it. */
export const MIN_COPY_BYTES = 1024 * 1024;
const MIN_PART = 4 * 1024;
const MAX_PART = 64 * 1024;

/** Cuts where the last 32 bytes say so, so that an edit changes the parts around it and no others. */
function splitIntoParts(bytes: Buffer): Buffer[] {
  const parts: Buffer[] = [];
  let [start, rolling] = [0, 0];
  for (let at = 0; at < bytes.length; at++) {
    rolling = ((rolling << 1) + Math.imul(bytes[at]! + 1, 0x9e3779b1)) | 0;
    const length = at + 1 - start;
    if ((length >= MIN_PART && rolling >>> 19 === 0) || length === MAX_PART || at === bytes.length - 1) {
      parts.push(bytes.subarray(start, at + 1));
      start = at + 1;
    }
  }
  return parts;
}

/** File contents by their hash, each stored once: compressed in the database, or as a copy in a folder beside it. */
export class Blobs {
  constructor(private readonly database: UndoDatabase) {}

  has(id: string): boolean {
    const sql = "SELECT 1 FROM blobs WHERE id = ? UNION ALL SELECT 1 FROM copies WHERE id = ?";
    return this.database.all(sql, id, id).length > 0;
  }

  /** Stores what a regular file or a link holds now. */
  putFile(file: string, stats: Stats): string {
    if (stats.isSymbolicLink()) return this.put(fs.readlinkSync(nativePath(file), "buffer"));
    if (stats.size < MIN_COPY_BYTES) return this.put(fs.readFileSync(nativePath(file)));
    let id = idOfFile(file);
    if (this.has(id)) return id;
    const draft = this.copyPath(`${randomUUID()}.draft`);
    try {
      fs.mkdirSync(path.dirname(draft), { recursive: true });
      fs.copyFileSync(nativePath(file), draft, fs.constants.COPYFILE_FICLONE);
      fs.chmodSync(draft, 0o600);
      if (fs.lstatSync(nativePath(file)).ctimeMs !== stats.ctimeMs) id = idOfFile(draft);
      fs.renameSync(draft, this.copyPath(id));
    } finally {
      fs.rmSync(draft, { force: true });
    }
    this.database.run("INSERT OR REPLACE INTO copies VALUES (?, ?)", id, stats.size);
    return id;
  }

  /** Where the content is, if it is kept as a copy. */
  copyOf(id: string): string | undefined {
    return fs.existsSync(this.copyPath(id)) ? this.copyPath(id) : undefined;
  }

  put(bytes: Buffer, id = blobId(bytes)): string {
    if (this.has(id)) return id;
    const insert = "INSERT OR IGNORE INTO blobs VALUES (?, ?)";
    if (bytes.length <= MAX_PART) this.database.run(insert, id, deflateRawSync(bytes, { level: 3 }));
    else {
      this.database.transaction(() => {
        splitIntoParts(bytes).forEach((part, position) => {
          this.database.run("INSERT OR IGNORE INTO parts VALUES (?, ?, ?)", id, position, this.put(part));
        });
        this.database.run(insert, id, null);
      });
    }
    return id;
  }

  /** Undefined when the content is missing or damaged. */
  get(id: string): Buffer | undefined {
    if (isLargeId(id)) return undefined;
    const rows = this.database.all<{ data: Uint8Array }>(
      `SELECT data, 0 AS position FROM blobs WHERE id = ? AND data IS NOT NULL
       UNION ALL SELECT data, position FROM parts JOIN blobs ON id = part WHERE blob = ? ORDER BY position`,
      id,
      id,
    );
    try {
      const bytes = rows.length
        ? Buffer.concat(rows.map(({ data }) => inflateRawSync(data)))
        : fs.readFileSync(this.copyPath(id));
      return blobId(bytes) === id ? bytes : undefined;
    } catch {
      return undefined;
    }
  }

  dropUnused(): void {
    const used = `SELECT before FROM entries WHERE before IS NOT NULL UNION SELECT after FROM entries WHERE after IS NOT NULL
      UNION SELECT blob FROM baseline UNION SELECT blob FROM seen UNION SELECT blob FROM pending WHERE blob IS NOT NULL`;
    this.database.transaction(() => {
      this.database.run(`DELETE FROM parts WHERE blob NOT IN (${used})`);
      this.database.run(`DELETE FROM blobs WHERE id NOT IN (${used} UNION SELECT part FROM parts)`);
      const copies = this.database.all<{ id: string }>(`DELETE FROM copies WHERE id NOT IN (${used}) RETURNING id`);
      for (const { id } of copies) fs.rmSync(this.copyPath(id), { force: true });
    });
  }

  private copyPath(name: string): string {
    return path.join(this.database.folder, "copies", name);
  }
}
