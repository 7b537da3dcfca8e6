import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { benchFolder } from "./benchmark";

export const callGraphFolder = path.join(import.meta.dirname, "..", "call-graph");

/**
 * The folder of a package pinned in bench/call-graph/corpora.json or another list, as a git repository with one commit. It is fetched
 * and checked against its hash on first use, and shared between benchmarks: copy it before changing it.
 */
export async function corpus(name: string, list = "corpora.json"): Promise<string> {
  const folder = path.join(benchFolder("corpora"), name);
  if (existsSync(folder)) return folder;
  const partial = mkdtempSync(`${folder}-`);
  try {
    await promisify(execFile)(process.execPath, [
      path.join(callGraphFolder, "corpus.mjs"),
      name,
      partial,
      "--list",
      list,
    ]);
    if (!existsSync(folder)) renameSync(partial, folder);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
  return folder;
}
