import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text as readAll } from "node:stream/consumers";
import { ToolError } from "../../../base/errors";
import { ripgrepPath } from "../../../base/ripgrep";

const commandLineBudget = process.platform === "win32" ? 20_000 : 200_000;

/**
 * Gives each line of ripgrep's output to `take`, until that returns false. ripgrep is given the indexed files by name,
 * so that it reads exactly those and no secret or ignored one.
 */
export async function ripgrep(
  root: string,
  files: string[],
  flags: string[],
  signal: AbortSignal,
  take: (record: string) => boolean,
): Promise<void> {
  let wantsMore = true;
  for (const batch of batches(files)) {
    if (!wantsMore) return;
    const child = spawn(await ripgrepPath(), ["--no-config", "--no-messages", ...flags, "--", ...batch], {
      cwd: root,
      signal,
      stdio: ["ignore", "pipe", "pipe"],
      windowsHide: true,
    });
    createInterface({ input: child.stdout, crlfDelay: Infinity }).on("line", (record) => {
      if (!(wantsMore &&= take(record))) child.kill();
    });
    const [complaint] = await Promise.all([readAll(child.stderr), once(child, "close")]);
    if (complaint.trim())
      throw new ToolError(`${complaint.replace(/^rg: /, "").trim()}\nCorrect the pattern, or pass regex=false.`);
  }
}

function batches(files: string[]): string[][] {
  const groups: string[][] = [];
  let used = Infinity;
  for (const file of files) {
    if ((used += file.length + 3) > commandLineBudget) [groups[groups.length], used] = [[], file.length];
    groups.at(-1)!.push(`./${file}`);
  }
  return groups;
}
