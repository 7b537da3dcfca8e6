import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createResolver } from "../../../src/languages/shared/resolve";
import { builds } from "./builds.fixtures";
import { filesOf, MemoryProject } from "./fixture";
import { idioms } from "./idioms.fixtures";
import { otherLanguages } from "./other-languages.fixtures";
import { pythonFixtures } from "./python.fixtures";
import { typescriptFixtures } from "./typescript.fixtures";

/** Keeps each file's edges up to date as the index does: only by what `update` says. */
class Index {
  readonly project = new MemoryProject();
  readonly rows = new Map<string, string[]>();
  private readonly dependencies = new Map<string, string[]>();
  private resolver = createResolver(this.project);

  /** Gives the files that were resolved again. */
  async write(path: string, text: string | undefined, restart = false) {
    const change = await this.project.write(path, text);
    if (restart) this.resolver = createResolver(this.project);
    const keys = new Set(await (await this.resolver).update([change]));
    this.rows.delete(path);
    const stale = [...this.project.paths()].filter(
      (other) => other === path || this.dependencies.get(other)!.some((key) => keys.has(key)),
    );
    for (const other of stale) {
      const resolved = (await this.resolver).resolve(other);
      this.rows.set(other, this.project.rows(other, resolved));
      this.dependencies.set(other, resolved.dependencies);
    }
    return stale.sort();
  }

  async fromNothing() {
    const resolver = await createResolver(this.project);
    return new Map(
      [...this.project.paths()].reverse().map((path) => [path, this.project.rows(path, resolver.resolve(path))]),
    );
  }
}

const edit = fc.record({
  kind: fc.constantFrom("delete", "restore", "drop line", "repeat line", "swap word", "swap word", "copy", "move"),
  file: fc.nat(),
  first: fc.nat(),
  second: fc.nat(),
  restart: fc.boolean(),
});

const pick = <T>(items: T[], number: number) => items[number % items.length]!;
const projects = Object.entries({
  TypeScript: typescriptFixtures,
  Python: pythonFixtures,
  other: otherLanguages,
  builds: Object.fromEntries(Object.entries({ ...builds, ...idioms }).map(([name, fixture]) => [name, [fixture]])),
}).flatMap(([group, fixtures]) =>
  Object.entries(fixtures).map(
    ([name, [fixture]]) => [`${group}: ${name}`, filesOf(fixture.replace(/«.*?»/g, ""))] as const,
  ),
);

test.each(projects.filter(([, files]) => files.length > 1))(
  "after any edits, edges equal those built from nothing (%s)",
  async (_, files) =>
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { minLength: 3, maxLength: 8 }), async (edits) => {
        const index = new Index();
        for (const [path, text] of files) await index.write(path, text);
        const words = files.flatMap(([, text]) => text.match(/\w+/g)!);
        for (const { kind, file, first, second, restart } of edits) {
          const [path, original] = pick(files, file);
          const text = index.project.texts.get(path) ?? original;
          const lines = text.split("\n");
          const at = first % lines.length;
          const word = pick([...text.matchAll(/\w+|$/g)], first);
          const results = {
            delete: undefined,
            move: undefined,
            restore: original,
            copy: pick(files, first)[1],
            "drop line": lines.toSpliced(at, 1).join("\n"),
            "repeat line": lines.toSpliced(second % lines.length, 0, lines[at]!).join("\n"),
            "swap word": text.slice(0, word.index) + pick(words, second) + text.slice(word.index + word[0].length),
          };
          await index.write(path, results[kind], restart);
          if (kind === "move")
            await index.write(pick(files, first)[0].replace(/[^/]*$/, path.split("/").at(-1)!), text);
          expect(index.rows).toEqual(await index.fromNothing());
        }
      }),
      { seed: 4, numRuns: Number(process.env.CODEBUDDY_TEST_RUNS ?? 12) },
    ),
);

test("an edit reaches only the files that it can affect", async () => {
  const index = new Index();
  const library = (body: string, result: string) =>
    `class A:\n  def run(self): ...\nclass B:\n  def run(self): ...\ndef make():\n${body}  return ${result}()\ndef other(): ...\n`;
  await index.write("lib.py", library("", "A"));
  await index.write("uses_result.py", "from lib import make\nmake().run()\n");
  await index.write("calls_only.py", "from lib import make\nmake()\n");
  await index.write("unrelated.py", "from lib import other\nother()\n");

  expect(await index.write("lib.py", library("  x = other()\n  print(x)\n", "A"))).toEqual(["lib.py"]);
  expect(await index.write("lib.py", library("", "B"))).toEqual(["lib.py", "uses_result.py"]);
  expect(index.rows.get("uses_result.py")!.join()).toContain("B#run");
});
