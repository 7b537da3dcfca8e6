import { ToolError } from "../../base/errors";
import { patchedPath } from "../../git/patch";
import { readGit, tryGit } from "../../git/run";
import { Exclusions } from "../../workspace/exclusions";
import type { IndexedProject } from "../extension";
import { commitOf, findRepository } from "../tree/repository";
import { fileSymbol, innermostAt, symbolsIn, type GraphSymbol } from "./symbols";

export interface ChangedFile {
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** Its path at the base, if it was renamed. */
  oldPath?: string;
  /** Lines of the present text that are new. Where lines were only removed after line n, it is `[n + 1, n]`. */
  ranges: [start: number, end: number][];
  /** The innermost definitions that hold a change, and the File node if one lies outside them all. */
  symbols: GraphSymbol[];
}

export interface WorkingDiff {
  /** As it was asked for, or as it was chosen. */
  base: string;
  /** The commit that the working tree was compared with. Empty in a repository without commits. */
  mergeBase: string;
  files: ChangedFile[];
}

export interface DiffBase {
  /** Compared at its merge base with HEAD. The default is main, master or the remote's default branch, else HEAD. */
  base?: string;
  /** A revision or a date, in place of `base`. */
  since?: string;
}

const statuses: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** What differs between a commit and the working tree, untracked files included, mapped to today's symbols. */
export async function diffSymbols(
  { root, db }: Pick<IndexedProject, "root" | "db">,
  wanted: DiffBase,
  signal: AbortSignal,
): Promise<WorkingDiff> {
  if (!findRepository(root))
    throw new ToolError("This project is not in a git repository, so there is no diff to read.");
  const { base, mergeBase } = await chooseBase(root, wanted);
  const git = (...args: string[]): Promise<string> => readGit(root, args, { signal });
  const diff = async (...options: string[]): Promise<string> =>
    mergeBase ? git("diff", "--relative", "-M", ...options, mergeBase, "--") : "";
  const [names, patch, untracked] = await Promise.all([
    diff("--name-status", "-z"),
    diff("-U0", "--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/"),
    git("ls-files", "-z", "--others", "--exclude-standard", ...(mergeBase ? [] : ["--cached"])),
  ]);
  const ranges = rangesByFile(patch);
  const listed: Pick<ChangedFile, "path" | "status" | "oldPath">[] = [];
  for (const fields = names.split("\0").reverse(); fields.length > 1;) {
    const code = fields.pop()![0]!;
    const oldPath = code === "R" ? fields.pop() : undefined;
    listed.push({ path: fields.pop()!, status: statuses[code] ?? "modified", oldPath });
  }
  for (const path of untracked.split("\0")) if (path && fileSymbol(db, path)) listed.push({ path, status: "added" });
  const excluded = new Exclusions(root).snapshot();
  const files = listed
    .filter(({ path }) => !excluded(path))
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .map((file): ChangedFile => {
      const whole = fileSymbol(db, file.path);
      const changed = ranges.get(file.path) ?? (file.status === "added" && whole ? [[1, whole.endLine]] : []);
      return { ...file, ranges: changed, symbols: whole ? symbolsAt(whole, symbolsIn(db, file.path), changed) : [] };
    });
  return { base, mergeBase, files };
}

function symbolsAt(file: GraphSymbol, symbols: GraphSymbol[], ranges: ChangedFile["ranges"]): GraphSymbol[] {
  const touched = new Set<GraphSymbol>();
  for (const [start, end] of ranges) {
    if (end < start) {
      // Lines removed right after a body's last line may have been its end, in a language without closing braces.
      touched.add(innermostAt(symbols, end) ?? file);
    }
    for (let line = start; line <= end; line++) touched.add(innermostAt(symbols, line) ?? file);
  }
  return [file, ...symbols].filter((symbol) => touched.has(symbol));
}

function rangesByFile(patch: string): Map<string, ChangedFile["ranges"]> {
  const files = new Map<string, ChangedFile["ranges"]>();
  for (const section of patch.split(/^diff --git /m)) {
    const name = /^\+\+\+ (.+?)\t?$/m.exec(section)?.[1];
    if (!name || name === "/dev/null") continue;
    const hunks = [...section.matchAll(/^@@ -\S+ \+(\d+)(?:,(\d+))? @@/gm)].map(
      ([, start, size = "1"]): [number, number] =>
        size === "0" ? [Number(start) + 1, Number(start)] : [Number(start), Number(start) + Number(size) - 1],
    );
    files.set(patchedPath(name), hunks);
  }
  return files;
}

async function chooseBase(root: string, { base, since }: DiffBase): Promise<Pick<WorkingDiff, "base" | "mergeBase">> {
  if (since !== undefined)
    return { base: since, mergeBase: (await commitOf(root, since)) ?? (await commitAtDate(root, since)) };
  const head = await commitOf(root);
  if (!head && (base ?? "HEAD") === "HEAD") return { base: "HEAD", mergeBase: "" };
  for (const name of base === undefined ? ["main", "master", "origin/HEAD", "HEAD"] : [base, `origin/${base}`]) {
    const commit = await commitOf(root, name);
    if (!commit) continue;
    const shared = head && (await tryGit(root, ["merge-base", commit, head]))?.trim();
    return { base: name, mergeBase: shared || commit };
  }
  throw new ToolError(`git knows no branch or commit named ${base}. git_read with operation "branches" lists them.`);
}

async function commitAtDate(root: string, since: string): Promise<string> {
  // git reads any text at all as a date, so a misspelt revision would silently mean "now".
  if (!/^\d{4}-\d\d-\d\d|\bago$|^yesterday$|^last \w+$/.test(since)) {
    throw new ToolError(
      `since is neither a revision nor a date: ${since}. Give one such as HEAD~3, 2026-01-31 or "2 weeks ago".`,
    );
  }
  return (await readGit(root, ["rev-list", "-1", "--first-parent", `--before=${since}`, "HEAD", "--"])).trim();
}
