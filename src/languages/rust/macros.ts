// The grammar leaves a macro's arguments as tokens. Most are expressions or items, and are rewritten to be parsed as
// such, except where that gave an error. Names are read from the source, and so keep their `!`.
import { blank, type Span } from "../shared/syntax/snapshot";

const token =
  /\/\/.*|\/\*[^]*?\*\/|r(#*)"[^]*?"\1|"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\.[^']*)'|\bmacro_rules!\s*\w+\s*[({]|\w!(?=[([]| ?\{)|\b(?:mod|impl|trait|fn|const|static(?: ref)?)\b|[()[\]{};]/g;
/** What an item begins with, after its comments. */
const item =
  /(?:\s|\/\/.*\n)*(#|[\w:]+!|(?:pub|use|mod|fn|impl|struct|enum|trait|type|const|static|unsafe|async|extern|if)\b)/y;

type Edit = [at: number, text: string];

interface Bracket {
  start: number;
  /** Where the last item inside it ended, and the first keyword after that. */
  itemStart: number;
  keyword?: string;
  /** `branches` are those of `cfg_if!`. */
  holds: "items" | "branches" | "arguments" | "definition" | "other";
  /** For a macro's arguments, what opens them up. */
  edits?: Edit[];
}

/** `write!(a.b())` is parsed as `write_(a.b())`, and `cfg_net! { mod tcp; }` as `cfg_net!{} mod tcp;`. */
export function withMacrosOpened(source: string, errors: Span[]): string {
  const edits: Edit[] = [];
  const file: Bracket = { start: 0, itemStart: 0, holds: "items" };
  const open: Bracket[] = [];
  let [uncharged, bang] = [errors, -3];
  for (const { 0: text, index } of source.matchAll(token)) {
    const inner = open.at(-1) ?? file;
    const place = { start: index, itemStart: index + 1 };
    if (text.startsWith("macro_rules!")) open.push({ ...place, holds: "definition" });
    else if (text.length === 2 && text[1] === "!") bang = index + 1;
    else if (/^[a-z ]+$/.test(text)) {
      inner.keyword ??= text;
      if (text === "static ref") inner.edits?.push([index, "static    "]);
    } else if (text === ";") {
      inner.keyword = undefined;
      if (inner.holds === "arguments") inner.edits!.push([index, ","]);
    } else if (/^[([{]$/.test(text)) {
      if (inner.holds === "definition") open.push({ ...place, holds: "definition" });
      else if (index - bang <= 2) open.push({ ...place, ...macroBracket(source, bang, index, inner, open.length) });
      else open.push({ ...place, ...plainBracket(source, index, inner) });
    } else if (/^[)\]}]$/.test(text) && open.pop()) {
      if (text === "}") Object.assign(open.at(-1) ?? file, { itemStart: index + 1, keyword: undefined });
      if (!inner.edits) continue;
      if (!uncharged.some(({ start, end }) => start <= index + 1 && end >= inner.start - 1))
        edits.push(...inner.edits, [index, inner.holds === "arguments" ? ")" : " "]);
      // An error inside one macro's arguments does not count against the macros around it.
      else uncharged = uncharged.filter(({ start, end }) => start < inner.start - 1 || end > index + 1);
    }
  }
  const characters = source.split("");
  for (const [at, text] of edits) for (let i = 0; i < text.length; i++) characters[at + i] = text[i]!;
  return characters.join("");
}

type Contents = Pick<Bracket, "holds" | "edits">;

function macroBracket(source: string, bang: number, start: number, outer: Bracket, depth: number): Contents {
  const isItem = outer.holds === "items" && !outer.keyword;
  item.lastIndex = start + 1;
  const first = isItem ? item.exec(source)?.[1] : undefined;
  if (source[start] !== "{") {
    // Round brackets are closed in the indentation of the next line.
    const indent = /^\(\r?\n(?= {2})/.exec(source.slice(start, start + 5))?.[0];
    if (first && indent) return { holds: "items", edits: [[start + indent.length, ");"]] };
    // A call can stand at the top of a file, but not among the items of a module or a type.
    const isCall = start === bang + 1 && !(isItem && depth);
    return isCall ? { holds: "arguments", edits: [[bang, "_("]] } : { holds: "other" };
  }
  if (!first || !/[{ ]/.test(source[bang + 2]!)) return { holds: "other" };
  return { holds: first === "if" ? "branches" : "items", edits: [[bang, "!{}"]] };
}

function plainBracket(source: string, start: number, { holds, keyword = "", itemStart, edits }: Bracket): Contents {
  if (source[start] !== "{") return { holds: "other" };
  if (holds === "branches") return { holds: "items", edits: [[itemStart, blank(source.slice(itemStart, start + 1))]] };
  if (holds !== "items") return { holds: "other" };
  // The `struct Flags: u8 {…}` of `bitflags!` becomes `struct Flags;  b!{…}`.
  const bits = edits && /(?<=\bstruct \w+): \w+ $/.exec(source.slice(Math.max(0, start - 80), start))?.[0];
  if (bits) edits.push([start - bits.length, `${";".padEnd(bits.length - 2)}b!`]);
  return { holds: /^(mod|impl|trait)$/.test(keyword) ? "items" : "other" };
}
