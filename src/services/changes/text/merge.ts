import {
  diffLines,
  endingNear,
  endingOf,
  linesWithEndings,
  toLineFeeds,
  withoutEnding,
  type LineChange,
} from "./lines";

export interface Merged {
  /** Where changes overlap, this holds the lines of `current`. */
  text: string;
  /** The lines of `current`, from 1, at which a change was left out. */
  conflicts: number[];
}

/**
 * Makes the changes from `base` to `wanted` in `current`, which has changed since `base` too. Unlike diff3, it lets
 * changes to neighbouring lines through, and a change of line endings alone, which editors make, is no conflict.
 */
export function merge(base: string, wanted: string, current: string): Merged {
  if (current === base || current === wanted) return { text: wanted, conflicts: [] };
  const [bases, wanteds, currents] = [linesWithEndings(base), linesWithEndings(wanted), linesWithEndings(current)];
  const theirs = diffLines(bases.map(withoutEnding), currents.map(withoutEnding));
  const result: string[][] = [];
  const conflicts: number[] = [];
  let [at, offset, next] = [0, 0, 0];

  for (const ours of diffLines(bases, wanteds)) {
    for (; next < theirs.length && precedes(theirs[next]!, ours); next++) {
      offset = theirs[next]!.newEnd - theirs[next]!.oldEnd;
    }
    const lines = wanteds.slice(ours.newStart, ours.newEnd);
    const other = theirs[next];
    if (other && !precedes(ours, other)) {
      const sameRange = other.oldStart === ours.oldStart && other.oldEnd === ours.oldEnd;
      const theirText = toLineFeeds(currents.slice(other.newStart, other.newEnd).join(""));
      if (!sameRange || theirText !== toLineFeeds(lines.join(""))) conflicts.push(other.newStart + 1);
      continue;
    }
    const start = ours.oldStart + offset;
    const ending = endingNear(currents, start);
    const converted = ending !== endingNear(bases, ours.oldStart);
    result.push(
      currents.slice(at, start),
      converted ? lines.map((line) => (endingOf(line) ? withoutEnding(line) + ending : line)) : lines,
    );
    at = ours.oldEnd + offset;
  }
  const merged = [...result, currents.slice(at)].flat();
  // A line that was the last one may have others after it now.
  const close = (line: string, index: number): string =>
    endingOf(line) || index === merged.length - 1 ? line : line + endingNear(merged, index);
  return { text: merged.map(close).join(""), conflicts: [...new Set(conflicts)] };
}

/** Two insertions at one place have no order, so neither precedes the other. */
function precedes(first: LineChange, second: LineChange): boolean {
  return first.oldEnd <= second.oldStart && first.oldStart < second.oldEnd;
}
