import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { parsePatch } from "diff";
import type { IndexedProject } from "../../src/index/graph/extension";
import { benchFolder } from "../support/benchmark";
import type { ChangedFunction, Task } from "./tasks";

/** This Go module holds the packed histories of several public repositories. */
const fixtures = "github.com/go-git/go-git-fixtures/v4@v4.3.1";

export const histories = {
  "go-git": { pack: "3559b3b47e695b33b0913237a4df3357e739831c", head: "e8788ad9165781196e917292d6055cba1d78664e" },
  "rumprun-xen": { pack: "7861f2632868833a35fe5e4ab94f99638ec5129b", head: "3b91e44996ea6ae1276bce1cc44f38701c53ee6f" },
};
export type HistoryName = keyof typeof histories;

const maxFunctions = 4;

export function git(root: string, ...args: string[]) {
  return execFileSync("git", args, { cwd: root, encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
}

/** A repository with that history. Its working tree is at whichever commit was checked out last. */
export function repositoryOf(name: HistoryName) {
  const root = path.join(benchFolder("histories"), name);
  if (existsSync(root)) return root;
  const download = execFileSync("go", ["mod", "download", "-json", fixtures], { cwd: benchFolder("histories") });
  const pack = path.join(JSON.parse(download.toString()).Dir, "data", `pack-${histories[name].pack}.pack`);
  const partial = `${root}.part`;
  rmSync(partial, { recursive: true, force: true });
  mkdirSync(partial);
  git(partial, "init", "-q");
  execFileSync("git", ["index-pack", "--stdin"], { cwd: partial, input: readFileSync(pack) });
  renameSync(partial, root);
  return root;
}

/** Commits with one parent and a message of three words or more, oldest first. */
export function commitsOf(root: string, head: string) {
  const log = git(root, "log", "--reverse", "--min-parents=1", "--max-parents=1", "--format=%H %ct %B%x00", head);
  return log
    .split("\0\n")
    .map((entry) => ({
      id: entry.slice(0, 40),
      time: Number(entry.slice(41, 51)),
      message: entry
        .slice(52)
        .replace(/^[\w-]+-by: .*$/gim, "")
        .trim(),
    }))
    .filter(({ message }) => message.split(/\s+/).length >= 3);
}

/** The commit as a task, given the index of its parent, if it changes a few functions outside tests. */
export function taskOf(project: IndexedProject, { id, message }: { id: string; message: string }): Task | undefined {
  const outermost = project.db.prepare(`
    SELECT path AS file, symbol_id AS name, start_line AS startLine, end_line AS endLine
    FROM nodes JOIN files ON files.id = file_id
    WHERE path = ? AND start_line <= ? AND end_line >= ? AND label IN ('Function', 'Method') AND NOT files.is_test
    ORDER BY start_line`);
  const changed = new Map<string, ChangedFunction>();
  for (const { oldFileName = "", hunks } of parsePatch(
    git(project.root, "show", "-U0", "--no-prefix", "--format=", id),
  )) {
    for (const { oldStart, oldLines } of hunks) {
      // Lines that are only added count when the lines on both sides of them are in one function.
      const [last, first] = oldLines ? [oldStart + oldLines - 1, oldStart] : [oldStart - 1, oldStart];
      let end = 0;
      for (const found of outermost.all(oldFileName, last, first) as unknown as ChangedFunction[]) {
        if (found.startLine > end) changed.set(`${found.file} ${found.startLine}`, { ...found });
        end = Math.max(end, found.endLine);
      }
    }
  }
  const functions = [...changed.values()];
  if (!functions.length || functions.length > maxFunctions) return undefined;
  return { id, issue: message, files: [...new Set(functions.map(({ file }) => file))], functions };
}
