import { execFileSync } from "node:child_process";
import { existsSync, globSync, readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { Linter } from "eslint";
import tseslint from "typescript-eslint";
import type { FileFacts } from "../src/languages/shared/facts";

import { benchFolder, figure, milliseconds, paired, ratioRow, type Benchmark, type Row } from "./support/benchmark";
import { corpus } from "./support/corpora";

const radon = "radon==6.0.1";

// The loader that runs benchmarks slows closures down, so the code is measured as it ships: bundled.
const root = path.join(import.meta.dirname, "..");
const outfile = path.join(root, "artifacts", "extraction.mjs");
const contents = ["index", "extract-file", "shared/resolve", "shared/syntax/parsers"]
  .map((part) => `export * from "./src/languages/${part}";`)
  .join("");
await build({
  stdin: { contents, resolveDir: root },
  outfile,
  bundle: true,
  format: "esm",
  packages: "external",
  platform: "node",
  loader: { ".scm": "text" },
});
const { extractFile, createResolver, languageById, withTree } = await import(pathToFileURL(outfile).href);

async function sourcesOf(name: string, pattern: string) {
  const folder = await corpus(name);
  const files = globSync(pattern, { cwd: folder }).sort();
  return new Map(files.map((file) => [file.replaceAll("\\", "/"), readFileSync(path.join(folder, file), "utf8")]));
}

async function extractAll(sources: Map<string, string>) {
  const facts = new Map<string, FileFacts>();
  for (const [file, source] of sources) facts.set(file, await extractFile(file, source));
  return facts;
}

/** A tool's complexities, as the file, the line of a function's name and the count. */
type Counts = [file: string, line: number, complexity: number][];

function eslintCounts(sources: Map<string, string>): Counts {
  const linter = new Linter();
  const config = {
    languageOptions: { parser: tseslint.parser },
    linterOptions: { noInlineConfig: true },
    rules: { complexity: ["error", 0] },
  };
  return [...sources].flatMap(([file, source]) =>
    linter.verify(source, config as Linter.Config).flatMap(({ message, line }): Counts => {
      const count = /^(?!Class field).* has a complexity of (\d+)/.exec(message)?.[1];
      return count ? [[file, line, Number(count)]] : [];
    }),
  );
}

function radonCounts(folder: string): Counts {
  const home = benchFolder("radon");
  if (!existsSync(path.join(home, "radon")))
    execFileSync("python3", ["-m", "pip", "install", "--quiet", "--target", home, radon]);
  const options = { cwd: folder, env: { ...process.env, PYTHONPATH: home }, maxBuffer: 2 ** 28 };
  const report = JSON.parse(
    execFileSync("python3", ["-m", "radon", "cc", "--json", "--show-closures", "."], options).toString(),
  );
  return Object.entries<any[]>(report).flatMap(([file, blocks]) =>
    blocks
      .filter(({ type }) => type !== "class")
      .map(({ lineno, complexity }): Counts[0] => [file.replaceAll("\\", "/"), lineno, complexity]),
  );
}

function agreement(measure: string, facts: Map<string, FileFacts>, counts: Counts): Row {
  const byPlace = Map.groupBy(counts, ([file, line]) => `${file}:${line}`);
  const verdicts = [...facts].flatMap(([file, { definitions }]) =>
    definitions.flatMap(({ nameLine, complexity }) => {
      const theirs = complexity === undefined ? undefined : byPlace.get(`${file}:${nameLine}`);
      return theirs ? [theirs.some(([, , count]) => count === complexity)] : [];
    }),
  );
  const share = verdicts.filter(Boolean).length / verdicts.length;
  return {
    measure: `${measure} (${verdicts.length} functions)`,
    ours: `${(share * 100).toFixed(1)}%`,
    target: "≥ 95%",
    met: share >= 0.95,
  };
}

export default {
  title: "Extraction and resolution",
  method: `
On one thread, without the store. The baseline for extraction is parsing the same files with tree-sitter and doing
nothing with the trees. Complexity is compared with ESLint's \`complexity\` rule and with ${radon}, for each function
that both sides place on the same line.`,

  async run() {
    const [django, zod] = [await sourcesOf("django", "**/*.py"), await sourcesOf("zod", "**/*.ts")];
    const rows: Row[] = [];
    for (const [name, sources, grammar] of [
      ["Django", django, "python"],
      ["Zod", zod, "typescript"],
    ] as const) {
      const parse = async () => {
        for (const source of sources.values()) await withTree(languageById(grammar), source, () => {});
      };
      rows.push(ratioRow(`Extract ${name}`, ...(await paired(3, () => extractAll(sources), parse)), "ms"));
    }

    const facts = await extractAll(django);
    const resolver = await createResolver({
      paths: () => facts.keys(),
      has: (file: string) => facts.has(file),
      facts: (file: string) => facts.get(file),
      readConfig: () => undefined,
    });
    const time = await milliseconds(() => django.forEach((_, file) => resolver.resolve(file)));
    rows.push(
      { measure: "Resolve all of Django, from cold", ours: figure(time, "ms") },
      agreement("Complexity equal to radon's, Django", facts, radonCounts(await corpus("django"))),
      agreement("Complexity equal to ESLint's, Zod", await extractAll(zod), eslintCounts(zod)),
    );
    return { rows };
  },
} satisfies Benchmark;
