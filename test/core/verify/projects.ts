import { realpathSync, symlinkSync } from "node:fs";
import path from "node:path";
import { openCore, type CoreOptions } from "../../support/core";
import { initRepository, type Files } from "../../support/folders";

/**
 * One small shop for each runner. `total` and `label` have a test each, `spare` has none, and `rounded` has one that
 * fails. `label` is called through a table, which the graph cannot follow, and has a branch that no test takes.
 */
export interface Shop {
  runner: string;
  source: string;
  testFile: string;
  files: Files;
  /** The id of the test of a function. */
  test(word: string): string;
  /** A test of `label` to append, which passes with any version of it. */
  newTest: string;
}

const script = (types: string, keyword: string) => `${keyword}function total(a${types}, b${types}) {
  return a + b;
}

${keyword}function label(n${types}) {
  if (n < 0) {
    return "minus";
  }
  return "item" + "s";
}

${keyword}function spare() {
  return 1;
}

${keyword}function rounded() {
  return 41;
}
`;

const scriptTests = (head: string) => `${head}
describe("shop", () => {
  it("total", () => assert.equal(shop.total(2, 3), 5));
  it("label", () => assert.equal(shop["lab" + "el"](2), "items"));
  it("rounded", () => assert.equal(shop.rounded(), 42));
});
`;

function scriptShop(runner: string, ending: string, source: string, head: string, manifest: object): Shop {
  const [file, testFile] = [`src/shop.${ending}`, `test/shop.test.${ending}`];
  return {
    ...{ runner, source: file, testFile },
    test: (word) => `${testFile}::${word === "new" ? word : `shop ${word}`}`,
    newTest: 'it("new", () => assert.ok(shop.label(1)));\n',
    files: { "package.json": JSON.stringify(manifest), [file]: source, [testFile]: scriptTests(head) },
  };
}

export const pythonShop: Shop = {
  ...{ runner: "pytest", source: "src/shop.py", testFile: "tests/test_shop.py" },
  test: (word) => `tests/test_shop.py::test_${word}`,
  newTest: "def test_new(): assert shop.label(1)\n",
  files: {
    "pytest.ini": "[pytest]\npythonpath = src\naddopts = -x\n",
    "src/shop.py": `def total(a, b):
    return a + b


def label(n):
    if n < 0:
        return "minus"

    return "item" + "s"


def spare():
    return 1


def rounded():
    return 41
`,
    "tests/test_shop.py": `import shop
def test_rounded(): assert shop.rounded() == 42
def test_total(): assert shop.total(2, 3) == 5
def test_label(): assert vars(shop)["lab" + "el"](2) == "items"
`,
  },
};

export const nodeShop = scriptShop(
  "node:test",
  "mjs",
  script("", "export "),
  'import { describe, it } from "node:test"; import assert from "node:assert"; import * as shop from "../src/shop.mjs";',
  { scripts: { test: "node --test" } },
);

const capital = (word: string) => word[0]!.toUpperCase() + word.slice(1);
const commonJs = `${script("", "")}module.exports = { total, label, spare, rounded };\n`;
const commonJsHead = 'const assert = require("node:assert"); const shop = require("../src/shop.js");';

export const mochaShop = scriptShop("mocha", "js", commonJs, commonJsHead, { scripts: { test: "mocha" } });

export const shops: Shop[] = [
  pythonShop,
  scriptShop(
    "vitest",
    "ts",
    `interface Unused {\n  a: number;\n}\n${script(": number", "export ")}`,
    'import { describe, it } from "vitest"; import assert from "node:assert"; import * as shop from "../src/shop";',
    { type: "module", scripts: { test: "vitest" } },
  ),
  scriptShop("jest", "js", commonJs, commonJsHead, { scripts: { test: "jest" } }),
  nodeShop,
  {
    ...{ runner: "go", source: "shop/shop.go", testFile: "shop/shop_test.go" },
    test: (word) => `shop/shop_test.go::Test${capital(word)}`,
    newTest: "func TestNew(t *testing.T) { label(1) }\n",
    files: {
      "go.mod": "module example.com/shop\n\ngo 1.20\n",
      "shop/shop.go": `package shop

${script(" int", "")
  .replaceAll("function", "func")
  .replace(/\) \{\n(?= {2}return)/g, ") int {\n")
  .replace("(n int) {", "(n int) string {")}`,
      "shop/shop_test.go": `package shop

import "testing"

func TestTotal(t *testing.T) { if total(2, 3) != 5 { t.Error("wrong total") } }
func TestLabel(t *testing.T) { if label(2) != "items" { t.Error("wrong label") } }
func TestRounded(t *testing.T) { if rounded() != 42 { t.Error("not rounded") } }
`,
    },
  },
];

/** The shop as a repository with everything committed. */
export async function openShop(shop: Shop, options: CoreOptions = {}) {
  const files = { ...shop.files, ".gitignore": "node_modules\n", ...options.files };
  const opened = await openCore({ mode: "full", ...options, files });
  if ("package.json" in files)
    symlinkSync(realpathSync("node_modules"), path.join(opened.root, "node_modules"), "junction");
  initRepository(opened.root);
  const replace = (from: string, to: string, file = shop.source) =>
    opened.write({ [file]: opened.read(file).replace(from, to) });
  return { ...opened, replace };
}
