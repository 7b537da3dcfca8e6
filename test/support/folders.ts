import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readlinkSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";

export type Files = Record<string, string | Uint8Array>;

export function writeFiles(root: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), content);
  }
}

/** A new folder holding `files`. The caller removes it; inside a test, use `tempFolder`. */
export function makeFolder(files: Files = {}) {
  const root = realpathSync(mkdtempSync(path.join(os.tmpdir(), "codebuddy-")));
  writeFiles(root, files);
  return root;
}

/** The files under a folder that this process has open, where the system tells. */
function openFilesIn(root: string) {
  if (process.platform !== "linux") return [];
  return readdirSync("/proc/self/fd").flatMap((descriptor) => {
    try {
      const file = readlinkSync(`/proc/self/fd/${descriptor}`);
      return file.startsWith(root + path.sep) ? file : [];
    } catch {
      return [];
    }
  });
}

/** Windows cannot remove a file that is open, so one that was left open fails the test on Linux too. */
export function removeFolder(root: string) {
  const open = openFilesIn(root);
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  if (open.length) throw new Error(`Left open: ${open.join(", ")}`);
}

/** A new folder holding `files`, removed when the running test ends. */
export function tempFolder(files: Files = {}) {
  const root = makeFolder(files);
  onTestFinished(() => removeFolder(root));
  return root;
}

export function git(root: string, ...args: string[]) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  return execFileSync("git", [...identity, ...args], { cwd: root, encoding: "utf8", stdio: "pipe" });
}

/** Makes `root` a repository on `main` with everything committed. */
export function initRepository(root: string) {
  git(root, "init", "-q", "-b", "main");
  git(root, "add", "-A");
  git(root, "commit", "-q", "--allow-empty", "-m", "Start");
  return root;
}
