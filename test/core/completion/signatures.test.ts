import { expect, test } from "vitest";
import { writeFiles, type Files } from "../../support/folders";
import { indexedProject } from "../../support/indexed";

const cursorIn = (path: string, text: string) => {
  const [before, after] = text.split("‸") as [string, string];
  return { path, before, after };
};
const textOf = (outlines: { signature: string; members: string[] }[]) =>
  outlines.flatMap(({ signature, members }) => [signature, ...members]).join("\n");

const ts = {
  "base.ts": "export class Base { clear(): void { hidden(); } }",
  "cart.ts": `import { Base } from "./base";
export class Cart extends Base { items: string[] = []; add(sku: string, count: number): void { hidden(); } }
export function open(): Cart { return new Cart(); }
export function unused(a: number) {}`,
};
const py = { "cart.py": "class Cart:\n    def add(self, sku, count):\n        hidden()\n" };

test.each<[string, Files, string, string, string[]]>([
  [
    "an inferred type and its base",
    ts,
    "use.ts",
    'import { open } from "./cart";\nfunction f() {\n  const c = open();\n  c.‸\n}',
    ["add(sku: string, count: number): void", "clear(): void", "items"],
  ],
  ["a call's result", ts, "use.ts", 'import { open } from "./cart";\nconsole.log(open().‸);', ["add(sku"]],
  ["a module", ts, "use.ts", 'import * as carts from "./cart";\ncarts.‸', ["unused(a: number)"]],
  [
    "a half-written condition",
    py,
    "use.py",
    "from cart import Cart\ndef f(c: Cart):\n    if c.‸\n    return 1\n",
    ["def add(self, sku, count)"],
  ],
  [
    "methods in another file of the package",
    {
      "go.mod": "module shop",
      "cart.go": "package shop\ntype Cart struct { Total int }",
      "add.go": "package shop\nfunc (c *Cart) Add(sku string) { hidden() }",
    },
    "use.go",
    "package shop\nfunc f(c *Cart) {\n\tc.‸\n}",
    ["Add(sku string)", "Total"],
  ],
  [
    "a class of the same package",
    { "Cart.java": "package shop; class Cart { void add(String sku) { hidden(); } }" },
    "Use.java",
    "package shop;\nclass Use {\n  void f(Cart c) {\n    c.‸\n  }\n}",
    ["void add(String sku)"],
  ],
  [
    "an impl block",
    { "src/lib.rs": "mod usage;\npub struct Cart;\nimpl Cart { pub fn add(&self, sku: &str) { hidden() } }" },
    "src/usage.rs",
    "use crate::Cart;\nfn f(c: Cart) {\n    let x = c.‸\n}",
    ["fn add(&self, sku: &str)"],
  ],
])("the receiver's members, in text that was never saved: %s", async (_, files, path, text, wanted) => {
  const project = await indexedProject(files);
  const found = textOf(await project.call("signaturesOfReceiver", cursorIn(path, text)));
  for (const signature of wanted) expect(found).toContain(signature);
  expect(found).not.toContain("hidden");
});

test("what is in scope follows the draft's imports and other files' changes, and the graph stays as it is", async () => {
  const project = await indexedProject({ ...ts, "use.ts": "" });
  const cursor = cursorIn("use.ts", 'import { open } from "./cart";\nfunction own(x: number) {}\n‸');
  expect(textOf(await project.call("signaturesInScope", cursor))).toMatch(/^.*open\(\): Cart\n.*own\(x: number\)$/);
  expect((await project.call("lookup", { symbol: "own" })).kind).toBe("absent");
  writeFiles(project.root, { "cart.ts": "export function open(id: string) {}" });
  expect(textOf(await project.call("signaturesInScope", cursor))).toContain("open(id: string)");
});
