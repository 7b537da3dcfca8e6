/** The paths in references that may each be a name, a path, a glob or `path:symbol`. */
export function pathsIn(...references: (string | undefined)[]): string[] {
  return references.flatMap((reference) => /^[^:]*\/[^:]*/.exec(reference ?? "")?.[0] ?? []);
}
