import { rmSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openCore, startCore, type TestCore } from "../../support/core";
import { git, initRepository } from "../../support/folders";

const files = {
  "src/price.ts":
    "/** Adds prices up. */\nexport function total(prices: number[]) {\n  return round(prices[0]);\n}\nfunction round(n: number) {\n  return n;\n}\n",
  "src/store.ts": `export interface Store { save(): void }
export class DiskStore implements Store {
  constructor() { prepare(); }
  save() { flush(); }
}
function flush() {}
function prepare() {}
export function open() { return new DiskStore(); }
export function persist(store: Store) { store.save(); }
`,
  "src/cart.ts": `import { total } from "./price";
export class Cart {
  log = new Set<string>();
  addItem(name: string) { this.log.add(name); }
  add(name: string) { this.log.add(name); }
  sum() { return total([1]); }
}
export function checkout(cart: Cart) { return cart.sum(); }
export function guess(x) { x.addItem("a"); }
`,
  "src/cart.test.ts": `import { Cart, checkout } from "./cart";
describe("cart", () => {
  let cart: Cart;
  beforeEach(() => { cart = new Cart(); });
  it("checks out", () => { checkout(cart); });
  it("is empty at first", () => {});
});
`,
  "loop/a.ts": 'import { pong } from "./b";\nexport function ping() { pong(); }\nexport function twin() {}',
  "loop/b.ts":
    'import { ping } from "./a";\nimport "left-pad";\nexport function pong() { ping(); }\nexport function twin() {}',
  "README.md": "# Shop\n\n## Install\n\nRun it.\n",
  "資料/größe.ts": 'const face = "😀😀"; export function größe() {\n  return face;\n}\n',
  ".env": "TOKEN=prices",
};

describe("on one project", () => {
  let app: TestCore;
  const text = async (tool: string, args: object) => (await app.call(tool, args)).text;
  beforeAll(async () => void (app = await startCore({ files, env: { CODEBUDDY_EMBEDDINGS: "off" } })));
  afterAll(() => app.close());

  test("find_symbol gives a function's source with its doc comment", async () => {
    expect(await text("find_symbol", { symbol: "total" })).toContain(
      "total (Function) src/price.ts:2-4\n1\t/** Adds prices up. */\n2\texport function total",
    );
  });

  test.each(["src/cart.ts", "README.md", "src/cart.test.ts"])(
    "every line of the outline of %s can be passed back",
    async (relativePath) => {
      const { items } = (await app.call("find_symbol", { relativePath })).data.matches[0].outline;
      expect(items.length).toBeGreaterThan(1);
      for (const { symbolId, startLine } of items) {
        const { data } = await app.call("find_symbol", { symbol: `${relativePath}:${symbolId}`, exact: true });
        expect(data.matches).toMatchObject([{ symbolId, startLine }]);
      }
    },
  );

  test("a test comes with its suite's setup and without its siblings", async () => {
    const answer = await text("find_symbol", { symbol: "checks out" });
    expect(answer).toContain("beforeEach");
    expect(answer).not.toContain("is empty at first");
  });

  test("a part of a name matches unless exact is asked for", async () => {
    expect((await app.call("find_symbol", { symbol: "heckou" })).data.matches).toMatchObject([
      { name: "checkout", exact: false },
    ]);
    expect(await app.call("find_symbol", { symbol: "chekout", exact: true })).toMatchObject({
      isError: true,
      text: expect.stringContaining("Did you mean checkout"),
    });
  });

  test("names and ranges are exact after an emoji, in a file with a non-ASCII path", async () => {
    const { data } = await app.call("find_symbol", { symbol: "größe" });
    expect(data.matches).toMatchObject([{ name: "größe", path: "資料/größe.ts", startLine: 1, endLine: 3 }]);
  });

  test("rerank orders the matches, and refuses an unknown preset", async () => {
    expect((await app.call("find_symbol", { symbol: "twin", rerank: "decomposition" })).data.matches).toHaveLength(2);
    expect((await app.call("find_symbol", { symbol: "twin", rerank: "fastest" })).isError).toBe(true);
  });

  test("trace_path gives each caller with its place, expression and evidence", async () => {
    const { data } = await app.call("trace_path", { function_name: "total", direction: "inbound", depth: 2 });
    expect(data.callers).toMatchObject([
      { symbolId: "Cart#sum", path: "src/cart.ts", line: 6, expression: "total([1])", tier: "import_based", depth: 1 },
      { symbolId: "checkout", expression: "cart.sum()", depth: 2 },
    ]);
  });

  test("a namesake outside the project is no caller, and a match by name alone is only a possible one", async () => {
    expect((await app.call("trace_path", { function_name: "Cart#add" })).data).toMatchObject({
      callers: [],
      callees: [],
    });
    const { data } = await app.call("trace_path", { function_name: "Cart.addItem", direction: "inbound" });
    expect(data).toMatchObject({ total: 0, possibleCallers: [{ symbolId: "guess", tier: "inferred" }] });
  });

  test("an ambiguous name lists references that settle it", async () => {
    expect(await text("trace_path", { function_name: "twin" })).toContain("loop/b.ts:twin");
    expect((await app.call("trace_path", { function_name: "loop/b.ts:twin" })).isError).toBeFalsy();
  });

  test("trace_path finds the chain between two symbols, through a constructor too", async () => {
    const chains = async (function_name: string, to: string) =>
      (await app.call("trace_path", { function_name, to })).data.paths.map((hops: any[]) =>
        hops.map((hop) => hop.name),
      );
    expect(await chains("checkout", "round")).toEqual([["sum", "total", "round"]]);
    expect(await chains("open", "prepare")).toEqual([["DiskStore", "prepare"]]);
    expect(await chains("round", "checkout")).toEqual([]);
  });

  test("impact names the tests to run, however far away they are", async () => {
    const { data } = await app.call("impact", { symbol: "round", depth: 1 });
    expect(data).toMatchObject({ total: 1, deeper: true, tests: [{ name: "checks out", path: "src/cart.test.ts" }] });
  });

  test("impact follows an interface to its users, and says so", async () => {
    const answer = await text("impact", { symbol: "flush" });
    expect(answer).toMatch(/persist src\/store.ts:9 .* through Store#save/);
    expect(answer).toContain("Overrides and interfaces were followed");
  });

  test("find_cycles finds cycles of files and of functions", async () => {
    expect((await app.call("find_cycles", { scope: "file" })).data.cycles).toMatchObject([
      { members: ["loop/a.ts", "loop/b.ts"], length: 2 },
    ]);
    expect(await text("find_cycles", { scope: "method" })).toContain(
      "loop/a.ts:ping -> loop/b.ts:pong -> loop/a.ts:ping",
    );
    expect((await app.call("find_cycles", { scope: "file", pathPattern: "src/**" })).data.total).toBe(0);
  });

  test("search_graph filters by label, name and degree, and pages", async () => {
    const names = async (args: object) =>
      (await app.call("search_graph", args)).data.results.map((hit: any) => hit.name);
    expect(await names({ label: "Function", name_pattern: "^p[io]" })).toEqual(["ping", "pong"]);
    expect(await names({ label: "Function", file_pattern: "loop/**", max_degree: 0 })).toEqual(["twin", "twin"]);
    expect((await names({ query: "adds prices" }))[0]).toBe("total");
    expect(await names({ semantic_query: ["adds", "prices"], label: "Function" })).toContain("total");
    expect((await app.call("search_graph", { label: "Method", limit: 2 })).data).toMatchObject({
      total: 6,
      has_more: true,
    });
    expect(await text("search_graph", { label: "Funtion" })).toContain("Did you mean Function");
  });

  test("search_code groups matches by symbol and reads no secret", async () => {
    const { data } = await app.call("search_code", { query: "PRICES" });
    expect(data.results).toMatchObject([
      { symbolId: "total", matchCount: 2 },
      { label: "File", path: "src/price.ts" },
    ]);
    expect(await text("search_code", { query: "(", regex: true })).toContain("regex=false");
  });

  test("query_graph runs Cypher, and lists imports both ways", async () => {
    expect(await text("query_graph", { query: "MATCH (a)-[:IMPLEMENTS]->(b) RETURN a.name, b.name" })).toContain(
      "DiskStore | Store",
    );
    expect(
      (await app.call("query_graph", { operation: "imported_by", filePath: "src/price.ts" })).data.results,
    ).toMatchObject([{ path: "src/cart.ts" }]);
    expect((await app.call("query_graph", { operation: "imports_of", filePath: "loop/b.ts" })).data).toMatchObject({
      results: [{ path: "loop/a.ts" }],
      external: ["left-pad"],
    });
    expect(await text("query_graph", { query: "RETURN 1", filePath: "a" })).toContain(
      "filePath does not go with query",
    );
  });

  test("get_graph_schema counts what Cypher counts", async () => {
    const { edgeTypes } = (await app.call("get_graph_schema")).data;
    const { rows } = (await app.call("query_graph", { query: "MATCH ()-[:CALLS]->() RETURN count(*)" })).data;
    expect(edgeTypes.find((edge: any) => edge.type === "CALLS").count).toBe(rows[0][0]);
  });

  test("ast_edit refuses to delete what still has callers, and the graph follows its edits", async () => {
    const edit = { filePath: "src/price.ts", nodeType: "function", nodeName: "total" };
    expect(await app.call("ast_edit", { ...edit, operation: "delete" })).toMatchObject({
      isError: true,
      text: expect.stringContaining("src/cart.ts"),
    });
    await app.call("ast_edit", { ...edit, newBody: "return 0;" });
    expect((await app.call("trace_path", { function_name: "round" })).data.callers).toEqual([]);
  });
});

test("detect_changes maps a branch's diff to symbols and their dependents", { tags: "integration" }, async () => {
  const app = await openCore({ files, env: { CODEBUDDY_EMBEDDINGS: "off" } });
  expect((await app.call("detect_changes")).text).toContain("not in a git repository");
  initRepository(app.root);
  expect((await app.call("detect_changes")).text).toContain("No changes against main");
  git(app.root, "checkout", "-qb", "work");
  app.write({ "src/price.ts": files["src/price.ts"].replace("return n;", "return n + 1;") });
  git(app.root, "commit", "-qam", "Round up");
  app.write({ "src/new file.ts": "export function fresh() {}\n", ".env": "TOKEN=other" });
  rmSync(path.join(app.root, "README.md"));
  const { data } = await app.call("detect_changes");
  expect(data.changes).toMatchObject([
    { path: "README.md", status: "deleted" },
    { path: "src/new file.ts", symbols: [{ name: "fresh" }] },
    { path: "src/price.ts", symbols: [{ name: "round" }] },
  ]);
  expect(data.impacted).toMatchObject([
    { symbolId: "total", hop: 1 },
    { symbolId: "Cart#sum", hop: 2 },
  ]);
  expect((await app.call("detect_changes", { since: "HEAD" })).data.changed_files).not.toContain("src/price.ts");
  expect((await app.call("detect_changes", { base_branch: "--output=x" })).text).toContain("no branch or commit");
});

test(
  "detect_changes lists what still uses a deleted symbol, and nothing that was mended or only shares its name",
  { tags: "integration" },
  async () => {
    const before = {
      "price.ts":
        "export function total() {}\nexport function moved() {}\nexport function own() {\n  return total();\n}\n",
      "index.ts": 'export { total as sum } from "./price";\n',
      "cart.ts": 'import { sum } from "./index";\nexport function checkout() {\n  sum();\n}\n',
      "cart.test.ts": 'import { checkout } from "./cart";\nit("checks out", () => checkout());\n',
      "mended.ts": 'import { total } from "./price";\nexport function mended() { total(); }\n',
      "unused.ts": 'import { total } from "./price";\n',
      "follower.ts": 'import { moved } from "./price";\nexport function follows() { moved(); }\n',
      "namesake.ts": "function total() {}\nexport function other(x) { total(); x.total(); }\n",
      "store.py":
        "class Store:\n    def save(self): ...\n    def close(self):\n        self.save()\n\ndef loose(x):\n    x.save()\n",
      "app.py": "from store import Store\nimport old\n\ndef run():\n    Store().save()\n    old.helper()\n",
      "old.py": "def helper(): ...\n",
      "notes.txt": "total\n",
    };
    const app = await openCore({ files: before, env: { CODEBUDDY_EMBEDDINGS: "off" } });
    initRepository(app.root);
    app.write({
      "price.ts": 'export { moved } from "./home";\nexport function own() {\n  return total();\n}\n',
      "home.ts": "export function moved() {}\n",
      "index.ts": "export {};\n",
      "mended.ts": "export function mended() {}\n",
      "late.ts": 'export { total } from "./price";\n',
      "store.py": before["store.py"].replace("    def save(self): ...\n", ""),
    });
    for (const name of ["old.py", "notes.txt"]) rmSync(path.join(app.root, name));
    const { text, data } = await app.call("detect_changes");
    expect(text.split("\n").filter((line) => line.includes("is gone"))).toEqual([
      "old.py is gone, but still used by (top level) app.py:2.",
      "store.py:Store#save is gone, but still used by run app.py:5, Store#close store.py:3.",
      "old.py:helper is gone, but still used by run app.py:6.",
      "price.ts:total is gone, but still used by (top level) cart.ts:1, checkout cart.ts:3, (top level) late.ts:1, own price.ts:3, (top level) unused.ts:1.",
    ]);
    expect(data.impacted).toContainEqual(expect.objectContaining({ symbolId: "checkout", hop: 1, line: 3 }));
    expect(data.tests).toMatchObject([{ name: "checks out" }]);
    expect((await app.call("review_changes")).text).toContain("was removed from store.py");

    git(app.root, "add", "-A");
    git(app.root, "commit", "-qm", "Delete");
    git(app.root, "rm", "-q", "cart.ts");
    expect((await app.call("detect_changes")).data).toMatchObject({
      deleted: [{ symbolId: "checkout" }, { symbolId: "cart.ts" }],
      tests: [{ name: "checks out" }],
    });
  },
);

test("trace_path and impact mark the calls that traces confirm or add, in a rebuilt index too", async () => {
  const app = await openCore({
    files: {
      "bus.ts": `export function handle() {}
export function direct() { const done = handle(); }
export function untraced() { handle(); }
export function dispatch(table, name) { table[name](); }
`,
    },
    env: { CODEBUDDY_EMBEDDINGS: "off" },
  });
  const traces = ["direct", "dispatch"].map((caller) => ({ caller, callee: "handle" }));
  expect((await app.call("ingest_traces", { traces })).data).toMatchObject({ confirmed: 1, added: 1 });
  const marked = async (tool: string, args: object) =>
    (await app.call(tool, args)).text.match(/\w+(?=.*seen at run time)(?<=^ +(-> )?\w+)/gm);
  const inbound = { function_name: "handle", direction: "inbound" };
  expect(await marked("impact", { symbol: "handle" })).toEqual(["direct", "dispatch"]);
  expect((await app.call("trace_path", inbound)).data.callers).toMatchObject([
    { name: "direct", expression: "handle()", seenAtRunTime: true },
    { name: "untraced" },
    { name: "dispatch", seenAtRunTime: true },
  ]);
  for (const [args, names] of [
    [inbound, ["direct", "dispatch"]],
    [{ function_name: "dispatch", to: "handle", callsOnly: true }, ["handle"]],
  ] as const) {
    await app.call("clear_index");
    expect(await marked("trace_path", args)).toEqual(names);
  }
});

test("impact and trace_path cross from a route's handler to the client that calls it", async () => {
  const app = await openCore({
    files: {
      "api.py":
        'from flask import Flask\napp = Flask(__name__)\n\ndef load():\n    return []\n\n@app.get("/api/users")\ndef users():\n    return load()\n',
      "web.ts": 'export async function showUsers() { return fetch("/api/users"); }\n',
    },
    env: { CODEBUDDY_EMBEDDINGS: "off" },
  });
  const { data } = await app.call("impact", { symbol: "load" });
  expect(data.dependents).toMatchObject([{ name: "users" }, { name: "showUsers", type: "DATA_FLOWS" }]);
  expect(data.routes).toMatchObject([{ name: "GET /api/users" }]);
  expect((await app.call("trace_path", { function_name: "users", direction: "inbound" })).data.callers).toMatchObject([
    { name: "showUsers" },
  ]);
});
