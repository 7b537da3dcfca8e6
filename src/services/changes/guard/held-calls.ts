import { closeSync, constants, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { codeOf } from "../../../base/errors";
import { decodeFileName, nativePath } from "../../../base/file-names";
import { descriptorOf, ioctl, onReadable, readiness, readMemory } from "../../../permissions/sandbox/linux";
import { writeCalls, writingFlags, type FileArgument, type WriteCall } from "../../../permissions/sandbox/write-filter";

/** A system call that would change a file. Its thread waits until it is answered. */
export interface HeldCall {
  thread: number;
  number: number;
  action: WriteCall["action"];
  /** Real paths. One that leads nowhere is undefined, and the call will fail by itself. */
  files: (string | undefined)[];
  answer(allowed: boolean): void;
}

const [RECEIVE, SEND, CONTINUE, AT_FDCWD] = [0xc0502100, 0xc0182101, 1, -100];
/** Waking through the event loop costs more than a call does, so a burst of them is served in one go. */
const BURST_MS = 10;
const MAX_LINKS = 40;
const memory = Buffer.allocUnsafeSlow(4096);

/** The receiving end of a sandbox's write filter. */
export class HeldCalls {
  private readonly descriptor: number;
  private readonly polling: { close(): void };
  private closed = false;

  constructor(
    { pid, descriptor }: { pid: number; descriptor: number },
    private readonly onCall: (call: HeldCall) => void,
  ) {
    this.descriptor = descriptorOf(pid, descriptor);
    this.polling = onReadable(this.descriptor, () => this.serve());
  }

  /** From now on, every write of the sandbox fails. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.polling.close();
    closeSync(this.descriptor);
  }

  private serve(): void {
    for (const until = performance.now() + BURST_MS; performance.now() < until;) {
      const state = readiness(this.descriptor, 1);
      if (state === "closed") this.close();
      if (state !== "readable") return;
      this.receive();
    }
  }

  private receive(): void {
    // A `struct seccomp_notif`: an id, the thread, the call's number and its six arguments.
    const notice = Buffer.alloc(80);
    if (!this.tryIoctl(RECEIVE, notice)) return;
    const [thread, number] = [notice.readUInt32LE(8), notice.readInt32LE(16)];
    const argument = (index: number): bigint => notice.readBigUInt64LE(32 + 8 * index);
    const answer = (allowed: boolean): void => {
      const response = Buffer.concat([notice.subarray(0, 8)], 24);
      if (allowed) response.writeUInt32LE(CONTINUE, 20);
      else response.writeInt32LE(-os.constants.errno.EROFS, 16);
      this.tryIoctl(SEND, response);
    };
    const call = writeCalls.get(number)!;
    let files: HeldCall["files"];
    try {
      files = filesOf(call, thread, argument);
    } catch (error) {
      // The kernel refuses a bad address or descriptor by itself. Anything else would be a write that we cannot see.
      return answer(codeOf(error) === "EFAULT" || codeOf(error) === "ENOENT");
    }
    this.onCall({ thread, number, action: call.action, files, answer });
  }

  /** It fails when the thread has been killed meanwhile. */
  private tryIoctl(request: number, data: Buffer): boolean {
    try {
      if (!this.closed) ioctl(this.descriptor, request, data);
      return !this.closed;
    } catch {
      return false;
    }
  }
}

function filesOf(call: WriteCall, thread: number, argument: (index: number) => bigint): HeldCall["files"] {
  let flags = call.flags === undefined ? constants.O_WRONLY : Number(argument(call.flags) & 0xffffffffn);
  if (call.flagsPointer !== undefined) {
    readMemory(thread, argument(call.flagsPointer), memory.subarray(0, 8));
    flags = memory.readUInt32LE(0);
  }
  if (!(flags & writingFlags)) return [];
  const followsLinks = call.action === "open" || call.action === "change";
  return call.files.map((file) => resolve(spelledPath(file, thread, argument), thread, followsLinks));
}

/** The path as this process can follow it. The sandbox has the same paths as we do, but for `/proc` and `/dev`. */
function spelledPath({ at, path: index }: FileArgument, thread: number, argument: (index: number) => bigint): string {
  const read = index === undefined ? Buffer.alloc(0) : memory.subarray(0, readMemory(thread, argument(index), memory));
  const name = decodeFileName(read.subarray(0, read.indexOf(0)));
  if (name.startsWith("/")) return name;
  const descriptor = at === undefined ? AT_FDCWD : Number(BigInt.asIntN(32, argument(at)));
  const folder = readLink(`/proc/${thread}/${descriptor === AT_FDCWD ? "cwd" : `fd/${descriptor}`}`);
  return name ? `${folder}/${name}` : folder;
}

function resolve(spelled: string, thread: number, followsLinks: boolean): string | undefined {
  try {
    for (let links = 0; links < MAX_LINKS && spelled.startsWith("/"); links++) {
      const own = spelled.replace(/^\/(proc\/(self|thread-self)|dev(?=\/fd\/))\//, `/proc/${thread}/`);
      const folder = decodeFileName(realpathSync.native(nativePath(path.dirname(own)), "buffer"));
      const file = path.join(folder, path.basename(own));
      const isLink =
        followsLinks &&
        !file.startsWith("/dev/") &&
        lstatSync(nativePath(file), { throwIfNoEntry: false })?.isSymbolicLink();
      if (!isLink) return file;
      const target = readLink(file);
      spelled = target.startsWith("/") ? target : `${folder}/${target}`;
    }
  } catch {
    // A folder on the way is missing or closed.
  }
  return undefined;
}

function readLink(link: string): string {
  return decodeFileName(readlinkSync(nativePath(link), "buffer"));
}

/** Whether a thread may still be inside a call that was let through. Of one that is running, the system does not say. */
export function mayBeInCall(thread: number, number: number): boolean {
  try {
    const [state] = readFileSync(`/proc/${thread}/syscall`, "latin1").trim().split(" ");
    return state === "running" || state === String(number);
  } catch {
    return false;
  }
}

/** The files that processes have open for writing. `proc` is the sandbox's own list of processes. */
export function filesOpenForWriting(proc: string): Set<string> {
  const list = (folder: string): string[] => {
    try {
      return readdirSync(folder).filter((name) => /^\d+$/.test(name));
    } catch {
      return [];
    }
  };
  const open = new Set<string>();
  const seen = new Set<string>();
  // A process may hand a file to a new child and close it while we look.
  for (let pass = 0; pass < 2; pass++) {
    for (const pid of list(proc).filter((pid) => !seen.has(pid))) {
      seen.add(pid);
      for (const descriptor of list(`${proc}/${pid}/fd`)) {
        try {
          const link = `${proc}/${pid}/fd/${descriptor}`;
          if (lstatSync(link).mode & constants.S_IWUSR) open.add(readLink(link));
        } catch {
          // It has been closed.
        }
      }
    }
  }
  return open;
}
