import { attributeOf, bracedIn, piecesOf, splitMarkup, type Piece, type Script } from "../shared/embedded/markup";
import type { Extractor } from "../shared/facts";
import { blank } from "../shared/syntax/snapshot";
import { componentUses, extractComponent } from "../typescript/component";

function split(source: string): { scripts: Script[]; markup: string } {
  const [frontMatter] = piecesOf(source, /^\s*---([^]*?\n)---/dg);
  const end = frontMatter ? frontMatter.start + frontMatter.text.length : 0;
  const { scripts, markup } = splitMarkup(blank(source.slice(0, end)) + source.slice(end));
  const code = scripts.filter(({ attributes }) => !/json/.test(attributeOf(attributes, "type") ?? ""));
  return { scripts: frontMatter ? [{ ...frontMatter, attributes: "" }, ...code] : code, markup };
}

export const scriptsOf = (source: string): Script[] => split(source).scripts;

export const extract: Extractor = (path, source) => {
  const { scripts, markup } = split(source);
  const expressions = bracedIn(markup);
  // The components inside an expression are read with it, as JSX.
  const isOutside = ({ start }: Piece): boolean =>
    !expressions.some((it) => it.start <= start && start < it.start + it.text.length);
  const template = [
    ...expressions.map((piece) => ({ ...piece, prefix: ";[", suffix: "];" })),
    ...componentUses(markup).filter(isOutside),
  ];
  return extractComponent("astro", path, source, { scripts, template, hasJsx: true });
};
