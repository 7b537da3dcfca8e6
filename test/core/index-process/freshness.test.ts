import { linkSync, mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { runCli } from "../../support/core";
import { git, initRepository, tempFolder, writeFiles } from "../../support/folders";
import { indexedProject } from "../../support/indexed";
import { caller, callersOf, env, open, patiently, shop, watch } from "./support";

test("with a watcher, a query right after a change sees it", async () => {
  const app = await open({ files: shop });
  const at = (file: string) => path.join(app.root, file);
  mkdirSync(at("empty"));
  await watch(app);
  // Only Linux reports a change before the write returns.
  const sees = (names: string[]) =>
    vi.waitFor(
      async () => expect(await callersOf(app)).toEqual(names),
      process.platform === "linux" ? { timeout: 60_000, interval: 60_000 } : patiently,
    );
  expect((await app.call("index_status")).data).toMatchObject({ status: "completed", watching: true });

  app.write({ "src/price.ts": "\n".repeat(20) + shop["src/price.ts"] });
  expect((await app.call("find_symbol", { symbol: "total" })).data.matches[0].source).toEqual({
    startLine: 21,
    text: shop["src/price.ts"].trim(),
  });
  app.write({ "src/order.ts": caller("order") });
  await sees(["checkout", "order"]);
  app.write({ "src/order.tmp": caller("saved") });
  renameSync(at("src/order.tmp"), at("src/order.ts"));
  await sees(["checkout", "saved"]);
  app.write({ "empty/deep/x.ts": caller("deep").replace("./", "../../src/") });
  await sees(["deep", "checkout", "saved"]);
  app.write({ ".gitignore": "order.ts" });
  await sees(["deep", "checkout"]);
  rmSync(at("empty"), { recursive: true });
  app.write({ "empty/deep/x.ts": "" });
  await sees(["checkout"]);
  app.write({ "empty/deep/x.ts": caller("again").replace("./", "../../src/") });
  await sees(["again", "checkout"]);
});

test("a file named in an answer is checked even if the watcher missed its change", async () => {
  const app = await open({ files: shop });
  const otherName = path.join(tempFolder(), "price.ts");
  linkSync(path.join(app.root, "src/price.ts"), otherName);
  await watch(app);
  writeFileSync(otherName, `\n\n${shop["src/price.ts"]}`);
  expect((await app.call("find_symbol", { symbol: "total" })).data.matches[0].startLine).toBe(3);
});

test("an edit that keeps a file's size and time is noticed, and a mere touch parses nothing", async () => {
  const root = tempFolder(shop);
  const file = path.join(root, "src/cart.ts");
  utimesSync(file, 1000, 1000);
  const project = await indexedProject(root);
  writeFiles(root, { "src/cart.ts": caller("checkoff") });
  utimesSync(file, 1000, 1000);
  expect((await project.call("lookup", { symbol: "checkoff" })).kind).toBe("found");
  utimesSync(file, 2000, 2000);
  expect((await project.refresh()).parsed).toBe(0);
});

test("answers follow a switch of branch, also while closed, and a revert", { tags: "integration" }, async () => {
  const [root, home] = [initRepository(tempFolder(shop)), tempFolder()];
  git(root, "checkout", "-qb", "other");
  git(root, "rm", "-q", "src/cart.ts");
  writeFiles(root, { "src/order.ts": caller("order") });
  git(root, "add", "-A");
  git(root, "commit", "-qm", "Order");
  expect((await runCli(["index", "--no-embeddings"], { root, home, env })).code).toBe(0);
  git(root, "checkout", "-q", "main");
  const app = await open({ root, home });
  await watch(app);
  expect(await callersOf(app)).toEqual(["checkout"]);
  git(root, "checkout", "-q", "other");
  await vi.waitFor(async () => expect(await callersOf(app)).toEqual(["order"]), patiently);
  app.write({ "src/order.ts": caller("edited") });
  expect(await callersOf(app)).toEqual(["edited"]);
  git(root, "checkout", "--", ".");
  expect(await callersOf(app)).toEqual(["order"]);
  expect((await app.call("query_graph", { operation: "imported_by", filePath: "src/price.ts" })).text).toContain(
    git(root, "rev-parse", "HEAD").slice(0, 8),
  );
});

test("without a refresh, stale rows are flagged", async () => {
  const app = await open({ files: shop, env: { CODEBUDDY_NO_AUTO_REFRESH: "1" } });
  expect((await app.call("find_symbol", { symbol: "total" })).text).not.toMatch(/stale|fresh/i);
  app.write({ "src/price.ts": `\n${shop["src/price.ts"]}`, "src/new.ts": "" });
  rmSync(path.join(app.root, "src/cart.ts"));
  const { text, data } = await app.call("find_symbol", { symbol: "total" });
  expect(text).toContain("(stale)");
  expect(data).toMatchObject({
    matches: [{ stale: true }],
    freshness: { stale: 2, missing: 1, mode: "refresh_disabled" },
  });
  expect((await app.call("index_status")).data.status).toBe("stale_indexing");
  const coverage = await app.call("check_index_coverage", { paths: ["src/price.ts", "src/new.ts"] });
  expect(coverage.data.paths).toMatchObject([{ status: "stale" }, { status: "pending" }]);
  expect((await app.call("find_symbol", { symbol: "total", refresh: true })).data.matches[0].startLine).toBe(2);
});

test(
  "a worktree borrows the main index while both are clean, and is seeded from it afterwards",
  { tags: "integration" },
  async () => {
    const [main, home] = [initRepository(tempFolder(shop)), tempFolder()];
    const root = path.join(tempFolder(), "tree");
    git(main, "worktree", "add", "-q", root);
    await runCli(["index", "--no-embeddings"], { root: main, home, env });
    const app = await open({ root, home });
    expect((await app.call("find_symbol", { symbol: "total" })).text).toContain("index of the main checkout");
    expect((await app.call("list_projects")).text).toContain("not indexed");
    app.write({ "src/order.ts": caller("order") });
    expect((await app.call("find_symbol", { symbol: "order" })).text).toContain("seeded from");
    expect(await callersOf(app)).toEqual(["checkout", "order"]);
    expect((await app.call("index_status", { history: true })).data.history).toMatchObject([{ parsed: 1 }]);
    expect((await runCli(["export", "calls"], { root: main, home, env })).stdout).not.toContain("order");
  },
);
