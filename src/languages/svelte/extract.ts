import { bracedIn, piecesOf, splitMarkup, type Piece, type Script } from "../shared/embedded/markup";
import type { Extractor } from "../shared/facts";
import { componentUses, extractComponent, handler, type Statement } from "../typescript/component";

export const scriptsOf = (source: string): Script[] => splitMarkup(source).scripts;

export const extract: Extractor = (path, source) => {
  const { scripts, markup } = splitMarkup(source);
  const template = [
    ...bracedIn(markup).flatMap((piece) => tag(piece, markup)),
    ...componentUses(markup),
    ...piecesOf(markup, /\s(?:use|transition|in|out|animate):([\w$.]+)/dg).map(handler),
  ];
  return extractComponent("svelte", path, source, { scripts, template });
};

function tag({ text, start }: Piece, markup: string): Statement[] {
  const keyword = /^\s*(?:[#@]\w+|:else if|\.\.\.)?/.exec(text)![0];
  const piece = { text: text.slice(keyword.length), start: start + keyword.length };
  if (!keyword.trim() && /^[:/]/.test(piece.text)) return [];
  switch (keyword.trim()) {
    case "#each": {
      const [, list = piece.text, item = "_"] = /^([^]*?)\sas\s+(\{.*?\}|\[.*?\]|[\w$]+)/.exec(piece.text) ?? [];
      return [{ ...piece, text: list, prefix: `var ${item} = (`, suffix: ")[0];" }];
    }
    case "#await":
      return [{ ...piece, text: piece.text.replace(/\s(then|catch)\b[^]*/, "") }];
    case "@const":
      return [{ ...piece, prefix: "var ", suffix: ";" }];
    case "#snippet":
      return [];
    default:
      return /\son:?[\w|]+=["']?\{$/.test(markup.slice(Math.max(0, start - 60), start)) ? [handler(piece)] : [piece];
  }
}
