/**
 * A glob in which names such as `[id]`, `[[...slug]]` and `(shop)`, which web frameworks give to folders, stand for
 * themselves. It is the same text if the glob has none. A range such as `[a-z]` is left as it is.
 */
export function withLiteralBrackets(glob: string): string {
  return glob.replace(/(?<![\\?*+@!])(\[\[?(?![!^])(?!\w-\w(?:\w-\w)*\])[^/\]]+\]\]?|\([^/|)]+\))/g, (name) =>
    name.replace(/[[\]()]/g, "\\$&"),
  );
}
