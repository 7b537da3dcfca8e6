import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { projectDataFolder } from "../../../src/workspace/paths";
import { openCore, startCore, type TestCore } from "../../support/core";
import { initRepository } from "../../support/folders";
import { shop } from "./projects";

const settings = { "search.embeddings.provider": "off" };
let app: TestCore;
beforeAll(async () => void (app = await startCore({ files: shop, settings })));
afterAll(() => app.close());

async function ask(tool: string, args: object, core = app) {
  const result = await core.call(tool, args);
  expect(result.isError, result.text).toBeFalsy();
  return result;
}

describe("across languages", () => {
  test("the impact of a Python handler reaches the component that fetches it, in every tool", async () => {
    const impact = await ask("impact", { symbol: "read_order" });
    expect(impact.text).toContain("OrderPage");
    const { data } = await ask("analyze_code", { mode: "impact", target: "read_order" });
    expect(data.items.map(({ symbol }: any) => symbol)).toEqual(expect.arrayContaining(["fetchOrder", "OrderPage"]));
    expect(data.summary).toMatchObject({ dependents: impact.data.total, routes: 1 });
  });

  test("cross_language names the bridge from either end, and through calls", async () => {
    const pair = {
      bridge: "http",
      via: "GET /api/orders/{order_id}",
      from: { symbol: "fetchOrder", line: 10 },
      to: { language: "python" },
    };
    for (const [symbol, direct] of Object.entries({ read_order: true, fetchOrder: true, OrderPage: false, tax: false }))
      expect((await ask("cross_language", { symbol })).data.pairs).toMatchObject([{ ...pair, direct }]);
    expect((await ask("cross_language", { symbol: "_forgotten" })).text).toContain("No bridge");
  });

  test("the architecture stays within 6 KB, and says how to get the rest", async () => {
    expect((await ask("get_architecture_knowledge", {})).text).toMatch(
      /GET \/api\/orders\/\{order_id\} → read_order[^]*Order \(Pydantic\)/,
    );
    const routes = Array.from({ length: 600 }, (_, n) => `app.get("/größe/${n}", () => {});`).join("\n");
    const large = await openCore({ files: { "app.js": `const app = require("express")();\n${routes}` }, settings });
    const { text } = await ask("get_architecture_knowledge", {}, large);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(6000);
    expect(text).toMatch(/\d+ more: pass section="endpoints", offset=\d+[^]*## models/);
  });
});

test.each([
  ["callers", "total", "total has 3 callers."],
  ["callees", "total", "tax server/pricing.py:4"],
  ["trace", "OrderPage", "    total server/pricing.py:9"],
  ["dependencies", "server/pricing.py", "imports 0 files and 2 packages, and is imported by 2 files"],
  ["stats", "server", "server: 4 files (0 of tests)"],
  ["complexity", "server/pricing.py", "_forgotten server/pricing.py:13 (complexity 3"],
  ["test_mapping", "total", "reached by 2 tests, 2 of them directly"],
  ["test_mapping", "test_total", "total server/pricing.py:9"],
  ["test_gaps", "server", "No test reaches 2 of the 4 functions"],
  ["test_impact", "tax", "most likely to fail first: 2 by resolved calls."],
  ["test_quality", undefined, "test_runs tests/test_pricing.py:6 (medium: asserts nothing)"],
])("analyze_code %s of %s", async (mode, target, expected) => {
  expect((await ask("analyze_code", { mode, target })).text).toContain(expected);
});

describe("generate_docs", () => {
  const extras = { includeExamples: true, includeDiagrams: true, includeTests: true };

  test.each([
    { mode: "symbol", target: "total", ...extras },
    { mode: "file", target: "server/orders.py", ...extras },
    { mode: "module", target: "server", audience: "maintainer", ...extras },
    { mode: "feature", target: "loading orders", ...extras },
    { mode: "api", detail: "detailed", ...extras },
    { mode: "project", ...extras },
    { mode: "coverage" },
  ])("every claim of mode $mode has a basis and a citation that resolves", async (args) => {
    const { sections } = JSON.parse((await ask("generate_docs", { ...args, format: "json" })).text);
    expect(sections.length).toBeGreaterThan(2);
    for (const { basis, citation } of sections.flatMap(({ claims }: any) => claims)) {
      expect(["extracted", "inferred", "generated", "unknown"]).toContain(basis);
      expect(shop[citation.path]!.split("\n")[citation.line - 1]).toBeDefined();
    }
  });

  test("markup stays text, what is not documented is unknown, and the budget holds", async () => {
    const { text } = await ask("generate_docs", { mode: "symbol", target: "total" });
    expect(text).toContain("\\<b\\>Never\\</b\\> rounds. (extracted, `server/pricing.py:9`)");
    expect((await ask("generate_docs", { mode: "symbol", target: "tax" })).text).toContain("No doc comment. (unknown");
    const cut = await ask("generate_docs", { mode: "module", target: "server", maxTokens: 200 });
    expect(cut.text.length).toBeLessThanOrEqual(700);
    expect(cut.text).toContain("more: raise limit or maxTokens");
  });
});

test(
  "review_changes, scan_security and find_patterns put what they find into words",
  { tags: "integration" },
  async () => {
    const core = await openCore({ files: shop, settings });
    initRepository(core.root);
    const unused = Array.from({ length: 101 }, (_, n) => `def _unused${n}(): pass\n`).join("");
    const handler = `@app.get("/run")\ndef run(code: str):\n    return eval(code)\n`;
    core.write({ "server/main.py": `${shop["server/main.py"]}${handler}${unused}` });
    const review = async (limit: number) => (await ask("review_changes", { sections: ["tests"], limit }, core)).text;
    expect(await review(1)).toMatch(
      /^1 file against HEAD \(\w{8}\)\.\nMissing tests \(1 of 102; raise limit\):\n {2}run server\/main\.py:7: no test reaches it$/,
    );
    expect(await review(100)).toContain("Missing tests (100 of 102; name fewer files for the rest):");
    expect((await ask("scan_security", {}, core)).text).toContain(
      "[critical] server/main.py:8 Code injection: parameter code of GET /run reaches eval (CWE-94)",
    );
    expect((await ask("find_patterns", { limit: 1 }, core)).text).toMatch(
      /^\d+ findings: orphaned \d+\.\nserver\/main\.py:9 Function _unused0: [^]*FastAPI routes: 2/,
    );
  },
);

test("plan_migration orders dependencies first, and labels what is estimated or unknown", async () => {
  const { data, text } = await ask("plan_migration", { symbolName: "total", targetLanguage: "Go" });
  expect(data.steps).toMatchObject([
    { symbol: "tax", requested: false },
    { symbol: "total", requested: true },
  ]);
  expect(data.libraries).toMatchObject([
    { replacement: "encoding/json" },
    { library: "obscure_tax", basis: "unknown" },
  ]);
  expect(data.unsupported).toMatchObject([{ construct: "exceptions", line: 6 }]);
  expect(text).toMatch(/Effort \(estimated\).*Method:[^]*1 user outside this plan, such as read_order/);
});

test.each([
  ["analyze_code", { mode: "callers" }, "Mode callers needs a target"],
  ["analyze_code", { mode: "stats", depth: 2 }, "depth belongs to the modes trace and impact"],
  ["analyze_code", { mode: "callers", target: "totall" }, "not found. Did you mean total"],
  ["analyze_code", { mode: "complexity", target: "server/pricng.py" }, "Did you mean server/pricing.py"],
  ["cross_language", { symbol: "read_ordr" }, "Did you mean read_order"],
  ["find_patterns", { scope: "orphaned", includeFramework: true }, "includeFramework belongs to scope"],
  ["scan_security", { history: true, recordRun: true }, "recordRun does not go with it"],
  ["review_changes", {}, "not in a git repository"],
  ["generate_docs", { mode: "file" }, "Mode file needs a target"],
  ["generate_docs", { mode: "project", target: "server" }, "target does not belong to mode project"],
  ["generate_docs", { mode: "feature", target: "zebra" }, 'matches "zebra"'],
  ["plan_migration", { targetLanguage: "go" }, "either symbolName or symbolNames"],
  ["plan_migration", { symbolName: "total", targetLanguage: "cobol" }, "cobol is not supported"],
  ["plan_migration", { symbolNames: Array(101).fill("total"), targetLanguage: "go" }, "100"],
  ["ingest_traces", {}, "no traces to ingest"],
  [
    "ingest_traces",
    { traces: [{ caller: "total", callee: "tax" }, { caller: "total" }] },
    "Trace 2 is not a valid {caller, callee, count} pair: callee",
  ],
  ["ingest_traces", { traces: [{ name: "a span" }] }, "Trace 1 is not a valid span: spanId"],
  ["ingest_traces", { filePath: "README.md" }, "README.md is not valid JSON"],
  ["ingest_traces", { traces: [{ caller: "total", callee: "taxx" }] }, "Did you mean tax"],
])("%s names what is wrong with %j", async (tool, args, expected) => {
  expect(await app.call(tool, args)).toMatchObject({ isError: true, text: expect.stringContaining(expected) });
});

describe("what a user keeps", () => {
  const callersOf = async (target: string, core: TestCore) =>
    (await ask("analyze_code", { mode: "callers", target }, core)).data.items;

  test("traces confirm and add calls, and recorded runs are compared, across a rebuild", async () => {
    const core = await openCore({ files: { ...shop, "other.py": "def total(): pass\n" }, settings });
    expect((await core.call("analyze_code", { mode: "callers", target: "total" })).text).toMatch(
      /names 2 symbols[^]*other\.py:total/,
    );
    const attributes = (values: object) =>
      Object.entries(values).map(([key, stringValue]) => ({ key, value: { stringValue } }));
    const spans = [
      {
        spanId: "a",
        name: "GET",
        kind: 2,
        attributes: attributes({ "http.route": "/api/orders/{order_id}", "http.request.method": "GET" }),
      },
      { spanId: "b", parentSpanId: "a", name: "middleware" },
      {
        spanId: "c",
        parentSpanId: "b",
        name: "work",
        attributes: attributes({ "code.function.name": "server.pricing._forgotten" }),
      },
    ];
    core.write({ "trace.json": JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }) });
    await ask("find_patterns", { scope: "orphaned", recordRun: true }, core);
    const traces = [{ caller: "server/pricing.py:total", callee: "tax", count: 4 }];
    expect((await ask("ingest_traces", { filePath: "trace.json", traces }, core)).data).toMatchObject({
      traces_received: 4,
      confirmed: 1,
      added: 1,
    });
    await ask("clear_index", {}, core);
    expect(await callersOf("_forgotten", core)).toMatchObject([{ symbol: "read_order" }]);
    expect(await callersOf("tax", core)).toMatchObject([{ symbol: "total", runtimeCalls: 4 }]);
    await ask("find_patterns", { scope: "orphaned", recordRun: true }, core);
    expect((await ask("find_patterns", { history: true }, core)).data.runs).toMatchObject([
      { added: 0, resolved: 1 },
      {},
    ]);
  });

  test("files of format 1 open, and lines that cannot be read are passed over and kept", async () => {
    const core = await openCore({ files: shop, settings });
    const [stored, folder] = [
      path.join(import.meta.dirname, "../../fixtures/stored/analysis-1"),
      path.join(projectDataFolder(core.home, core.root), "analysis"),
    ];
    cpSync(stored, folder, { recursive: true });
    expect(await callersOf("_forgotten", core)).toMatchObject([{ symbol: "total" }]);
    await ask("scan_security", { recordRun: true }, core);
    expect((await ask("scan_security", { history: true }, core)).data.runs).toMatchObject([
      { total: 0, resolved: 1 },
      { total: 1 },
    ]);
    expect(readFileSync(path.join(folder, "runs.jsonl"), "utf8")).toContain(
      readFileSync(path.join(stored, "runs.jsonl"), "utf8"),
    );
  });
});
