/** As in a diff's `@@` line. A side with no lines starts at the line before the change. */
export type Hunk = [oldStart: number, oldLines: number, newStart: number, newLines: number];

export type LineRange = [start: number, end: number];

/** Where `ranges` stood before the hunks were applied, and how many of their lines those added and deleted. */
export function mapToParent(ranges: LineRange[], hunks: readonly Hunk[]): { ranges: LineRange[]; changed: number } {
  const before: LineRange[] = [];
  let changed = 0;
  for (const [start, end] of ranges) {
    let [oldFrom, oldTo] = [start, end];
    for (const [oldStart, oldLines, newStart, newLines] of hunks) {
      const first = newLines ? newStart : newStart + 1;
      const last = first + newLines - 1;
      const oldFirst = oldLines ? oldStart : oldStart + 1;
      const oldLast = oldFirst + oldLines - 1;
      if (first > end) break;
      oldFrom = last < start ? start + oldLast - last : first <= start ? oldFirst : oldFrom;
      oldTo = last < end ? end + oldLast - last : oldLast;
      const overlap = Math.min(end, last) - Math.max(start, first) + 1;
      if (overlap > 0) changed += overlap + Math.round((oldLines * overlap) / newLines);
      else if (!newLines && first > start) changed += oldLines;
    }
    if (oldFrom <= oldTo) before.push([oldFrom, oldTo]);
  }
  return { ranges: before, changed };
}

export function lineCount(ranges: readonly LineRange[]): number {
  return ranges.reduce((sum, [start, end]) => sum + end - start + 1, 0);
}
