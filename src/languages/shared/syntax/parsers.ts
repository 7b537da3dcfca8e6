import { readFileSync } from "node:fs";
import type { Parser, Tree } from "web-tree-sitter";
import { dependencyFile } from "../../../base/assets";
import { ToolError } from "../../../base/errors";
import type { Language } from "../language";

// The WebAssembly runtime is one per thread by its nature, so its parsers are too.
let runtime: Promise<void> | undefined;
const parsers = new Map<Language, Promise<Parser>>();

export function parserFor(language: Language): Promise<Parser> {
  let parser = parsers.get(language);
  if (!parser) parsers.set(language, (parser = createParser(language)));
  return parser;
}

async function createParser({ id, grammar }: Language): Promise<Parser> {
  if (!grammar) throw new ToolError(`There is no grammar for ${id}.`);
  const runtimeApi = await import("web-tree-sitter");
  await (runtime ??= runtimeApi.Parser.init({
    locateFile: () => dependencyFile("web-tree-sitter/web-tree-sitter.wasm"),
  }));
  return new runtimeApi.Parser().setLanguage(await runtimeApi.Language.load(readFileSync(dependencyFile(grammar))));
}

/** The parser reports every hundred steps. It may stay at one place to recover from an error, or to balance a long list. */
const maxReportsInPlace = (source: string): number => 1000 + source.length / 20;

/** Some syntax errors send a grammar into a loop that ends only when memory does. */
export function parseWith(parser: Parser, source: string): Tree {
  let [furthest, reports] = [-1, 0];
  const progressCallback = ({ currentOffset }: { currentOffset: number }): boolean => {
    if (currentOffset > furthest) [furthest, reports] = [currentOffset, 0];
    return ++reports > maxReportsInPlace(source);
  };
  const tree = parser.parse(source, null, { progressCallback });
  if (tree) return tree;
  parser.reset();
  throw new ToolError("The parser is stuck on a syntax error in this text.");
}

/** Parses `source` and lends the tree to `use`. Trees live in WebAssembly memory, so it is freed afterwards. */
export async function withTree<T>(language: Language, source: string, use: (tree: Tree) => T): Promise<T> {
  const tree = parseWith(await parserFor(language), source);
  try {
    return use(tree);
  } finally {
    tree.delete();
  }
}
