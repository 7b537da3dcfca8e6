import { expect, test } from "vitest";
import { seeded } from "../../stress/support/random";
import { unlimited } from "../../stress/support/scenario";
import { oddProject, tryOdd, tryRefusable } from "../../stress/support/wrong-arguments";
import { openCore } from "../../support/core";
import { initRepository, tempFolder } from "../../support/folders";

test("every tool refuses what its schema rules out, and names it", async () => {
  const { tried, faults } = await tryRefusable(await openCore({ settings: unlimited }));
  expect(faults).toEqual([]);
  expect(tried).toBeGreaterThan(1000);
});

test("senseless values get an answer or an explanation", { tags: "integration" }, async () => {
  const opened = await openCore({ root: initRepository(tempFolder(oddProject)), settings: unlimited });
  const { tried, faults } = await tryOdd(opened, 3, seeded(1));
  expect(faults).toEqual([]);
  expect(tried).toBeGreaterThan(100);
});
