import { writeFileSync } from "node:fs";
import path from "node:path";
import { lazy } from "../../base/async";
import { messageOf } from "../../base/errors";
import { Emitter } from "../../base/events";
import type { Database } from "../../base/sqlite";
import type { Setting } from "../../host/settings";
import { findRepository, type GitLayout } from "../../services/git/layout";
import {
  otherFolders,
  type ClosablePart,
  type DerivedEdge,
  type DerivedNode,
  type IndexedProject,
  type IndexExtension,
  type Sibling,
  type Stage,
} from "./extension";
import { limits } from "./limits";
import type { Parsers } from "./parsing/parser-pool";
import { ProjectSettings, type SettingValues } from "./project-settings";
import { StageRunner } from "./stages";
import { readMeta, type GraphDatabase } from "./store/database";
import { writeDerived } from "./store/derived";
import { summaryFileIn, type IndexSummary } from "./store/location";
import { ChangeTracker } from "./tree/change-tracker";
import { FileTree } from "./tree/file-tree";
import { headStamp } from "./tree/repository";
import { readSource } from "./tree/source-text";
import { UpdateScheduler, type Progress, type RefreshRequest } from "./update-scheduler";
import type { UpdateCounts } from "./updater";
import { derivedBy } from "./vocabulary";

/** Loads a part of the product and makes its extension. It is called when that part is first needed. */
export type ExtensionLoader = (project: Project) => Promise<IndexExtension> | IndexExtension;

export interface ProjectOptions {
  root: string;
  dataHome: string;
  /** Used unless the index was made with others. */
  settings: SettingValues;
  parsers: Parsers;
  extensions: ExtensionLoader[];
}

/** A borrowed index lacks something that only a writer could add. */
export class NeedsOwnIndex extends Error {}

/** An editor's save is often several events, and a checkout is many. */
const settleMs = 25;
/** Stages wait for a pause, so that they do not compete with the queries that follow an edit. */
const stageDelayMs = 1000;
const quietMs = 15_000;
/** How often a watcher's word is checked against the disk, for file systems that do not report every change. */
const auditMs = 60_000;
const restAfterMs = 15 * 60_000;

/** One open project: its graph, what keeps that fresh, and the extensions and stages on top. */
export class Project implements IndexedProject {
  readonly root: string;
  readonly dataHome: string;
  readonly indexFolder: string;
  readonly db: Database;
  readonly settings: ProjectSettings;
  readonly tracker: ChangeTracker;
  readonly updates: UpdateScheduler;
  readonly stages: StageRunner;
  readonly extensions: (() => Promise<IndexExtension>)[];
  /** Each opens another folder of the workspace, and brings its graph up to date. */
  siblingSources: ((signal: AbortSignal) => Promise<Sibling>)[] = [];
  embeds = true;
  inForeground = false;
  following = false;
  /** Where the running update of the graph is. */
  progress: Progress | undefined;
  /** Why the last update failed, if it did. */
  failure: string | undefined;

  private readonly progressed = new Emitter<Progress | undefined>();
  readonly onProgress = this.progressed.event;
  private readonly touched = new Emitter<void>();
  /** Some file may have changed. */
  readonly onTouched = this.touched.event;
  private readonly lifetime = new AbortController();
  private readonly loaded: IndexExtension[] = [];
  private readonly parts = new Map<unknown, ClosablePart>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private knownRepository: GitLayout | undefined;
  private derivedWrites: Promise<unknown> = Promise.resolve();
  private isAlone = false;
  private auditedAt = performance.now();

  constructor(
    readonly database: GraphDatabase,
    options: ProjectOptions,
    /** The checkout whose index this is, if it is not this project's own. It is then never written. */
    readonly lender?: string,
  ) {
    ({ root: this.root, dataHome: this.dataHome } = options);
    this.indexFolder = path.dirname(database.file);
    this.db = database.reader;
    this.settings = new ProjectSettings(this.indexFolder, options.settings, lender !== undefined);
    this.tracker = new ChangeTracker(new FileTree(lender ?? this.root, this.dataHome), () =>
      this.settings.limit(limits.maxFiles),
    );
    const { signal } = this.lifetime;
    this.updates = new UpdateScheduler({
      root: this.root,
      database,
      tracker: this.tracker,
      parsers: options.parsers,
      repository: () => this.repository,
      maxFileKilobytes: () => this.settings.limit(limits.maxFileKilobytes),
      encoding: () => this.settings.encoding,
      signal,
      onProgress: (progress) => {
        if (progress || this.progress) this.progressed.fire((this.progress = progress));
      },
    });
    this.stages = new StageRunner({
      folder: path.join(this.indexFolder, "stages"),
      revision: () => this.revision,
      circumstances: () => `${this.settings.version} ${headStamp(this.repository)}`,
      written: async () => void (await this.derivedWrites),
      signal,
      onProgress: (progress) => this.progressed.fire(progress),
    });
    this.extensions = options.extensions.map((load) =>
      lazy(async () => {
        const extension = await load(this);
        this.loaded.push(extension);
        return extension;
      }),
    );
  }

  get generation(): number {
    return readMeta(this.db, "generation") ?? 0;
  }

  get revision(): number {
    return this.database.revision;
  }

  get repository(): GitLayout | undefined {
    return (this.knownRepository ??= findRepository(this.root));
  }

  get closed(): boolean {
    return this.lifetime.signal.aborted;
  }

  readSource(file: string): string | undefined {
    // Only what the index lists, so that no operation can be led to a secret or out of the project.
    return this.updates.files.has(file) ? readSource(this.root, file, this.settings.encoding) : undefined;
  }

  setting<T>(setting: Setting<T>): T {
    return this.settings.get(setting);
  }

  part<Part extends ClosablePart>(make: (project: IndexedProject) => Part): Part {
    if (!this.parts.has(make)) {
      this.lifetime.signal.throwIfAborted();
      this.parts.set(make, make(this));
    }
    return this.parts.get(make) as Part;
  }

  replaceDerived(origin: string, nodes: DerivedNode[], edges: DerivedEdge[]): Promise<void> {
    if (this.lender) throw new NeedsOwnIndex();
    const write = this.database.write(this.lifetime.signal, (db) => writeDerived(db, origin, nodes, edges));
    write.catch(() => undefined);
    return (this.derivedWrites = write);
  }

  async siblings(signal: AbortSignal): Promise<Sibling[]> {
    const opened = await Promise.allSettled(this.siblingSources.map((open) => open(signal)));
    signal.throwIfAborted();
    return opened.flatMap((it) => (it.status === "fulfilled" ? it.value : []));
  }

  /** Waits for the edges to and from the workspace's other folders, or removes those of a workspace that it has left. */
  async linkFolders(signal: AbortSignal): Promise<void> {
    if (!this.siblingSources.length) {
      if (this.isAlone || this.lender) return;
      this.isAlone = true;
      if (this.db.get("SELECT 1 FROM nodes WHERE origin = ?", otherFolders))
        await this.replaceDerived(otherFolders, [], []);
      return;
    }
    this.isAlone = false;
    for (const load of this.extensions) await (await load()).linkFolders?.(signal);
  }

  async settled(name: string, signal: AbortSignal): Promise<void> {
    if (name === derivedBy.HANDLES) await this.linkFolders(signal);
    const stage = await this.findStage(name);
    if (!stage || (stage.embeds && !this.embeds)) return;
    if (!this.lender) return this.stages.settle(stage, signal);
    if (!this.stages.isComplete(stage)) throw new NeedsOwnIndex();
  }

  /** Every stage that is to run, those that embed last. A part that cannot be loaded has none. */
  async allStages(): Promise<Stage[]> {
    const extensions = await Promise.allSettled(this.extensions.map((load) => load()));
    const stages = extensions.flatMap((it) => (it.status === "fulfilled" ? (it.value.stages ?? []) : []));
    return [...stages.filter(({ embeds }) => !embeds), ...stages.filter(({ embeds }) => embeds && this.embeds)];
  }

  async refresh(request?: RefreshRequest): Promise<UpdateCounts> {
    try {
      const counts = await this.updates.refresh(request);
      this.failure = undefined;
      if (this.updates.takeWritten()) this.afterUpdate();
      return counts;
    } catch (error) {
      this.failure = messageOf(error);
      throw error;
    }
  }

  /** From now on, watches the files and keeps the graph and the stages up to date unasked. */
  follow(): void {
    if (this.following || this.lender || this.closed) return;
    this.following = true;
    this.tracker.watch(() => this.refreshSoon());
    this.refreshSoon();
    this.later("warm up", stageDelayMs / 2, () => this.updates.warmUp());
    this.later("stages", stageDelayMs, () => this.runStages());
  }

  settingsChanged(): void {
    if (this.following) this.later("stages", stageDelayMs, () => this.runStages());
  }

  /** Called after a query, so that the look at every file delays no answer. */
  auditSoon(): void {
    if (!this.tracker.watching || performance.now() - this.auditedAt < auditMs) return;
    this.auditedAt = performance.now();
    this.later("audit", stageDelayMs, () => {
      this.tracker.suspectAll();
      return this.refresh();
    });
  }

  refreshSoon(): void {
    this.touched.fire();
    if (this.following) this.later("refresh", settleMs, () => this.refresh());
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.lifetime.abort();
    for (const timer of this.timers.values()) clearTimeout(timer);
    this.tracker.close();
    await this.stages.stopped();
    await Promise.allSettled(this.loaded.map(async (extension) => extension.close?.()));
    for (const part of [...this.parts.values()].reverse()) await part.close().catch(() => undefined);
    await this.database.close();
  }

  private afterUpdate(): void {
    const summary: IndexSummary = { files: this.updates.files.size, indexedAt: readMeta(this.db, "indexedAt") ?? "" };
    writeFileSync(summaryFileIn(this.indexFolder), JSON.stringify(summary));
    if (!this.following) return;
    this.later("stages", stageDelayMs, () => this.runStages((stage) => !stage.waitsForQuiet));
    this.later("quiet", quietMs, () => this.runStages());
    this.later("rest", restAfterMs, () => this.updates.rest());
  }

  private async runStages(isDue: (stage: Stage) => boolean = () => true): Promise<void> {
    await this.refresh();
    await this.stages.catchUp((await this.allStages()).filter(isDue), this.lifetime.signal);
  }

  private async findStage(name: string): Promise<Stage | undefined> {
    const among = (extension: IndexExtension): Stage | undefined => extension.stages?.find((it) => it.name === name);
    let stage = this.loaded.map(among).find(Boolean);
    for (const load of this.extensions) stage ??= await load().then(among, () => undefined);
    return stage;
  }

  /** Runs background work after a pause, which starts again with each call. Its failures show in the status. */
  private later(name: string, delay: number, work: () => unknown): void {
    clearTimeout(this.timers.get(name));
    const run = async (): Promise<unknown> => (this.closed || this.database.replaced ? undefined : work());
    this.timers.set(name, setTimeout(() => void run().catch(() => undefined), delay).unref());
  }
}
