import { ToolError } from "../../base/errors";
import { count } from "../../base/words";

/** Cuts text into parts of at most `size` characters, at line ends where it can. Joined, they give the text back. */
export function splitPages(text: string, size: number): string[] {
  const pages: string[] = [];
  let rest = text;
  while (rest.length > size) {
    const lineEnd = rest.lastIndexOf("\n", size - 1) + 1;
    const splitsPair = rest.codePointAt(size - 1)! > 0xffff;
    const end = lineEnd > size / 2 ? lineEnd : size - Number(splitsPair);
    pages.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...pages, rest];
}

export function pageOf(text: string, page: number, size: number): { text: string; pages: number } {
  const pages = splitPages(text, size);
  const wanted = pages[page - 1];
  if (wanted === undefined)
    throw new ToolError(`There is no page ${page}: the text has ${count(pages.length, "page")}.`);
  return { text: wanted, pages: pages.length };
}
