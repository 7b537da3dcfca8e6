import { closeSync, openSync, readdirSync, statSync, symlinkSync, writeFileSync, writeSync } from "node:fs";
import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test, vi } from "vitest";
import type { IndexClient } from "../../../src/index/process/index-client";
import { graphFileIn, indexFolderOf } from "../../../src/index/graph/store/location";
import { initRepository, tempFolder, writeFiles } from "../../support/folders";
import { indexedProject, openIndexed } from "../../support/indexed";
import { caller, callersOf, open, patiently, shop, watch } from "./support";

test("binary, minified and oversized files among 20,000 are skipped and listed, outside the caller's process and within bounded memory", async () => {
  const many = Object.fromEntries(
    Array.from({ length: 20_000 }, (_, at) => [`m/${at % 40}/f${at}.js`, `export function f${at}() {}`]),
  );
  const app = await open({
    // An index process that needed more than this would end, and the call would fail.
    env: { NODE_OPTIONS: "--max-old-space-size=256" },
    files: {
      ...many,
      "bundle.js": "function a(){};".repeat(200_000),
      "small-bundle.js": "function a(){};".repeat(2000),
      "data.ts": `export const logo = "${"A".repeat(9000)}";`,
      "clip.ts": new Uint8Array([71, 0, 1, 0]),
    },
  });
  const { data } = await app.call("index_codebase");
  expect(data).toMatchObject({ parsedFiles: 20_001, failed: [] });
  expect((app.core.index as IndexClient).pid).not.toBe(process.pid);
  expect(data.skipped).toEqual([
    { path: "bundle.js", reason: expect.stringContaining("the limit is 1024 KB") },
    { path: "clip.ts", reason: "binary" },
    { path: "small-bundle.js", reason: "minified" },
  ]);
});

test("a folder with too many files is refused with the way out", async () => {
  const app = await open({ files: shop, settings: { "index.maxFiles": 1 } });
  expect(await app.call("find_symbol", { symbol: "total" })).toMatchObject({
    isError: true,
    text: expect.stringContaining(".codebuddyignore"),
  });
});

test("a project whose first file is its manifest has that package", async () => {
  const project = await indexedProject({ "package.json": '{ "name": "shop" }', ...shop });
  const query = "MATCH (:Project)-[:CONTAINS_PACKAGE]->(p) RETURN p.name";
  expect((await project.call("cypher", { query, limit: 9, offset: 0 })).rows).toEqual([["shop"]]);
});

test("links are not followed, so each file is indexed once and none from outside", async () => {
  const root = tempFolder({ "a/one.ts": "export function one() {}" });
  symlinkSync("..", path.join(root, "a/up"), "dir");
  symlinkSync("nowhere.ts", path.join(root, "dangling.ts"));
  symlinkSync(path.join(tempFolder(shop), "src/price.ts"), path.join(root, "outside.ts"));
  expect([...(await indexedProject(root)).updates.files.keys()]).toEqual(["a/one.ts"]);
});

test("coverage gives the lines that did not parse, and why a file is left out", async () => {
  const project = await indexedProject({
    ...shop,
    "broken.py": "def good():\n    pass\n\ndef bad(:\n    pass\n\ndef after():\n    good()\n",
    ".gitignore": "dist/",
    ".codebuddyignore": "private.ts",
    ...Object.fromEntries(
      ["dist/out.js", "private.ts", ".env", "node_modules/x/index.js", "env/pyvenv.cfg", "env/x.py"].map((name) => [
        name,
        "x",
      ]),
    ),
  });
  expect((await project.call("lookup", { symbol: "after" })).kind).toBe("found");
  const excluded = ["dist/out.js", "private.ts", ".env", "node_modules/x/index.js", "env/x.py"];
  const { paths, scopes } = await project.call("coverage", {
    paths: ["broken.py", "src/cart.ts", "none.ts", ...excluded],
    scopes: ["src"],
  });
  expect(paths).toMatchObject([
    { status: "partial", ranges: [[4, 4]] },
    { status: "no_recorded_issue" },
    { status: "unknown" },
    ...excluded.map(() => ({ status: "excluded" })),
  ]);
  expect(scopes).toEqual([{ path: "src", counts: { no_recorded_issue: 2 }, issues: [] }]);
});

test("a file is read the same however it was saved", async () => {
  const source = "// é\nexport function one() {\n  return 1;\n}\n";
  const project = await indexedProject({
    "crlf.ts": `\uFEFF${source.replaceAll("\n", "\r\n")}`,
    "cr.ts": source.replaceAll("\n", "\r"),
    "wide.ts": Buffer.from(`\uFEFF${source}`, "utf16le"),
    "latin.ts": Buffer.from(source, "latin1"),
    "empty.ts": "",
  });
  const found = await project.call("findSymbol", { symbol: "one", limit: 9, offset: 0 });
  expect(found).toMatchObject({ matches: Array(4).fill({ startLine: 2, endLine: 4 }) });
});

test("calls resolve through an inherited tsconfig path, a renaming barrel and a workspace package", async () => {
  const project = await indexedProject({
    "package.json": '{ "name": "shop", "workspaces": ["packages/*"] }',
    "tsconfig.base.json": '{ "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }',
    "app/tsconfig.json": '{ "extends": "../tsconfig.base.json" }',
    "lib/price.ts": "export function total() {}",
    "lib/barrel.ts": 'export { total as sum } from "./price";',
    "packages/tax/package.json": '{ "name": "@shop/tax", "main": "index.ts" }',
    "packages/tax/index.ts": "export function tax() {}",
    "app/main.ts": 'import { sum } from "@lib/barrel";\nimport { tax } from "@shop/tax";\nsum();\ntax();',
  });
  expect(await project.call("exportCalls", {})).toMatchObject([
    { targetFile: "lib/price.ts" },
    { targetFile: "packages/tax/index.ts" },
  ]);
});

test("two windows share one index, and when one's process dies the other goes on writing", async () => {
  const first = await open({ files: shop });
  const second = await open({ root: first.root, home: first.home });
  await Promise.all([watch(first), watch(second)]);
  first.write({ "src/order.ts": caller("order") });
  expect(await Promise.all([callersOf(first), callersOf(second)])).toEqual(Array(2).fill(["checkout", "order"]));

  first.write(
    Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`more/f${at}.ts`, `export function f${at}() {}`])),
  );
  const killed = new Promise<void>((resolve) => {
    const listener = first.core.index.onProgress(({ progress }) => {
      if (progress?.step !== "parsing") return;
      void listener.dispose();
      process.kill(first.core.index.pid!, "SIGKILL");
      resolve();
    });
  });
  await Promise.all([killed, first.call("index_codebase", { forceReindex: true })]);
  first.write({ "src/order.ts": caller("later") });
  expect(await callersOf(second)).toEqual(["checkout", "later"]);
  expect(await callersOf(first)).toEqual(["checkout", "later"]);
  expect((await second.call("index_status", { integrity: true })).data).toMatchObject({
    integrity: "ok",
    parsedFiles: 303,
  });
});

test("while another process writes, a query answers within its budget and flags what is stale", async () => {
  const app = await open({ files: shop, settings: { "index.refreshBudgetMs": 50 } });
  await app.call("index_codebase");
  const writer = new DatabaseSync(graphFileIn(indexFolderOf(app.home, app.root)), { timeout: 60_000 });
  writer.exec("BEGIN IMMEDIATE");
  app.write({ "src/cart.ts": caller("renamed") });
  expect((await app.call("find_symbol", { symbol: "checkout" })).data).toMatchObject({
    matches: [{ stale: true }],
    freshness: { mode: "refresh_running" },
  });
  writer.close();
  await vi.waitFor(async () => expect(await callersOf(app)).toEqual(["renamed"]), patiently);
});

test("a process that keeps crashing is restarted a few times, its cause is shown, and text search works", async () => {
  const folder = tempFolder({
    "crash.cjs": 'require("fs").writeFileSync(`${__dirname}/${process.pid}`, ""); throw new Error("out of luck");',
  });
  const app = await open({
    files: shop,
    env: { NODE_OPTIONS: `--require ${JSON.stringify(path.join(folder, "crash.cjs"))}` },
  });
  for (let attempt = 0; attempt < 5; attempt++) {
    expect(await app.call("find_symbol", { symbol: `total${attempt}` })).toMatchObject({
      isError: true,
      text: expect.stringContaining("out of luck"),
    });
  }
  expect(readdirSync(folder)).toHaveLength(1 + 3);
  expect((await app.call("index_status")).data.status).toBe("unavailable");
  expect((await app.call("ripgrep_search", { pattern: "checkout" })).text).toContain("src/cart.ts");
  writeFiles(folder, { "crash.cjs": "" });
  expect((await app.call("index_codebase")).data.parsedFiles).toBe(2);
});

test.each<[string, (file: string) => void]>([
  ["overwritten", (file) => writeFileSync(file, "not a database".repeat(100))],
  ["emptied", (file) => writeFileSync(file, "")],
  [
    "damaged past its first page",
    (file) => {
      const descriptor = openSync(file, "r+");
      writeSync(descriptor, Buffer.alloc(statSync(file).size - 8192, 7), { position: 8192 });
      closeSync(descriptor);
    },
  ],
  [
    "written by another release",
    (file) => {
      const db = new DatabaseSync(file);
      db.exec("PRAGMA user_version = 999");
      db.close();
    },
  ],
])("an index that was %s is built again", async (_, damage) => {
  const [root, home] = [tempFolder(shop), tempFolder()];
  await (await openIndexed(root, { dataHome: home })).dispose();
  damage(graphFileIn(indexFolderOf(home, root)));
  expect((await (await open({ root, home })).call("find_symbol", { symbol: "total" })).data.matches).toHaveLength(1);
});

test("on a full disk the last graph still answers, and the index catches up once there is room", async () => {
  const project = await indexedProject(shop);
  project.database.writer.exec("PRAGMA max_page_count = 1");
  writeFiles(project.root, {
    "src/big.ts": Array.from({ length: 2000 }, (_, at) => `export function big${at}() {}`).join("\n"),
  });
  expect((await project.call("lookup", { symbol: "total" })).kind).toBe("found");
  expect(await project.call("status", {})).toMatchObject({
    status: "stale_indexing",
    failure: expect.stringContaining("full"),
  });
  project.database.writer.exec("PRAGMA max_page_count = 1000000");
  expect((await project.call("lookup", { symbol: "big7" })).kind).toBe("found");
});

test("roots with the same file are told apart, under an ignored dot folder too", { tags: "integration" }, async () => {
  const outer = initRepository(tempFolder({ ".gitignore": ".work/" }));
  const source = (name: string) => `export function main() {}\nexport function ${name}() { main(); }`;
  writeFiles(outer, { ".work/web/src/app.ts": source("render"), "api/src/app.ts": source("serve") });
  const folders = [".work/web", "api"].map((folder) => ({
    name: path.basename(folder),
    path: path.join(outer, folder),
  }));
  const app = await open({ host: { folders } });
  const both = (await app.call("find_symbol", { symbol: "main" })).text;
  expect(both).toContain("web/src/app.ts:1");
  expect(both).toContain("api/src/app.ts:1");
  expect(await callersOf(app, "api/src/app.ts:main")).toEqual(["serve"]);
  expect((await app.call("find_symbol", { symbol: "serve" })).data.matches).toMatchObject([{ path: "api/src/app.ts" }]);
});
