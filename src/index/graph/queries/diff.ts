import { parsePatch, type StructuredPatchHunk } from "diff";
import { ToolError } from "../../../base/errors";
import { isCodeFile } from "../../../languages";
import type { Definition } from "../../../languages/shared/facts";
import { defaultBranches } from "../../../services/git/default-branch";
import { findRepository } from "../../../services/git/layout";
import { readGit, tryGit } from "../../../services/git/run";
import { Exclusions } from "../../../workspace/exclusions";
import type { IndexedProject } from "../extension";
import { commitOf } from "../tree/repository";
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
  /** Compared at its merge base with HEAD. The default is the repository's default branch, else HEAD. */
  base?: string;
  /** A revision or a date, in place of `base`. */
  since?: string;
}

/** Files that are read and parsed as they were at the base. */
export const maxBaseFiles = 300;

const statuses: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** What differs between a commit and the working tree, untracked files included, mapped to today's symbols. */
export async function diffSymbols(
  project: IndexedProject,
  wanted: DiffBase,
  signal: AbortSignal,
): Promise<WorkingDiff> {
  const { root, db } = project;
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
  const hunksByFile = new Map(
    parsePatch(patch).map(({ newFileName = "", hunks }) => [newFileName.slice("b/".length), hunks]),
  );
  const listed: Pick<ChangedFile, "path" | "status" | "oldPath">[] = [];
  for (const fields = names.split("\0").reverse(); fields.length > 1;) {
    const code = fields.pop()![0]!;
    const oldPath = code === "R" ? fields.pop() : undefined;
    listed.push({ path: fields.pop()!, status: statuses[code] ?? "modified", oldPath });
  }
  for (const path of untracked.split("\0")) if (path && fileSymbol(db, path)) listed.push({ path, status: "added" });
  const excluded = new Exclusions(root).snapshot();
  const shown = listed.filter(({ path }) => !excluded(path)).sort((a, b) => (a.path < b.path ? -1 : 1));
  const shortened = shown.filter(
    ({ path }) => isCodeFile(path) && hunksByFile.get(path)?.some(({ newLines }) => !newLines),
  );
  const oldPaths = shortened.slice(0, maxBaseFiles).map(({ path, oldPath }) => oldPath ?? path);
  const old = await (await import("./base-facts")).factsAt(project, mergeBase, oldPaths, signal);
  const files = shown.map((file): ChangedFile => {
    const whole = fileSymbol(db, file.path);
    const isNew = file.status === "added" && whole;
    const hunks = isNew
      ? [{ oldStart: 0, newStart: 1, newLines: whole.endLine, lines: [] }]
      : (hunksByFile.get(file.path) ?? []);
    const before = old.get(file.oldPath ?? file.path)?.definitions;
    return {
      ...file,
      ranges: hunks.map(({ newStart, newLines }) => [newStart, newStart + newLines - 1]),
      symbols: whole ? symbolsAt(whole, symbolsIn(db, file.path), hunks, before) : [],
    };
  });
  return { base, mergeBase, files };
}

type Hunk = Pick<StructuredPatchHunk, "oldStart" | "newStart" | "newLines" | "lines">;

/** `before` are the file's definitions at the base, which tell whose lines were removed. */
function symbolsAt(
  file: GraphSymbol,
  symbols: GraphSymbol[],
  hunks: Hunk[],
  before: Definition[] | undefined,
): GraphSymbol[] {
  const touched = new Set<GraphSymbol | undefined>();
  for (const { oldStart, newStart, newLines, lines } of hunks) {
    for (let line = newStart; line < newStart + newLines; line++) touched.add(innermostAt(symbols, line) ?? file);
    if (newLines) continue;
    if (!before) touched.add(innermostAt(symbols, newStart - 1) ?? file);
    lines.forEach((text, at) => {
      if (!before || !/^-\s*\S/.test(text)) return;
      const line = oldStart + at;
      const holders = before.filter(
        ({ docLine, startLine, endLine }) => (docLine ?? startLine) <= line && line <= endLine,
      );
      // The users of a definition that went whole are found in the base's graph. A function that held it has changed.
      const kept = holders.filter((it, depth) => depth === holders.length - 1 || /Function|Method/.test(it.label));
      const present = kept.flatMap(({ symbolId }) => symbols.filter((it) => it.symbolId === symbolId));
      touched.add(holders.length ? present.at(-1) : file);
    });
  }
  return [file, ...symbols].filter((symbol) => touched.has(symbol));
}

async function chooseBase(root: string, { base, since }: DiffBase): Promise<Pick<WorkingDiff, "base" | "mergeBase">> {
  if (since !== undefined)
    return { base: since, mergeBase: (await commitOf(root, since)) ?? (await commitAtDate(root, since)) };
  const head = await commitOf(root);
  if (!head && (base ?? "HEAD") === "HEAD") return { base: "HEAD", mergeBase: "" };
  const names = base === undefined ? await defaultBranches(root) : [base, `origin/${base}`];
  for (const name of [...names, ...(base === undefined ? ["HEAD"] : [])]) {
    const commit = await commitOf(root, name);
    if (!commit) continue;
    // A local default branch is often behind its upstream, and what the upstream gained is no part of this change.
    const upstream = base === undefined && name !== "HEAD" ? await commitOf(root, `${name}@{upstream}`) : undefined;
    const shared = head && (await tryGit(root, ["merge-base", head, commit, ...(upstream ? [upstream] : [])]))?.trim();
    return { base: name, mergeBase: shared || commit };
  }
  throw new ToolError(`git knows no branch or commit named ${base}.`, {
    advice: { model: 'git_read with operation "branches" lists them.' },
  });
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
