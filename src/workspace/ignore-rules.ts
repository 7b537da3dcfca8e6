import { existsSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { splitLines } from "../base/lines";
import { decodeText } from "../base/text";
import { toPosix } from "./paths";

/** Left out whatever a project's own files say. */
const neverCovered = /^(\.git|\.hg|\.svn|\.jj|node_modules|__pycache__|\.codebuddy-[0-9a-f]+-\d+\.(new|old))$/i;
const ownBookkeeping = /(^|\/)\.codebuddy\/(logs\/|\.gitignore$|.*\.lock\/$)/;

/** One ignore file, and the folder from which its patterns count. */
export interface IgnoreFile {
  folder: string;
  patterns: Ignore;
}

export function readIgnoreFile(file: string, folder = path.dirname(file)): IgnoreFile[] {
  try {
    const lines = splitLines(decodeText(readFileSync(file)).text);
    return [{ folder, patterns: ignore({ ignorecase: process.platform !== "linux" }).add(lines) }];
  } catch {
    return [];
  }
}

/** The sandbox holds the place of a missing `.git` with an empty folder. A worktree's `.git` is a file. */
function isRepository(folder: string): boolean {
  const git = path.join(folder, ".git");
  return existsSync(git) && (statSync(git).isFile() || existsSync(path.join(git, "HEAD")));
}

/** The ignore files outside `root` that apply inside it, the nearest first. */
export function outerIgnoreFiles(root: string): { file: string; folder: string }[] {
  const files = [];
  for (let folder = root; ; folder = path.dirname(folder)) {
    if (folder !== root) files.push({ file: path.join(folder, ".gitignore"), folder });
    if (isRepository(folder)) return [...files, { file: path.join(folder, ".git", "info", "exclude"), folder }];
    if (folder === path.dirname(folder)) return [];
  }
}

/** A test for the entries of one folder. `files` has the nearest first, and as in git the nearest that speaks decides. */
export function ignoreTest(folder: string, files: IgnoreFile[]): (name: string, isFolder: boolean) => boolean {
  const layers = files.map((file) => ({ ...file, prefix: toPosix(path.relative(file.folder, folder)) }));
  const own = toPosix(folder);
  return (name, isFolder) => {
    const entry = isFolder ? `${name}/` : name;
    if (neverCovered.test(name) || ownBookkeeping.test(`${own}/${entry}`)) return true;
    for (const { prefix, patterns } of layers) {
      const relative = prefix ? `${prefix}/${entry}` : entry;
      if (!ignore.isPathValid(relative)) continue;
      const { ignored, unignored } = patterns.test(relative);
      if (ignored || unignored) return ignored;
    }
    return false;
  };
}
