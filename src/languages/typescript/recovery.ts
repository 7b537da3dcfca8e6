import type { Recovery } from "../shared/syntax/tolerant-parse";

const blank = (text: string): string => " ".repeat(text.length);

export const recovery: Recovery = {
  repair: (source) =>
    source
      // Variance, as in `<in out T>`.
      .replace(/\b(?:in out|in|out) (?=[A-Z$_][\w$]*\s*(?:[,>=]|extends\b))/g, (words, at: number) =>
        /[<,]$/.test(codeBefore(source, at)) ? blank(words) : words,
      )
      // `export type * from`
      .replace(/\bexport type \*/g, "export      *")
      // Without semicolons, a generic call signature reads as type arguments of the line above it.
      .replace(
        /^([ \t]*)[ \t](?=<(?:const )?[A-Z]\w*(?:>\(|,| extends | = )|<\r?\n)/gm,
        (indent, kept: string, at: number) =>
          /([\w\])}'"]|[^=]>)$/.test(codeBefore(source, at)) ? `${kept};` : indent,
      ),
  declarationStart:
    /^(?<!^@.*\r?\n)(?=(?:export|import|declare|interface|type|class|abstract|function|async|const|let|enum|namespace) )/m,
};

/** The last two characters before `offset` that are not space or a comment. */
function codeBefore(source: string, offset: number): string {
  let end = offset;
  while (end > 0) {
    while (/\s/.test(source[end - 1] ?? "")) end--;
    const lineStart = source.lastIndexOf("\n", end - 1) + 1;
    const lineComment = source.slice(lineStart, end).search(/(^|\s)\/\//);
    if (source.endsWith("*/", end)) end = source.lastIndexOf("/*", end - 3);
    else if (lineComment >= 0) end = lineStart + lineComment;
    else break;
  }
  return source.slice(Math.max(0, end - 2), Math.max(0, end));
}
