import { expect, test } from "vitest";
import { EditSession } from "../../../src/editor/finish-change/edit-session";
import { requestFor } from "../../../src/editor/finish-change/request";
import { writeFiles, type Files } from "../../support/folders";
import { indexedProject } from "../../support/indexed";

const places = (sites: { path: string; line: number }[]) => sites.map(({ path, line }) => `${path}:${line}`);

/** What is found for an edit to the first file. It must be the same before and after that file is saved. */
async function check(files: Files, from: string, to: string) {
  const project = await indexedProject(files);
  const [path, before] = Object.entries(files)[0] as [string, string];
  const edited = { path, before, after: before.replace(from, to) };
  expect(edited.after).not.toBe(before);
  const find = async () =>
    [...(await project.call("outdatedCallers", edited)).changes, ...(await project.call("outdatedClients", edited))]
      .filter(({ callers }) => callers.length)
      .map((it) => ({
        ...it,
        callers: places(it.callers),
        possible: places(it.possible),
        overrides: places(it.overrides),
      }));
  const unsaved = await find();
  writeFiles(project.root, { [path]: edited.after });
  expect(await find()).toEqual(unsaved);
  return unsaved;
}

const shop = {
  "price.ts": "export function total(items: number[]) {\n  return items.length;\n}\nexport function other() {}\n",
  "cart.ts": 'import { total as sum } from "./price";\nexport function cart() {\n  sum([1]);\n  return sum([2]);\n}\n',
  "main.ts": 'import { total } from "./price";\ntotal([3]);\n',
  "namesake.ts": "function total() {}\ntotal();\n",
};

test.each([
  ["a new parameter", "items: number[]", "items: number[], tax: number"],
  ["another type", "number[]", "string[]"],
  ["a new name", "total", "amount"],
  ["becoming async", "function total", "async function total"],
])("%s concerns each resolved call, and no namesake's", async (_, from, to) => {
  expect(await check(shop, from, to)).toMatchObject([{ line: 1, callers: ["cart.ts:3", "cart.ts:4", "main.ts:2"] }]);
});

test.each([
  ["the body", "items.length", "0"],
  ["an optional parameter", "items: number[]", "items: number[], tax = round(1)"],
  ["a parameter's name", "(items:", "(prices:"],
  ["the layout", "(items: number[])", "(\n  items: number[],\n)"],
  ["half a signature", "items: number[])", "items: number[], tax: )"],
  ["a new function above", "export", "function first() {}\nexport"],
])("nothing is offered for %s", async (_, from, to) => {
  expect(await check(shop, from, to)).toEqual([]);
});

const python = {
  "cart.py": "class Cart:\n    def __init__(self):\n        pass\n    def add_item(self, sku):\n        pass\n",
  "gift.py": "from cart import Cart\nclass Gift(Cart):\n    def add_item(self, sku):\n        pass\n",
  "use.py":
    "from cart import Cart\ndef f():\n    c = Cart()\n    c.add_item(1)\n    c.add_item(\n        sku=2)\ndef g(unknown):\n    unknown.add_item(3)\n",
};

test("possible callers and overrides are listed apart", async () => {
  expect(await check(python, "sku", "sku, count")).toMatchObject([
    { callers: ["use.py:4", "use.py:5"], possible: ["use.py:8"], overrides: ["gift.py:3"] },
  ]);
});

test("a parameter's new name concerns those that pass it by name, and a constructor those that construct", async () => {
  expect(await check(python, "sku", "code")).toMatchObject([{ callers: ["use.py:5"], possible: [] }]);
  expect(await check(python, "(self)", "(self, owner)")).toMatchObject([{ callers: ["use.py:3"] }]);
});

test.each<[Files, string, string, string]>([
  [
    { "a.go": "package a\nfunc Sum(a int) {}", "b.go": "package a\nfunc f() { Sum(1) }" },
    "a int",
    "a, b int",
    "b.go:2",
  ],
  [
    { "A.java": "class A { static void sum(int a) {} }", "B.java": "class B {\n void f() { A.sum(1); } }" },
    "int a",
    "int a, int b",
    "B.java:2",
  ],
])("callers are found in other languages: %#", async (files, from, to, caller) => {
  expect(await check(files, from, to)).toMatchObject([{ callers: [caller] }]);
});

const web = {
  "server.py": `from fastapi import APIRouter, FastAPI
app = FastAPI()
router = APIRouter(prefix="/api")

@router.get("/orders/{id}")
def order(id):
    pass

@router.get("/users")
def users():
    pass

app.include_router(router)
`,
  "client.ts":
    'export const order = (id: string) => fetch(`/api/orders/${id}`);\nexport const users = () => fetch("/api/users");\nexport const far = () => fetch("https://example.com/api/orders/1");\n',
};

test("a renamed route concerns its HTTP clients, in any language", async () => {
  expect(await check(web, "/orders/", "/purchases/")).toMatchObject([
    {
      ...{ kind: "route", line: 5, before: "GET /api/orders/{id}", after: "GET /api/purchases/{id}" },
      ...{ callers: ["client.ts:1"], possible: ["client.ts:3"] },
    },
  ]);
  expect(await check(web, "{id}", "{key}")).toEqual([]);
});

test("a new prefix is one change for all the routes under it", async () => {
  expect(await check(web, '"/api"', '"/v2"')).toMatchObject([{ line: 3, callers: ["client.ts:1", "client.ts:2"] }]);
});

test("a caller that has been updated leaves the offer, and a change that is not the user's makes none", async () => {
  const project = await indexedProject(shop);
  const edited = { path: "price.ts", before: shop["price.ts"], after: shop["price.ts"].replace("[])", "[], tax)") };
  const changes = async () => (await project.call("outdatedCallers", edited)).changes;
  const [users, agents] = [new EditSession(edited.before), new EditSession(edited.before)];
  users.update(await changes(), false);
  agents.update(await changes(), true);
  expect(agents.offers).toEqual([]);
  writeFiles(project.root, { "cart.ts": `\n${shop["cart.ts"].replace("[1]", "[1], 0")}` });
  users.update(await changes(), false);
  expect(requestFor(users.offers[0]!, "price.ts").text).toBe(
    "Update 2 callers of total (price.ts:1) to match my change: cart.ts:5, main.ts:2.",
  );
});
