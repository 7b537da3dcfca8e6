import * as fc from "fast-check";
import { expect, test } from "vitest";
import { chunkDocument, chunkFile } from "../../../src/index/search/chunks/chunker";
import { wordsOf } from "../../../src/index/search/chunks/words";
import { writeFiles } from "../../support/folders";
import { indexedProject } from "../../support/indexed";
import { names, search, shop } from "./support";

test("splits identifiers into words", () => {
  expect(wordsOf("parseHTTPResponse user_id toURLs größeÄndern 資料")).toEqual(
    "parse http response user id to urls größe ändern 資 料".split(" "),
  );
});

test("a class is an outline, a method and a section stand alone, and plain text is searched too", async () => {
  const project = await indexedProject(shop);
  const [outline] = (await search(project, "ShoppingCart")).results;
  expect(outline).toMatchObject({ chunkType: "class", path: "src/cart.ts", startLine: 3 });
  expect(outline!.content).toMatch(/private items[^]*addItem\(price: number\) …/);
  expect(outline!.content).not.toContain("reduce");
  expect((await search(project, "reduce sum")).results[0]).toMatchObject({
    symbolId: "ShoppingCart#totalPrice",
    startLine: 10,
    endLine: 12,
  });
  expect((await search(project, "money back")).results[0]).toMatchObject({
    name: "Refunds",
    chunkType: "section",
    startLine: 5,
  });
  expect(names(await search(project, "replicas"))).toEqual(["deploy.yaml"]);
});

test("a test's setup is stored once and put back, outermost first", async () => {
  const project = await indexedProject({
    ...shop,
    "test_till.py":
      "class TestTill:\n    def setUp(self):\n        self.till = open_till()\n\n    def test_drawer(self):\n        assert self.till.drawer\n",
  });
  const [hit] = (await search(project, "sums the total", { chunkType: "test" })).results;
  expect(hit!.content).not.toContain("beforeEach");
  expect(hit!.setup).toEqual([expect.stringContaining("new ShoppingCart()"), expect.stringContaining("addItem(5)")]);
  expect(hit!.setup!.join()).not.toContain("toBe");
  expect((await search(project, "test_drawer")).results[0]!.setup).toEqual([expect.stringContaining("open_till()")]);
});

test("each piece of a long function keeps its signature, and only the best piece is listed", async () => {
  const body = Array.from({ length: 300 }, (_, i) => `  total += step(${i}, ${i === 250 ? "zebra" : "rate"});`);
  const project = await indexedProject({
    "long.ts": `export function accrue(rate: number) {\n${body.join("\n")}\n}\n`,
  });
  const [hit] = (await search(project, "zebra stripes")).results;
  expect(hit!.content).toMatch(/^.*accrue\(rate: number\)[^]*zebra/);
  expect(hit!.startLine).toBeGreaterThan(150);
  expect(hit!.part).toMatch(/^[2-9]\/\d$/);
  expect(names(await search(project, "total step"))).toEqual(["accrue"]);
});

test("follows edits, whatever the encoding and line ends, and holds no secret", async () => {
  const project = await indexedProject({ ...shop, ".env": "TOKEN=walrus\n", "a.py": "def walrus():\n    pass\n" });
  expect(names(await search(project, "walrus"))).toEqual(["walrus"]);
  writeFiles(project.root, {
    "a.py": Buffer.from("\ufeff\r\n\r\ndef größe():\r\n    return 'narwhal'\r\n", "utf16le"),
  });
  expect(names(await search(project, "walrus"))).toEqual([]);
  expect((await search(project, "narwhal")).results).toMatchObject([
    { name: "größe", startLine: 3, content: "def größe():\n    return 'narwhal'" },
  ]);
});

test("a notebook's cells are searched, and its outputs are not", async () => {
  const cell = {
    cell_type: "code",
    outputs: [{ text: ["walrus\n"] }],
    source: ["def feed():\n", '    print("narwhal")'],
  };
  const project = await indexedProject({ "zoo.ipynb": JSON.stringify({ cells: [cell] }, null, 1) });
  expect(names(await search(project, "walrus"))).toEqual([]);
  expect((await search(project, "narwhal")).results).toMatchObject([
    { name: "feed", startLine: 13, content: 'def feed():\n    print("narwhal")' },
  ]);
});

test("chunking loses no word of a document or of plain text", async () => {
  const piece = fc.constantFrom(
    "alpha ",
    "beta. ",
    "\n",
    "\r\n",
    "\n\n",
    "😀 ",
    `${"x".repeat(300)} `,
    "gamma ".repeat(40),
  );
  const text = fc.array(piece, { maxLength: 60, size: "max" }).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.property(text, (document) => {
      const passages = chunkDocument(document);
      expect(passages.flatMap((cut) => wordsOf(cut.text))).toEqual(wordsOf(document));
      expect(passages.every((cut) => cut.text.length <= 1000)).toBe(true);
      const short = document.replace(/x+|(gamma )+/g, "delta ");
      expect(chunkFile(short, [], true).flatMap((cut) => wordsOf(cut.text))).toEqual(wordsOf(short));
    }),
    { seed: 1, numRuns: 200 },
  );
});
