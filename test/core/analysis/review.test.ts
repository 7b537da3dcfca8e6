/** @module-tag integration */
import { expect, test } from "vitest";
import { git, initRepository, tempFolder, writeFiles } from "../../support/folders";
import { indexedProject } from "../../support/indexed";

const body = `(rows: number[]) {
  let sum = 0;
  for (const row of rows) {
    if (row > 10 && row % 2 === 0) sum += row * 2;
    else sum -= Math.max(row, 1);
  }
  return [sum, rows.length, sum / rows.length];
}\n`;
const getters = ["Customer", "CustomerName", "CustomerAge", "Stock", "Shelf"]
  .map((name) => `export function get${name}() {}\n`)
  .join("");
const mixed = (a: number, b: number) =>
  [
    `load() {\n  return ${a};`,
    `save() {\n  return ${a} + 1;`,
    `draw() {\n  return ${b};`,
    `paint() {\n  return ${b} + 1;`,
  ]
    .map((text) => `export function ${text}\n}\n\n\n`)
    .join("");

test("a branch's review finds something in every section", async () => {
  const root = initRepository(
    tempFolder({
      "core/price.ts": `export function price(a) {}\nexport function legacy() {}\n`,
      "core/stock.ts": `${getters}export function tally${body}`,
      "core/mixed.ts": mixed(0, 0),
      "ui/cart.ts": `import { price, legacy } from "../core/price";\nexport function cart() {\n  price(1);\n}\n`,
      "ui/shelf.ts": `import { getShelf } from "../core/stock";\n`,
      "ui/theme.ts": `export const theme = 1;\n`,
      "cart.test.ts": `import { cart } from "./ui/cart";\ntest("adds", () => cart());\n`,
      "schema.sql": "",
    }),
  );
  for (let round = 1; round <= 6; round++) {
    writeFiles(root, {
      "core/mixed.ts": mixed(Math.min(round, 3), Math.max(round - 3, 0)),
      "schema.sql": `-- ${round}\n`,
    });
    git(root, "commit", "-qam", `Round ${round}`);
  }
  git(root, "checkout", "-qb", "feature");
  writeFiles(root, { "core/price.ts": `import { cart } from "../ui/cart";\nexport function price(a, currency) {}\n` });
  git(root, "commit", "-qam", "Add a currency");
  writeFiles(root, {
    "core/mixed.ts": `${mixed(3, 3)}// A note.\n`,
    "core/new.ts": `import { theme } from "../ui/theme";\nexport function fetch_custmer_token${body}`,
  });
  const project = await indexedProject(root);
  const review = await project.call("reviewChanges", { base: "main" });
  const said = Object.entries(review.sections).map(([name, { items }]) => [
    name,
    items.map(({ path, message }) => `${path} ${message}`),
  ]);
  expect(review.changedFiles).toEqual(["core/mixed.ts", "core/new.ts", "core/price.ts"]);
  expect(Object.fromEntries(said)).toEqual({
    risk: expect.arrayContaining(["core/new.ts security-sensitive name"]),
    callers: [
      "ui/cart.ts was removed from core/price.ts, but is still used here",
      "core/price.ts its signature changed; 1 caller not changed: cart ui/cart.ts:3",
    ],
    incompleteChange: [expect.stringContaining("core/mixed.ts schema.sql changed with it in 100%")],
    tests: ["core/new.ts no test reaches it"],
    architecture: [
      expect.stringContaining("core/new.ts core now imports ui"),
      "core/price.ts new import cycle: core/price.ts → ui/cart.ts → core/price.ts",
    ],
    duplicates: ["core/new.ts nearly the same as tally core/stock.ts:6"],
    naming: [
      expect.stringContaining("is snake_case"),
      expect.stringContaining('the project says "get"'),
      expect.stringContaining('"custmer" is new'),
    ],
    cohesion: ["core/mixed.ts its functions change in 2 separate groups: [load, save] [draw, paint]"],
  });

  const narrow = await project.call("reviewChanges", { base: "HEAD", files: ["core/new.ts"], sections: ["tests"] });
  expect([narrow.changedFiles, Object.keys(narrow.sections)]).toEqual([["core/new.ts"], ["tests"]]);
  await expect(project.call("reviewChanges", { base: "nowhere" })).rejects.toThrow("no branch or commit named nowhere");
});

test("a named folder brings its deleted files, and a name is sensitive by its words", async () => {
  const root = initRepository(
    tempFolder({
      "core/old.ts": "export function legacy() {}\n",
      "core/kept.ts": "",
      "ui.ts": `import { legacy } from "./core/old";\n`,
    }),
  );
  git(root, "rm", "-q", "core/old.ts");
  writeFiles(root, { "core/kept.ts": "export function authorOf() {}\nexport function checkLogin() {}\n" });
  const project = await indexedProject(root);
  const review = (...files: string[]) =>
    project.call("reviewChanges", { base: "HEAD", files, sections: ["risk", "callers"] });
  const { changedFiles, sections } = await review("core");
  expect(changedFiles).toEqual(["core/kept.ts", "core/old.ts"]);
  expect(sections.callers!.items).toMatchObject([
    { symbol: "legacy", path: "ui.ts", removed: true },
    { path: "ui.ts", message: "imports core/old.ts, which is gone" },
  ]);
  expect(sections.risk!.items).toMatchObject([{ symbol: "checkLogin" }]);
  expect((await review(".\\core\\old.ts")).changedFiles).toEqual(["core/old.ts"]);
});
