const escapes: Partial<Record<string, string>> = { t: "\t", n: "\n", r: "\r" };

/** The path that follows `+++ ` in a patch, without its quotes and its `b/`. */
export function patchedPath(name: string): string {
  const plain = name.startsWith('"')
    ? name.slice(1, name.lastIndexOf('"')).replace(/\\(.)/g, (_, next: string) => escapes[next] ?? next)
    : name.replace(/\t$/, "");
  return plain.slice(2);
}
