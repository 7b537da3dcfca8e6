/** The items whose paths share the most leading segments with `from`. */
export function nearest<T>(from: string, items: T[], pathOf: (item: T) => string): T[] {
  const segments = from.split("/");
  return best(items, (item) => {
    const differs = pathOf(item)
      .split("/")
      .findIndex((segment, place) => segment !== segments[place]);
    return differs < 0 ? segments.length : differs;
  });
}

/** All the items that share the highest score. */
export function best<T>(items: T[], score: (item: T) => number): T[] {
  const scores = items.map(score);
  const highest = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  return items.filter((_, place) => scores[place] === highest);
}
