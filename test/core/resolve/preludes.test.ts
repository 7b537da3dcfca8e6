import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { extractFile } from "../../../src/languages/extract-file";

const languages = path.join(import.meta.dirname, "../../../src/languages");

// After changing a prelude or the stored form of terms, run this file with `--update`.
test.each(["python/prelude.pyi", "typescript/prelude.d.ts.txt"])("the stored form of %s is current", async (file) => {
  const source = readFileSync(path.join(languages, file), "utf8");
  const { model, unparsed } = await extractFile(path.basename(file, ".txt"), source);
  expect(unparsed).toEqual([]);
  await expect(JSON.stringify(model)).toMatchFileSnapshot(path.join(languages, file, "../prelude.generated.json"));
});
