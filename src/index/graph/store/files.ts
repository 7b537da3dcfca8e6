import type { Database } from "../../../base/sqlite";

export type SkipReason = "unsupported" | "filtered" | "oversized" | "binary" | "minified" | "unreadable" | "failed";

/** What shows cheaply that a file is as it was. */
export interface Stamp {
  size: number;
  mtime: number;
  ctime: number;
}

export interface FileRecord extends Stamp {
  id: number;
  path: string;
  nodeId: number;
  hash: string;
  skipped: SkipReason | null;
}

export type FileRecords = Map<string, FileRecord>;

export function loadFileRecords(db: Database): FileRecords {
  const rows = db.all<FileRecord>("SELECT id, path, node_id AS nodeId, hash, skipped, size, mtime, ctime FROM files");
  return new Map(rows.map((row) => [row.path, row]));
}
