/** @module-tag integration */
import { expect, test } from "vitest";
import type { Receipt } from "../../../src/protocol/receipt";
import { git } from "../../support/folders";
import { openShop, shops } from "./projects";

test.each(shops)("$runner: each changed function gets the verdict of the tests that ran it", async (shop) => {
  const { call, replace, read, write, root } = await openShop(shop, {
    mode: shop.runner === "vitest" ? "auto" : "full",
  });
  replace("a + b", "a - b");
  replace('"minus"', '"negative"');
  replace('"item" + "s"', '"items"');
  replace("return 1", "return 2");
  replace("return 41", "return 42");
  write({ [shop.testFile]: read(shop.testFile) + shop.newTest });
  const status = git(root, "status", "--short", "--ignored");

  const { data, text, isError } = await call("verify");
  const { functions, hunks, broke, newTests, notChecked } = data as Receipt;
  expect(notChecked, text).toEqual([]);
  expect(functions, text).toMatchObject([
    { symbol: "total", path: shop.source, verdict: "broke", tests: [shop.test("total")] },
    { symbol: "label", verdict: "passed", tests: [shop.test("label"), shop.test("new")] },
    { symbol: "spare", verdict: "unreached", tests: [] },
    { symbol: "rounded", verdict: "fixed", tests: [shop.test("rounded")] },
  ]);
  expect(hunks.filter(({ symbol }) => symbol === "label").map(({ verdict }) => verdict)).toEqual([
    "unreached",
    "passed",
  ]);
  expect(broke).toEqual([{ test: shop.test("total"), message: expect.stringMatching(/-1|wrong total/) }]);
  expect(newTests).toEqual([{ test: shop.test("new"), passesWithoutChange: true }]);
  expect(isError).toBe(true);
  expect(git(root, "status", "--short", "--ignored").replace("!! .codebuddy/\n", "")).toBe(status);

  const impact = await call("analyze_code", { mode: "test_impact", target: `${shop.source}:label` });
  const selected = impact.data.items.map(({ path, name, basis }) => `${path}::${name} ${basis}`);
  expect(selected.sort()).toEqual([`${shop.test("label")} ran`, `${shop.test("new")} ran`].sort());
});
