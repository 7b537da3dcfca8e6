import { lstatSync } from "node:fs";
import path from "node:path";
import { count, some } from "../../base/words";
import { limits } from "./limits";
import type { Project } from "./project";
import { normalizePath } from "./queries/symbols";
import type { SkipReason } from "./store/files";

export type CoverageState = "no_recorded_issue" | "partial" | "skipped" | "excluded" | "stale" | "pending" | "unknown";

export interface PathCoverage {
  path: string;
  status: CoverageState;
  reason?: string;
  /** Lines that did not parse. */
  ranges?: [start: number, end: number][];
}

export interface FolderCoverage {
  path: string;
  counts: Partial<Record<CoverageState, number>>;
  /** Its files that have an issue, those in a language that is not parsed last. */
  issues: PathCoverage[];
}

export interface FileRow {
  path: string;
  skipped: SkipReason | null;
  problem: string | null;
  size: number;
  unparsed?: string | null;
}

export function describeSkip(project: Project, { skipped, problem, size }: FileRow): string {
  switch (skipped) {
    case "unsupported":
      return "not in a language that is parsed";
    case "filtered":
      return "its extension is not among those chosen for the index";
    case "oversized":
      return `oversized: ${Math.ceil(size / 1024)} KB, and the limit is ${project.settings.limit(limits.maxFileKilobytes)} KB`;
    case "binary":
    case "minified":
      return skipped;
    case "unreadable":
      return `it cannot be read (${problem})`;
    case "failed":
      return `parsing failed (${problem})`;
    case null:
      return `its calls could not be resolved (${problem})`;
  }
}

/** What the index knows of these files and folders as they are now. It refreshes nothing, so that it can say `stale`. */
export function coverage(
  project: Project,
  args: { paths: string[]; scopes: string[] },
): { paths: PathCoverage[]; scopes: FolderCoverage[] } {
  const { changed, removed } = project.tracker.scan(project.updates.files);
  const rows = project.db.all<FileRow>("SELECT path, skipped, problem, size, unparsed FROM files");
  const known = new Map(rows.map((row) => [row.path, ofIndexedFile(project, row)]));
  const waiting = project.revision ? "it is new, and not indexed yet" : "the project is not indexed yet";
  for (const file of changed) {
    const [status, reason] = known.has(file)
      ? (["stale", "it changed since it was indexed"] as const)
      : (["pending", waiting] as const);
    known.set(file, { path: file, status, reason });
  }
  for (const file of removed) {
    known.set(file, { path: file, status: "stale", reason: "it was deleted or excluded since it was indexed" });
  }
  const relative = (given: string): string =>
    path.posix
      .normalize(normalizePath(path.isAbsolute(given) ? path.relative(project.root, given) : given))
      .replace(/^\.$/, "");
  const isFolder = (place: string): boolean => project.tracker.tree.hasFolder(place);
  const [paths, scopes] = [args.paths.map(relative), args.scopes.map(relative)];
  return {
    paths: [...paths, ...scopes]
      .filter((it) => !isFolder(it))
      .map((file) => known.get(file) ?? ofOtherPath(project, file)),
    scopes: [...scopes, ...paths].filter(isFolder).map((folder) => ofScope(folder, [...known.values()])),
  };
}

function ofIndexedFile(project: Project, row: FileRow): PathCoverage {
  const { path } = row;
  if (row.skipped || row.problem)
    return { path, status: row.skipped ? "skipped" : "partial", reason: describeSkip(project, row) };
  if (!row.unparsed) return { path, status: "no_recorded_issue" };
  return { path, status: "partial", reason: "syntax errors", ranges: JSON.parse(row.unparsed) as [number, number][] };
}

function ofOtherPath({ root, tracker }: Project, file: string): PathCoverage {
  const verdict = (status: CoverageState, reason: string): PathCoverage => ({ path: file, status, reason });
  if (/^\.\.(\/|$)/.test(file) || path.isAbsolute(file)) return verdict("unknown", "it is outside the project");
  const excluded = tracker.tree.whyExcluded(file);
  if (excluded) return verdict("excluded", excluded);
  if (tracker.unreadableFolders.some((folder) => `${file}/`.startsWith(`${folder}/`)))
    return verdict("skipped", "its folder cannot be read");
  try {
    const isFolder = lstatSync(path.join(root, file)).isDirectory();
    const reason = isFolder ? tracker.tree.whyExcluded(`${file}/.`) : undefined;
    return verdict(
      "excluded",
      reason ?? "it is a link, lies behind one or is no regular file, and links are not followed",
    );
  } catch {
    return verdict("unknown", "there is no such file");
  }
}

function ofScope(folder: string, files: PathCoverage[]): FolderCoverage {
  const inside = files.filter((file) => !folder || file.path.startsWith(`${folder}/`));
  const counts: FolderCoverage["counts"] = {};
  for (const { status } of inside) counts[status] = (counts[status] ?? 0) + 1;
  const routine = ({ reason }: PathCoverage): number => Number(reason?.startsWith("not in a language"));
  const issues = inside.filter(({ status }) => status !== "no_recorded_issue");
  return {
    path: folder || ".",
    counts,
    issues: issues.sort((a, b) => routine(a) - routine(b) || (a.path < b.path ? -1 : 1)),
  };
}

/** Any answer may rest on a file that an error kept out of the graph. */
export function describeUnread(project: Project): string[] {
  const files = project.updates.problems.map((row) => `${row.path}: ${describeSkip(project, row)}`);
  const notes = project.updates.scipProblem ? [project.updates.scipProblem] : [];
  if (!files.length) return notes;
  return [
    ...notes,
    `This may be incomplete, since ${count(files.length, "file")} could not be read into the graph (${some(files, 3, "; ")}). Search the text too.`,
  ];
}
