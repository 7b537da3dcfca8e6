import type { Span } from "../shared/syntax/snapshot";

const token =
  /\/\/.*|\/\*[^]*?\*\/|r(#*)"[^]*?"\1|"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\.[^']*)'|\bmacro_rules!\s*\w+\s*[({]|\w!(?=[([])|[()[\]{};]/g;

/**
 * The grammar leaves a macro's arguments as tokens. Most are expressions, so `write!(a.b())` is parsed as
 * `write_(a.b())`, except where that gave an error. Names are read from the source, and so keep their `!`.
 */
export function macrosAsCalls(source: string, errors: Span[]): string {
  const edits: [at: number, character: string][] = [];
  /** The brackets that are open. `edits` is set for that of a macro's arguments. */
  const open: { start: number; edits?: typeof edits; isDefinition?: boolean }[] = [];
  let bang = -2;
  for (const { 0: text, index } of source.matchAll(token)) {
    if (text.startsWith("macro_rules!")) open.push({ start: index, isDefinition: true });
    else if (text.length === 2 && text[1] === "!") bang = index + 1;
    else if (text === ";") open.at(-1)?.edits?.push([index, ","]);
    else if (/^[([{]$/.test(text)) {
      const isCall = bang === index - 1 && !open.some((it) => it.isDefinition);
      open.push({
        start: index,
        edits: isCall
          ? [
              [bang, "_"],
              [index, "("],
            ]
          : undefined,
      });
    } else if (/^[)\]}]$/.test(text)) {
      const closed = open.pop();
      if (closed?.edits && !errors.some(({ start, end }) => start <= index + 1 && end >= closed.start - 1))
        edits.push(...closed.edits, [index, ")"]);
    }
  }
  const characters = source.split("");
  for (const [at, character] of edits) characters[at] = character;
  return characters.join("");
}
