import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { abortable } from "../../base/async";
import { messageOf, ToolError } from "../../base/errors";
import { DamagedData } from "../../base/sqlite";
import type { OperationContext } from "./extension";
import { freshnessOf, type Freshness } from "./staleness";
import { NeedsOwnIndex, type Project } from "./project";
import { pathMatcher } from "./queries/path-pattern";
import { isDefinition, normalizePath } from "./queries/symbols";
import type { Progress } from "./update-scheduler";
import { formatVersion } from "./schema.sql";
import type { StageStatus } from "./stages";
import { readMeta, type IndexRun } from "./store/database";
import { describeSkip, type FileRow } from "./coverage";
import type { UpdateCounts } from "./updater";

export interface ReindexArgs {
  /** A file or folder to which `force` is confined. */
  within?: string;
  force?: boolean;
  /** Resolves every file and runs every stage again, without parsing. */
  deriveAgain?: boolean;
  testFile?: "only" | "exclude";
  pathPattern?: string;
  languages?: string[];
  fileExtension?: string[];
  files?: string[];
  extensions?: string[];
  seedFromWorktree?: boolean;
  /** Which stages to wait for. The others go on behind, for as long as the process lives. */
  waitFor: "graph" | "stages" | "embeddings";
  /** False keeps this process from embedding at all. */
  embeddings?: boolean;
  /** The process ends with this call, and may use every core until then. */
  inForeground?: boolean;
}

export interface Totals {
  files: number;
  parsedFiles: number;
  symbols: number;
  edges: number;
  partial: number;
  skipped: { path: string; reason: string }[];
  failed: { path: string; reason: string }[];
}

const dotted = (extension: string): string => extension.toLowerCase().replace(/^\*?\.?/, ".");

export async function reindex(
  project: Project,
  args: ReindexArgs,
  { signal }: OperationContext,
): Promise<UpdateCounts & Totals & { milliseconds: number; stages: StageStatus[] }> {
  const started = performance.now();
  if (args.embeddings === false) project.embeds = false;
  if (args.inForeground) project.inForeground = true;
  project.tracker.suspectAll();
  const forced = args.force ? filesInScope(project, args) : undefined;
  const force = forced && ((file: string): boolean => forced.has(file));
  const request = { force, resolveAll: args.deriveAgain, extensions: args.extensions?.map(dotted) };
  const counts = await abortable(project.refresh(request), signal);
  // The scope may hold only new files, which the index has learnt of just now.
  const scoped = args.pathPattern ?? args.testFile ?? args.languages ?? args.fileExtension ?? args.files;
  if (scoped && forced?.size === 0 && filesInScope(project, args).size === 0)
    throw new ToolError("No indexed file is in that scope.", {
      advice: { model: "Widen it, or check it with check_index_coverage.", user: "Widen it." },
    });
  const stages = args.waitFor === "graph" && !args.deriveAgain ? [] : await project.allStages();
  if (args.deriveAgain) project.stages.reset(stages);
  await project.stages.catchUp(
    stages.filter(({ embeds }) => !embeds || args.waitFor === "embeddings"),
    signal,
  );
  const milliseconds = Math.round(performance.now() - started);
  return { ...counts, ...totals(project), milliseconds, stages: stages.map((stage) => project.stages.status(stage)) };
}

function filesInScope({ db }: Project, args: ReindexArgs): Set<string> {
  const matches = pathMatcher(args.pathPattern);
  const under = (file: string, place: string): boolean => !place || file === place || file.startsWith(`${place}/`);
  const rows = db.all<{ path: string; language: string | null; isTest: number }>(
    "SELECT path, language, is_test AS isTest FROM files",
  );
  const chosen = rows.filter(
    (file) =>
      under(file.path, args.within ?? "") &&
      matches(file.path) &&
      (!args.testFile || Boolean(file.isTest) === (args.testFile === "only")) &&
      (args.languages?.some((language) => language.toLowerCase() === file.language) ?? true) &&
      (args.fileExtension?.some((extension) => file.path.toLowerCase().endsWith(dotted(extension))) ?? true) &&
      (args.files?.some((given) => under(file.path, normalizePath(given))) ?? true),
  );
  return new Set(chosen.map((file) => file.path));
}

function totals(project: Project): Totals {
  const { db } = project;
  const count = (from: string): number => db.get<{ n: number }>(`SELECT count(*) AS n FROM ${from}`)!.n;
  const troubled = db.all<FileRow>(
    "SELECT path, skipped, problem, size FROM files WHERE skipped NOT IN ('unsupported', 'filtered') OR problem IS NOT NULL ORDER BY path",
  );
  const listed = (failed: boolean): Totals["skipped"] =>
    troubled
      .filter(({ problem }) => (problem !== null) === failed)
      .map((row) => ({ path: row.path, reason: describeSkip(project, row) }));
  const folders = project.tracker.unreadableFolders.map((folder) => ({
    path: folder,
    reason: "the folder cannot be read",
  }));
  return {
    files: count("files"),
    parsedFiles: count("files WHERE skipped IS NULL"),
    symbols: count(`nodes n WHERE ${isDefinition}`),
    edges: count("edges"),
    partial: count("files WHERE unparsed IS NOT NULL"),
    skipped: listed(false),
    failed: [...listed(true), ...folders],
  };
}

export interface StatusArgs {
  freshness?: "sampled" | "complete";
  sampleSize?: number;
  integrity?: boolean;
  history?: boolean;
  /** Brings the index up to date first; with `force`, by parsing every file. */
  refresh?: boolean;
  force?: boolean;
  /** False starts that refresh and answers at once. */
  wait?: boolean;
}

export interface Status extends Totals {
  status: "not_indexed" | "indexing" | "stale_indexing" | "completed" | "unavailable";
  root: string;
  borrowedFrom?: string;
  schemaVersion: number;
  indexedAt?: string;
  commit?: string;
  bytes: number;
  languages: Record<string, number>;
  onlyExtensions: string[];
  watching: boolean;
  watchFailure?: string;
  progress?: Progress;
  failure?: string;
  freshness?: Freshness;
  stages: StageStatus[];
  /** What search and analysis report of themselves. */
  parts: Record<string, unknown>;
  integrity?: string;
  history?: IndexRun[];
}

export async function status(project: Project, args: StatusArgs, { signal }: OperationContext): Promise<Status> {
  const { db, tracker } = project;
  if (args.refresh || args.force) {
    if (project.lender && args.force) throw new NeedsOwnIndex();
    tracker.suspectAll();
    const update = project.lender ? Promise.resolve() : project.refresh({ force: args.force ? () => true : undefined });
    if (args.wait === false) update.catch(() => undefined);
    else await abortable<unknown>(update, signal);
    // An update takes the write lock a moment after it is started.
    await nextTurn();
  }
  const built = project.revision > 0;
  const indexing = !project.lender && project.database.busy;
  const freshness = built ? sampleFreshness(project, args) : undefined;
  const languages = db.all<{ language: string; n: number }>(
    "SELECT language, count(*) AS n FROM files WHERE language NOT NULL GROUP BY 1 ORDER BY 2 DESC",
  );
  return {
    status: indexing
      ? "indexing"
      : built
        ? freshness?.staleRatio
          ? "stale_indexing"
          : "completed"
        : project.failure
          ? "unavailable"
          : "not_indexed",
    root: project.root,
    borrowedFrom: project.lender,
    schemaVersion: formatVersion,
    indexedAt: readMeta(db, "indexedAt"),
    commit: readMeta(db, "head")?.commit,
    ...totals(project),
    bytes: sizeOf(project.indexFolder),
    languages: Object.fromEntries(languages.map(({ language, n }) => [language, n])),
    onlyExtensions: readMeta(db, "extensions") ?? [],
    watching: tracker.watching,
    watchFailure: tracker.watchFailure,
    progress: project.progress,
    failure: project.failure,
    freshness,
    stages: built && !project.lender ? (await project.allStages()).map((stage) => project.stages.status(stage)) : [],
    parts: built ? await partsOf(project) : {},
    integrity: args.integrity ? checkIntegrity(project) : undefined,
    history: args.history ? (readMeta(db, "history") ?? []) : undefined,
  };
}

function sampleFreshness({ tracker, updates }: Project, { freshness, sampleSize = 200 }: StatusArgs): Freshness {
  const { files } = updates;
  if (freshness === "complete" || files.size <= sampleSize)
    return freshnessOf(tracker.scan(files), files.size, "complete");
  const paths = [...files.keys()];
  const sample = Array.from({ length: sampleSize }, (_, at) => paths[Math.floor((at * paths.length) / sampleSize)]!);
  return freshnessOf(tracker.compare(sample, files), sampleSize, "sampled");
}

async function partsOf(project: Project): Promise<Record<string, unknown>> {
  const parts: Record<string, unknown> = {};
  for (const load of project.extensions) {
    try {
      Object.assign(parts, await (await load()).status?.());
    } catch (error) {
      parts.loadFailure = messageOf(error);
    }
  }
  return parts;
}

/** Damage is thrown, so that the index is discarded as it would be by any query that met it. */
function checkIntegrity({ db }: Project): string {
  const verdict = Object.values(db.get<object>("PRAGMA integrity_check(1)")!)[0] as string;
  if (verdict !== "ok") throw new DamagedData(verdict);
  const dangling =
    "SELECT 1 FROM edges WHERE source_id NOT IN (SELECT id FROM nodes) OR target_id NOT IN (SELECT id FROM nodes)";
  if (db.get(dangling)) throw new DamagedData("an edge led to no node");
  return "ok";
}

function sizeOf(folder: string): number {
  const size = (name: string): number => statSync(path.join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).reduce((sum, name) => sum + size(name), 0);
}
