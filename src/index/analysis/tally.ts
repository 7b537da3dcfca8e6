/** How often each value occurs, in the order first met. */
export function tally<T>(values: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** The same for one field of some items, as plain data. */
export function countBy<Key extends string>(items: Record<Key, string>[], key: Key): Record<string, number> {
  return Object.fromEntries(tally(items.map((item) => item[key])));
}

export function linesIn(files: { lines: number }[]): number {
  return files.reduce((sum, { lines }) => sum + lines, 0);
}
