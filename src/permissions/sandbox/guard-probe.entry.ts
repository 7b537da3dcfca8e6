// Exits with 0 if writes can be guarded here. It tries each step on a child of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { descriptorOf, readMemory } from "./linux";
import { installWriteFilter } from "./write-filter";

const child = spawn("/bin/sh", ["-c", "read line"]);
await once(child, "spawn");
descriptorOf(child.pid!, 0);
try {
  readMemory(child.pid!, 0n, Buffer.allocUnsafeSlow(1));
} catch (error) {
  // Nothing is mapped at that address, but we may look.
  if ((error as NodeJS.ErrnoException).code !== "EFAULT") throw error;
}
installWriteFilter();
process.exit(0);
