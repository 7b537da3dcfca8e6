import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ProjectRegistry } from "../../../src/index/process/registry";
import { tempFolder } from "../../support/folders";

test("a registry stored in the first format is read, and keeps its projects when one is added", async () => {
  const stored = readFileSync(path.join(import.meta.dirname, "../../fixtures/stored/projects-v1.json"));
  const registry = new ProjectRegistry(tempFolder({ "projects.json": stored }));
  const added = await registry.register("till", tempFolder());
  expect(await registry.list()).toEqual([{ name: "shop", path: "/home/sample/shop" }, added]);
});
