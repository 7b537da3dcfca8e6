import * as fc from "fast-check";
import { XMLValidator } from "fast-xml-parser";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { afterAll, beforeAll, expect, test } from "vitest";
import { asHtml, asSvg } from "../../../src/index/insight/export/picture";
import { asMermaid } from "../../../src/index/insight/export/text";
import { hoverText, literal } from "../../../src/index/insight/hover-text";
import type { Graph, GraphQuestion } from "../../../src/protocol/graph";
import { filtered, plainView } from "../../../src/index/insight/layout/cards";
import { layOut } from "../../../src/index/insight/layout/layout";
import { indexedProject, openIndexed, type TestProject } from "../../support/indexed";
import { crowd, shop } from "./shop";

const files: Record<string, string> = { ...shop, ...crowd(200) };
let project: TestProject;
beforeAll(async () => void (project = await openIndexed(files)));
afterAll(() => project.dispose());

const graphOf = (question: Partial<GraphQuestion>) =>
  project.call("panelGraph", { mode: "calls", depth: 1, maxNodes: 250, expanded: [], ...question });
const namesIn = ({ nodes }: Graph) => nodes.map(({ name }) => name);

test.each([
  ["src/price.ts", "function |total", "total"],
  ["src/cart.ts", "return |total(", "total"],
  ["src/cart.ts", "import { |total", "total"],
  ["src/checkout.ts", "return |sum(", "total"],
  ["src/checkout.ts", "cart.|due()", "Cart#due"],
  ["src/checkout.ts", "cart: |Cart", "Cart"],
  ["src/checkout.ts", "String(|cart.due", undefined],
  ["src/price.ts", "taxOn(|net)", undefined],
  ["src/price.ts", "Math.|round", undefined],
  ["server/app.py", "def |create_order", "create_order"],
])("in %s, a hover at %s is about %s", async (path, marked, symbol) => {
  const offset = files[path]!.indexOf(marked.replace("|", "")) + marked.indexOf("|");
  const above = files[path]!.slice(0, offset).split("\n");
  const text = /^\w+/.exec(files[path]!.slice(offset))![0];
  const facts = await project.call("factsAt", { path, line: above.length, column: above.at(-1)!.length + 1, text });
  expect(facts?.symbol).toBe(symbol);
});

test("a hover says why a function with no callers may run", async () => {
  const other = await indexedProject({ "money.py": "class Money:\n    def __add__(self, other): pass\n" });
  const facts = await other.call("factsAt", { path: "money.py", line: 2, column: 9, text: "__add__" });
  expect(hoverText(facts!, [], [])).toMatch(/0 callers[^]*\*The language or a framework calls/);
});

test("the impact graph holds exactly the dependents that impact lists, each joined to the subject", async () => {
  for (const [path, symbol] of [
    ["src/price.ts", "round"],
    ["src/cart.ts", "Cart"],
    ["server/app.py", "create_order"],
  ] as const) {
    const graph = await graphOf({ mode: "impact", depth: 3, subject: { path, symbol } });
    const impact: any = await project.call("impact", { symbol, depth: 3, limit: 100, offset: 0 });
    const drawn = graph.nodes.filter(({ level }) => level).map(({ id }) => id);
    expect(drawn.toSorted()).toEqual(impact.dependents.map(({ id }: any) => String(id)).sort());
    expect(drawn.filter((id) => !graph.edges.some(({ source }) => source === id))).toEqual([]);
  }
});

test("files and modules show imports, and a folder expands", async () => {
  const around = await graphOf({ mode: "files", subject: { path: "src/cart.ts" } });
  expect(namesIn(around)).toEqual(["src/cart.ts", "src/checkout.ts", "src/pages.ts", "src/price.ts"]);
  expect(namesIn(await graphOf({ mode: "modules" }))).toContain("lib/orders/");
  expect(namesIn(await graphOf({ mode: "modules", expanded: ["lib/orders/"] }))).toContain("lib/orders/part2.ts");
});

test("hiding a type of link hides what only it led to", async () => {
  const graph = await graphOf({ depth: 2, subject: { path: "server/app.py", symbol: "create_order" } });
  expect(namesIn(graph)).toContain("payButton");
  expect(namesIn(filtered(graph, { ...plainView, hiddenTypes: ["DATA_FLOWS"] }))).toEqual(["create_order"]);
});

test("two hundred callers fit a screen, with every one in a row and no card over another", async () => {
  const { cards, height } = layOut(await graphOf({ subject: { path: "lib/log.ts", symbol: "log" } }), plainView);
  expect(cards.flatMap(({ rows }) => rows.flatMap(({ nodes }) => nodes))).toHaveLength(201);
  expect(height).toBeLessThan(700);
  const overlap = (a: any, b: any) =>
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  expect(cards.filter((a) => cards.some((b) => a !== b && overlap(a, b)))).toEqual([]);
});

test("a hunk's symbol is found before and after it is applied, and callers in the change are not outside it", async () => {
  const change = (path: string, from: string, to: string, isApplied = false) => {
    const texts = [files[path]!, files[path]!.replace(from, to)];
    const [before, after] = (isApplied ? texts.reverse() : texts) as [string, string];
    return { path, before, after, hunks: [{ id: path, oldStart: 1, oldLines: 99, isApplied }] };
  };
  const changes = [
    change("src/price.ts", "  const net", "  console.log(prices);\n  const net"),
    change("src/cart.ts", "total(this.prices)", "0", true),
    change("server/app.py", 'return "ok"\n', 'return "ok"\n    print()\n'),
    change("src/pages.ts", "export function cartPage", "export const added = 1;\n\nexport function cartPage"),
  ];
  expect(await project.call("hunkImpact", { changes })).toMatchObject({
    "src/price.ts": [
      { symbol: "total", callers: 3, outside: 2, tests: 2, testFiles: [{ path: "test/price.test.js" }] },
    ],
    "src/cart.ts": [{ symbol: "Cart#due", callers: 2, outside: 2 }],
    "server/app.py": [{ symbol: "create_order" }],
    "src/pages.ts": [],
  });
});

const markup = fc
  .array(
    fc.constantFrom(
      "<img src=x>",
      "</text>",
      '"',
      "'",
      "**a**",
      "_a_",
      "`a`",
      "[a](b)",
      "![a](b)",
      "&amp;",
      "# a",
      "\n",
      "\n\n",
      "    ",
      "- a",
      "1. a",
      "|",
      "\\",
      "\u0001",
      "]",
      "a",
    ),
    { minLength: 1 },
  )
  .map((parts) => parts.join(""));
const seeded = { seed: 7, numRuns: 100 };

test("markup in a name, a path or a note stays text in Markdown", async () => {
  await fc.assert(
    fc.property(markup, (text) => {
      const html = renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm] }, literal(text)));
      const escaped = renderToStaticMarkup(text);
      expect(html.replace(/<\/?p>|<br\/>|\s/g, "")).toBe(escaped.replace(/\s/g, ""));
    }),
    seeded,
  );
});

test("markup adds no element to an SVG, HTML or Mermaid export", async () => {
  const graphWith = (text: string): Graph => ({
    ...{ title: text, summary: text, notes: [text], tests: [], omittedNodes: 0, omittedLinks: 0 },
    nodes: [0, 1].map((level) => ({ id: `${level}`, name: text, path: text, kind: "Function", line: 1, level })),
    edges: [{ source: "0", target: "1", type: "CALLS", tier: "structural", count: 1 }],
  });
  const tags = (page: string) => page.match(/<\/?\w+|"/g);
  await fc.assert(
    fc.property(markup, (text) => {
      expect(tags(asHtml(graphWith(text)))).toEqual(tags(asHtml(graphWith("a"))));
      expect(XMLValidator.validate(asSvg(graphWith(text)))).toBe(true);
      expect(asMermaid(graphWith(text)).replace(/"(#\d+;|[\w ,/.-])+"/g, '"a"')).toBe(asMermaid(graphWith("a")));
    }),
    seeded,
  );
});
