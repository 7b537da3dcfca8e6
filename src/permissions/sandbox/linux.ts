import { closeSync } from "node:fs";
import { getSystemErrorName } from "node:util";
import koffi from "koffi";

/* The few system calls that the write guard needs and Node lacks. */

const library = koffi.load(null);
const syscall = library.func("long syscall(long, long, long, long, long, long, long)");
/** The same function with a buffer as its third argument, which is where these calls take theirs. */
const syscallWithBuffer = library.func("long syscall(long, long, long, void *)");
const libc = {
  poll: library.func("int poll(void *, unsigned long, int)"),
  prctl: library.func("int prctl(int, long, long, long, long)"),
  readMemory: library.func("long process_vm_readv(int, void *, long, void *, long, long)"),
};

const numbers = process.arch === "arm64" ? { seccomp: 277, ioctl: 29 } : { seccomp: 317, ioctl: 16 };
const [PIDFD_OPEN, PIDFD_GETFD, PR_SET_NO_NEW_PRIVS, SECCOMP_SET_MODE_FILTER, POLLIN] = [434, 438, 38, 1, 1];

function checked(name: string, result: number | bigint): number {
  if (result >= 0) return Number(result);
  const code = getSystemErrorName(-koffi.errno());
  throw Object.assign(new Error(`${name} failed with ${code}`), { code });
}

/** A `struct iovec` or a `struct sock_fprog`: two machine words. */
function pair(first: bigint | number, second: bigint | number): BigUint64Array {
  return BigUint64Array.of(BigInt(first), BigInt(second));
}

/** Filters the calling thread, and all that it starts from now on. Gives the descriptor on which its calls are reported. */
export function installSeccompFilter(program: Buffer, flags: number): number {
  checked("prctl", libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
  const description = pair(program.length / 8, koffi.address(program));
  return checked("seccomp", syscallWithBuffer(numbers.seccomp, SECCOMP_SET_MODE_FILTER, flags, description));
}

export function ioctl(descriptor: number, request: number, data: Buffer): void {
  checked("ioctl", syscallWithBuffer(numbers.ioctl, descriptor, request, data));
}

/** A copy of a descriptor of a process that this one started. */
export function descriptorOf(pid: number, descriptor: number): number {
  const process = checked("pidfd_open", syscall(PIDFD_OPEN, pid, 0, 0, 0, 0, 0));
  try {
    return checked("pidfd_getfd", syscall(PIDFD_GETFD, process, descriptor, 0, 0, 0, 0));
  } finally {
    closeSync(process);
  }
}

export function readiness(descriptor: number, timeoutMs: number): "readable" | "idle" | "closed" {
  const request = Int32Array.of(descriptor, POLLIN);
  if (libc.poll(request, 1, timeoutMs) <= 0) return "idle";
  return (request[1]! >>> 16) & POLLIN ? "readable" : "closed";
}

export function onReadable(descriptor: number, listener: () => void): { close(): void } {
  return koffi.node.poll(descriptor, listener);
}

/** Fills `buffer` from another process's memory as far as that is mapped, and gives the length. */
export function readMemory(pid: number, address: bigint, buffer: Buffer): number {
  const [local, remote] = [pair(koffi.address(buffer), buffer.length), pair(address, buffer.length)];
  return checked("process_vm_readv", libc.readMemory(pid, local, 1, remote, 1, 0));
}
