/** Gives 0 for the first edge of a type between two nodes, and 1 for each one after it. */
export function repeatFinder(): (type: string, source: number, target: number) => number {
  const seen = new Map<string, Map<number, Set<number>>>();
  return (type, source, target) => {
    let bySource = seen.get(type);
    if (!bySource) seen.set(type, (bySource = new Map()));
    let targets = bySource.get(source);
    if (!targets) bySource.set(source, (targets = new Set()));
    return Number(targets.size === targets.add(target).size);
  };
}
