import type { Database } from "../../base/sqlite";
import { isCodeFile, languageOf } from "../../languages";
import type { GitLayout } from "../../services/git/layout";
import type { FileRow } from "./coverage";
import type { Parsers } from "./parsing/parser-pool";
import { scipStamp } from "./parsing/scip-file";
import { countUp, readMeta, writeMeta, type GraphDatabase, type IndexRun } from "./store/database";
import { loadFileRecords, type FileRecords } from "./store/files";
import { noChanges, type Changes, type ChangeTracker } from "./tree/change-tracker";
import { commitOf, headStamp } from "./tree/repository";
import type { UpdateCounts, Updater } from "./updater";

export interface Progress {
  step: string;
  done: number;
  total: number;
}

export interface RefreshRequest {
  /** Files to parse again although they have not changed. */
  force?: (path: string) => boolean;
  resolveAll?: boolean;
  /** From now on parse only files with these extensions; none means all. */
  extensions?: string[];
}

export interface SchedulerParts {
  root: string;
  database: GraphDatabase;
  tracker: ChangeTracker;
  parsers: Parsers;
  repository(): GitLayout | undefined;
  maxFileKilobytes(): number;
  encoding(): string | undefined;
  /** Ends with the project. A caller that gives up does not stop an update, since the next one needs it too. */
  signal: AbortSignal;
  onProgress(progress: Progress | undefined): void;
}

const nothingDone: UpdateCounts = { parsed: 0, removed: 0, resolved: 0 };
const runsKept = 20;
const retryPauseMs = 10_000;
/** Each failure costs a new worker. */
const maxRetryFailures = 5;

export type ProblemFile = FileRow & { retryAt: number | null };

const isDue = ({ retryAt }: ProblemFile): boolean => retryAt !== null && retryAt <= Date.now();

/** Keeps the stored graph equal to the files on disk, one update at a time. */
export class UpdateScheduler {
  /** What the running update is about, or what the last one failed to store. */
  outstanding = noChanges();
  private running: Promise<unknown> | undefined;
  private committed: { revision: number; files: FileRecords } | undefined;
  private foreignWrite: { before: FileRecords } | undefined;
  private knownProblems: { revision: number; files: ProblemFile[]; scip?: string } | undefined;
  private nextRetryAt = 0;
  private written = false;
  private currentAt: string | undefined;
  private warm: { revision: number; updater: Updater } | undefined;

  constructor(private readonly parts: SchedulerParts) {}

  /** The files as the committed graph has them, whichever process wrote it. */
  get files(): FileRecords {
    const { reader: db, revision } = this.parts.database;
    if (this.committed?.revision !== revision) {
      // Another process may have stored a state of the tree that came and went between two looks of this one.
      if (this.committed) this.foreignWrite = { before: this.foreignWrite?.before ?? this.committed.files };
      this.committed = { revision, files: loadFileRecords(db) };
    }
    return this.committed.files;
  }

  /** When this settles, the graph shows every change that was made before the call. */
  async refresh(request: RefreshRequest = {}): Promise<UpdateCounts> {
    while (this.running) await this.running.catch(() => undefined);
    const running = this.update(request).finally(() => (this.running = undefined));
    this.running = running;
    return running;
  }

  /** True when a refresh would certainly find nothing to do. It is much cheaper than one. */
  get isCurrent(): boolean {
    return !this.running && this.parts.tracker.quiet && !this.isRetryDue && this.currentAt === this.circumstances();
  }

  /** Files whose contents, or whose calls, the graph lacks because of an error. */
  get problems(): ProblemFile[] {
    const { reader: db, revision } = this.parts.database;
    if (this.knownProblems?.revision !== revision) {
      const sql =
        "SELECT path, skipped, problem, size, retry_at AS retryAt FROM files WHERE problem IS NOT NULL ORDER BY path";
      this.knownProblems = {
        scip: readMeta(db, "scip") && readMeta(db, "scipProblem"),
        revision,
        files: db.all<ProblemFile>(sql).filter(({ path }) => isCodeFile(path)),
      };
    }
    return this.knownProblems.files;
  }

  /** Why the project's SCIP index is not used, if it has one. */
  get scipProblem(): string | undefined {
    return this.problems && this.knownProblems?.scip;
  }

  private get isRetryDue(): boolean {
    return Date.now() >= this.nextRetryAt && this.problems.some(isDue);
  }

  /**
   * A parse fails for want of memory more often than for anything in the file. So the files are tried again, and
   * those that parse now are given to the update.
   */
  private async recoveredFiles(): Promise<Set<string>> {
    const recovered = new Set<string>();
    if (!this.isRetryDue) return recovered;
    const { root, parsers, maxFileKilobytes } = this.parts;
    let failures = 0;
    for (const { path } of this.problems.filter(isDue)) {
      const job = {
        root,
        path,
        kind: "source",
        maxBytes: maxFileKilobytes() * 1024,
        encoding: this.parts.encoding(),
      } as const;
      const file = await parsers.parse(job).catch(() => undefined);
      if (file && file.skipped !== "failed") recovered.add(path);
      else if (++failures === maxRetryFailures) break;
    }
    this.nextRetryAt = Date.now() + retryPauseMs;
    return recovered;
  }

  /** Gets ready for the first save, by rehearsing on the files that were changed last. */
  async warmUp(): Promise<void> {
    if (this.running || this.warm) return;
    const rehearsal = async (): Promise<void> => {
      const { files } = this;
      const { revision } = this.committed!;
      const recent = [...files.values()]
        .filter(({ skipped, size }) => !skipped && size < 100_000)
        .sort((a, b) => b.mtime - a.mtime);
      const { updater } = await this.updaterAt(revision, files);
      await updater.rehearse(
        recent.slice(0, 3).map(({ path }) => path),
        { maxBytes: 100_000, extensions: [] },
      );
    };
    this.running = rehearsal()
      .catch(() => (this.warm = undefined))
      .finally(() => (this.running = undefined));
    await this.running;
  }

  /** Whether anything was stored since this was last asked. */
  takeWritten(): boolean {
    const { written } = this;
    this.written = false;
    return written;
  }

  /** Frees what makes the next update fast. */
  rest(): void {
    if (!this.running) this.warm = undefined;
  }

  private async update(asked: RefreshRequest): Promise<UpdateCounts> {
    const { database, tracker, signal, onProgress } = this.parts;
    try {
      const recovered = await this.recoveredFiles();
      const force = (path: string): boolean => recovered.has(path) || (asked.force?.(path) ?? false);
      const request = recovered.size ? { ...asked, force } : asked;
      const circumstances = this.circumstances();
      const { files } = this;
      const seenAt = this.committed?.revision;
      if (!seenAt) this.parts.parsers.expect(1);
      this.suspectForeignWrites(files);
      const changes = (this.outstanding = tracker.take(files));
      const hasWork = this.hasWork(changes, request);
      this.currentAt = hasWork ? undefined : circumstances;
      if (!hasWork) return nothingDone;
      // The first workers start while the code that feeds them is still loading.
      this.parts.parsers.expect(Math.min(changes.changed.length, 48));
      const onWait = (): void => onProgress({ step: "waiting for another window", done: 0, total: 0 });
      const counts = await database.write(signal, (db) => this.write(db, changes, seenAt, request), onWait);
      if (this.warm?.revision === readMeta(database.reader, "revision") && this.warm) {
        this.committed = { revision: this.warm.revision, files: new Map(this.warm.updater.files) };
      }
      this.outstanding = noChanges();
      if (this.problems.some(isDue)) this.nextRetryAt = Date.now() + retryPauseMs;
      this.written = true;
      return counts;
    } catch (error) {
      tracker.suspectAll();
      this.warm = undefined;
      throw error;
    } finally {
      this.parts.parsers.rest?.();
      onProgress(undefined);
    }
  }

  /** All that can call for an update without any file changing. */
  private circumstances(): string {
    const { database, repository, maxFileKilobytes } = this.parts;
    return `${database.revision} ${headStamp(repository())} ${maxFileKilobytes()} ${scipStamp(this.parts.root)}`;
  }

  private async updaterAt(revision: number, files: FileRecords): Promise<{ revision: number; updater: Updater }> {
    if (this.warm?.revision === revision) return this.warm;
    const { root, database, parsers } = this.parts;
    const { Updater } = await import("./updater");
    return (this.warm = { revision, updater: new Updater(root, database.writer, new Map(files), parsers) });
  }

  private suspectForeignWrites(files: FileRecords): void {
    const before = this.foreignWrite?.before;
    this.foreignWrite = undefined;
    if (!before) return;
    for (const [path, { hash }] of files) if (before.get(path)?.hash !== hash) this.parts.tracker.suspect(path);
    for (const path of before.keys()) if (!files.has(path)) this.parts.tracker.suspect(path);
  }

  private hasWork({ changed, removed, touched }: Changes, request: RefreshRequest): boolean {
    const db = this.parts.database.reader;
    return (
      changed.length + removed.length + touched.size > 0 ||
      Object.values(request).some(Boolean) ||
      readMeta(db, "limits") !== this.limits(readMeta(db, "extensions") ?? []) ||
      (readMeta(db, "scip") ?? "") !== scipStamp(this.parts.root) ||
      readMeta(db, "head")?.stamp !== headStamp(this.parts.repository())
    );
  }

  private limits(extensions: string[]): string {
    return [this.parts.maxFileKilobytes(), ...extensions, ...[this.parts.encoding() ?? []].flat()].join();
  }

  private async write(
    db: Database,
    seen: Changes,
    seenAt: number | undefined,
    request: RefreshRequest,
  ): Promise<UpdateCounts> {
    const started = performance.now();
    const { tracker, signal, onProgress } = this.parts;
    const revision = readMeta(db, "revision") ?? 0;
    const { files } = this;
    // While this process waited for its turn, another has usually done the work.
    const { changed, removed, touched } =
      revision === seenAt ? seen : tracker.compare([...seen.changed, ...seen.removed, ...seen.touched.keys()], files);
    const head = this.recordHead(db);
    head.catch(() => undefined);
    for (const [path, stamp] of touched) {
      db.run("UPDATE files SET mtime = ?, ctime = ? WHERE path = ?", stamp.mtime, stamp.ctime, path);
      Object.assign(files.get(path)!, stamp);
    }

    const extensions = request.extensions ?? readMeta(db, "extensions") ?? [];
    const limitsChanged = readMeta(db, "limits") !== this.limits(extensions);
    const gone = new Set(
      revision === seenAt ? removed : [...removed, ...seen.removed.filter((path) => this.isLeftOut(path))],
    );
    const scip = scipStamp(this.parts.root);
    const scipChanged = (readMeta(db, "scip") ?? "") !== scip;
    if (scipChanged) writeMeta(db, "scip", scip);
    const isForced = (path: string): boolean =>
      limitsChanged || (scipChanged && !languageOf(path)) || (request.force?.(path) ?? false);
    const forced = limitsChanged || scipChanged || request.force ? [...files.keys()].filter(isForced) : [];
    const toParse = [...new Set([...changed, ...forced])].filter((path) => !gone.has(path));
    if (revision && !toParse.length && !gone.size && !request.resolveAll && !limitsChanged)
      return head.then(() => nothingDone);

    const warm = await this.updaterAt(revision, files);
    const counts = await warm.updater
      .apply({
        changed: toParse,
        removed: [...gone],
        resolveAll: request.resolveAll ?? false,
        maxBytes: this.parts.maxFileKilobytes() * 1024,
        encoding: this.parts.encoding(),
        extensions,
        signal,
        progress: (step, done, total) => onProgress({ step, done, total }),
      })
      .finally(() => head);
    writeMeta(db, "extensions", extensions);
    writeMeta(db, "limits", this.limits(extensions));
    recordRun(db, { ...counts, time: new Date().toISOString(), milliseconds: Math.round(performance.now() - started) });
    warm.revision = revision + 1;
    return counts;
  }

  private isLeftOut(path: string): boolean {
    return this.parts.tracker.tree.whyExcluded(path) !== undefined;
  }

  private async recordHead(db: Database): Promise<void> {
    const repository = this.parts.repository();
    const stamp = headStamp(repository);
    if (readMeta(db, "head")?.stamp === stamp) return;
    writeMeta(db, "head", { stamp, commit: repository && (await commitOf(this.parts.root)) });
  }
}

function recordRun(db: Database, run: IndexRun): void {
  writeMeta(db, "history", [run, ...(readMeta(db, "history") ?? [])].slice(0, runsKept));
  writeMeta(db, "indexedAt", run.time);
  countUp(db, "revision");
  countUp(db, "generation");
}
