import { lstatSync, readFileSync, type Stats } from "node:fs";
import path from "node:path";
import { sha256 } from "../../../base/hash";
import type { FileRecord, Stamp } from "../store/files";

/** Undefined unless a regular file is there: links are not followed, so nothing is indexed twice or from outside. */
export function statFile(file: string): Stats | undefined {
  try {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    return stats?.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}

/** A second write within one tick of the file system's clock leaves the times as they are, so such times are not kept. */
export function stampOf({ size, mtimeMs, ctimeMs }: Stats): Stamp {
  const tick = ctimeMs % 1000 === 0 ? 2000 : 20;
  return { size, mtime: mtimeMs, ctime: Math.abs(Date.now() - ctimeMs) < tick ? 0 : ctimeMs };
}

export function contentHash(bytes: Uint8Array): string {
  return sha256(bytes).slice(0, 32);
}

/** Stands in for the hash of a file that is never read. */
export function stampHash({ size, mtime }: Stamp): string {
  return `${size}@${mtime}`;
}

export type FileState = { kind: "same" | "changed" | "missing" } | { kind: "touched"; stamp: Stamp };

/** Compares a file with its record: by size and time first, and by content where they leave doubt. */
export function compareFile(root: string, record: FileRecord): FileState {
  const file = root + path.sep + record.path;
  const stats = statFile(file);
  if (!stats) return { kind: "missing" };
  if (stats.size !== record.size) return { kind: "changed" };
  if (stats.mtimeMs === record.mtime && stats.ctimeMs === record.ctime) return { kind: "same" };
  if (record.skipped === "unreadable") return { kind: "changed" };
  if (record.hash === stampHash(record)) return { kind: stats.mtimeMs === record.mtime ? "same" : "changed" };
  const stamp = stampOf(stats);
  try {
    return contentHash(readFileSync(file)) === record.hash ? { kind: "touched", stamp } : { kind: "changed" };
  } catch {
    return { kind: "changed" };
  }
}
