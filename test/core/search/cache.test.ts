import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { VectorCache } from "../../../src/index/search/embedding/cache";
import { tempFolder } from "../../support/folders";

test("a cache that is damaged past its header starts anew, and takes vectors again", () => {
  const [home, vector] = [tempFolder(), Float32Array.of(1, 0)];
  const first = new VectorCache(home);
  first.put("model", ["key"], [vector]);
  first.close();
  const file = path.join(home, "embeddings", "cache.sqlite");
  writeFileSync(file, readFileSync(file).fill("damage", 4096));

  const cache = new VectorCache(home);
  onTestFinished(() => cache.close());
  expect(cache.get("model", "key")).toBeUndefined();
  cache.put("model", ["key"], [vector]);
  expect(cache.get("model", "key")).toEqual(vector);
});
