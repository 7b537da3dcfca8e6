import { renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { stampOfFile } from "../../../src/base/file-stamp";
import { Exclusions } from "../../../src/workspace/exclusions";
import { tempFolder } from "../../support/folders";

/** Saves as `rsync -t` or an archive does: the new file brings its own time of modification. */
function unpack(file: string, text: string) {
  writeFileSync(`${file}.new`, text);
  utimesSync(`${file}.new`, 1000, 1000);
  renameSync(`${file}.new`, file);
}

test("a stamp stays while a file does, and tells when it is replaced or gone", () => {
  const file = path.join(tempFolder({}), "a.txt");
  unpack(file, "one");
  const first = stampOfFile(file);
  expect(stampOfFile(file)).toBe(first);
  unpack(file, "two");
  expect(stampOfFile(file)).not.toBe(first);
  rmSync(file);
  expect(stampOfFile(file)).toBe("");
});

test("a .codebuddyignore that is replaced by one of the same size and time takes effect", () => {
  const root = tempFolder({});
  const exclusions = new Exclusions(root);
  const hidden = () => ["a.ts", "b.ts"].filter((file) => exclusions.reason(file));
  unpack(path.join(root, ".codebuddyignore"), "a.ts\n");
  expect(hidden()).toEqual(["a.ts"]);
  unpack(path.join(root, ".codebuddyignore"), "b.ts\n");
  expect(hidden()).toEqual(["b.ts"]);
});
