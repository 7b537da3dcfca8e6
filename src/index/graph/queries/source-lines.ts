import { shorten } from "../../../base/words";
import type { Project } from "../project";
import type { FileRecords } from "../store/files";
import { compareFile } from "../tree/stamps";

const cachedFiles = 200;
const inReceiver = /[\p{L}\p{N}_$@#.?]/u;

/** The lines of indexed files. Those of an unchanged file are read once, since a trace quotes many. */
export class SourceLines {
  private readonly cache = new Map<string, { hash: string; lines: string[] }>();
  private records: FileRecords | undefined;

  constructor(private readonly project: Project) {}

  of(path: string): string[] {
    const record = this.files().get(path);
    if (!record) return [];
    const cached = this.cache.get(path);
    if (cached?.hash === record.hash) return cached.lines;
    const lines = this.project.readSource(path)?.split(/\r?\n/) ?? [];
    const { kind } = compareFile(this.project.root, record);
    if (kind === "same" || kind === "touched") this.cache.set(path, { hash: record.hash, lines });
    if (this.cache.size > cachedFiles) this.cache.delete(this.cache.keys().next().value!);
    return lines;
  }

  /** Asking for the records is a query, so one answer serves until the present work next waits. */
  private files(): FileRecords {
    if (!this.records) queueMicrotask(() => (this.records = undefined));
    return (this.records ??= this.project.updates.files);
  }

  /** The call that is written at a place, from its receiver to its closing bracket or the end of the line. */
  callAt(path: string, line: number, column: number): string {
    const text = this.of(path)[line - 1] ?? "";
    if (column < 1 || column > text.length) return shorten(text.trim(), 100);
    let start = column - 1;
    while (start > 0 && column - start < 80 && inReceiver.test(text[start - 1]!)) start--;
    if (text.endsWith("new ", start)) start -= "new ".length;
    let end = column - 1;
    for (let depth = 0; end < text.length && end < start + 200; end++) {
      if (text[end] === "(") depth++;
      else if (text[end] === ")" && --depth <= 0) return shorten(text.slice(start, end + 1 + depth), 100);
    }
    return shorten(text.slice(start, end).trim(), 100);
  }
}
