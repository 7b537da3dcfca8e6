import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { benchFolder } from "../support/benchmark";
import type { Task } from "./tasks";

export interface Report extends Task {
  package: string;
  version: string;
}

/** The reports are other people's text, so they are not in this repository. */
export function readReports(): Report[] {
  const file = process.env.LOCALISATION_TASKS;
  if (!file) throw new Error("Set LOCALISATION_TASKS to the path of the bug reports (tasks.jsonl.gz).");
  const lines = gunzipSync(readFileSync(file)).toString().trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** A release from PyPI, unpacked into an empty git repository. */
export function wheel(name: string, version: string) {
  const root = path.join(benchFolder("localisation"), `${name}-${version}`);
  if (existsSync(root)) return root;
  const download = mkdtempSync(`${root}-`);
  const python = (...args: string[]) => execFileSync("python3", ["-m", ...args], { cwd: download, stdio: "pipe" });
  python("pip", "download", "--no-deps", "--only-binary=:all:", "--ignore-requires-python", `${name}==${version}`);
  python("zipfile", "-e", readdirSync(download)[0]!, "unpacked");
  execFileSync("git", ["init", "-q"], { cwd: path.join(download, "unpacked") });
  renameSync(path.join(download, "unpacked"), root);
  rmSync(download, { recursive: true });
  return root;
}
