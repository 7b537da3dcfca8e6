import * as fc from "fast-check";
import { rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makeFolder, removeFolder, writeFiles } from "../../support/folders";
import { openIndexed, type TestProject } from "../../support/indexed";

/** Everything that parsing stored, with names in place of ids. */
function dump({ db }: TestProject) {
  const name = (node: string) =>
    `(SELECT label || ' ' || symbol_id || ' ' || coalesce((SELECT path FROM files WHERE id = file_id), '') || ':' ||
      coalesce(name_line, '') || ':' || coalesce(name_column, '') FROM nodes WHERE id = ${node})`;
  const rows = (sql: string) =>
    db
      .prepare(sql)
      .all()
      .map((row) => JSON.stringify(Object.values(row)))
      .sort();
  return {
    files: rows("SELECT path, language, hash, lines, is_test, skipped, unparsed, problem FROM files"),
    nodes: rows(
      `SELECT ${name("n.id")}, ${name("n.parent_id")}, name, start_line, end_line, signature, is_exported FROM nodes n`,
    ),
    edges: rows(
      `SELECT type, ${name("source_id")}, ${name("target_id")}, line, col, tier, confidence, is_repeat FROM edges`,
    ),
    imports: rows("SELECT (SELECT path FROM files WHERE id = file_id), name FROM external_imports"),
  };
}

const pieces: Record<string, string[]> = {
  ts: [
    "export function total() { return 1; }",
    "export function total(a: number): Cart;",
    "export const total = () => new Cart();",
    "export class Base { save() {} empty() {} }",
    "export class Cart extends Base { save() { super.save(); this.empty(); } }",
    "export class Cart { constructor() {} empty() {} get size() { return 1; } set size(n) {} }",
    "export interface Cart { save(): void }",
    "export function make() { return new Cart(); }",
    "export function make(): Base { return new Base(); }",
    "export default function () { total(); }",
    'export * from "./a";',
    'export * from "./b";',
    'export { total as make } from "./lib";',
    'import { total, make } from "./a";',
    'import { Base } from "./b";',
    'import { Cart } from "./lib";',
    'import { total } from "@app/b";',
    'import { make } from "shop";',
    'import run from "./a"; run();',
    "function use(x) { total(); make().save(); x.empty(); new Cart().empty(); [].map(total); }",
    "function broken( {",
    "",
  ],
  py: [
    "def total():\n    return Cart()",
    "class Base:\n    def save(self): pass\n    def empty(self): pass",
    "class Cart(Base):\n    def save(self):\n        super().save()\n        self.empty()",
    "class Cart:\n    def __init__(self):\n        self.base = Base()",
    "from pkg import total, Cart",
    "from pkg.a import *",
    "from .a import Base, total",
    "import pkg.a\npkg.a.total()",
    "__all__ = ['total']",
    "def use(x):\n    total().save()\n    x.empty()\n    Cart().base.save()",
    "",
  ],
  json: [
    '{ "compilerOptions": { "paths": { "@app/*": ["./src/*"] } } }',
    '{ "compilerOptions": { "paths": { "@app/*": ["./src/lib/*"] } } }',
    '{ "name": "shop", "main": "a.ts" }',
    '{ "name": "shop", "main": "b.ts" }',
  ],
  gitignore: ["b.ts", "lib/", "pkg/a.py"],
};

const paths =
  "src/a.ts src/b.ts src/lib.ts src/lib/index.ts src/lib/b.ts pkg/__init__.py pkg/a.py pkg/b.py main.py tsconfig.json src/package.json .gitignore";
const edit = fc.constantFrom(...paths.split(" ")).chain((file) => {
  const kind = file.split(".").at(-1)!;
  const isCode = kind === "ts" || kind === "py";
  const text = fc.array(fc.constantFrom(...pieces[kind]!), { minLength: 1, maxLength: isCode ? 7 : 1 });
  return fc.record({
    file: fc.constant(file),
    text: fc.option(
      text.map((lines) => lines.join("\n")),
      { freq: 6 },
    ),
  });
});
const history = fc.tuple(
  fc.array(edit, { minLength: 14, maxLength: 20 }),
  fc.array(fc.record({ edits: fc.array(edit, { minLength: 1, maxLength: 3 }), reopen: fc.boolean() }), {
    minLength: 3,
    maxLength: 6,
  }),
);

function apply(root: string, edits: { file: string; text: string | null }[]) {
  for (const { file, text } of edits) {
    if (text === null) rmSync(path.join(root, file), { force: true });
    else writeFiles(root, { [file]: text });
  }
}

test("an index that followed any series of edits equals one built from nothing", async () => {
  const property = fc.asyncProperty(history, async ([start, steps]) => {
    const [root, dataHome] = [makeFolder(), makeFolder()];
    apply(root, start);
    let project = await openIndexed(root, { dataHome });
    try {
      for (const { edits, reopen } of steps) {
        if (reopen) await project.dispose();
        apply(root, edits);
        if (reopen) project = await openIndexed(root, { dataHome });
        else await project.refresh();
        const fresh = await openIndexed(root);
        const expected = dump(fresh);
        await fresh.dispose();
        expect(dump(project)).toEqual(expected);
      }
    } finally {
      await project.dispose();
      for (const folder of [root, dataHome]) removeFolder(folder);
    }
  });
  await fc.assert(property, { seed: 4, numRuns: Number(process.env.CODEBUDDY_TEST_RUNS ?? 30), endOnFailure: true });
});
