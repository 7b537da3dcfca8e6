/** @module-tag integration */
import { copyFileSync, cpSync, mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { isLocked } from "../../../src/base/lock";
import { searchOf } from "../../../src/index/search/project-search";
import { projectDataFolder } from "../../../src/workspace/paths";
import { openCore, runCli, startCore, writeSettings } from "../../support/core";
import { git, initRepository, tempFolder, writeFiles } from "../../support/folders";
import { indexedProject, type TestProject } from "../../support/indexed";
import { startModelServer } from "../../support/model-server";
import { embeddingServer, names, search, shop } from "./support";

const env = { CODEBUDDY_EMBEDDINGS: "" };
const ids = ({ data }: { data?: any }) => data.results.map((hit: any) => hit.documentId);
const notes = [
  {
    id: "it's",
    text: "Restart the payment worker when the queue is stuck.",
    metadata: { team: "O'Neil's", severity: 1 },
  },
  { id: 2, text: "Rotate the signing keys each quarter, and restart nothing.", metadata: { team: "security" } },
];

test("answers with places and excerpts, and refuses bad input by name", async () => {
  const { call } = await openCore({ files: shop });
  const found = await call("search_vector_db", { query: "hash a password", limit: 1 });
  expect(found.text).toMatch(
    /^1\. src\/auth\/passwords\.py:3-4 hash_password \(function\) \[\w{12}\] matches hash, password\n {4}def hash_password/,
  );
  expect(found.text).toContain("Lexical search only. Embeddings are off");
  expect((await call("search_vector_db", { query: "cart", path: "test" })).text).not.toContain("src/cart.ts:");
  const paths = async (args: object) => [
    ...new Set(
      (await call("search_vector_db", { query: "cart password", ...args })).data.results.map((it: any) => it.path),
    ),
  ];
  expect(await paths({ path: "test", pathPattern: "*.ts" })).toEqual(["test/cart.test.ts"]);
  expect(await paths({ pathPattern: "auth" })).toEqual(["src/auth/passwords.py"]);
  expect((await call("search_vector_db", { query: "password", pathPattern: "^src/.*py$" })).text).toMatch(
    /No indexed file is in \^src.*a glob/,
  );
  expect((await call("rank_chunks", { rerank: { custom: { chunkSize: 1 } }, limit: 1 })).text).toContain("withBackoff");
  expect((await call("find_similar", { positiveCode: "hashlib.sha256(password + salt)" })).text).toMatch(
    /^1\. src\/auth/,
  );
  expect((await call("ask_codebase", { query: "How are passwords hashed?" })).text).toMatch(
    /^No model is set up[^]*hash_password/,
  );
  expect((await call("get_index_metrics")).text).toContain("not a git repository");

  const refusals: [string, object, RegExp][] = [
    ["search_vector_db", { query: "  " }, /query.*empty/],
    ["search_vector_db", { query: "x ".repeat(1_000_001) }, /at most 2,000,000 characters.*around the error/],
    ["search_vector_db", { query: "x", rerank: "hotspot" }, /Unknown rerank preset.*Did you mean hotspots/],
    ["search_vector_db", { query: "x", rerank: { custom: { chrun: 1 } } }, /Unknown rerank weight "chrun"/],
    [
      "search_vector_db",
      { query: "x", filter: { must: [{ key: "colour", match: { value: 1 } }] } },
      /Unknown filter key/,
    ],
    ["search_vector_db", { query: "x", filter: { mustnt: [] } }, /mustnt/],
    ["search_vector_db", { query: "x", modifiedAfter: "last week" }, /modifiedAfter.*date/],
    ["search_vector_db", { query: "x", collection: "nothing" }, /no collection "nothing"/],
    ["rank_chunks", { rerank: "relevance" }, /no similarity/],
    ["find_similar", { negativeCode: "x" }, /positiveCode or chunkId/],
    ["create_collection", { name: "../up" }, /letters, digits/],
    ["create_collection", { name: "typed", schema: { type: "object", required: 3 } }, /not a valid JSON Schema/],
  ];
  for (const [tool, args, message] of refusals) {
    expect(await call(tool, args)).toMatchObject({ isError: true, text: expect.stringMatching(message) });
  }
});

test("a result after the third shows only what it is", async () => {
  const code = (n: number) =>
    `/**\n * Weighs parcel ${n}.\n * In grams.\n */\nexport function weigh${n}() {\n  return 1;\n}\n`;
  const { call } = await openCore({ files: { "a.ts": [1, 2, 3, 4].map(code).join("") } });
  const [, , third, fourth] = (await call("search_vector_db", { query: "weighs parcel" })).text
    .split(/^\d\. .*\n/m)
    .slice(1);
  expect(third).toContain("return 1;");
  expect(fourth).toMatch(/^ +\* Weighs parcel \d\.\n +export function weigh\d\(\) \{\nLexical/);
});

test("each tool's default answer keeps to its budget, on real code and on the longest lines", async () => {
  const wide = (n: number) =>
    `export function chunkVectors${n}() {\n${`  // ${"chunk vector search ".repeat(12)}\n  go("${"x".repeat(300)}");\n`.repeat(4)}}\n`;
  const { call, root } = await openCore({
    files: { "wide/a.ts": Array.from({ length: 12 }, (_, n) => wide(n)).join("") },
  });
  const own = path.join(import.meta.dirname, "..", "..", "..");
  for (const folder of ["src/index/search", "test/core/search", "docs/search.md"])
    cpSync(path.join(own, folder), path.join(root, folder), { recursive: true });
  initRepository(root);
  const query = "how are the vectors of a chunk searched";
  const calls: [string, object, number][] = [
    ["search_vector_db", { query }, 7000],
    ["find_similar", { positiveCode: wide(0) }, 7000],
    ["ask_codebase", { query }, 5000],
    ["rank_chunks", { rerank: "refactoring" }, 2500],
  ];
  for (const [tool, args, budget] of calls) {
    for (const pathPattern of ["src", "test", "docs", "wide"]) {
      const { text, data } = await call(tool, { ...args, pathPattern });
      expect(data.results.length, `${tool} in ${pathPattern}`).toBeGreaterThan(2);
      expect(text.length, `${tool} in ${pathPattern}`).toBeLessThan(budget);
    }
  }
});

test("a search from the command line leaves a process that finishes the vectors", async () => {
  const server = await embeddingServer();
  const [root, home] = [
    tempFolder({ "jobs.py": Array.from({ length: 600 }, (_, i) => `def job_${i}():\n    pass\n`).join("") }),
    tempFolder(),
  ];
  writeSettings(home, server.settings());
  const held = Promise.withResolvers<void>();
  server.before = (input) => (input.length > 1 ? held.promise : undefined);
  const ask = async () =>
    (await runCli(["call", "search_vector_db", '{"query": "a job"}'], { root, home, env })).stdout;
  expect(await ask()).toContain("Vectors cover 0%");
  held.resolve();
  const patiently = { timeout: 120_000 };
  await expect.poll(() => new Set(server.texts).size, patiently).toBeGreaterThan(600);
  await expect
    .poll(() => isLocked(path.join(projectDataFolder(home, root), "background-embedding")), patiently)
    .toBe(false);
  expect(await ask()).not.toMatch(/Vectors cover|Lexical/);
});

test("another clone starts from the first one's index, and reads only what differs", async () => {
  const files = Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`m${i}.py`, `def job_${i}():\n    pass\n`]));
  const options = { dataHome: tempFolder() };
  const chunkRow = (project: TestProject) => searchOf(project).chunks.store.named("job_99")[0]!.row;
  const first = await indexedProject({ "a.py": "def walrus():\n    pass\n", ...files }, options);
  await search(first, "job");
  const second = await indexedProject({ ...files, "m7.py": "def narwhal():\n    pass\n" }, options);
  expect((await second.call("status", { history: true })).history).toMatchObject([{ parsed: 1, removed: 1 }]);
  expect([names(await search(second, "narwhal")), names(await search(second, "walrus"))]).toEqual([["narwhal"], []]);
  expect(chunkRow(second)).toBe(chunkRow(first));
  const unrelated = await indexedProject({ "m7.py": files["m7.py"]! }, options);
  expect((await unrelated.call("status", { history: true })).history).toMatchObject([{ parsed: 1, removed: 0 }]);
});

test("the vectors of deleted documents do not crowd out those that are left", async () => {
  const { call } = await openCore({ env, settings: (await embeddingServer()).settings() });
  const collection = "log";
  const gone = Array.from({ length: 120 }, (_, i) => ({ id: `d${i}`, text: `Stuck queue number${i}` }));
  await call("create_collection", { collection });
  await call("add_documents", { collection, documents: [...gone, notes[0]] });
  await call("delete_documents", { collection, ids: gone.map(({ id }) => id) });
  expect(ids(await call("search_vector_db", { collection, query: "stuck queue", mode: "semantic" }))).toEqual(["it's"]);
});

test("ask_codebase marks what a model wrote, and a citation that has no source", async () => {
  const server = await startModelServer(() => "With PBKDF2 [1], twice [1, 9].");
  onTestFinished(() => server.close());
  const { call } = await openCore({ files: shop, settings: server.settings() });
  const { text, data } = await call("ask_codebase", { query: "How are passwords hashed?" });
  expect(text).toMatch(/generated by a model[^]*PBKDF2 \[1\][^]*No source has the number \[9\][^]*1\. src\/auth/);
  expect(data.citations).toMatchObject([{ number: 1, path: "src/auth/passwords.py", startLine: 3 }]);
  expect(JSON.stringify(server.requests)).toContain("pbkdf2_hmac");
});

test("a typed collection fills in defaults, rejects a bad batch whole, and outlives the index", async () => {
  const { call } = await openCore({ files: shop, env, settings: (await embeddingServer()).settings() });
  const properties = { team: { type: "string" }, severity: { type: "integer", default: 3 } };
  await call("create_collection", { name: "Runbooks", schema: { type: "object", properties, required: ["team"] } });
  expect((await call("create_collection", { name: "runbooks" })).text).toContain("exists already");
  const collection = "Runbooks";
  const bad = [notes[0], { id: "b", text: "x" }, { id: "c", text: "y", metadata: { team: 5 } }];
  expect((await call("add_documents", { collection, documents: bad })).data.violations).toEqual([
    { documentIndex: 1, documentId: "b", field: "team", expected: "a value (required)", received: "nothing" },
    { documentIndex: 2, documentId: "c", field: "team", expected: "string", received: "5" },
  ]);
  expect((await call("add_documents", { collection, documents: notes })).text).toBe(
    "Added 2 documents to Runbooks; it holds 2.",
  );

  await call("search_vector_db", { query: "cart" });
  expect((await call("list_collections")).text).toMatch(/^Runbooks: 2 documents, typed\n.*the code of/);
  expect((await call("clear_index")).isError).toBeFalsy();
  const ask = (more = {}) => call("search_vector_db", { collection, query: "restart the stuck queue", ...more });
  expect(await ask()).toMatchObject({
    data: { mode: "hybrid", results: [{ documentId: "it's" }, { metadata: { severity: 3 } }] },
  });
  expect(ids(await ask({ filter: { must: [{ key: "team", match: { value: "O'Neil's" } }] } }))).toEqual(["it's"]);
  expect(ids(await ask({ filter: { must: [{ key: "metadata.severity", range: { gte: 2 } }] } }))).toEqual(["2"]);
  expect((await ask({ filter: { must: [{ key: "tema", match: { value: "x" } }] } })).text).toContain(
    "Did you mean team",
  );
  expect((await ask({ author: "x" })).text).toContain("author is for a project's code");
  expect((await call("get_collection_info", { collection })).text).toMatch(/2 documents[^]*Vectors: 2 of 2/);

  expect((await call("delete_documents", { collection, ids: ["it's", "gone"] })).text).toMatch(
    /Deleted 1 document.*Not found: gone/,
  );
  expect(ids(await ask())).toEqual(["2"]);
  await call("delete_collection", { collection });
  await call("create_collection", { collection });
  expect(ids(await ask())).toEqual([]);
});

test("a team shares a collection, and its vectors, through a LanceDB URI", async () => {
  const server = await embeddingServer();
  const settings = { ...server.settings(), "search.lancedbUri": pathToFileURL(tempFolder()).href };
  const [alice, bob] = [await openCore({ env, settings }), await openCore({ env, settings })];
  const collection = "runbooks";
  await alice.call("create_collection", { collection });
  await alice.call("add_documents", { collection, documents: notes });
  const query = { collection, query: "signing keys", mode: "semantic" };
  expect(ids(await bob.call("search_vector_db", query))).toEqual(["2", "it's"]);
  expect(server.texts.filter((text) => text.startsWith("Rotate"))).toHaveLength(1);
  await bob.call("delete_documents", { collection, ids: ["it's"] });
  expect(ids(await alice.call("search_vector_db", query))).toEqual(["2"]);
  await alice.call("delete_collection", { collection });
  expect((await bob.call("search_vector_db", query)).text).toContain("no collection");
});

test("without the vector library, code and documents are still found by their words", async () => {
  const hook = `import { registerHooks } from "node:module";
    registerHooks({ resolve(name, context, next) {
      if (name === "@lancedb/lancedb") throw new Error("no native binding");
      return next(name, context);
    } });`;
  const NODE_OPTIONS = `--import ${pathToFileURL(path.join(tempFolder({ "hook.mjs": hook }), "hook.mjs"))}`;
  const settings = (await embeddingServer()).settings();
  const { call } = await openCore({ files: shop, settings, env: { ...env, NODE_OPTIONS } });
  const cause = /LanceDB did not load.*no native binding/;
  const found = await call("search_vector_db", { query: "hash a password" });
  expect([found.data.results[0].name, found.text]).toEqual(["hash_password", expect.stringMatching(cause)]);
  await call("create_collection", { name: "notes" });
  expect((await call("add_documents", { name: "notes", documents: notes })).text).toMatch(cause);
  expect(ids(await call("search_vector_db", { collection: "notes", query: "signing keys" }))).toEqual(["2"]);
});

test("a kill during embedding loses no document, and the work resumes where it was", async () => {
  const server = await embeddingServer();
  const options = { root: tempFolder(), home: tempFolder(), env, settings: server.settings() };
  const first = await startCore(options);
  server.before = () => {
    if (server.texts.length < 300) return undefined;
    process.kill(first.core.index.pid!, "SIGKILL");
    server.before = undefined;
    return first.close();
  };
  const documents = Array.from({ length: 600 }, (_, i) => ({ id: `d${i}`, text: `Entry number${i}` }));
  await first.call("create_collection", { name: "log" });
  await first.call("add_documents", { name: "log", documents });
  await first.close();
  expect(server.before).toBeUndefined();

  const found = await (
    await openCore(options)
  ).call("search_vector_db", { collection: "log", query: "number599", mode: "semantic" });
  expect(found.data.coverage).toEqual({ embedded: 600, total: 600 });
  const again = server.texts.filter((text) => text.startsWith("Entry")).length - 600;
  expect(again).toBeLessThanOrEqual(64);
});

test("opens a collection as the first release stored it, and leaves a damaged one as it is", async () => {
  const { call, home } = await openCore();
  mkdirSync(path.join(home, "collections"));
  const fixture = path.join(import.meta.dirname, "../../fixtures/stored/collection-v1.sqlite");
  copyFileSync(fixture, path.join(home, "collections", "collection-runbooks.sqlite"));
  const damaged = "These bytes were a database once. ".repeat(200);
  writeFiles(home, { "collections/collection-broken.sqlite": damaged });
  const found = await call("search_vector_db", { collection: "runbooks", query: "payment" });
  expect(found.data.results).toMatchObject([
    { documentId: "stuck-queue", metadata: { team: "payments", severity: 3 } },
  ]);
  expect((await call("add_documents", { collection: "runbooks", documents: [{ text: "No team" }] })).isError).toBe(
    true,
  );
  expect((await call("list_collections")).text).toMatch(/broken: .*is damaged.*\nRunbooks: 2 documents, typed/);
  expect(readFileSync(path.join(home, "collections", "collection-broken.sqlite"), "utf8")).toBe(damaged);
});

test("a new worktree is searched at once, and embeds only what differs", async () => {
  const server = await embeddingServer();
  const options = { home: tempFolder(), env, settings: server.settings() };
  const root = initRepository(tempFolder(shop));
  await (await openCore({ ...options, root })).call("index_codebase", { embeddings: true });
  const worktree = path.join(tempFolder(), "feature");
  git(root, "worktree", "add", "-q", worktree);
  server.texts.length = 0;
  const { call, write } = await openCore({ ...options, root: worktree });
  const ask = (query: string) => call("search_vector_db", { query, mode: "semantic" });
  expect((await ask("hash password salt")).text).toMatch(/^1\. src\/auth[^]*index of the main checkout/);
  write({ "extra.py": "def walrus():\n    pass\n" });
  expect((await ask("def walrus")).text).toMatch(/^1\. extra\.py/);
  expect(server.texts.filter((text) => /\(/.test(text))).toEqual([expect.stringContaining("walrus")]);
});
