import { Fragments } from "../shared/embedded/fragments";
import { attributeOf, attributesIn, piecesOf, splitMarkup, type Script } from "../shared/embedded/markup";
import type { Extractor } from "../shared/facts";
import { blank } from "../shared/syntax/snapshot";
import { scriptExtractor } from "../typescript/extract";
import { javascript } from "../typescript/language";

/** The tags of server-side template languages, and the attributes of client-side ones. */
const templateTag = /(\{\{[^]*?\}\}|\{%[^]*?%\}|<%[^]*?%>|<\?[^]*?\?>)/dg;
const templateAttribute = /^([([*@:]|(ng|x|v|wire|hx|th)[-:]|data-(action|bind)$)/;

export function scriptsOf(source: string): Script[] {
  return splitMarkup(source).scripts.flatMap((script) => {
    const isCode = /^(|module|.*(java|ecma)script|text\/(babel|jsx))$/i.test(
      attributeOf(script.attributes, "type") ?? "",
    );
    // A tag that writes a value leaves a name in its place, and any other leaves nothing.
    const text = script.text.replace(templateTag, (tag) =>
      /^(\{\{|<%=|<\?=)/.test(tag) ? `_${blank(tag.slice(1))}` : blank(tag),
    );
    return isCode && !javascript.isMinified!("", text) ? { ...script, text } : [];
  });
}

export const extract: Extractor = async (path, source) => {
  const fragments = new Fragments(source);
  for (const { text, start, attributes } of scriptsOf(source)) {
    const file = attributeOf(attributes, "src");
    if (text.trim()) fragments.add(text, start);
    else if (file && attributeOf(attributes, "type") === "module" && /^\.?\/?[\w./-]+$/.test(file))
      fragments.addLines(`import "./${file}";`, start);
  }
  const attributes = attributesIn(splitMarkup(source).markup);
  for (const { name, text, start } of attributes)
    if (/^on[a-z]+$/i.test(name) && !/\{[{%]|<[%?]/.test(text)) fragments.add(text, start, "(event) => {", "};");
  const templates = [
    ...piecesOf(source, templateTag),
    ...attributes.filter(
      ({ name, text }) => templateAttribute.test(name) || (/^on/i.test(name) && /\{[{%]|<[%?]/.test(text)),
    ),
  ];
  return {
    ...fragments.locate(await scriptExtractor(javascript)(path, fragments.text, false), "html"),
    unreadNames: templates.flatMap(({ text, start }) => fragments.wordsIn(text, start)),
  };
};
