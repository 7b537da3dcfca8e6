import { readFileSync } from "node:fs";
import path from "node:path";
import type { Parser, Tree } from "web-tree-sitter";
import { dependencyFile } from "../base/assets";
import { ToolError } from "../base/errors";

const vscodeWasm = (name: string): string => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`;
const repomixWasm = (name: string): string => `@repomix/tree-sitter-wasms/out/tree-sitter-${name}.wasm`;

/** Every grammar that ships, with the file in node_modules that holds it. */
export const grammars = {
  typescript: { wasm: vscodeWasm("typescript"), extensions: [".ts", ".mts", ".cts"] },
  tsx: { wasm: vscodeWasm("tsx"), extensions: [".tsx"] },
  javascript: { wasm: vscodeWasm("javascript"), extensions: [".js", ".jsx", ".mjs", ".cjs"] },
  python: { wasm: vscodeWasm("python"), extensions: [".py", ".pyi"] },
  go: { wasm: vscodeWasm("go"), extensions: [".go"] },
  rust: { wasm: vscodeWasm("rust"), extensions: [".rs"] },
  java: { wasm: vscodeWasm("java"), extensions: [".java"] },
  csharp: { wasm: vscodeWasm("c-sharp"), extensions: [".cs"] },
  c: { wasm: repomixWasm("c"), extensions: [".c"] },
  cpp: { wasm: vscodeWasm("cpp"), extensions: [".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"] },
  ruby: { wasm: vscodeWasm("ruby"), extensions: [".rb"] },
  php: { wasm: vscodeWasm("php"), extensions: [".php"] },
  kotlin: { wasm: "@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm", extensions: [".kt", ".kts"] },
  swift: { wasm: repomixWasm("swift"), extensions: [".swift"] },
  bash: { wasm: vscodeWasm("bash"), extensions: [".sh", ".bash"] },
} satisfies Record<string, { wasm: string; extensions: string[] }>;

export type GrammarId = keyof typeof grammars;

const byExtension = new Map(
  Object.entries(grammars).flatMap(([id, { extensions }]) => extensions.map((it) => [it, id as GrammarId] as const)),
);

export function grammarFor(file: string): GrammarId | undefined {
  return byExtension.get(path.extname(file).toLowerCase());
}

// The WebAssembly runtime is one per thread by its nature, so its parsers are too.
let runtime: Promise<void> | undefined;
/** The runtime adds its exports to the options that it is given. */
export const runtimeModule = { locateFile: (): string => dependencyFile("web-tree-sitter/web-tree-sitter.wasm") };
const parsers = new Map<GrammarId, Promise<Parser>>();

export function parserFor(id: GrammarId): Promise<Parser> {
  let parser = parsers.get(id);
  if (!parser) parsers.set(id, (parser = createParser(id)));
  return parser;
}

async function createParser(id: GrammarId): Promise<Parser> {
  // Most threads only ask which grammar a file has.
  const { Language, Parser } = await import("web-tree-sitter");
  await (runtime ??= Parser.init(runtimeModule));
  return new Parser().setLanguage(await Language.load(readFileSync(dependencyFile(grammars[id].wasm))));
}

/** Parses `source` and lends the tree to `use`. Trees live in WebAssembly memory, so it is freed afterwards. */
export async function withTree<T>(id: GrammarId, source: string, use: (tree: Tree) => T): Promise<T> {
  const tree = (await parserFor(id)).parse(source);
  if (!tree) throw new ToolError(`The ${id} parser gave up on this text.`);
  try {
    return use(tree);
  } finally {
    tree.delete();
  }
}
