import { expect, test } from "vitest";
import { GraphView } from "../../../src/index/analysis/graph-view";
import { parametersOf } from "../../../src/index/analysis/source";
import { indexedProject } from "../../support/indexed";
import { filesOf } from "./projects";

const defaults = {
  includeOrphaned: false,
  includeAntiPatterns: false,
  includeFramework: false,
  confidenceThreshold: 0.6,
  recordRun: false,
  limit: 100,
  offset: 0,
};

/** Exactly the symbols whose names hold `dead` must be called orphaned. */
async function checkOrphans(text: string) {
  const project = await indexedProject(filesOf(text));
  const { findings } = await project.call("findPatterns", { ...defaults, includeOrphaned: true });
  expect(findings.map(({ symbol }) => symbol!.split(/[#.]/).at(-1)).sort()).toEqual(
    [...new Set(text.match(/\w*dead\w*/gi))].sort(),
  );
}

test("an export of the package, a route, a callback, an override, a test and a hook are not orphans", () =>
  checkOrphans(`
    --- package.json
    { "name": "sample", "exports": { ".": "./dist/index.js" } }
    --- src/index.ts
    export { offered as renamed } from "./parts";
    export * from "./client";
    import "./server";
    --- src/client.ts
    export class Client {
      send() {}
      private deadHelper() {}
    }
    --- src/parts.ts
    import { Transform } from "node:stream";
    export function offered() { return [[1].map(callback), new Upper(), new Square(), { onDone() {} }]; }
    function callback() {}
    class Upper extends Transform { _transform() {} }
    interface Shape { area(): number }
    class Square implements Shape { area() { return 1; } toString() { return ""; } }
    // Not used: deadExport.
    export function deadExport() {}
    function deadRecursive() { deadRecursive(); }
    class DeadClass { member() {} }
    --- src/server.ts
    import express from "express";
    function list() {}
    express().get("/a", list).get("/b", function named() {});
    --- app/shop/page.tsx
    export default function Page() {}
    export function generateMetadata() {}
    --- src/parts.test.ts
    test("works", () => {});
  `));

test("nor in Python is what a framework, reflection or a template reaches", () =>
  checkOrphans(`
    --- pyproject.toml
    [project.scripts]
    sample = "sample.cli:start"
    --- sample/__init__.py
    from .core import Engine
    --- sample/cli.py
    def start(): pass
    @app.route("/a")
    def view(): pass
    @receiver(saved)
    def on_saved(): pass
    def dead_function():
        """Unlike dead_function, the others are used."""
    --- sample/core.py
    from http.server import BaseHTTPRequestHandler
    class Engine:
        def __repr__(self): return ""
        def run(self, kind):
            return getattr(Walker(), "visit_" + kind), Handler
        def _dead_method(self): pass
    class Walker:
        def visit_name(self): pass
        def shown(self): pass
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self): pass
    --- templates/a.html
    {{ walker.shown() }}
    --- tests/test_core.py
    def test_nothing(): pass
  `));

test("anti-patterns have a place, a severity and a message", async () => {
  const project = await indexedProject({
    "a.ts": `import "./b";\nfunction wide(a, b, c, d, e, f: Map<string, number>, g, h) {\n${"if (a) b();\n".repeat(25)}try { a(); } catch {}\n}`,
    "c.ts": `import type {\n  D,\n} from "./d";`,
    "d.ts": `import "./c";\nexport type D = 1;`,
    "b.ts": `import "./a";\ntry { go(); } catch { /* It may be gone already. */ }`,
  });
  const { findings } = await project.call("findPatterns", { ...defaults, includeAntiPatterns: true });
  expect(findings.map(({ path, line, severity, message }) => `${path}:${line} ${severity} ${message}`).sort()).toEqual([
    "a.ts:1 low Import cycle among 2 files: a.ts → b.ts → a.ts",
    "a.ts:2 low wide has a cyclomatic complexity of 27 (limit 20)",
    "a.ts:2 low wide takes 8 parameters (limit 7)",
    "a.ts:28 low Every error is caught and dropped",
  ]);
});

test("test_impact follows fixtures and untyped calls, and leaves other tests out", async () => {
  const project = await indexedProject(
    filesOf(`
      --- shop.py
      def audit(): pass
      def connect(): pass
      class Cart:
          def empty(self): audit()
      --- tests/conftest.py
      import pytest
      from shop import connect
      @pytest.fixture(name="database")
      def _database(): return connect()
      --- tests/test_shop.py
      def test_database(database): pass
      def test_cart(cart): cart.empty()
      def test_other(): pass
    `),
  );
  for (const [target, symbol] of Object.entries({ connect: "test_database", audit: "test_cart" })) {
    const { items } = await project.call("analyzeCode", {
      mode: "test_impact",
      target,
      depth: 3,
      limit: 20,
      offset: 0,
    });
    expect(items).toMatchObject([{ symbol }]);
  }
});

test("test_quality is not misled by a test's title or its variables", async () => {
  const project = await indexedProject({
    "a.test.ts": `test("the cart is empty", () => {\n  const expected = [];\n});\nfit("alone", () => expect(f()).toBe(1));\n`,
    "test_model.py": "def test_fit(model):\n    fit = model.fit()\n    assert fit\n",
  });
  const { items } = await project.call("analyzeCode", { mode: "test_quality", depth: 3, limit: 20, offset: 0 });
  expect(items.map(({ path, line, detail }) => `${path}:${line} ${detail}`)).toEqual([
    "a.test.ts:4 high: is marked only, so the other tests of its file do not run",
    "a.test.ts:1 medium: asserts nothing",
  ]);
});

test.each([
  ["a.py", `def join(items, sep=", ", end=')', tail=1): pass`, ["items", `sep=", "`, "end=')'", "tail=1"]],
  [
    "a.ts",
    "function join(f: (a, b) => void, wide = n > 1, m: Map<K, V>) {}",
    ["f: (a, b) => void", "wide = n > 1", "m: Map<K, V>"],
  ],
  [
    "a.rs",
    "fn join<'a>(f: impl Fn(u8) -> u8, a: &'a str, b: &'a str) {}",
    ["f: impl Fn(u8) -> u8", "a: &'a str", "b: &'a str"],
  ],
])("the parameters in %s are told apart", async (path, source, expected) => {
  const view = new GraphView(await indexedProject({ [path]: source }));
  expect(parametersOf(view.definitionsIn(path)[0]!)).toEqual(expected);
});
