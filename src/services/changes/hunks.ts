import type { ReviewFile, ReviewHunk } from "../../protocol/review";
import type { PlannedFile } from "../../host/caller";
import { textsOf, withText, type Content } from "./content";
import type { Change } from "./store/undo-store";
import { applyChanges, diffLines, endingOf, linesWithEndings, withoutEnding, type LineChange } from "./text/lines";

const CONTEXT_LINES = 2;

export interface Hunk extends LineChange {
  id: string;
  /** Changes too close together to be judged apart. None where the change is not one of text. */
  changes: LineChange[];
}

export interface DiffLine {
  sign: " " | "-" | "+";
  /** With its line ending. */
  text: string;
  /** From 1, in the old file for a removed line and else in the new. */
  number: number;
  /** The line that this one replaces, or is replaced by. */
  counterpart?: string;
}

/** One file of a change set, cut into the hunks that a user accepts or rejects. */
export class FileDiff {
  readonly hunks: Hunk[] = [];
  readonly oldLines: string[];
  readonly newLines: string[];
  readonly binary: boolean;

  constructor(
    index: number,
    readonly change: Change<Content>,
    readonly name: string,
    /** Where the file was moved from. */
    readonly source?: Change<Content> & { name: string },
  ) {
    const [before, after] = textsOf(this.original, change.after);
    this.binary = before === undefined || after === undefined;
    this.oldLines = this.binary ? [] : linesWithEndings(before!);
    this.newLines = this.binary ? [] : linesWithEndings(after!);
    for (const next of diffLines(this.oldLines, this.newLines)) {
      const last = this.hunks.at(-1);
      if (last && next.oldStart - last.oldEnd < 2 * CONTEXT_LINES) {
        last.changes.push(next);
        [last.oldEnd, last.newEnd] = [next.oldEnd, next.newEnd];
      } else this.hunks.push({ ...next, id: `${index}:${this.hunks.length}`, changes: [next] });
    }
    if (this.hunks.length === 0) {
      this.hunks.push({ id: `${index}:0`, oldStart: 0, oldEnd: 0, newStart: 0, newEnd: 0, changes: [] });
    }
  }

  get original(): Content | undefined {
    return (this.source ?? this.change).before;
  }

  get kind(): ReviewFile["kind"] {
    return this.source ? "move" : !this.change.before ? "create" : !this.change.after ? "delete" : "modify";
  }

  /** What the file, and the one it was moved from, hold when only some hunks are taken. */
  select(takes: (hunk: Hunk) => boolean): Change<Content>[] {
    const taken = this.hunks.filter(takes);
    const whole = this.source ? [this.change, this.source] : [this.change];
    if (taken.length === this.hunks.length) return whole;
    if (taken.length === 0) return whole.map((change) => ({ ...change, after: change.before }));
    const text = applyChanges(
      this.oldLines,
      this.newLines,
      taken.flatMap(({ changes }) => changes),
    );
    return whole.with(0, { ...this.change, after: withText(this.original, text, this.name) });
  }

  totals(hunks = this.hunks): { added: number; removed: number } {
    let [added, removed] = [0, 0];
    for (const change of hunks.flatMap(({ changes }) => changes)) {
      added += change.newEnd - change.newStart;
      removed += change.oldEnd - change.oldStart;
    }
    return { added, removed };
  }

  describe(hunk: Hunk): Omit<ReviewHunk, "firstRow" | "state"> {
    const { start, end } = this.withContext(hunk);
    return {
      id: hunk.id,
      path: this.name,
      oldStart: hunk.oldStart + 1,
      oldLines: hunk.oldEnd - hunk.oldStart,
      newStart: hunk.newStart + 1,
      newLines: hunk.newEnd - hunk.newStart,
      rows: end - start + this.totals([hunk]).removed,
    };
  }

  lines(hunk: Hunk): DiffLine[] {
    const { start, end } = this.withContext(hunk);
    const lines: DiffLine[] = [];
    let at = start;
    const context = (until: number): void => {
      for (; at < until; at++) lines.push({ sign: " ", text: this.newLines[at]!, number: at + 1 });
    };
    for (const { oldStart, oldEnd, newStart, newEnd } of hunk.changes) {
      context(newStart);
      const [olds, news] = [this.oldLines.slice(oldStart, oldEnd), this.newLines.slice(newStart, newEnd)];
      olds.forEach((text, i) => lines.push({ sign: "-", text, number: oldStart + i + 1, counterpart: news[i] }));
      news.forEach((text, i) => lines.push({ sign: "+", text, number: newStart + i + 1, counterpart: olds[i] }));
      at = newEnd;
    }
    context(end);
    return lines;
  }

  /** The files that it changes, which are two for a move. */
  planned(): PlannedFile[] {
    const before = this.hunks.flatMap(({ oldStart, oldEnd }) => this.oldLines.slice(oldStart, oldEnd)).join("");
    const after = this.hunks.flatMap(({ newStart, newEnd }) => this.newLines.slice(newStart, newEnd)).join("");
    return [this.source, this.change].flatMap((change) => (change ? [{ file: change.file, before, after }] : []));
  }

  unified(): string {
    const from = this.original ? `a/${this.source?.name ?? this.name}` : "/dev/null";
    const header = `--- ${from}\n+++ ${this.change.after ? `b/${this.name}` : "/dev/null"}\n`;
    if (this.binary) return `${header}Binary content\n`;
    const range = (start: number, length: number): string => `${length ? start + 1 : start},${length}`;
    const show = ({ sign, text }: DiffLine): string =>
      `${sign}${withoutEnding(text)}\n${endingOf(text) ? "" : "\\ No newline at end of file\n"}`;
    const hunks = this.hunks
      .filter(({ changes }) => changes.length)
      .map((hunk) => {
        const { start, end } = this.withContext(hunk);
        const oldStart = hunk.oldStart - (hunk.newStart - start);
        const oldLength = hunk.oldEnd + (end - hunk.newEnd) - oldStart;
        return `@@ -${range(oldStart, oldLength)} +${range(start, end - start)} @@\n${this.lines(hunk).map(show).join("")}`;
      });
    return header + hunks.join("");
  }

  /** The hunk's lines in the new file, with those around it. */
  private withContext({ newStart, newEnd, changes }: Hunk): { start: number; end: number } {
    if (changes.length === 0) return { start: 0, end: 0 };
    return {
      start: Math.max(0, newStart - CONTEXT_LINES),
      end: Math.min(this.newLines.length, newEnd + CONTEXT_LINES),
    };
  }
}

/** The same changes always give the same hunk ids. A move's two ends become one file. */
export function diffFiles(changes: Change<Content>[], display: (file: string) => string): FileDiff[] {
  const byFile = new Map(changes.map((change) => [change.file, change]));
  const sources = new Set(changes.map(({ movedFrom }) => movedFrom));
  return changes
    .filter(({ file }) => !sources.has(file))
    .map((change, index) => {
      const source = change.movedFrom ? byFile.get(change.movedFrom) : undefined;
      return new FileDiff(index, change, display(change.file), source && { ...source, name: display(source.file) });
    });
}
