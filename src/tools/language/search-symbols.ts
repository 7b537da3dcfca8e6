import { z } from "zod";
import { ArgumentError, ToolError } from "../../base/errors";
import { didYouMean, similarNames } from "../../base/similar";
import type { CodeSymbol } from "../../host/language";
import { byPlace, describePlace, placeOf } from "../../services/lsp/describe";
import { surveySymbols } from "../../services/lsp/survey";
import { listPage } from "../files/page";
import { defineTool } from "../tool";
import { filePath, offset, pageSize, type LanguageContext } from "./arguments";

async function find(
  query: string,
  file: string | undefined,
  context: LanguageContext,
): Promise<{ symbols: CodeSymbol[]; notes: string[] }> {
  const needle = query.toLowerCase();
  if (file) {
    const { absolute, display } = context.workspace.resolve(file, "read");
    const all = await context.language.use(absolute, context.signal, (document) => document.symbols());
    const symbols = all.filter(({ name }) => name.toLowerCase().includes(needle)).sort(byPlace);
    const none = `${display} has no symbols${query && ` like ${query}`}.${didYouMean(
      similarNames(
        query,
        all.map(({ name }) => name),
      ),
    )}`;
    return { symbols, notes: symbols.length ? [] : [none] };
  }
  if (!query) throw new ArgumentError("Give query, filePath or both.");
  const { symbols, asked, gaps } = await surveySymbols(query, context);
  if (!asked)
    throw new ToolError(gaps.join("\n") || "No file here is in a language that has a known language server.", {
      advice: { model: "Use find_symbol." },
    });
  const rank = ({ name }: CodeSymbol): number => (name === query ? 0 : name.toLowerCase().includes(needle) ? 1 : 2);
  symbols.sort((a, b) => rank(a) - rank(b) || byPlace(a, b));
  return { symbols, notes: symbols.length ? gaps : [`The language servers know no symbol like ${query}.`, ...gaps] };
}

export const searchSymbols = defineTool({
  name: "search_symbols",
  group: "language",
  effect: "read",
  live: true,
  description: "Ask the language servers for symbols by name, or for a file's outline.",
  input: z.object({ query: z.string().trim().max(200).optional(), filePath: filePath.optional(), offset }),
  display: { icon: "symbol-method", label: "Search symbols", subject: ({ query, filePath }) => query ?? filePath },
  paths: ({ filePath }) => [filePath],
  aliases: ["symbols"],
  async run(args, context: LanguageContext) {
    const { workspace } = context;
    const { symbols, notes } = await find(args.query ?? "", args.filePath, context);
    const { shown, footer, ...data } = listPage(symbols, { offset: args.offset, limit: pageSize });
    const lines = shown.map(
      (symbol) =>
        `${describePlace(workspace, symbol)} ${symbol.kind} ${symbol.container ? `${symbol.container}.` : ""}${symbol.name}`,
    );
    return {
      text: [...lines, ...footer, ...notes].join("\n"),
      data: {
        ...data,
        symbols: shown.map(({ file, range, ...rest }) => ({ ...rest, ...placeOf(workspace, { file, range }) })),
      },
    };
  },
});
