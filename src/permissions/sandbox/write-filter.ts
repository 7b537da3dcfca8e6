import { constants } from "node:fs";
import os from "node:os";
import { codeOf } from "../../base/errors";
import { installSeccompFilter } from "./linux";

/*
 * A seccomp filter that holds every system call that could change a file, until CodeBuddy has answered it. If CodeBuddy
 * is gone, those calls fail. See seccomp_unotify(2). It protects against accidents; the mounts are what confines a program.
 */

/** Which arguments of a call name a file: a path, from a folder's descriptor if `at` is given, or a descriptor alone. */
export interface FileArgument {
  at?: number;
  path?: number;
}

export interface WriteCall {
  action: "open" | "change" | "remove" | "create" | "make-folder" | "rename" | "link";
  files: FileArgument[];
  /** The argument with the flags of `open`, or with a pointer to them. */
  flags?: number;
  flagsPointer?: number;
}

const [plain, second, relative] = [{ path: 0 }, { path: 1 }, { at: 0, path: 1 }];
const bothRelative = [relative, { at: 2, path: 3 }];

/** Each call with its number on x64 and on arm64, which lacks the older ones. */
const table: [name: string, x64: number, arm64: number | undefined, call: WriteCall][] = [
  ["open", 2, undefined, { action: "open", files: [plain], flags: 1 }],
  ["openat", 257, 56, { action: "open", files: [relative], flags: 2 }],
  ["openat2", 437, 437, { action: "open", files: [relative], flagsPointer: 2 }],
  ["creat", 85, undefined, { action: "open", files: [plain] }],
  ["truncate", 76, 45, { action: "change", files: [plain] }],
  ["chmod", 90, undefined, { action: "change", files: [plain] }],
  ["fchmod", 91, 52, { action: "change", files: [{ at: 0 }] }],
  ["fchmodat", 268, 53, { action: "change", files: [relative] }],
  ["fchmodat2", 452, 452, { action: "change", files: [relative] }],
  ["unlink", 87, undefined, { action: "remove", files: [plain] }],
  ["unlinkat", 263, 35, { action: "remove", files: [relative] }],
  ["rmdir", 84, undefined, { action: "remove", files: [plain] }],
  ["mkdir", 83, undefined, { action: "make-folder", files: [plain] }],
  ["mkdirat", 258, 34, { action: "make-folder", files: [relative] }],
  ["symlink", 88, undefined, { action: "create", files: [second] }],
  ["symlinkat", 266, 36, { action: "create", files: [{ at: 1, path: 2 }] }],
  ["link", 86, undefined, { action: "link", files: [plain, second] }],
  ["linkat", 265, 37, { action: "link", files: bothRelative }],
  ["rename", 82, undefined, { action: "rename", files: [plain, second] }],
  ["renameat", 264, 38, { action: "rename", files: bothRelative }],
  ["renameat2", 316, 276, { action: "rename", files: bothRelative }],
];

export const writeCalls = new Map(
  table.flatMap(([, x64, arm64, call]): [number, WriteCall][] => {
    const number = process.arch === "arm64" ? arm64 : x64;
    return number === undefined ? [] : [[number, call]];
  }),
);

export const writingFlags = constants.O_WRONLY | constants.O_RDWR | constants.O_CREAT | constants.O_TRUNC;

const architecture = process.arch === "arm64" ? 0xc00000b7 : 0xc000003e;
const [LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN] = [0x20, 0x15, 0x35, 0x45, 0x06];
const [ALLOW, NOTIFY, UNSUPPORTED] = [0x7fff0000, 0x7fc00000, 0x50000 | os.constants.errno.ENOSYS];
const [IO_URING_SETUP, X32_CALLS] = [425, 0x40000000];
const [NEW_LISTENER, WAIT_KILLABLE] = [8, 32];

/** A classic BPF instruction. A test skips `skip` instructions when it fails. */
function instruction(code: number, value: number, skip = 0): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeUInt16LE(code, 0);
  bytes.writeUInt8(skip, 3);
  bytes.writeUInt32LE(value, 4);
  return bytes;
}

function when(test: number, value: number, ...body: (Buffer | Buffer[])[]): Buffer[] {
  return [instruction(test, value, body.flat().length), ...body.flat()];
}

function program(): Buffer {
  const give = (verdict: number): Buffer => instruction(RETURN, verdict);
  const reports = [...writeCalls].map(([number, { flags }]) =>
    flags === undefined
      ? when(IF_EQUAL, number, give(NOTIFY))
      : when(
          IF_EQUAL,
          number,
          instruction(LOAD, 16 + 8 * flags),
          when(IF_ANY_BIT, writingFlags, give(NOTIFY)),
          give(ALLOW),
        ),
  );
  // A ring, or a 32-bit program, would write without being seen.
  const unseen = [when(IF_AT_LEAST, X32_CALLS, give(UNSUPPORTED)), when(IF_EQUAL, IO_URING_SETUP, give(UNSUPPORTED))];
  const native = when(IF_EQUAL, architecture, instruction(LOAD, 0), ...unseen, ...reports, give(ALLOW));
  const all = Buffer.concat([instruction(LOAD, 4), ...native, give(UNSUPPORTED)]);
  // Memory of its own, whose address stays put.
  return Buffer.allocUnsafeSlow(all.length).fill(all);
}

/** Filters this thread and all that it starts, and gives the descriptor on which their writes are reported. */
export function installWriteFilter(): number {
  try {
    return installSeccompFilter(program(), NEW_LISTENER | WAIT_KILLABLE);
  } catch (error) {
    // Before Linux 5.19, a signal can interrupt a call that is held.
    if (codeOf(error) !== "EINVAL") throw error;
    return installSeccompFilter(program(), NEW_LISTENER);
  }
}
