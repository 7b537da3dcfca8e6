/** @module-tag integration */
import path from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../support/folders";
import { nodeShop, openShop, pythonShop, shops } from "./projects";

const keeping = {
  pytest: {
    source: "kept.py",
    files: {
      "src/kept.py": `import functools

def load_rates(): return {"eu": 20, "us": 7}

@functools.lru_cache(None)
def rates(): return load_rates()

def rate(region): return rates()[region]

def load_names(): return {"eu": "Europe", "us": "America"}

class Names:
    all = None

    @classmethod
    def of(cls, region):
        if cls.all is None: cls.all = load_names()
        return cls.all[region]
`,
      "tests/test_kept.py": `import kept
def test_first_rate(): assert kept.rate("us") == 7
def test_later_rate(): assert kept.rate("eu") == 20
def test_first_name(): assert kept.Names.of("us") == "America"
def test_later_name(): assert kept.Names.of("eu") == "Europe"
`,
    },
  },
  "node:test": {
    source: "kept.mjs",
    files: {
      "src/kept.mjs": `const once = (make, value) => () => (value ??= make());
function loadRates() { return { eu: 20, us: 7 }; }
const rates = once(loadRates);
export function rate(region) { return rates()[region]; }

function loadNames() { return { eu: "Europe", us: "America" }; }
const cache = new Map();
export function name(region) {
  if (!cache.size) cache.set("all", loadNames());
  return cache.get("all")[region];
}
`,
      "test/kept.test.mjs": `import { test } from "node:test"; import assert from "node:assert"; import { name, rate } from "../src/kept.mjs";
test("first_rate", () => assert.equal(rate("us"), 7));
test("later_rate", () => assert.equal(rate("eu"), 20));
test("first_name", () => assert.equal(name("us"), "America"));
test("later_name", () => assert.equal(name("eu"), "Europe"));
`,
    },
  },
};

test.each([pythonShop, nodeShop])("$runner: a test that gets a kept result of the change is run", async (shop) => {
  const { source, files } = keeping[shop.runner as keyof typeof keeping];
  const { call, replace } = await openShop(shop, { files });
  await call("verify", { all: true });
  replace("20", "21", `src/${source}`);
  replace("Europe", "Europa", `src/${source}`);
  const { data, text } = await call("verify");
  expect([data.testsRun, data.broke.map((it: any) => it.test.slice(-10))], text).toEqual([
    4,
    ["later_rate", "later_name"],
  ]);
});

const pythonChild = `import subprocess, sys
def test_child():
    assert subprocess.check_output([sys.executable, "-c", "import shop; print(shop.spare())"]).strip() == b"1"
`;

test("pytest: what a child process runs counts for its test, and on the base it runs the base", async () => {
  const root = tempFolder();
  const env = { PYTHONPATH: path.join(root, "src") };
  const files = { "tests/test_child.py": pythonChild, "pytest.ini": "" };
  const { call, replace } = await openShop(pythonShop, { root, env, mode: "auto", files });
  const tests = ["tests/test_child.py::test_child"];
  replace("return 1", "return 2");
  expect((await call("verify")).data.functions).toMatchObject([{ symbol: "spare", verdict: "broke", tests }]);
  replace("return 2", "return 2 - 1");
  expect((await call("verify")).data.functions).toMatchObject([{ symbol: "spare", verdict: "passed", tests }]);
});

test.each(shops.filter(({ runner }) => !/pytest|go/.test(runner)))(
  "$runner: what a child process runs counts for its test",
  async (shop) => {
    const head =
      shop.runner === "jest"
        ? 'const { execFileSync } = require("node:child_process");'
        : 'import { execFileSync } from "node:child_process";';
    const child = `${head}\nit("child", () => void execFileSync(process.execPath, ["src/cli.cjs"], { env: { ...process.env } }));\n`;
    const files = {
      "src/cli.cjs": 'function greet() {\n  return "hi";\n}\nconsole.log(greet());\n',
      [shop.testFile]: shop.files[shop.testFile] + child,
    };
    const { call, replace } = await openShop(shop, { files });
    replace("hi", "hello", "src/cli.cjs");
    const { data, text } = await call("verify");
    expect(data.functions, text).toMatchObject([
      { symbol: "greet", verdict: "passed", tests: [`${shop.testFile}::child`] },
    ]);
  },
);
