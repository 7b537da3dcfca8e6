import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";

const tailBytes = 256 * 1024;
export const storedBytes = 64 * 1024 * 1024;

/** A command's output in bounded memory: the latest part in a ring, and the first 64 MB on disk once it outgrows that. */
export class OutputLog {
  /** Bytes printed so far. Offsets count from the first of them. */
  size = 0;
  private ring = Buffer.alloc(0);
  private spill: { file: string; descriptor: number } | undefined;
  private spilled = 0;
  private spillEnded = false;

  append(chunk: Buffer): void {
    const total = this.size + chunk.length;
    if (total > tailBytes) this.store(chunk);
    if (total > this.ring.length && this.ring.length < tailBytes) {
      this.ring = Buffer.concat([this.ring], Math.min(tailBytes, total * 2));
    }
    const kept = chunk.subarray(Math.max(0, chunk.length - tailBytes));
    const copied = kept.copy(this.ring, (total - kept.length) % tailBytes);
    kept.copy(this.ring, 0, copied);
    this.size = total;
  }

  /** The first offset at or after `offset` that can still be read. */
  firstKept(offset: number): number {
    return offset < this.spilled ? offset : Math.max(offset, this.size - tailBytes);
  }

  /** At most the bytes from `from`, which must be kept, up to `to`. */
  bytes(from: number, to: number): Buffer {
    const inRing = from >= this.size - tailBytes;
    const result = Buffer.alloc(Math.max(0, Math.min(to, inRing ? this.size : this.spilled) - from));
    if (inRing) this.ring.copy(result, result.length && this.ring.copy(result, 0, from % tailBytes));
    else if (this.spill) readSync(this.spill.descriptor, result, 0, result.length, from);
    return result;
  }

  /** The last `limit` bytes after `from`, as plain text. */
  tail(limit: number, from = 0): string {
    return plainText(this.bytes(this.boundary(this.firstKept(Math.max(from, this.size - limit))), this.size));
  }

  /** The nearest offset at or after this one that is not inside a character. */
  boundary(offset: number): number {
    const next = this.bytes(offset, offset + 3);
    const start = next.findIndex((byte) => (byte & 0xc0) !== 0x80);
    return offset + (start < 0 ? next.length : start);
  }

  dispose(): void {
    this.spillEnded = true;
    this.spilled = 0;
    if (!this.spill) return;
    closeSync(this.spill.descriptor);
    rmSync(this.spill.file, { force: true });
    this.spill = undefined;
  }

  private store(chunk: Buffer): void {
    if (this.spillEnded) return;
    try {
      if (!this.spill) {
        const file = path.join(os.tmpdir(), `codebuddy-output-${randomUUID()}`);
        this.spill = { file, descriptor: openSync(file, "wx+", 0o600) };
        // Without a name the file goes when this process does, however it ends.
        if (process.platform !== "win32") rmSync(file);
        this.spilled = writeSync(this.spill.descriptor, this.ring, 0, this.size);
      }
      this.spilled += writeSync(this.spill.descriptor, chunk, 0, Math.min(chunk.length, storedBytes - this.spilled));
      this.spillEnded = this.spilled < this.size + chunk.length;
    } catch {
      // A full disk costs the middle of the output, and must not stop the command.
      this.spillEnded = true;
    }
  }
}

/** Output as it would stand on a screen: without colours, and with only the last state of a progress line. */
export function plainText(bytes: Buffer): string {
  return stripVTControlCharacters(bytes.toString("utf8"))
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")
    .replaceAll("\0", "␀");
}
