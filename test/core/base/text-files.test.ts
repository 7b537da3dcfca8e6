import { readFileSync } from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { setJsonValue } from "../../../src/base/json-edit";
import { linesOf, splitLines } from "../../../src/base/lines";
import { tempFolder } from "../../support/folders";

test("lines come back whatever ends them", async () => {
  const line = fc.stringMatching(/^[a-zé ]{1,8}$/);
  await fc.assert(
    fc.property(fc.array(line), fc.constantFrom("\n", "\r\n", "\r"), (lines, ending) => {
      const text = lines.map((it) => it + ending).join("");
      expect(linesOf(`\ufeff${text}`)).toEqual(lines);
      expect(linesOf(lines.join(ending))).toEqual(lines);
      expect(splitLines(text)).toEqual([...lines, ""]);
    }),
    { seed: 1 },
  );
});

test.each(["\t", "    "])("a value set in a person's JSON file follows its layout (%j)", async (indent) => {
  const file = path.join(tempFolder({ "a.json": `{\r\n${indent}"a": 1\r\n}\r\n` }), "a.json");
  await setJsonValue(file, ["b"], 2);
  expect(readFileSync(file, "utf8")).toBe(`{\r\n${indent}"a": 1,\r\n${indent}"b": 2\r\n}\r\n`);
});

test("a JSON file of another shape is refused by name, and left as it is", async () => {
  const file = path.join(tempFolder({ "a.json": "[1]" }), "a.json");
  await expect(setJsonValue(file, ["servers", "x"], 2)).rejects.toThrow(
    "a.json has no object in which to set servers.x",
  );
  expect(readFileSync(file, "utf8")).toBe("[1]");
});
