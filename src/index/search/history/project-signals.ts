import path from "node:path";
import type { IndexedProject } from "../../graph/extension";
import { rangesOf, type Chunk } from "../chunks/chunk";
import type { FileRow, ProjectChunks } from "../chunks/project-chunks";
import { withTimeout } from "../shared-job";
import { densityOf, sizeOf, type Baseline } from "../ranking/rerank";
import type { Hit } from "../request";
import type { CoChange } from "./co-change";
import type { LineRange } from "./line-tracking";
import { GitHistory } from "./git-history";
import { distributionsOf, labelsOf, percentilesOf, risksOf, type Distributions, type Labels } from "./labels";
import type { GitSignals } from "./signals";

export interface FileRange {
  path: string;
  startLine?: number;
  endLine?: number;
}

export interface RangeSignals {
  /** Absent for a file that is not committed. */
  file?: GitSignals;
  /** Present when lines were given. */
  chunk?: GitSignals;
  /** Of the lines if they were given, else of the file. */
  labels: Labels;
  risks: string[];
}

export interface MetricsGroup {
  language: string;
  scope: "source" | "test";
  fileCount: number;
  chunkCount: number;
  file: Distributions;
  chunk: Distributions;
}

type Group = Pick<FileRow, "language"> & { isTest: boolean | number };

/** How long a query waits for each layer of the history that it needs. */
const timeoutMs = { commits: 30_000, hunks: 15_000, blame: 5000, unasked: 1000 };
const blameIsUnread = "Blame is still being read, so ownership is missing for some files.";

/** A project's git signals, and how they compare within it. Everything is computed on first use and kept until a change. */
export class ProjectSignals {
  readonly history: GitHistory;
  private state = "";
  private memo = new Map<unknown, unknown>();

  constructor(
    private readonly project: IndexedProject,
    private readonly chunks: ProjectChunks,
  ) {
    const tree = {
      root: project.root,
      get generation(): number {
        return project.revision;
      },
      paths: () => chunks.files().keys(),
    };
    this.history = new GitHistory(tree, path.join(project.indexFolder, "search", "history.sqlite"));
  }

  /** Waits a while for the layers that are needed, and says what is missing. */
  async prepare(needs: { commits: boolean; hunks?: boolean; blame?: boolean }, signal: AbortSignal): Promise<string[]> {
    const { history } = this;
    const isRead = await history.commits.finishWithin(timeoutMs[needs.commits ? "commits" : "unasked"], signal);
    const notes = needs.commits ? history.notes() : [];
    if (isRead && needs.hunks && !(await history.hunks.finishWithin(timeoutMs.hunks, signal))) {
      notes.push("Chunk signals are still being read, so each chunk has only its file's.");
    }
    if (isRead && needs.blame && !(await history.blame.finishWithin(timeoutMs.blame, signal))) {
      notes.push(blameIsUnread);
    }
    this.invalidateIfChanged();
    return notes;
  }

  /** Reads the blame of a few files ahead of the rest. */
  async blame(paths: string[], signal: AbortSignal): Promise<string[]> {
    await withTimeout(timeoutMs.blame, signal, (limited) => this.history.blameFiles([...new Set(paths)], limited));
    this.invalidateIfChanged();
    const isComplete = paths.every((file) => this.history.isBlamed(file));
    return isComplete ? [] : [blameIsUnread];
  }

  ofFile({ source }: Chunk): GitSignals | undefined {
    return this.ofPath(source.path);
  }

  /** From 0 to 1: the commits of a chunk's file, against those of the busiest file. */
  churnOf(chunk: Chunk): number {
    const { timelines } = this.history.snapshot ?? {};
    const most = this.memoize("most commits", () =>
      [...(timelines?.values() ?? [])].reduce((max, { length }) => Math.max(max, length), 1),
    );
    return Math.log1p(timelines?.get(chunk.source.path)?.length ?? 0) / Math.log1p(most);
  }

  ofChunk(chunk: Chunk): GitSignals | undefined {
    return this.memoize(chunk, () => this.ofLines(chunk.source.path, rangesOf(chunk)));
  }

  /** What a search result shows. The chunk's own signals are added only if `withChunk`, as they cost far more. */
  describe(chunk: Chunk, withChunk: boolean): Hit["git"] {
    const file = this.ofFile(chunk);
    if (!file) return undefined;
    const own = withChunk ? this.ofChunk(chunk) : undefined;
    const group = this.chunks.files().get(chunk.source.path);
    return {
      file,
      labels: labelsOf(file, this.fileDistributions(group)),
      ...(own && { chunk: own, chunkLabels: labelsOf(own, this.chunkDistributions(group)) }),
    };
  }

  baseline(): Baseline {
    return this.memoize("baseline", () => {
      const all = this.chunks.store.all();
      return {
        file: this.fileDistributions(),
        own: this.chunkDistributions(),
        size: percentilesOf(all.map(sizeOf).filter(Boolean))?.p95 ?? 0,
        density: percentilesOf(all.map(densityOf))?.p95 ?? 0,
      };
    });
  }

  async gitSignals(
    { places }: { places: FileRange[] },
    signal: AbortSignal,
  ): Promise<{ places: RangeSignals[]; notes: string[] }> {
    const hasLines = places.some(({ startLine }) => startLine !== undefined);
    if (hasLines) await this.chunks.update.finish(signal);
    const notes = await this.prepare({ commits: true, hunks: hasLines }, signal);
    notes.push(
      ...(await this.blame(
        places.map((place) => place.path),
        signal,
      )),
    );
    const describe = (place: FileRange): RangeSignals => {
      const file = this.ofPath(place.path);
      if (!file) return { labels: {}, risks: [] };
      const group = this.chunks.files().get(place.path);
      const chunk = place.startLine === undefined ? undefined : this.ofLines(place.path, this.rangesAt(place));
      const labels = labelsOf(chunk ?? file, chunk ? this.chunkDistributions(group) : this.fileDistributions(group));
      return { file, ...(chunk && { chunk }), labels, risks: risksOf(chunk ?? file, labels) };
    };
    return { places: places.map(describe), notes };
  }

  async coChanges(
    { paths }: { paths: string[] },
    signal: AbortSignal,
  ): Promise<{ partners: CoChange[]; notes: string[] }> {
    const notes = await this.prepare({ commits: true }, signal);
    const all = paths.flatMap((file) => this.history.coChanges().get(file) ?? []);
    // A partner that the index does not hold may be a secret, or named in .codebuddyignore.
    const indexed = this.project.db.prepare("SELECT 1 FROM files WHERE path = ?");
    return { partners: all.filter(({ partner }) => indexed.get(partner)), notes };
  }

  async commitsTouching(
    { places }: { places: FileRange[] },
    signal: AbortSignal,
  ): Promise<{ commits: string[][]; notes: string[] }> {
    const notes = await this.prepare({ commits: true, hunks: true }, signal);
    const revisions = places.map((place) => this.history.revisionsOfLines(place.path, this.rangesAt(place)));
    return { commits: revisions.map((list) => list.map(({ commit }) => commit.hash)), notes };
  }

  async metrics(signal: AbortSignal): Promise<{ groups: MetricsGroup[]; notes: string[] }> {
    await this.chunks.update.finish(signal);
    const notes = await this.prepare({ commits: true, hunks: true, blame: true }, signal);
    const groups = [...this.groups().values()].map((files): MetricsGroup => {
      const [first] = files as [FileRow];
      return {
        language: first.language ?? "other",
        scope: first.isTest ? "test" : "source",
        fileCount: files.length,
        chunkCount: this.chunksIn(first).length,
        file: this.fileDistributions(first),
        chunk: this.chunkDistributions(first),
      };
    });
    return { groups: groups.sort((a, b) => b.fileCount - a.fileCount), notes };
  }

  ofPath(file: string): GitSignals | undefined {
    return this.memoize(`file ${file}`, () =>
      this.history.fileSignals(file, this.chunks.files().get(file)?.lines ?? 0),
    );
  }

  ofLines(file: string, ranges: LineRange[]): GitSignals | undefined {
    const signals = this.ofPath(file);
    const hasHunks = this.memoize("hunks", () => this.history.hasHunks);
    return signals && hasHunks ? this.history.chunkSignals(file, ranges, signals) : undefined;
  }

  private rangesAt({ path: file, startLine, endLine }: FileRange): LineRange[] {
    return [[startLine ?? 1, endLine ?? startLine ?? this.chunks.files().get(file)?.lines ?? 1]];
  }

  private groups(): Map<string, FileRow[]> {
    return this.memoize("groups", () => Map.groupBy(this.chunks.files().values(), groupName));
  }

  private chunksIn(group?: Group): Chunk[] {
    const all = this.chunks.store.all();
    if (!group) return all;
    const paths = new Set(
      this.groups()
        .get(groupName(group))
        ?.map((file) => file.path),
    );
    return all.filter(({ source }) => paths.has(source.path));
  }

  private fileDistributions(group?: Group): Distributions {
    return this.memoize(`files of ${group && groupName(group)}`, () => {
      const files = group ? (this.groups().get(groupName(group)) ?? []) : [...this.chunks.files().values()];
      return distributionsOf(files.flatMap((file) => this.ofPath(file.path) ?? []));
    });
  }

  private chunkDistributions(group?: Group): Distributions {
    return this.memoize(`chunks of ${group && groupName(group)}`, () =>
      distributionsOf(this.chunksIn(group).flatMap((chunk) => this.ofChunk(chunk) ?? [])),
    );
  }

  private invalidateIfChanged(): void {
    const state = `${this.project.revision} ${this.chunks.store.version} ${this.history.version}`;
    if (state !== this.state) [this.state, this.memo] = [state, new Map()];
  }

  private memoize<T>(key: unknown, compute: () => T): T {
    if (!this.memo.has(key)) this.memo.set(key, compute());
    return this.memo.get(key) as T;
  }
}

function groupName({ language, isTest }: Group): string {
  return `${language} ${Number(isTest)}`;
}
