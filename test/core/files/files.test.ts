import { symlinkSync } from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { numberedLines } from "../../../src/tools/files/numbered-lines";
import { openCore } from "../../support/core";
import { tempFolder, type Files } from "../../support/folders";

const answer = async (files: Files, tool: string, args: object) =>
  (await (await openCore({ files })).call(tool, args)).text;

describe("analyze_files_for_question", () => {
  const read = (files: Files, args = {}) =>
    answer(files, "analyze_files_for_question", { filePath: Object.keys(files)[0], ...args });

  test.each([
    ["CRLF", Buffer.from("crème\r\nbrûlée\r\n")],
    ["a BOM", Buffer.from("\uFEFFcrème\nbrûlée")],
    ["UTF-16", Buffer.from("\uFEFFcrème\r\nbrûlée", "utf16le")],
    ["Windows-1252", iconv.encode("crème\nbrûlée\n", "win1252")],
  ])("reads a file with %s", async (_name, bytes) =>
    expect(await read({ "a.txt": bytes })).toBe("1\tcrème\n2\tbrûlée"),
  );

  test("gives a function, or a class's method, with its comment", async () => {
    const files = { "a.ts": "function add() {}\nclass Cart {\n  /** Adds. */\n  add() {}\n}\n" };
    expect(await read(files, { class_name: "Cart", function_name: "add" })).toBe("3\t  /** Adds. */\n4\t  add() {}");
    expect(await read(files, { function_name: "add" })).toMatch(/^1\tfunction add.*\n…\n3\t/);
    expect(await read(files, { function_name: "ad" })).toContain("Did you mean add");
  });

  test("gives a notebook by cell", async () => {
    const cells = [
      { cell_type: "code", id: "x", source: ["a = 1\n", "a"], outputs: [{ data: { "text/plain": ["1"] } }] },
    ];
    expect(await read({ "n.ipynb": JSON.stringify({ cells }) })).toBe(
      "1\t[cell 1, code, id x]\n2\ta = 1\n3\ta\n4\t[output] 1",
    );
  });

  test("says what is wrong with a path or a range", async () => {
    const files = { "src/cart.ts": "one line" };
    expect(await read(files, { filePath: "lib/cart.ts" })).toContain("Did you mean src/cart.ts?");
    expect(await read(files, { filePath: "src" })).toContain("is a folder");
    expect(await read(files, { filePath: "../x" })).toContain("outside the workspace");
    expect(await read(files, { startLine: 5 })).toContain("has only 1 line");
    expect(await read({ "a.bin": Buffer.from([1, 0, 2]) })).toMatch(/binary/i);
  });

  test("following the pages gives the whole text, once", async () => {
    const line = fc.oneof(fc.nat(40), fc.nat(70_000)).map((length) => "abcdefg".repeat(10_000).slice(0, length));
    await fc.assert(
      fc.property(fc.array(line, { minLength: 1, maxLength: 8 }), (lines) => {
        const seen: string[] = [];
        for (let range: object | undefined = {}; range;) {
          const { text } = numberedLines("a", `${lines.join("\n")}\n`, range);
          for (const [, number = seen.length + 1, part = ""] of text.matchAll(/^(?:(\d+)\t(.*))?$/gm))
            seen[Number(number) - 1] = (seen[Number(number) - 1] ?? "") + part;
          const next = /go on with startLine=(\d+)(?:, startColumn=(\d+))?\]$/.exec(text);
          range = next ? { startLine: Number(next[1]), startColumn: Number(next[2] ?? 1) } : undefined;
        }
        expect(seen).toEqual(lines);
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe("what must stay unseen", () => {
  const files = {
    ".gitignore": "out/",
    ".codebuddyignore": "private/",
    "out/a.txt": "CANARY",
    "private/a.txt": "CANARY",
    ".env": "CANARY",
    "src/a.txt": "CANARY",
  };

  test("is left out of searches, whatever the flags, and is not reached through a link", async () => {
    const { call, root } = await openCore({ files });
    symlinkSync(tempFolder({ "a.txt": "CANARY" }), path.join(root, "link"), "junction");
    const search = async (args: object) => (await call("ripgrep_search", { pattern: "CANARY", ...args })).text;
    expect(await search({})).toBe("src/a.txt:1: CANARY");
    expect(await search({ glob: "**", extraArgs: ["--no-ignore", "-l"] })).toBe("out/a.txt\nsrc/a.txt");
    expect(await search({ dirPath: "private" })).toContain(".codebuddyignore");
    expect(await search({ dirPath: "link" })).toContain("outside");
    expect((await call("find_files", { query: "*.txt" })).text).toBe("src/a.txt");
    expect((await call("list_files")).text).not.toMatch(/private|\.env/);
  });

  test.each([["--pre=cat"], ["--pre", "cat"], ["-L"], ["-iz"], ["-f", ".env"], ["../"], ["--", ".env"]])(
    "the flag %s is refused",
    async (...extraArgs) => {
      expect(await answer(files, "ripgrep_search", { pattern: "x", extraArgs })).toContain(
        "is not allowed in extraArgs",
      );
    },
  );
});

test("ripgrep_search shows context, pages, cuts long lines around the match and explains a bad pattern", async () => {
  const { call } = await openCore({
    files: { "a.txt": "one\r\nTwo\r\nthree\r\n", "long.js": `${"é".repeat(5000)}needle${"x".repeat(5000)}` },
  });
  const search = async (pattern: string, args = {}) => (await call("ripgrep_search", { pattern, ...args })).text;
  expect(await search("two$", { extraArgs: ["-in", "-C", "1"] })).toBe("a.txt:1- one\n2: Two\n3- three");
  expect(await search("e", { glob: "*.txt", limit: 1 })).toBe(
    "a.txt:1: one\nShowing 1-1 of 2. Pass offset=1 for more.",
  );
  expect(await search("needle")).toMatch(/^long\.js:1: …é{60}needlex+…$/);
  expect(await search("a(")).toMatch(/unclosed group[^]*-F/);
  expect(await search("-x", { glob: "*.none" })).toMatch(/^No matches/);
  expect(await search("one", { extraArgs: ["-g", ""] })).toContain("-g in extraArgs needs a value");
});

test("ripgrep_search takes only a line feed for the end of a result, however long that is", async () => {
  const files = { "a.txt": `one\u2028two\n${"é".repeat(200_000)}two\n` };
  expect(await answer(files, "ripgrep_search", { pattern: "two" })).toMatch(/^a\.txt:1: one\u2028two\n2: …é+two$/);
});

test("a path too long for any system is refused as that", async () => {
  expect(await answer({}, "list_files", { dirPath: "a/".repeat(30_000) })).toContain("too long for a path");
});

test("find_files takes a fuzzy name or a glob, and suggests a spelling", async () => {
  const files = { "src/shopping-cart.ts": "", "src/Cart.test.ts": "", "README.md": "" };
  expect(await answer(files, "find_files", { query: "shopcart" })).toBe("src/shopping-cart.ts");
  expect(await answer(files, "find_files", { query: "src\\*.TEST.ts" })).toBe("src/Cart.test.ts");
  expect(await answer(files, "find_files", { query: "RAEDME.md" })).toContain("Did you mean README.md?");
});

test("roots that share a name, or have a slash in it, each get a name that leads back to them", async () => {
  const folders = ["app", "app", "packages/ui"].map((name, index) => ({ name, path: tempFolder({ a: `${index}` }) }));
  const { call } = await openCore({ host: { folders } });
  const paths = (await call("find_files", { query: "**/a" })).data.files;
  expect(paths).toEqual(["app-2/a", "app/a", "packages-ui/a"]);
  const read = async (filePath: string) => (await call("analyze_files_for_question", { filePath })).text;
  expect(await Promise.all(paths.map(read))).toEqual(["1\t1", "1\t0", "1\t2"]);
});

test("with several roots, paths are led by the root's name", async () => {
  const folders = ["api", "web"].map((name) => ({ name, path: tempFolder({ "src/app.ts": name }) }));
  const { call } = await openCore({ host: { folders } });
  expect((await call("list_files")).text).toBe("api/\nweb/");
  expect((await call("ripgrep_search", { pattern: "api|web" })).text).toBe(
    "api/src/app.ts:1: api\nweb/src/app.ts:1: web",
  );
  expect((await call("analyze_files_for_question", { filePath: "web/src/app.ts" })).text).toBe("1\tweb");
});

test("a glob takes a route's folder name as it is written, and a class of letters as a class", async () => {
  const files = {
    "app/[lang]/(shop)/page.tsx": "needle",
    "app/l/shop/page.tsx": "needle",
    "app/[[...in]]/a.tsx": "needle",
  };
  const { call } = await openCore({ files });
  for (const [glob, expected] of [
    ["app/[lang]/(shop)/**", "app/[lang]/(shop)/page.tsx"],
    ["app/[[...in]]/*.tsx", "app/[[...in]]/a.tsx"],
    ["app/[klm]/**", "app/l/shop/page.tsx"],
  ]) {
    expect((await call("find_files", { query: glob })).text).toBe(expected);
    expect((await call("ripgrep_search", { pattern: "needle", glob, extraArgs: ["-l"] })).text).toBe(expected);
  }
  expect((await call("ripgrep_search", { pattern: "needle", dirPath: "app", glob: "l/*/*.tsx" })).text).toContain(
    "app/l/shop/page.tsx:1",
  );
});

test("a text search names the function around each match, and offers a symbol's callers", async () => {
  const { call } = await openCore({
    files: {
      "a.py":
        "def total():\n    pass\n\nclass Cart:\n    def due(self):\n        total()\n        return total()\ntotal()\n",
    },
  });
  expect((await call("ripgrep_search", { pattern: "total\\(" })).text.split("\n")).toEqual([
    "a.py:1: def total():",
    "6:         total()  [in Cart#due]",
    "7:         return total()",
    "8: total()  [top level]",
    "[total is defined at a.py:1. trace_path gives its resolved callers, without namesakes.]",
  ]);
});

test("a text search reads unsaved text in place of the file, within its glob", async () => {
  const { call, host, root } = await openCore({ files: { "a.txt": "needle on disk", "b.txt": "needle", "c.md": "" } });
  const unsaved = ["a.txt", "c.md"].map((name) => ({ file: path.join(root, name), text: "\nneedle typed" }));
  host.editor = { documents: { unsaved: () => unsaved, get: () => undefined } } as any;
  const { text } = await call("ripgrep_search", { pattern: "needle", glob: "*.txt" });
  host.editor = undefined;
  expect(text).toBe("a.txt:2: needle typed\nb.txt:1: needle");
});

test("find_files names a folder once for its files, unless a name would be ambiguous", async () => {
  const names = ["a/1.ts", "a/2.ts", "a/3.ts", "a/4,5.ts", "b/1.ts", "b/2.ts"];
  const files = Object.fromEntries(names.map((name) => [name, ""]));
  expect(await answer(files, "find_files", { query: "*.ts" })).toBe("a/{1.ts,2.ts,3.ts}\na/4,5.ts\nb/1.ts\nb/2.ts");
});
