import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { entryScript } from "../../../src/base/assets";
import { openCore, startCore, type TestCore } from "../../support/core";
import { git, initRepository, tempFolder } from "../../support/folders";

describe("code that runs with no call that names it", () => {
  const files = {
    "money.cpp": `struct Money { Money operator+(Money o) { return o; } ~Money() {} void spare() {} };
struct Fault : std::exception { const char* what() const; };
const char* Fault::what() const { return ""; }
`,
    "cash.kt": "class Cash(val cents: Int) {\n  operator fun plus(o: Cash) = o\n  fun unusedCash() = 1\n}\n",
    "lib.rs": `pub struct Coin;
impl Drop for Coin { fn drop(&mut self) {} }
impl Coin { #[inline]
  fn unused_coin(&self) {} }
#[rstest(
    case("a"),
)]
fn parses(text: &str) {}
pub extern "C" fn coin_value() {}
`,
    "euro.py": `from abc import ABC
from threading import Thread
class Base(Thread): pass
class Worker(Base):
    daemon = True
    def run(self): pass
class Euro(ABC):
    def __add__(self, other): return other
    def unused_euro(self): pass
@registry.add
def on_paid(): pass
`,
    "Job.java": `class Job implements Runnable { @Override public void run() {} private void unusedJob() {} }
class Start { public static void main(String[] given) { new Thread(new Runnable() { public void tick() {} }); } }
`,
    "sort.go": "package sort\ntype Items []int\nfunc (i Items) Less(a, b int) bool { return true }\n",
    "rank.rb": "class Rank\n  def <=>(other) = 0\nend\n",
    "plugin.ts": "export const plugin = { buildStart() {} };\n",
    "app/cart/page.tsx": "export default function CartPage() { return null; }\n",
    "Lazy.tsx": "function Lazy() { return null; }\nexport default Lazy;\n",
    "Unloaded.tsx": "export default function Unloaded() { return null; }\n",
    "Card.vue": "<template><b /></template>\n",
    "router.ts": `export const pages = [lazy(() => import("./Lazy")), { component: () => import("./Card.vue") }];\n`,
    "visitor.py": `class Visitor:
    def visit(self, node): return getattr(self, f"visit_{node.kind}")(node)
    def visit_block(self, node): pass
`,
    "test_euro.py": "def test_sum(): pass\n",
  };
  let app: TestCore;
  beforeAll(async () => void (app = await startCore({ files })));
  afterAll(() => app.close());
  const callers = async (name: string) =>
    (await app.call("trace_path", { function_name: name, direction: "inbound" })).text;

  test.each([
    ["Money#operator+", "an operator"],
    ["Money#~Money", "a destructor"],
    ["Cash#plus", "an operator"],
    ["Rank#<=>", "an operator"],
    ["Fault#what", "a library's"],
    ["Coin#drop", "a library's"],
    ["Worker#run", "a library's"],
    ["Job#run", "a library's"],
    ["tick", "a library's"],
    ["coin_value", "other programs"],
    ["Euro#__add__", "has this name"],
    ["Items#Less", "has this name"],
    ["on_paid", "marked registry.add"],
    ["Start.main", "entry point"],
    ["buildStart", "given the object"],
    ["CartPage", "where its file is"],
    ["Lazy", "imported by router.ts"],
    ["Card", "imported by router.ts"],
    ["visit_block", "visitor.py:2"],
    ["parses", "its runner"],
    ["test_sum", "its runner"],
  ])("%s is not said to have no callers", async (name, reason) => {
    expect(await callers(name)).toMatch(new RegExp(`Callers: none resolved\\.\\n.*${reason}`));
    expect((await app.call("impact", { symbol: name })).text).toContain(reason);
  });

  test.each(["spare", "unusedCash", "unused_coin", "unused_euro", "unusedJob", "Unloaded"])(
    "%s has none",
    async (name) => {
      expect(await callers(name)).toMatch(/Callers: none in the project\.$/);
    },
  );

  test("deleting it says that it may have been in use", async () => {
    const edit = { filePath: "euro.py", operation: "delete", nodeType: "method", nodeName: "run" };
    expect((await app.call("ast_edit", edit)).text).toMatch(/may have been in use.*a library's/);
  });
});

describe("uses that the graph has no edge for", () => {
  const saves = Array.from({ length: 6 }, (_, at) => `class Store${at}:\n    def save(self): pass\n`).join("");
  const files = {
    "shop.py": `${saves}class Cart:
    def __init__(self): pass
    def total(self): pass
    def by_name(self): pass
    def append(self): pass
def notify(): pass
def hidden(): pass
def dead(): pass
def make(): return Cart(), Cart()
def other(): return Cart().total()
`,
    "use.py": `from plugins.loaded import hidden
def run(store, cart):
    # dead is only in a comment
    print("the dead code")
    [].append(1)
    getattr(cart, "by_name")
    hidden()
    store.save()
`,
    "page.jinja": "<b>{{ cart.total() }} {{ notify() }}</b>\n",
    "hooks.c": "#define RUN(x) \\\n  on_start(x)\nint on_start(int x) { return x; }\n",
    "format.ts": `export function pad(a: string): string;
export function pad(a: number): string;
export function pad(a: unknown) { return String(a); }
export function show(a: any) { return pad(a); }
`,
  };
  let app: TestCore;
  beforeAll(async () => void (app = await startCore({ files })));
  afterAll(() => app.close());
  const callers = async (name: string) =>
    (await app.call("trace_path", { function_name: name, direction: "inbound" })).text;

  test("a use that is added to a file that is not parsed is found by the next question", async () => {
    const { call, write } = await openCore({ files: { "a.py": "def greet(): pass\n", "page.jinja": "<b></b>\n" } });
    const ask = async () => (await call("trace_path", { function_name: "greet", direction: "inbound" })).text;
    expect(await ask()).toContain("none in the project");
    write({ "page.jinja": "<b>{{ greet() }}</b>\n" });
    expect(await ask()).toContain("page.jinja:1 (not parsed)");
  });

  test.each([
    ["Store3#save", "use.py:8 (not resolved)"],
    ["hidden", "use.py:7 (not resolved)"],
    ["notify", "page.jinja:1 (not parsed)"],
    ["by_name", "use.py:6 (in a string)"],
    ["on_start", "hooks.c:2"],
  ])("%s is not said to have no callers", async (name, place) => {
    expect(await callers(name)).toContain(place);
    expect(await callers(name)).not.toContain("none in the project");
    expect((await app.call("impact", { symbol: name })).text).toContain(place);
    expect((await app.call("analyze_code", { mode: "callers", target: name })).text).toContain(place);
  });

  test("they are listed beside resolved callers too", async () => {
    expect(await callers("total")).toMatch(/Callers: 1 direct[^]*page\.jinja:1 \(not parsed\)/);
  });

  test.each(["dead", "append"])("%s, which nothing uses, has none", async (name) => {
    expect(await callers(name)).toMatch(/Callers: none in the project\.$/);
  });

  test("what a template uses is neither dead code nor deleted", async () => {
    const { text } = await app.call("find_patterns", { scope: "orphaned" });
    expect(text).toContain("Function other");
    expect(text).not.toContain("notify");
    const refused = await app.call("ast_edit", {
      filePath: "shop.py",
      operation: "delete",
      nodeType: "function",
      nodeName: "notify",
    });
    expect(refused.text).toContain("page.jinja:1");
    expect(readFileSync(path.join(app.root, "shop.py"), "utf8")).toContain("def notify");
  });

  test("a constructor has its class's callers, and an overloaded function is one callee", async () => {
    const counts = async (symbol: string) => (await app.core.index.call("countsOf", { symbol }, { signal })).result;
    expect(await counts("Cart#__init__")).toMatchObject({ callers: 2 });
    expect(await counts("show")).toMatchObject({ callees: 1 });
    expect((await app.call("analyze_code", { mode: "callers", target: "Cart#__init__" })).text).toContain(
      "has 2 callers",
    );
  });
});

const signal = new AbortController().signal;

describe("the impact of current changes", { tags: "integration" }, () => {
  const price = (...names: string[]) => names.map((name) => `export function ${name}() {\n  return 1;\n}\n`).join("\n");
  const files = {
    "price.ts": price("tax", "total"),
    "cart.ts": 'import { total } from "./price";\nexport function checkout() {\n  return total();\n}\n',
    "cart.test.ts": 'import { checkout } from "./cart";\ntest("checks out", () => {\n  checkout();\n});\n',
    "tax.test.ts": 'import { tax } from "./price";\ntest("taxes", () => {\n  tax();\n});\n',
  };
  let app: TestCore;
  beforeAll(async () => {
    app = await startCore({ files });
    initRepository(app.root);
  });
  afterAll(() => app.close());

  test.each([
    ["a renamed function", price("tax", "sum"), ["cart.test.ts"]],
    ["a deleted function", price("tax"), ["cart.test.ts"]],
    ["a deleted file", undefined, ["cart.test.ts", "tax.test.ts"]],
  ])("includes the users of %s", async (_, text, tests) => {
    const file = path.join(app.root, "price.ts");
    if (text) writeFileSync(file, text);
    else rmSync(file);
    expect((await app.call("analyze_code", { mode: "test_impact" })).data.summary.files).toEqual(tests);
    const question = { mode: "diff" as const, depth: 3, maxNodes: 50, expanded: [] };
    const { result: graph } = await app.core.index.call("panelGraph", question, { signal });
    expect(graph.tests.map((it) => it.path)).toEqual(tests);
    expect(graph.nodes.map(({ name }) => name)).toEqual(expect.arrayContaining(["total (deleted)", "checkout"]));
    expect(graph.notes.join()).toContain("price.ts:total is gone, but still used in cart.ts");
  });
});

test("changes are compared with the default branch, whatever its name", { tags: "integration" }, async () => {
  const root = initRepository(tempFolder({ "a.ts": "export function total() {}\n" }));
  const { call } = await openCore({ root });
  git(root, "branch", "-m", "stable");
  git(root, "checkout", "-qb", "feature");
  appendFileSync(path.join(root, "a.ts"), "total();\n");
  git(root, "commit", "-qam", "Call it");
  expect((await call("detect_changes", {})).text).toContain("1 file changed against stable");

  git(root, "branch", "main");
  git(root, "update-ref", "refs/remotes/upstream/release", "stable");
  git(root, "symbolic-ref", "refs/remotes/upstream/HEAD", "refs/remotes/upstream/release");
  expect((await call("detect_changes", {})).text).toContain("1 file changed against upstream/release");
});

test.runIf(process.platform === "linux")(
  "a parse that fails for want of memory is declared, and tried again",
  { tags: "integration" },
  () => {
    const cwd = tempFolder({
      "a.ts": 'import { b } from "./b";\nexport function a() { b(); }\n',
      "b.ts": "export function b() {}\n",
    });
    const env = { ...process.env, CODEBUDDY_HOME: tempFolder(), CODEBUDDY_EMBEDDINGS: "off" };
    const trace = [process.execPath, entryScript("cli"), "call", "trace_path", '{"function_name":"b"}'];
    const run = (limit: string) =>
      execFileSync("sh", ["-c", `ulimit -v ${limit} && exec "$@"`, "sh", ...trace], { cwd, env, encoding: "utf8" });
    run("unlimited");
    appendFileSync(path.join(cwd, "a.ts"), "\n");
    expect(run("8000000")).toMatch(
      /none resolved[^]*a\.ts:1,2 \(not parsed\)[^]*could not be read into the graph \(a\.ts: parsing failed/,
    );
    expect(run("unlimited")).toMatch(/Callers: 1 direct\n {2}a a\.ts:2 [^\n]*\nCallees/);
  },
);

test("in a large project a trace waits for bridges only if it would otherwise find no caller", async () => {
  const padding = Object.fromEntries(Array.from({ length: 3000 }, (_, at) => [`docs/${at}.md`, ""]));
  const app = await openCore({
    files: {
      ...padding,
      "api/app.py":
        'from flask import Flask\napp = Flask(__name__)\ndef load(): pass\n@app.get("/api/orders")\ndef orders(): load()\n',
      "page.ts": 'export function show() { fetch("/api/orders"); }\n',
    },
  });
  const trace = async (name: string) => (await app.call("trace_path", { function_name: name })).text;
  expect(await trace("load")).toContain("have not been derived yet");
  expect(await trace("orders")).toContain("show page.ts:1");
  expect(await trace("load")).toMatch(/show page.ts:1(?![^]*not been derived)/);
});
