import { randomUUID } from "node:crypto";
import { diffWordsWithSpace } from "diff";
import { ToolError } from "../../base/errors";
import { Emitter } from "../../base/events";
import { shorten } from "../../base/words";
import { ROWS_PER_PAGE, type ReviewRow, type ReviewSource, type ReviewView } from "../../protocol/review";
import type { Workspace } from "../../workspace/workspace";
import { carryOver, sameContent, type Content } from "./content";
import { diffFiles, type DiffLine, type FileDiff, type Hunk } from "./hunks";
import { missingFolders } from "./journal";
import { blockerOf, isInWorkingTree } from "./reversal";
import { NOT_SAVED, type Change, type ChangeSet, type UndoStore } from "./store/undo-store";
import { diffLines, linesWithEndings, withoutEnding } from "./text/lines";
import type { Writer } from "./writer";

const CACHED_VIEWS = 32;
const MAX_ROW_LENGTH = 2000;
/** How long an applied change that nobody kept or undid stays marked in the editor. */
const MARKED_FOR_MS = 24 * 60 * 60 * 1000;

/** An applied hunk that is neither kept nor undone. */
export interface OpenHunk {
  changeSetId: string;
  hunkId: string;
  path: string;
  /** Lines `[start, end)`, from 0, of the text as it is now, and the lines that they replaced. */
  changes: { start: number; end: number; removed: string[] }[];
}

/** What the review views show and do. */
export class Reviews {
  private readonly changed = new Emitter<string[]>();
  /** Gives the ids of the change sets whose state has changed. */
  readonly onDidChange = this.changed.event;
  private readonly cache = new Map<string, FileDiff[]>();

  constructor(
    private readonly workspace: Workspace,
    private readonly store: UndoStore,
    private readonly writer: Writer,
  ) {
    const touched: string[] = [];
    store.onDidTouch((id) => {
      if (touched.push(id) === 1) queueMicrotask(() => this.changed.fire(touched.splice(0)));
    });
  }

  view(source: ReviewSource): ReviewView {
    const set = source.kind === "changeSet" ? this.set(source.id) : undefined;
    let firstRow = 0;
    const files = this.diffs(source).map((diff) => ({
      path: diff.name,
      kind: diff.kind,
      movedFrom: diff.source?.name,
      binary: diff.binary,
      ...diff.totals(),
      hunks: diff.hunks.map((hunk) => {
        const described = { ...diff.describe(hunk), firstRow, state: set?.hunks[hunk.id] };
        firstRow += described.rows;
        return described;
      }),
    }));
    const status = set?.restored ? "restored" : set?.status === "proposed" ? "proposed" : "applied";
    return { label: set?.label ?? "Changes in this conversation", status, files, firstPage: this.page(source, 0) };
  }

  page(source: ReviewSource, page: number): ReviewRow[] {
    const [start, end] = [page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE];
    const rows: ReviewRow[] = [];
    let at = 0;
    for (const diff of this.diffs(source)) {
      for (const hunk of diff.hunks) {
        if (at >= end) return rows;
        const next = at + diff.describe(hunk).rows;
        if (next > start)
          rows.push(
            ...diff
              .lines(hunk)
              .slice(Math.max(0, start - at), end - at)
              .map(toRow),
          );
        at = next;
      }
    }
    return rows;
  }

  /** A file's whole text before and after, and its absolute path. */
  texts(source: ReviewSource, path: string): { file: string; before: string; after: string } {
    const diff = this.diffs(source).find(({ name }) => name === path);
    if (!diff) throw new ToolError(`${path} is not part of this change.`);
    return { file: diff.change.file, before: diff.oldLines.join(""), after: diff.newLines.join("") };
  }

  /** What a turn changed in all, by file. */
  changesOfTurn(turnId: string): Change<Content>[] {
    return this.sum(this.store.inEffect({ turns: [turnId] }));
  }

  keep(changeSetId: string, hunkIds: string[]): void {
    const kept = Object.fromEntries(hunkIds.map((id) => [id, "kept" as const]));
    this.store.setHunks(changeSetId, { ...kept, ...this.set(changeSetId).hunks });
  }

  /** Takes applied hunks back, all or none. It is a further change of the same turn, so a restore still adds up. */
  async undo(changeSetId: string, hunkIds: string[]): Promise<void> {
    const ids = new Set(hunkIds);
    const diffs = this.diffs({ kind: "changeSet", id: changeSetId }).filter(({ hunks }) =>
      hunks.some(({ id }) => ids.has(id)),
    );
    const files = diffs.flatMap((diff) => diff.select(() => true)).map(({ file }) => file);
    await this.writer.commit(files, new AbortController().signal, async () => {
      const set = this.set(changeSetId);
      if (set.status !== "applied" || set.restored) throw new ToolError("This change is not in the files.");
      const inFile = (hunk: Hunk): boolean => isInFile(set, hunk);
      const folders = new Map(this.store.entries(set.id, "applied").map((entry) => [entry.file, entry.newFolders]));
      const [changes, beneathBuffers]: [Change<Content>[], Change<Content>[]] = [[], []];
      for (const diff of diffs) {
        const wanted = diff.select((hunk) => inFile(hunk) && !ids.has(hunk.id));
        for (const [index, { file, after }] of diff.select(inFile).entries()) {
          const change = await this.revert(file, after, wanted[index]!.after);
          if (change) changes.push({ ...change, newFolders: change.after ? missingFolders(file) : folders.get(file) });
          if (!change?.before?.unsaved) continue;
          const saved = await this.writer.saved(file);
          const { content } = carryOver(after, wanted[index]!.after, saved);
          if (content && !sameContent(saved, content)) beneathBuffers.push({ file, before: saved, after: content });
        }
      }
      const record = (): void => {
        const id = randomUUID();
        this.store.saveSet({ ...set, id, kind: "revert", time: Date.now(), hunks: {} });
        this.store.addChanges(id, "applied", changes);
        this.store.setHunks(set.id, { ...set.hunks, ...Object.fromEntries(hunkIds.map((hunk) => [hunk, "undone"])) });
      };
      return { changes, beneathBuffers, record };
    });
  }

  /** Hunks whose lines have been edited again are left out. */
  openHunks(file: string, currentText: () => string): OpenHunk[] {
    return this.store.recentEdits(file, Date.now() - MARKED_FOR_MS).flatMap((set) => {
      if (Object.values(set.hunks).includes("accepted")) return [];
      const diff = this.diffs({ kind: "changeSet", id: set.id }).find(({ change }) => change.file === file);
      const open = diff?.hunks.filter(({ id, changes }) => changes.length && !set.hunks[id]) ?? [];
      if (!diff || open.length === 0) return [];
      const since = diffLines(diff.newLines.map(withoutEnding), linesWithEndings(currentText()).map(withoutEnding));
      return open.flatMap((hunk) => {
        if (since.some(({ oldStart, oldEnd }) => oldStart < hunk.newEnd && hunk.newStart < oldEnd)) return [];
        const above = since.findLast(({ oldEnd }) => oldEnd <= hunk.newStart);
        const offset = above ? above.newEnd - above.oldEnd : 0;
        const changes = hunk.changes.map(({ oldStart, oldEnd, newStart, newEnd }) => ({
          start: newStart + offset,
          end: newEnd + offset,
          removed: diff.oldLines.slice(oldStart, oldEnd).map(withoutEnding),
        }));
        return { changeSetId: set.id, hunkId: hunk.id, path: diff.name, changes };
      });
    });
  }

  private async revert(file: string, from?: Content, to?: Content): Promise<Change<Content> | undefined> {
    if (sameContent(from, to)) return undefined;
    const name = this.workspace.display(file);
    if (!isInWorkingTree(this.workspace, file) || blockerOf(this.workspace, file))
      throw new ToolError(`The folder of ${name} is no longer in the workspace.`);
    const current = await this.writer.current(file);
    const { content, conflicts } = carryOver(from, to, current);
    if (conflicts) {
      throw new ToolError(
        `${name} has been edited in the same place since, so nothing was undone. Undo the later edit first.`,
      );
    }
    return sameContent(current, content) ? undefined : { file, before: current, after: content };
  }

  private set(id: string): ChangeSet & { restored: boolean } {
    const set = this.store.get(id);
    if (!set || set.status === "expired") throw new ToolError("This change is no longer stored.");
    return set;
  }

  private diffs({ kind, id }: ReviewSource): FileDiff[] {
    const sets = kind === "conversation" ? this.store.inEffect({ conversation: id }) : undefined;
    const key = [kind, id, ...(sets ?? []).map((set) => set.id + set.time)].join();
    const diffs =
      this.cache.get(key) ??
      diffFiles(sets ? this.sum(sets) : this.shown(id), (file) => this.workspace.locate(file)?.display ?? file);
    this.cache.delete(key);
    this.cache.set(key, diffs);
    if (this.cache.size > CACHED_VIEWS) this.cache.delete(this.cache.keys().next().value!);
    return diffs;
  }

  private shown(id: string): Change<Content>[] {
    return this.store.entries(id, "shown").map((entry) => ({
      ...entry,
      before: this.store.load(entry.before, entry.file),
      after: this.store.load(entry.after, entry.file),
    }));
  }

  /** Goes back from each file's last version, so that what the user typed between two edits is on both sides. */
  private sum(sets: ChangeSet[]): Change<Content>[] {
    const entries = sets.flatMap(({ id }) => this.store.entries(id, "applied")).filter(({ uncertain }) => !uncertain);
    return [...Map.groupBy(entries, ({ file }) => file)].flatMap(([file, steps]) => {
      if (steps.some(({ before, after }) => before?.blob === NOT_SAVED || after?.blob === NOT_SAVED)) return [];
      const after = this.store.load(steps.at(-1)!.after, file);
      const before = steps.reduceRight((content, step) => {
        const earlier = this.store.load(step.before, file);
        const reversed = carryOver(this.store.load(step.after, file), earlier, content);
        return reversed.conflicts ? earlier : reversed.content;
      }, after);
      return sameContent(before, after) ? [] : { file, before, after };
    });
  }
}

function isInFile(set: ChangeSet, { id }: Hunk): boolean {
  return set.hunks[id] !== "rejected" && set.hunks[id] !== "undone";
}

function toRow({ sign, text, number, counterpart }: DiffLine): ReviewRow {
  const cut = (line: string): string => shorten(withoutEnding(line), MAX_ROW_LENGTH);
  const row = { sign, number, text: cut(text) };
  return counterpart === undefined ? row : { ...row, words: changedWords(row.text, cut(counterpart)) };
}

/** Undefined for lines with little in common, where marks would only add noise. */
function changedWords(text: string, counterpart: string): ReviewRow["words"] {
  const words: [number, number][] = [];
  let [at, common] = [0, 0];
  for (const { value, added, removed } of diffWordsWithSpace(counterpart, text, { maxEditLength: 40 }) ?? []) {
    if (removed) continue;
    if (added) words.push([at, at + value.length]);
    else common += value.trim().length;
    at += value.length;
  }
  return common * 3 >= Math.min(text.trim().length, counterpart.trim().length) ? words : undefined;
}
