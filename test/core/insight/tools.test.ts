import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openCore, startCore, type TestCore } from "../../support/core";
import { tempFolder } from "../../support/folders";
import { crowd, shop } from "./shop";

describe("on a project that does not change", () => {
  let it: TestCore;
  beforeAll(
    async () =>
      void (it = await startCore({ files: { ...shop, ...crowd(60), "src/bank.ts": "export class Überweisung {}\n" } })),
  );
  afterAll(() => it.close());
  const names = async (args: object) => (await it.call("visualize", args)).data.nodes.map((node: any) => node.name);

  test("each scope draws its part of the graph", async () => {
    expect(await names({})).toEqual(expect.arrayContaining(["src/price.ts", "server/app.py"]));
    expect(await names({ scope: "module", target: "server" })).toEqual(["server/app.py", "src/checkout.ts"]);
    expect(await names({ scope: "file", target: "cart.ts" })).toEqual(expect.arrayContaining(["Cart#due", "total"]));
    expect(await names({ scope: "feature", target: "tax" })).toEqual(["taxOn", "total", "round"]);
    expect(await names({ scope: "feature", target: "Überweisung" })).toEqual(["Überweisung"]);
    expect(await names({ scope: "symbol", target: "create_order" })).toEqual(["create_order", "checkout", "payButton"]);
    expect(await names({ languages: ["Python"] })).toEqual(["server/app.py"]);
    expect(await names({ scope: "symbol", target: "create_order", relationshipTypes: ["calls"] })).toEqual([
      "create_order",
    ]);
    expect((await it.call("visualize", { scope: "symbol", target: "taxOn", depth: 1 })).text).toBe(
      "taxOn: 1 caller · 1 callee. 3 nodes, 2 links.\nsrc/price.ts\n  [1] taxOn:5 CALLS 3\n  [2] total:9 CALLS 1\n  [3] round:1",
    );
  });

  test("a cut graph says what is left out, and has no link to it", async () => {
    const { data, text } = await it.call("visualize", { scope: "symbol", target: "log", maxNodes: 11, maxLinks: 8 });
    const ids = data.nodes.map((node: any) => node.id);
    expect(data.edges.filter((edge: any) => ids.includes(edge.source) && ids.includes(edge.target))).toHaveLength(8);
    expect(text).toContain("Left out: 50 nodes and 52 links.");
  });

  test("it draws in every format", async () => {
    const draw = async (format: string) =>
      (await it.call("visualize", { scope: "symbol", target: "total", format })).text;
    expect(JSON.parse(await draw("json")).title).toBe("total");
    expect(await draw("mermaid")).toMatch(/^flowchart LR\n {2}subgraph f1\["src\/price.ts"\]/);
    expect(await draw("html")).toMatch(/^<!doctype html>.*<svg.*Cart#due.*<\/html>/s);
  });

  test.each([
    ["visualize", { scope: "file" }, 'needs "target"'],
    ["visualize", { target: "total" }, '"target" does not belong'],
    ["visualize", { scope: "symbol", target: "totl" }, /not found.*total/],
    ["visualize", { scope: "module", target: "servr" }, /No folder.*server/],
    ["visualize", { relationshipTypes: ["CALS"] }, "CALS is no relationship type"],
    ["visualize", { languages: ["cobol"] }, "no cobol files"],
    ["annotate", { symbol: "total", body: " \n" }, "cannot be empty"],
    ["annotate", { symbol: "total", body: "x".repeat(2001) }, "at most 2,000"],
    ["annotate", { symbol: "totl", body: "x" }, /not found.*total/],
    ["annotations", { limit: 201 }, "limit"],
  ])("%s names what is wrong (%#)", async (tool, args, message) => {
    const { isError, text } = await it.call(tool, args);
    expect(text).toMatch(message);
    expect(isError).toBe(true);
  });
});

test("an annotation says who wrote it, follows its symbol, and never goes to a namesake", async () => {
  const code = (name: string) => `export function ${name}(a: number) {\n  return a + 1;\n}\n`;
  const it = await openCore({ files: { "a.ts": code("next"), "other.ts": "export function next() {}\n" } });
  const listed = async () => (await it.call("annotations")).data.annotations;
  expect((await it.call("annotate", { symbol: "next", body: "x" })).text).toContain("names 2 symbols");
  await it.call("annotate", { symbol: "a.ts:next", body: "Never negative." });
  await it.call("annotate", { symbol: "other.ts:next", body: "A stub." }, { agent: "cli" });
  expect(await listed()).toMatchObject([
    { body: "A stub.", author: { class: "person", tool: "cli" } },
    { path: "a.ts", line: 1, author: { class: "agent", name: "main", tool: "chat" } },
  ]);

  it.write({ "a.ts": `\n\n${code("following")}` });
  expect((await it.call("annotations", { symbol: "following" })).text).toMatch(
    /^following a.ts:3 \(was a.ts:next\), by CodeBuddy/,
  );

  rmSync(path.join(it.root, "a.ts"));
  expect((await it.call("annotations")).text).toContain("next (gone from a.ts)");

  it.write({ "lib/moved.ts": code("next").replace("+ 1", "+ 2") });
  expect((await listed())[1]).toMatchObject({ path: "lib/moved.ts", body: "Never negative." });
});

test("among several folders each keeps its own annotations, and the first may hold another's", async () => {
  const code = "export function total() {}\n";
  const root = tempFolder({ "api/a.ts": code, "web/a.ts": code });
  const folders = ["api", "web"].map((name) => ({ name, path: path.join(root, name) }));
  const it = await openCore({ root, host: { folders } });
  await it.call("annotate", { symbol: "web/a.ts:total", body: "In cents." });
  const [stored] = JSON.parse(it.read("web/.codebuddy/annotations.json"));
  expect(stored.path).toBe("a.ts");
  const others = ["a.ts", "web/a.ts"].map((file, id) => ({ ...stored, id: String(id), path: file }));
  it.write({ "api/.codebuddy/annotations.json": JSON.stringify(others) });
  await it.core.annotations.remove(stored.id);
  expect((await it.core.annotations.list(new AbortController().signal)).annotations).toMatchObject([
    { id: "0", path: "api/a.ts", line: 1 },
    { id: "1", path: "web/a.ts", line: 1 },
  ]);
});

test("annotations of the first format are read, and a broken file is named and left alone", async () => {
  const stored = readFileSync(path.join(import.meta.dirname, "../../fixtures/stored/annotations-v1.json"), "utf8");
  const it = await openCore({ files: { "price.ts": shop["src/price.ts"], ".codebuddy/annotations.json": stored } });
  expect((await it.call("annotations", { symbol: "total" })).text).toBe(
    "total price.ts:9 (was src/old-place.ts:total), by Sam Sample [person], 2026-01-15\n  Rounds once, at the end.",
  );
  it.write({ ".codebuddy/annotations.json": `<<<<<<< HEAD\n${stored}` });
  expect((await it.call("annotate", { symbol: "total", body: "More." })).text).toContain(
    "annotations.json:1 is not JSON",
  );
  expect(it.read(".codebuddy/annotations.json")).toBe(`<<<<<<< HEAD\n${stored}`);
});
