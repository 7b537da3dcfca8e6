import { readFileSync } from "node:fs";
import path from "node:path";
import { Linter } from "eslint";
import * as fc from "fast-check";
import tseslint from "typescript-eslint";
import { expect, test } from "vitest";
import { extractFile } from "../../../src/languages/extract-file";
import { isTestFile } from "../../../src/languages";
import { filesOf } from "./fixture";
import { otherLanguages } from "./other-languages.fixtures";
import { pythonFixtures } from "./python.fixtures";
import { typescriptFixtures } from "./typescript.fixtures";

async function outline(file: string, source: string) {
  const { definitions } = await extractFile(file, source);
  return definitions.map(({ label, symbolId, startLine, endLine, signature, isExported, isTest, isEntryPoint }) =>
    [
      `${label} ${symbolId} ${startLine}-${endLine} «${signature}»`,
      isExported && "exported",
      isTest && "test",
      isEntryPoint && "entry",
    ]
      .filter(Boolean)
      .join(" "),
  );
}

test("lists TypeScript's definitions with their whole ranges", async () => {
  const source = `/** A cart.
 * It holds items. */
@Injectable()
export class Cart<T> extends Base {
  private items = [];
  @logged
  static make(
    size: number,
  ): Cart {}
  add(a: string): void;
  add(a: any) {}
  onClick = () => {};
}
const total = async (cart) => 1;
export { total };
export default function () {}
app.get("/carts/:id", auth, (request) => {});
describe("Cart", () => {
  it.each([1])("adds %s", () => {});
});
context.on("request", () => {});`;
  expect(await outline("src/price-list.ts", source)).toEqual([
    "Class Cart 3-13 «class Cart<T> extends Base» exported",
    "Variable Cart#items 5-5 «private items = []»",
    "Method Cart.make 6-9 «static make(size: number): Cart» exported",
    "Method Cart#add 10-11 «add(a: string): void» exported",
    "Method Cart#onClick 12-12 «onClick = ()» exported",
    "Function total 14-14 «const total = async (cart)» exported",
    "Function priceList 16-16 «export default function ()» exported",
    'Function GET /carts/:id 17-17 «app.get("/carts/:id", auth, (request)» entry',
    'Function Cart 18-20 «describe("Cart", ()» test',
    'Function adds %s 19-19 «it.each([1])("adds %s", ()» test',
  ]);
  expect((await extractFile("a.ts", source)).definitions[0]).toMatchObject({
    docLine: 1,
    docstring: "A cart.\nIt holds items.",
  });
});

test("lists Python's definitions with their whole ranges", async () => {
  const source = `LIMIT = 3
class TestCart(Base):
    """A cart.

    It holds items."""
    @classmethod
    def make(cls, size: int = 1) -> "Cart":
        def _inner(): ...
        # A comment after the code.

    def test_add(self): ...
@app.route("/")
async def _home(): ...`;
  expect(await outline("tests/cart.py", source)).toEqual([
    "Variable LIMIT 1-1 «LIMIT = 3» exported",
    "Class TestCart 2-11 «class TestCart(Base)» exported test",
    'Method TestCart.make 6-8 «def make(cls, size: int = 1) -> "Cart"» exported',
    "Function _inner 8-8 «def _inner()»",
    "Method TestCart#test_add 11-11 «def test_add(self)» exported test",
    "Function _home 12-13 «async def _home()» entry",
  ]);
  expect((await extractFile("a.py", source)).definitions[1]!.docstring).toBe("A cart.\n\nIt holds items.");
});

test("lists the definitions of queried languages with their owners", async () => {
  expect(
    await outline(
      "a_test.go",
      "package a\ntype Cart struct {\n\tsize int\n}\nfunc (c *Cart) Add(n int) error {\n}\nfunc TestAdd(t *testing.T) {}\n",
    ),
  ).toEqual([
    "Class Cart 2-4 «type Cart struct» exported",
    "Variable Cart#size 3-3 «size int»",
    "Method Cart#Add 5-6 «func (c *Cart) Add(n int) error» exported",
    "Function TestAdd 7-7 «func TestAdd(t *testing.T)» exported test",
  ]);
  expect(
    await outline(
      "a.rs",
      "impl Cart {\n  pub fn new() -> Self {}\n  fn add(&self) {}\n}\n#[test]\nfn adds() {}\nfn main() {}",
    ),
  ).toEqual([
    "Method Cart.new 2-2 «pub fn new() -> Self» exported",
    "Method Cart#add 3-3 «fn add(&self)»",
    "Function adds 5-6 «fn adds()» test",
    "Function main 7-7 «fn main()» entry",
  ]);
});

test("splits Markdown at its headings, but not inside code or front matter", async () => {
  const source = "---\ntitle: x\n---\n# Shop\n```sh\n# comment\n```\n## Cart ##\ntext\n\nTax\n---\n# Shop\n";
  const { definitions } = await extractFile("README.md", source);
  expect(definitions.map(({ name, startLine, endLine, parent }) => [name, startLine, endLine, parent])).toEqual([
    ["Shop", 4, 12, undefined],
    ["Cart", 8, 10, 0],
    ["Tax", 11, 12, 0],
    ["Shop", 13, 13, undefined],
  ]);
  expect(new Set(definitions.map(({ symbolId }) => symbolId)).size).toBe(4);
});

test.each(["\n", "\r\n", "\r"])("places a name after an emoji exactly, with lines that end in %j", async (ending) => {
  const { definitions } = await extractFile("資料/größe.ts", `// 🎉${ending}/* 🎉 */ function größe() {${ending}}`);
  expect(definitions).toMatchObject([{ name: "größe", startLine: 2, endLine: 3, nameLine: 2, nameColumn: 19 }]);
});

test.each([
  ["a.ts", "function before() {}\nfunction broken( {{ if (\nfunction after() {}\nclass Last {}\n"],
  ["a.ts", "function before() {}\nfunction broken() { if (x) {\nfunction after() {}\nclass Last {}\n"],
  ["a.py", "def before(): ...\ndef broken(:  [\ndef after(): ...\nclass Last: ...\n"],
])("a syntax error in %s costs only its own declaration", async (file, source) => {
  const { definitions, unparsed } = await extractFile(file, source);
  const names = definitions.filter(({ parent }) => parent === undefined).map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["before", "after", "Last"]));
  expect(unparsed).toEqual([[2, 2]]);
});

test.each(["a.ts", "a.py", "a.go"])("reads %s when it nests thousands of levels deep", async (file) => {
  const head = {
    "a.ts": "function f() {}\nx = ",
    "a.py": "def f(): ...\nx = ",
    "a.go": "package a\nfunc f() {}\nvar x = ",
  }[file]!;
  for (const deep of [`${"g(".repeat(3000)}${")".repeat(3000)}`, `a${".b()".repeat(3000)}`]) {
    expect((await extractFile(file, `${head}${deep}\n`)).definitions[0]!.name).toBe("f");
  }
});

test("any damaged source gives definitions that stand in order and inside the file", async () => {
  const files = [typescriptFixtures, pythonFixtures, otherLanguages]
    .flatMap((fixtures) => Object.values(fixtures).flatMap(([fixture]) => filesOf(fixture.replace(/«.*?»/g, ""))))
    .filter(([file]) => !/\.(json|mod|toml)$/.test(file));
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...files),
      fc.nat(),
      fc.nat(30),
      fc.string({ maxLength: 3 }),
      async ([file, text], at, cut, added) => {
        const source = text.slice(0, at % text.length) + added + text.slice((at % text.length) + cut);
        (await extractFile(file, source)).definitions.forEach(
          ({ startLine, nameLine, endLine, parent = -1 }, index) => {
            expect([1, startLine, nameLine, endLine, source.split("\n").length]).toEqual(
              [1, startLine, nameLine, endLine, source.split("\n").length].sort((a, b) => a - b),
            );
            expect(parent).toBeLessThan(index);
          },
        );
      },
    ),
    { seed: 4, numRuns: Number(process.env.CODEBUDDY_TEST_RUNS ?? 12) * 50 },
  );
});

test("counts complexity as ESLint does", async () => {
  const source = readFileSync(
    path.join(import.meta.dirname, "../../../src/languages/typescript/expressions.ts"),
    "utf8",
  );
  const messages = new Linter().verify(source, {
    languageOptions: { parser: tseslint.parser },
    rules: { complexity: ["error", 0] },
  });
  const expected = messages.flatMap(
    ({ message }) =>
      /(?:[Mm]ethod|^Function) '(\w+)' has a complexity of (\d+)/.exec(message)?.slice(1).join(" ") ?? [],
  );
  const { definitions } = await extractFile("a.ts", source);
  expect(expected.length).toBeGreaterThan(10);
  expect(definitions.map(({ name, complexity }) => `${name} ${complexity}`)).toEqual(expect.arrayContaining(expected));
});

test("counts Python's complexity by radon's rules", async () => {
  const source = `def f(a):
    assert a and b
    for x in a:
        if x and y or z: pass
        elif x: pass
    else: pass
    try: pass
    except A: pass
    else: pass
    with a: pass
    def inner():
        if a: pass
    return [x for x in a if x]`;
  expect((await extractFile("a.py", source)).definitions.map(({ complexity }) => complexity)).toEqual([12, 2]);
});

test("knows test files by their paths", () => {
  const tests = [
    "a.test.ts",
    "src/__tests__/a.js",
    "test_a.py",
    "a_test.go",
    "src/test/java/A.java",
    "CartTests.cs",
    "a_spec.rb",
  ];
  expect([...tests, "src/contest.ts", "latest.py", "Contest.java"].filter((file) => isTestFile(file))).toEqual(tests);
});

test.each([
  ["jinja2/tests.py", "def test_odd(value):\n    return value % 2 == 1\n", false],
  ["werkzeug/test.py", "class TestResponse:\n    def close(self):\n        assert self.open\n", false],
  ["django/test/client.py", "import unittest\n\nclass Client:\n    def get(self): pass\n", false],
  ["src/openapi/spec/parser.ts", "export function parse() {}\n", false],
  [
    "polls/tests.py",
    "from django.test import TestCase\n\nclass Polls(TestCase):\n    def test_one(self): pass\n",
    true,
  ],
  ["test.py", "def test_total():\n    assert total() == 1\n", true],
  ["twisted/test/test_tcp.py", "", true],
  ["shop/tests/helpers.py", "", true],
  ["test/helpers.py", "", true],
  ["spec/support/shop.rb", "", true],
])("tells tests from libraries that are named like them: %s", (file, source, isTest) => {
  expect(isTestFile(file, source)).toBe(isTest);
});
