import { attributesIn, piecesOf, splitMarkup, type Piece, type Script } from "../shared/embedded/markup";
import type { Extractor } from "../shared/facts";
import { identifiersIn } from "../shared/mentions";
import {
  componentName,
  componentUses,
  extractComponent,
  handler,
  pascalCase,
  type Statement,
} from "../typescript/component";

export const scriptsOf = (source: string): Script[] => splitMarkup(source).scripts;

const reserved =
  /^(true|false|null|undefined|this|new|typeof|instanceof|in|of|as|if|else|return|const|let|var|function|void|await|async|class|default|delete|for|import|export)$/;

export const extract: Extractor = (path, source) => {
  const { scripts, markup } = splitMarkup(source);
  const template = [
    ...piecesOf(markup, /\{\{([^]*?)\}\}/dg),
    ...attributesIn(markup).flatMap(directive),
    ...componentUses(markup),
    ...piecesOf(markup, /<([a-z]\w*(?:-\w+)+)/dg).map((tag) => handler({ ...tag, text: pascalCase(tag.text) })),
  ];
  // The template's function is the default export, so the object of options gets a name.
  const options = `${componentName(path)}Options`;
  const withOptions = scripts.find(({ text }) => defaultExport.test(text));
  if (!withOptions) return extractComponent("vue", path, source, { scripts, template });
  const declared = identifiersIn(withOptions.text);
  withOptions.text = withOptions.text.replace(
    defaultExport,
    (found) => `const ${options} = ${found.endsWith("(") ? "(" : ""}`,
  );
  const used = identifiersIn(template.map(({ text }) => text).join(" "));
  const names = [...used].filter((name) => declared.has(name) && !reserved.test(name));
  const groups = ["methods", "computed", "components"].map((group) => `...${options}.${group}`);
  const setUp = scripts.length === 1 ? `const { ${names.join()} } = { ${groups.join()} };` : "";
  return extractComponent("vue", path, source, { scripts, template, setUp });
};

const defaultExport = /\bexport default[ \t]*(?:(?:defineComponent|defineNuxtComponent|Vue\.extend)\()?/;

function directive({ name, text, start }: Piece & { name: string }): Statement[] {
  if (/^(@|v-on:)/.test(name)) return [handler({ text, start })];
  if (name === "v-for") {
    const [head = "", item = "_"] = /^\s*\(?\s*(\{.*?\}|\[.*?\]|[\w$]+)[^]*?\s(?:in|of)\s/.exec(text) ?? [];
    return [{ text: text.slice(head.length), start: start + head.length, prefix: `var ${item} = (`, suffix: ")[0];" }];
  }
  return /^(:|v-(?!slot))/.test(name) ? [{ text, start }] : [];
}
