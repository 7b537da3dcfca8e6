// The parts of HTML, and of the component formats that extend it, that hold code.
import { blank } from "../syntax/snapshot";

export interface Piece {
  text: string;
  /** Where it starts in the file. */
  start: number;
}

export interface Script extends Piece {
  attributes: string;
}

const attributeList = String.raw`(?:"[^"]*"|'[^']*'|[^'"<>])*`;
const rawBlock = new RegExp(
  String.raw`<!--[^]*?-->|<(script|style)\b(${attributeList})(?:(?<=/)>|>([^]*?)</\1\s*>)`,
  "dgi",
);

/** A file's scripts, and its markup with scripts, styles and comments blanked. */
export function splitMarkup(source: string): { scripts: Script[]; markup: string } {
  const scripts = [...source.matchAll(rawBlock)].flatMap(
    ({ 1: tag, 2: attributes = "", 3: text = "", index, indices }) =>
      tag?.toLowerCase() === "script" ? { attributes, text, start: indices![3]?.[0] ?? index } : [],
  );
  return { scripts, markup: source.replace(rawBlock, blank) };
}

/** Only the scripts, each where it stands. */
export function onlyPieces(source: string, pieces: Piece[]): string {
  const blanked = blank(source);
  let text = "";
  for (const piece of pieces) text += blanked.slice(text.length, piece.start) + piece.text;
  return text;
}

export function attributeOf(attributes: string, name: string): string | undefined {
  return new RegExp(String.raw`(?:^|\s)${name}\s*=\s*["']?([^"'\s>]*)`, "i").exec(attributes)?.[1];
}

/** Attributes with quoted values. */
export function attributesIn(markup: string): (Piece & { name: string })[] {
  return [...markup.matchAll(/(?<=\s)([^\s"'<>=/]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/dg)].map((match) => {
    const group = match[2] === undefined ? 3 : 2;
    return { name: match[1]!, text: match[group]!, start: match.indices![group]![0] };
  });
}

/** What a pattern's first group matches. The pattern needs the flags `d` and `g`. */
export function piecesOf(markup: string, pattern: RegExp): Piece[] {
  return [...markup.matchAll(pattern)].map((match) => ({ text: match[1]!, start: match.indices![1]![0] }));
}

/** What stands inside each outermost pair of braces. */
export function bracedIn(markup: string): Piece[] {
  const pieces: Piece[] = [];
  const token = /[{}]|"(?:[^"\\\n]|\\.)*"|(?<!\w)'(?:[^'\\\n]|\\.)*'/g;
  for (let start = markup.indexOf("{"); start >= 0; start = markup.indexOf("{", token.lastIndex)) {
    token.lastIndex = start;
    for (let depth = 0; ;) {
      const found = token.exec(markup);
      if (!found) return pieces;
      if (!(depth += found[0] === "{" ? 1 : found[0] === "}" ? -1 : 0)) break;
    }
    pieces.push({ text: markup.slice(start + 1, token.lastIndex - 1), start: start + 1 });
  }
  return pieces;
}
