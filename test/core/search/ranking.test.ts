/** @module-tag integration */
import { expect, test } from "vitest";
import { presetNames, weightKeys } from "../../../src/index/search/ranking/presets";
import type { SearchRequest } from "../../../src/index/search/request";
import { writeFiles } from "../../support/folders";
import { indexedProject } from "../../support/indexed";
import { names, never, rank, repository, search, shop } from "./support";

const fn = (name: string, value: number, lines = 1) =>
  `def ${name}(order):\n${`    order.price += ${value}\n`.repeat(lines)}\n\n`;

async function projectWithHistory() {
  const repo = repository();
  const busy = (value: number) => ({ "busy.py": fn("troubled", value) + fn("neighbour", 0) });
  repo.commit(340, "Start", { "calm.py": fn("settled", 1), "auth/long.py": fn("lengthy", 1, 60), ...busy(0) }, "Carol");
  repo.commit(339, "Explain", { "guide.md": "# Order price\n\nHow it is set.\n" });
  [90, 88, 40, 39, 8, 3].forEach((day) => repo.commit(day, `fix: AB-${day} it's wrong`, busy(day), "Bob O'Neil"));
  repo.commit(0, "Add", { "fresh.py": fn("newest", 1), "test_calm.py": fn("test_settled", 1) });
  return indexedProject(repo.root);
}

test("each preset puts first what it is named for", async () => {
  const project = await projectWithHistory();
  const order = async (rerank: string) => names(await search(project, "order price", { rerank }));
  for (const rerank of ["hotspots", "bugHunt", "dangerous", "techDebt", "codeReview", "recent"]) {
    expect(names(await rank(project, rerank))[0], rerank).toBe("troubled");
  }
  for (const rerank of ["stable", "proven"]) {
    const ranked = await order(rerank);
    expect(ranked.indexOf("settled"), rerank).toBeLessThan(ranked.indexOf("troubled"));
  }
  for (const rerank of ["decomposition", "refactoring", "securityAudit"]) {
    expect((await search(project, "order price", { rerank, pathPattern: "!busy.py" })).results[0]!.name, rerank).toBe(
      "lengthy",
    );
  }
  for (const rerank of ["documentationRelevance", "onboarding"])
    expect((await order(rerank))[0], rerank).toMatch(/^doc:/);
  expect((await rank(project, "ownership")).results.map(({ path }) => path).slice(0, 2)).toEqual([
    "busy.py",
    expect.not.stringMatching("busy"),
  ]);
  expect(presetNames).toHaveLength(15);

  const [top] = (await rank(project, '{"custom": {"chunkChurn": 3, "age": -1}}')).results;
  expect(top!.git).toMatchObject({
    chunk: { commitCount: 6 },
    labels: { commitCount: "extreme", bugFixRate: "critical" },
  });
  expect(top!.score).toBeCloseTo((3 * top!.signals!.chunkChurn! - top!.signals!.age!) / 4, 2);
  const everything = JSON.stringify({ custom: Object.fromEntries(weightKeys.map((key) => [key, 1])) });
  const values = (await search(project, "order", { rerank: everything })).results.flatMap((hit) =>
    Object.values(hit.signals!),
  );
  expect(values.length).toBeGreaterThan(100);
  expect(values.filter((value) => !(typeof value === "number" && value >= 0 && value <= 1))).toEqual([]);

  const symbols = [5, 1].map((startLine) => ({ path: "busy.py", startLine, endLine: startLine + 1, score: 1 }));
  expect((await project.call("rerankSymbols", { symbols, rerank: "hotspots" })).order).toEqual([1, 0]);
  const { groups } = await project.call("signalMetrics", {});
  expect(groups[0]).toMatchObject({
    language: "python",
    scope: "source",
    file: { commitCount: { count: 4, p50: 1, max: 7 } },
  });
  expect(groups.map(({ scope }) => scope)).toContain("test");
});

test("a function's rank follows its own commits, not its file's", async () => {
  const repo = repository();
  const quiet = ["first", "second", "third"].map((name) => fn(name, 0, 30)).join("");
  const file = (fixed: number, other: number) => ({ "cart.py": `RATE = ${other}\n\n\n${quiet}${fn("fixed", fixed)}` });
  repo.commit(150, "Start", file(0, 0));
  for (const n of [1, 2, 3, 4, 5])
    repo.commit(150 - 10 * n, n === 3 ? "Tidy" : "fix: the total", file(n, 0), `Author ${n}`);
  for (const n of [1, 2, 3, 4, 5, 6]) repo.commit(60 / n ** 2, "fix: the rate", file(5, n));
  repo.commit(0, "Add", { "new.py": fn("added", 0, 60) });
  const project = await indexedProject(repo.root);
  for (const rerank of ["hotspots", "dangerous", "bugHunt", "techDebt"]) {
    const { results } = await rank(project, rerank, { chunkType: "function" });
    expect(results[0], rerank).toMatchObject({ name: "fixed", git: { chunk: { commitCount: 6 } } });
  }
});

test("filters by place, kind and history, with any character in a value", async () => {
  const project = await projectWithHistory();
  const found = async (filters: Partial<SearchRequest>) => names(await search(project, "order price", filters)).sort();
  const day = (ago: number) => new Date(Date.now() - ago * 86_400_000).toISOString().slice(0, 10);
  const busy = ["neighbour", "troubled"];
  const cases: [Partial<SearchRequest>, unknown[]][] = [
    [{ pathPattern: "auth" }, ["lengthy"]],
    [{ pathPattern: "{calm,fresh}.py" }, ["newest", "settled"]],
    [{ language: "Markdown" }, [expect.stringMatching(/^doc:/)]],
    [{ fileExtension: "md", documentation: "exclude" }, []],
    [{ testFile: "only" }, ["test_settled"]],
    [{ symbolId: "settled", testFile: "exclude" }, ["settled"]],
    [{ author: "o'neil" }, busy],
    [{ taskId: "AB-40", level: "chunk" }, ["troubled"]],
    [{ minCommitCount: 5 }, busy],
    [{ minCommitCount: 5, level: "file" }, [expect.any(String)]],
    [{ minAgeDays: 340 }, ["lengthy", "settled"]],
    [{ maxAgeDays: 1, testFile: "exclude" }, ["newest"]],
    [{ modifiedAfter: day(10), modifiedBefore: day(1) }, busy],
    [{ filter: { must: [{ key: "git.chunk.bugFixRate", range: { gte: 50 } }] } }, ["troubled"]],
    [
      {
        filter: {
          must: [{ key: "git.file.recentAuthors", match: { value: "Bob O'Neil" } }],
          must_not: [{ key: "name", match: { text: "TROUB" } }],
        },
      },
      ["neighbour"],
    ],
    [
      { filter: { should: ["newest", `x' OR "1"='1`].map((value) => ({ key: "name", match: { value } })) } },
      ["newest"],
    ],
  ];
  for (const [filters, expected] of cases) expect(await found(filters), JSON.stringify(filters)).toEqual(expected);
  const typo = { must: [{ key: "git.file.comitCount", range: { gte: 1 } }] };
  await expect(found({ filter: typo })).rejects.toThrow(/Unknown filter key.*Did you mean git.file.commitCount/);
});

test("a definition comes before its uses, and source before tests unless they are asked for", async () => {
  const project = await indexedProject(shop);
  for (const query of ["totalPrice", "totalprice", "ShoppingCart.totalPrice()", "total price"]) {
    expect(names(await search(project, query))[0], query).toBe("ShoppingCart#totalPrice");
  }
  for (const query of ["shopping cart", "where is the cart class"]) {
    expect(names(await search(project, query))[0], query).toBe("ShoppingCart");
  }
  expect((await search(project, "sums the total price")).results[0]!.isTest).toBe(false);
  expect((await search(project, "test sums the total price")).results[0]!.isTest).toBe(true);
  for (const query of ['"cart" AND (', "NEAR(cart", "* ^ -", "😀"]) await search(project, query);
  const [all, second] = [await search(project, "cart"), await search(project, "cart", { limit: 2, offset: 2 })];
  expect(names(second)).toEqual(names(all).slice(2, 4));
  expect(second.has_more).toBe(true);
});

test("near copies and related functions are joined by edges, which follow edits", async () => {
  const copy = (name: string, list: string) =>
    `export function ${name}(${list}: number[]) {\n  let sum = 0;\n  for (const x of ${list}) {\n    if (x > 0) sum += x * 2; // twice\n  }\n  return sum / ${list}.length;\n}\n`;
  const project = await indexedProject({
    ...shop,
    "a.ts": copy("meanPrice", "prices"),
    "b.ts": copy("averageAge", "ages"),
    "invoice.ts": `export function sendInvoice(invoice: Invoice, mailer: Mailer) {
  const pdf = renderInvoice(invoice);
  mailer.deliver(invoice.customer.email, pdf, invoice.number);
}
export function resendInvoice(invoice: Invoice, mailer: Mailer) {
  if (!invoice.customer.email) return false;
  for (const pdf of [renderInvoice(invoice)]) mailer.deliver(invoice.customer.email, pdf);
}
`,
  });
  const edges = async () => {
    await project.refresh();
    await project.settled("similarity", never);
    const sql = `SELECT type || ' ' || a.name || ' ' || b.name AS edge FROM edges JOIN nodes a ON a.id = source_id
      JOIN nodes b ON b.id = target_id WHERE edges.origin = 'similarity' ORDER BY 1`;
    return project.db
      .prepare(sql)
      .all()
      .map(({ edge }) => edge);
  };
  const related = "SEMANTICALLY_RELATED sendInvoice resendInvoice";
  expect(await edges()).toEqual([related, "SIMILAR_TO meanPrice averageAge"]);
  writeFiles(project.root, { "b.ts": "export const none = 0;\n", "c.ts": copy("meanSize", "sizes") });
  expect(await edges()).toEqual([related, "SIMILAR_TO meanPrice meanSize"]);

  // As after a switch to another branch and back: the same text, but new nodes.
  writeFiles(project.root, { "c.ts": "" });
  await project.refresh();
  writeFiles(project.root, { "c.ts": copy("meanSize", "sizes") });
  expect(await edges()).toEqual([related, "SIMILAR_TO meanPrice meanSize"]);
});

test("pages reach every file that matches, though one file holds all the best candidates", async () => {
  const project = await indexedProject({
    "crowd.py": Array.from({ length: 130 }, (_, i) => fn(`order_price_${i}`, i)).join(""),
    "a.py": "def first(cart, tax, rate):\n    return cart.price * tax * rate + cart.price\n",
    "b.py": "def second(cart, tax, rate, fee):\n    return cart.price * tax * rate + fee\n",
  });
  const page = async (offset: number, limit: number) => {
    const found = await search(project, "order price", { mode: "lexical", level: "file", offset, limit });
    return [found.results.map(({ path }) => path), found.has_more];
  };
  expect(await page(0, 1)).toEqual([["crowd.py"], true]);
  expect(await page(1, 1)).toEqual([["a.py"], true]);
  expect(await page(2, 1)).toEqual([["b.py"], false]);
  expect(await page(0, 10)).toEqual([["crowd.py", "a.py", "b.py"], false]);
});
