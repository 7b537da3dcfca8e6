import {
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { isMissing } from "../base/errors";
import { appendJsonLine } from "../base/json-lines";

const rotateAtBytes = 5 * 1024 * 1024;
const rotatedFilesKept = 5;
/** Not longer, since on Windows an open file keeps its folder from being moved. */
const keepOpenMs = 1000;

/** A JSON Lines file that several processes append to, and that is set aside when it is full. */
export class RotatingLog {
  private open: { file: string; descriptor: number; inode: number; size: number } | undefined;
  private timer: NodeJS.Timeout | undefined;

  /** `prepare` checks the file's place, makes it ready and gives its path. */
  constructor(private readonly prepare: () => string) {}

  append(record: object): void {
    if (this.appendToOpen(record)) return;
    this.close();
    const file = this.prepare();
    rotateIfFull(file);
    appendJsonLine(file, record);
    const descriptor = openSync(file, "a");
    const { ino: inode, size } = fstatSync(descriptor);
    this.open = { file, descriptor, inode, size };
    this.timer = setTimeout(() => this.close(), keepOpenMs).unref();
  }

  close(): void {
    clearTimeout(this.timer);
    if (this.open) closeSync(this.open.descriptor);
    this.open = undefined;
  }

  /** Calls come in bursts, and while the file is just as it was left, its place needs no second look. */
  private appendToOpen(record: object): boolean {
    const { open } = this;
    if (!open || open.size >= rotateAtBytes) return false;
    const now = statSync(open.file, { throwIfNoEntry: false });
    if (now?.ino !== open.inode || now.size !== open.size) return false;
    const line = `${JSON.stringify(record)}\n`;
    writeFileSync(open.descriptor, line, "utf8");
    open.size += Buffer.byteLength(line);
    return true;
  }
}

/** Those that were set aside from a log, newest first. */
export function rotatedFiles(file: string): string[] {
  const { dir, name, ext } = path.parse(file);
  const names = existsSync(dir) ? readdirSync(dir).filter((it) => it.startsWith(`${name}-`) && it.endsWith(ext)) : [];
  return names.sort((a, b) => (a < b ? 1 : -1)).map((it) => path.join(dir, it));
}

function rotateIfFull(file: string): void {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) < rotateAtBytes) return;
  const { dir, name, ext } = path.parse(file);
  // Each process rotates to a name of its own, so two at once lose nothing.
  const stamp = new Date().toISOString().replace(/\D/g, "");
  try {
    renameSync(file, path.join(dir, `${name}-${stamp}-${process.pid}${ext}`));
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  for (const old of rotatedFiles(file).slice(rotatedFilesKept)) rmSync(old, { force: true });
}
