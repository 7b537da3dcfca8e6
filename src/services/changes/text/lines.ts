import { diffArrays } from "diff";

/** Old lines `[oldStart, oldEnd)` became new lines `[newStart, newEnd)`. Lines count from 0. */
export interface LineChange {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/** Past this many moved lines the rest is one change. A count, not a time, so that hunks are the same on every run. */
const MAX_EDIT_LENGTH = 3000;

/** Each line with its own ending, so that joining them gives the text back. */
export function linesWithEndings(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g) ?? [];
}

export function endingOf(line: string): string {
  return line.endsWith("\r\n") ? "\r\n" : line.endsWith("\n") ? "\n" : line.endsWith("\r") ? "\r" : "";
}

export function withoutEnding(line: string): string {
  return line.slice(0, line.length - endingOf(line).length);
}

export function toLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** The ending that a new line at `index` should have. */
export function endingNear(lines: string[], index: number, fallback = "\n"): string {
  return endingOf(lines[index] ?? "") || endingOf(lines[index - 1] ?? "") || endingOf(lines.at(-2) ?? "") || fallback;
}

export function diffLines(before: string[], after: string[]): LineChange[] {
  let start = 0;
  let [oldEnd, newEnd] = [before.length, after.length];
  while (start < oldEnd && start < newEnd && before[start] === after[start]) start++;
  while (oldEnd > start && newEnd > start && before[oldEnd - 1] === after[newEnd - 1]) {
    oldEnd--;
    newEnd--;
  }

  const changes: LineChange[] = [];
  let [oldAt, newAt] = [start, start];
  const common = commonLines(before.slice(start, oldEnd), after.slice(start, newEnd));
  for (const [oldOffset, newOffset] of [...common, [oldEnd - start, newEnd - start] as const]) {
    const [oldLine, newLine] = [start + oldOffset, start + newOffset];
    if (oldLine > oldAt || newLine > newAt) {
      changes.push({ oldStart: oldAt, oldEnd: oldLine, newStart: newAt, newEnd: newLine });
    }
    [oldAt, newAt] = [oldLine + 1, newLine + 1];
  }
  return changes;
}

/** Lines that only one side has cannot match. Leaving them out keeps a rewrite from taking quadratic time. */
function commonLines(before: string[], after: string[]): (readonly [number, number])[] {
  const shared = (lines: string[], others: Set<string>): number[] => lines.flatMap((l, i) => (others.has(l) ? i : []));
  const [olds, news] = [shared(before, new Set(after)), shared(after, new Set(before))];
  const parts = diffArrays(
    olds.map((index) => before[index]),
    news.map((index) => after[index]),
    { maxEditLength: MAX_EDIT_LENGTH },
  );
  const pairs: [number, number][] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of parts ?? []) {
    if (!added && !removed) for (let i = 0; i < count; i++) pairs.push([olds[oldAt + i]!, news[newAt + i]!]);
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return pairs;
}

/** `before` with some of the changes that lead to `after`. */
export function applyChanges(before: string[], after: string[], changes: LineChange[]): string {
  let [text, at] = ["", 0];
  for (const { oldStart, oldEnd, newStart, newEnd } of changes) {
    text += before.slice(at, oldStart).join("") + after.slice(newStart, newEnd).join("");
    at = oldEnd;
  }
  return text + before.slice(at).join("");
}

/** `after`, where lines that `before` has keep their endings and new lines follow their neighbours. */
export function keepLineEndings(before: string, after: string, fallback?: string): string {
  const [olds, news] = [linesWithEndings(before), linesWithEndings(after)];
  const changes = diffLines(olds.map(withoutEnding), news.map(withoutEnding));
  let [offset, next] = [0, 0];
  return news
    .map((line, index) => {
      for (; next < changes.length && changes[next]!.newEnd <= index; next++) {
        offset = changes[next]!.oldEnd - changes[next]!.newEnd;
      }
      const change = changes[next];
      const changed = change && change.newStart <= index;
      const neighbour = changed ? Math.max(0, Math.min(index + offset, change.oldEnd - 1)) : index + offset;
      return endingOf(line) ? withoutEnding(line) + endingNear(olds, neighbour, fallback ?? endingOf(line)) : line;
    })
    .join("");
}

export function keepFinalNewline(before: string, after: string): string {
  if (!before || !after) return after;
  return endingOf(before) ? (endingOf(after) ? after : after + endingOf(before)) : withoutEnding(after);
}

/** Characters `[start, end)` of the old text are replaced with `text`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Small replacements, in order, that turn `before` into `after`. None cuts a CRLF or a surrogate pair. */
export function splicesBetween(before: string, after: string): Splice[] {
  const [olds, news] = [linesWithEndings(before), linesWithEndings(after)];
  const offsets = [0];
  for (const line of olds) offsets.push(offsets.at(-1)! + line.length);
  const cuts = (text: string, at: number): boolean =>
    at > 0 && /^(\r\n|[\ud800-\udbff][\udc00-\udfff])$/.test(text.slice(at - 1, at + 1));

  return diffLines(olds, news).map(({ oldStart, oldEnd, newStart, newEnd }) => {
    const [old, text] = [olds.slice(oldStart, oldEnd).join(""), news.slice(newStart, newEnd).join("")];
    const shorter = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === text[head]) head++;
    if (cuts(old, head) || cuts(text, head)) head--;
    while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    if (cuts(old, old.length - tail) || cuts(text, text.length - tail)) tail--;
    return {
      start: offsets[oldStart]! + head,
      end: offsets[oldEnd]! - tail,
      text: text.slice(head, text.length - tail),
    };
  });
}

/** The splices must not overlap. */
export function applySplices(text: string, splices: Splice[]): string {
  const lastFirst = splices.toSorted((a, b) => b.start - a.start);
  return lastFirst.reduce((result, part) => result.slice(0, part.start) + part.text + result.slice(part.end), text);
}
