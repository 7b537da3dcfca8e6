import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { vi } from "vitest";

export function isRunning(pid: number) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).startsWith("Z");
  } catch {
    return false;
  }
}

/** The process id that a command writes to this file. */
export function pidIn(root: string, name: string) {
  const file = path.join(root, name);
  return vi.waitUntil(() => existsSync(file) && Number(readFileSync(file, "utf8")), 60_000) as Promise<number>;
}
