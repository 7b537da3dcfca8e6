import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { nativePath } from "../../../base/file-names";

/** The largest file that is edited or merged, and so held in memory. */
export const MAX_FILE_BYTES = 16 * 1024 * 1024;
/** Past this, reading a file through would hold a command up for seconds. */
const MAX_HASHED_BYTES = 1024 * 1024 * 1024;
const LARGE = "large-";

/** The id that git gives the same content, so that what a repository already holds need not be copied. */
export function blobId(bytes: Buffer): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

export function isLargeId(id: string): boolean {
  return id.startsWith(LARGE);
}

/** The id of a regular file's content, read in pieces. */
export function idOfFile(file: string): string {
  const descriptor = openSync(nativePath(file), "r");
  try {
    const { size, ino, mtimeMs } = fstatSync(descriptor);
    if (size > MAX_HASHED_BYTES) return `${LARGE}${ino}-${size}-${mtimeMs}`;
    const hash = createHash("sha1").update(`blob ${size}\0`);
    const buffer = Buffer.allocUnsafe(1024 * 1024);
    for (let length; (length = readSync(descriptor, buffer)) > 0;) hash.update(buffer.subarray(0, length));
    return (size > MAX_FILE_BYTES ? LARGE : "") + hash.digest("hex");
  } finally {
    closeSync(descriptor);
  }
}
