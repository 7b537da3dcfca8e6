import { extractFile } from "../../../src/languages/extract-file";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { withoutDecorations } from "../../../src/languages/c/macros";
import { withMacrosRewritten } from "../../../src/languages/objc/macros";
import { withMacrosOpened } from "../../../src/languages/rust/macros";
import { createResolver } from "../../../src/languages/shared/resolve";
import { filesOf, MemoryProject } from "./fixture";
import { builds } from "./builds.fixtures";
import { idioms } from "./idioms.fixtures";
import { inference } from "./inference.fixtures";

const markup = `---\nconst a = 1;\n---\n<script setup>\nfunction f() {}\n</script>\n<A v-for="x in y" @click="f" on:a={f}>{{ f() }}{#each a as b}</A>`;
const files = [
  ...Object.values({ ...inference, ...builds, ...idioms }).flatMap((fixture) =>
    filesOf(fixture.replace(/«[^»]*»/g, "")),
  ),
  ...["a.vue", "a.svelte", "a.astro", "a.html"].map((path) => [path, markup] as const),
  ["a.ipynb", JSON.stringify({ cells: [{ cell_type: "code", source: ["def f():\n", "  f()"] }] }, null, 1)] as const,
];

/** A file with a piece cut out, and a stray token in its place. */
const damaged = fc
  .tuple(fc.constantFrom(...files), fc.nat(), fc.nat(30), fc.constantFrom(...'<>()[]{}|,:"#!', "->", "\n#if A\n", ""))
  .map(([[path, text], at, length, token]) => {
    const start = at % text.length;
    return { path, text: text.slice(0, start) + token + text.slice(start + length) };
  });

test("a damaged file is read and resolved, and its definitions stay inside it", async () => {
  const property = fc.asyncProperty(damaged, async ({ path, text }) => {
    const project = new MemoryProject();
    await project.write(path, text);
    (await createResolver(project)).resolve(path);
    const lines = text.split("\n").length;
    for (const { startLine, nameLine, endLine } of project.facts(path)?.definitions ?? [])
      expect([1, startLine, nameLine, endLine, lines]).toEqual(
        [1, startLine, nameLine, endLine, lines].sort((a, b) => a - b),
      );
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("rewriting macros keeps every offset and line", async () => {
  const breaks = (text: string) => [text.length, ...[...text.matchAll(/\n/g)].map(({ index }) => index)];
  const property = fc.asyncProperty(damaged, fc.nat(500), async ({ text }, at) => {
    for (const rewrite of [withoutDecorations, withMacrosOpened, withMacrosRewritten])
      for (const errors of [[], [{ start: at, end: at + 5 }]])
        expect(breaks(rewrite(text, errors))).toEqual(breaks(text));
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("a grammar that loops on an error is stopped, and one that works through a long list is not", async () => {
  const [, kotlin] = files.find(([path]) => path === "Screen.kt")!;
  await expect(extractFile("a.kt", kotlin.replace(" lines.map { it.item }.", "\n#if A\n"))).rejects.toThrow("stuck");
  expect((await extractFile("a.py", `a = [${"1,".repeat(80_000)}]\n`)).definitions).toHaveLength(1);
});
