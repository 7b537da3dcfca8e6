import path from "node:path";
import { expect, test } from "vitest";
import { runCli } from "../../support/core";
import { tempFolder, writeFiles } from "../../support/folders";
import { callersOf, env, open, shop } from "./support";

test("the command line indexes with progress, reports status and exports only resolved calls", async () => {
  const guess = {
    "src/guess.ts":
      "export class Cart { emptyTheCart() {} }\nexport function guess(x) { x.emptyTheCart(); new Cart(); }",
  };
  const place = { root: tempFolder({ ...shop, ...guess }), home: tempFolder(), env };
  expect(await runCli(["index"], place)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Parsed 3 files"),
    stderr: expect.stringContaining("parsing"),
  });
  expect(JSON.parse((await runCli(["index", "status", "--json"], place)).stdout)).toMatchObject({
    status: "completed",
    parsedFiles: 3,
  });
  const calls = (await runCli(["export", "calls"], place)).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(calls).toEqual([
    {
      file: "src/cart.ts",
      line: 3,
      name: "total",
      targetFile: "src/price.ts",
      targetLine: 1,
      tier: "import_based",
      confidence: expect.any(Number),
    },
    expect.objectContaining({ name: "Cart" }),
  ]);
  expect(await runCli(["index", "nowhere"], place)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("does not exist"),
  });
});

test("a forced reindex keeps to its scope", async () => {
  const app = await open({ files: { ...shop, "src/cart.test.ts": "", "tool.py": "def run(): pass" } });
  const parsed = async (args: object) => (await app.call("index_codebase", args)).data.parsed;
  expect((await app.call("index_status")).data.status).toBe("not_indexed");
  expect(await parsed({})).toBe(4);
  expect(await parsed({})).toBe(0);
  expect(await parsed({ forceReindex: true, testFile: "only" })).toBe(1);
  expect(await parsed({ forceReindex: true, languages: ["python"] })).toBe(1);
  expect(await parsed({ forceReindex: true, pathPattern: "src/**", testFile: "exclude", fileExtension: "ts" })).toBe(2);
  expect(await parsed({ forceReindex: true, files: ["tool.py"] })).toBe(1);
  expect(await parsed({ mode: "file", path: "src/price.ts" })).toBe(1);
  expect((await app.call("index_codebase", { mode: "post" })).data).toMatchObject({ parsed: 0, resolved: 4 });
  expect(await callersOf(app)).toEqual(["checkout"]);
  expect((await app.call("index_codebase", { extensions: ["py"] })).data.parsedFiles).toBe(1);
  expect((await app.call("index_codebase", { languages: ["python"] })).text).toContain("forceReindex=true");
  app.write({ "new.py": "def fresh(): pass" });
  expect((await app.call("index_codebase", { forceReindex: true, files: ["new.py"] })).data.parsedFiles).toBe(2);
  expect((await app.call("index_codebase", { forceReindex: true, files: ["none.py"] })).text).toContain("No indexed");
});

test("clearing an index is noticed by another window, which builds it anew", async () => {
  const app = await open({ files: shop });
  const other = await open({ root: app.root, home: app.home });
  await other.call("index_codebase");
  if (process.platform === "win32") await other.core.index.clear(app.root, new AbortController().signal);
  else expect((await app.call("clear_index")).text).toContain("Deleted");
  expect((await app.call("index_status")).data.status).toBe("not_indexed");
  expect(await callersOf(other)).toEqual(["checkout"]);
  expect((await app.call("index_status")).data.parsedFiles).toBe(2);
});

test("another project can be reached only while it is registered, with the settings it was indexed with", async () => {
  const library = tempFolder({ ...shop, "big.ts": `export function big() {}\n${"// padding\n".repeat(200)}` });
  const indexer = await open({ root: library, settings: { "index.maxFileKilobytes": 1 } });
  await indexer.call("index_codebase");
  const app = await open({ home: indexer.home, settings: {} });
  expect((await app.call("find_symbol", { symbol: "total", path: library })).outcome).toBe("denied");
  expect((await runCli(["projects", "register", "library", library], { ...app, env })).code).toBe(0);
  expect(await callersOf(app, "total", { project: "library" })).toEqual(["checkout"]);
  expect(await callersOf(app, "total", { path: path.join(library, "src") })).toEqual(["checkout"]);
  expect((await app.call("find_symbol", { symbol: "big", project: "library" })).isError).toBe(true);
  expect((await app.call("find_symbol", { symbol: "total", project: "libary" })).text).toContain(
    "Did you mean library",
  );
  expect((await app.call("register_project", { name: "library" })).text).toContain("already names");
  for (let time = 0; time < 2; time++)
    expect((await app.call("unregister_project", { name: "library" })).isError).toBeFalsy();
  expect((await app.call("find_symbol", { symbol: "total", project: "library" })).isError).toBe(true);
  expect((await indexer.call("index_status")).data.status).toBe("completed");
});

test("a registry that cannot be read is reported and never written over", async () => {
  const app = await open();
  writeFiles(app.home, { "projects.json": '{ "version": 1,\n "projects": [ oops' });
  expect((await app.call("register_project", { name: "shop" })).text).toContain("projects.json, line 2");
  expect((await app.call("list_projects")).isError).toBe(true);
});
