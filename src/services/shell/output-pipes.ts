import { execFile } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

/** Linux: a handle on a file that neither reads nor writes it. */
const O_PATH = 0o10000000;

export interface OutputPipe {
  /** For both of the child's output streams. Close it once the child has it. */
  writeEnd: number;
  reader: Socket;
}

/**
 * Real pipes for commands' output on Linux. Node's own are sockets, which `>/dev/stderr` cannot open there. One pipe for
 * both streams also keeps their order, and is read into one buffer however much is printed.
 */
export class OutputPipes {
  private idle: { handle: number; buffer: Buffer }[] = [];
  private disposed = false;

  /** Undefined where there are no such pipes. `onData` must copy what it keeps. */
  async open(onData: (chunk: Buffer) => void): Promise<OutputPipe | undefined> {
    if (process.platform !== "linux") return undefined;
    const fifo = this.idle.pop() ?? (await createFifo().catch(() => undefined));
    if (!fifo) return undefined;
    const name = `/proc/self/fd/${fifo.handle}`;
    const fd = openSync(name, constants.O_RDONLY | constants.O_NONBLOCK);
    const writeEnd = openSync(name, constants.O_WRONLY);
    const onread = { buffer: fifo.buffer, callback: (size: number) => (onData(fifo.buffer.subarray(0, size)), true) };
    const reader = new Socket({ fd, readable: true, writable: false, onread } as SocketConstructorOpts);
    let drained = false;
    reader.on("error", () => undefined).once("end", () => (drained = true));
    reader.once("close", () => (drained && !this.disposed ? this.idle.push(fifo) : closeSync(fifo.handle)));
    return { writeEnd, reader: reader.resume() };
  }

  dispose(): void {
    this.disposed = true;
    for (const { handle } of this.idle.splice(0)) closeSync(handle);
  }
}

async function createFifo(): Promise<{ handle: number; buffer: Buffer }> {
  const folder = mkdtempSync(path.join(os.tmpdir(), "codebuddy-pipe-"));
  try {
    await promisify(execFile)("mkfifo", [path.join(folder, "output")]);
    return { handle: openSync(path.join(folder, "output"), O_PATH), buffer: Buffer.allocUnsafe(65_536) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
