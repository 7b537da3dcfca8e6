import { diffChars } from "diff";

/** Past this many differences the new text is taken as it is. */
const maxEditLength = 2000;

/** The replacement with the file's own characters wherever the edit keeps the text. `found` is as long as `search`. */
export function keepOwnCharacters(found: string, search: string, replace: string): string {
  let at = 0;
  const parts = diffChars(search, replace, { maxEditLength })?.map(({ value, added, removed }) => {
    if (added) return value;
    at += value.length;
    return removed ? "" : found.slice(at - value.length, at);
  });
  return parts?.join("") ?? replace;
}
