/** @module-tag integration */
import path from "node:path";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { decodeFileName, nativePath } from "../../../src/base/file-names";
import { Walker } from "../../../src/services/files/walker";
import { openCore } from "../../support/core";
import { git, initRepository, tempFolder, writeFiles } from "../../support/folders";

function listed(root) {
  const files = [];
  new Walker(root).top().walk((entry, folder) => {
    if (entry.name === ".git" || folder.ignores(entry.name, entry.isDirectory())) return false;
    if (entry.isFile()) files.push(folder.prefix + entry.name);
    return true;
  });
  return files.sort();
}

test("a walk finds what git lists, whatever is tracked and ignored", async () => {
  const file = fc
    .tuple(fc.array(fc.constantFrom("lib", "lib.d", "é"), { maxLength: 2 }), fc.constantFrom("a.ts", "b.log"))
    .map(([folders, name]) => [...folders, name].join("/"));
  const patterns = fc.array(fc.constantFrom("lib/", "/lib", "*.log", "!b.log", "é/*", "!lib/", "lib/a.ts"), {
    maxLength: 3,
  });
  await fc.assert(
    fc.property(
      fc.array(file, { maxLength: 4 }),
      fc.array(file),
      patterns,
      patterns,
      (tracked, untracked, top, inner) => {
        const empty = (names) => Object.fromEntries(names.map((name) => [name, ""]));
        const root = initRepository(tempFolder(empty(tracked)));
        writeFiles(root, { ...empty(untracked), ".gitignore": top.join("\n"), "lib/.gitignore": inner.join("\n") });
        const expected = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
        expect(listed(root)).toEqual(expected.filter(Boolean).sort());
      },
    ),
    { seed: 1, numRuns: 25 },
  );
});

test("a repository inside another has its own rules", () => {
  const root = tempFolder({ ".gitignore": "*.gen\n", "inner/a.gen": "", "b.gen": "" });
  initRepository(path.join(root, "inner"));
  expect(listed(root)).toEqual([".gitignore", "inner/a.gen"]);
});

test("any bytes survive as a file's name", async () => {
  await fc.assert(
    fc.property(fc.uint8Array(), (bytes) => {
      expect(Buffer.from(nativePath(decodeFileName(Buffer.from(bytes))))).toEqual(Buffer.from(bytes));
    }),
    { seed: 1 },
  );
});

test("the index takes in an ignored file once git tracks it", async () => {
  const files = {
    ".gitignore": "lib/\n",
    "lib/sum.ts": "export function total() {}\n",
    "lib/other.ts": "function spare() {}\n",
    "main.ts": "",
  };
  const { root, call } = await openCore({ files });
  initRepository(root);
  const find = async (symbol) => (await call("find_symbol", { symbol })).text;
  expect(await find("total")).not.toContain("lib/sum.ts");
  git(root, "add", "-f", "lib/sum.ts");
  expect(await find("total")).toContain("lib/sum.ts");
  expect(await find("spare")).not.toContain("lib/other.ts");
});

test("the index reads files as files.encoding says", async () => {
  const files = {
    ".vscode/settings.json": '{"files.encoding": "windows1251"}',
    "a.py": iconv.encode("def ж(): pass\n", "win1251"),
  };
  expect((await (await openCore({ files })).call("find_symbol", { symbol: "ж" })).text).toContain("def ж()");
});
