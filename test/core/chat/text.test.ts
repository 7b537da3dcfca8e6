import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fileExcerpt, folderListing } from "../../../src/editor/mentions/excerpts";
import { findMentions, mentionOf } from "../../../src/protocol/mentions";
import { splitBlocks } from "../../../webview-ui/src/chat/markdown/blocks";
import { endsOf, mayBePlace, splitAtPlaces } from "../../../webview-ui/src/chat/markdown/places";

describe("mentions", () => {
  test.each([
    ["see @src/a.ts.", [{ path: "src/a.ts" }]],
    [
      "(@a.ts:3-9), @b.ts:4?",
      [
        { path: "a.ts", line: 3, endLine: 9 },
        { path: "b.ts", line: 4, endLine: 4 },
      ],
    ],
    ['@"my notes/año 1.md:2" and @src/', [{ path: "my notes/año 1.md", line: 2 }, { path: "src/" }]],
    ["@cart.ts#Cart#total", [{ path: "cart.ts", symbol: "Cart#total" }]],
    ["@C#/Main.cs @app/(shop)/[id]/page.tsx", [{ path: "C#/Main.cs" }, { path: "app/(shop)/[id]/page.tsx" }]],
    ["write to sample@example.com @ noon", []],
  ])("finds those in %s", (text, expected) => expect(findMentions(text)).toMatchObject(expected));

  test("any path that is completed is found again whole", async () => {
    const name = fc.string({ unit: fc.constantFrom(..."ab é.,()[]'@-_/!"), minLength: 1 });
    await fc.assert(
      fc.property(
        name,
        (path) => void expect(findMentions(`Look at ${mentionOf(path)}, please.`)).toMatchObject([{ path }]),
      ),
      { seed: 7 },
    );
  });

  test("a file is numbered whatever its line endings", () => {
    expect(fileExcerpt("a.txt", "one\r\ntwo\nthree\r\n", { line: 2, endLine: 9 })).toBe(
      "a.txt, lines 2-3 of 3:\n2\ttwo\n3\tthree",
    );
  });

  test("an empty file has no lines to number", () => {
    expect(fileExcerpt("a.txt", "", {})).toBe("a.txt is empty.");
  });

  test("a line past the end is refused", () => {
    expect(() => fileExcerpt("a.txt", "one\n", { line: 5, endLine: 5 })).toThrow(
      "a.txt has 1 line, so there is no line 5.",
    );
  });

  test("a long file or folder is cut, and says so", () => {
    const excerpt = fileExcerpt("a.txt", "a line of text\n".repeat(50_000), {});
    expect(excerpt.length).toBeLessThan(41_000);
    expect(excerpt).toMatch(/\[Cut\. Read on from line \d+\.\]$/);
    expect(folderListing("src", ["srcs/no.ts", ...Array.from({ length: 201 }, (_, n) => `src/${n}.ts`)])).toMatch(
      /^src\/ holds 201 files:[^]*\[Cut: 1 more file\.\]$/,
    );
  });
});

describe("places in an answer", () => {
  const candidates = (text: string) => splitAtPlaces(text).flatMap((part, index) => (index % 2 ? endsOf(part) : []));

  test.each([
    "src/cart.ts:12",
    "año.py:3-9",
    "app/(shop)/[id]/a.tsx:4:2",
    "Makefile:2",
    "my notes/to do.md:1",
    "src\\a.cs:7",
  ])("%s may be one", (place) => {
    for (const text of [`It is in ${place}.`, `(${place})`, `[${place}], and b.ts:1`])
      expect(candidates(text)).toContain(place);
  });

  test("an address, a time or a version is none", () => {
    expect(candidates("https://example.com:8080/a at 10:30 with Node.js 1.2:3")).toEqual([]);
  });

  test("a code span may be one only with a folder, an extension or a line", () => {
    const spans = ["src/a.ts", "Makefile:3", "my notes.md", "total", "a = b.c", "npm test"];
    expect(spans.filter(mayBePlace)).toEqual(spans.slice(0, 3));
  });

  test("no text is lost", async () => {
    const text = fc.string({ unit: fc.constantFrom(..."a/. :1([\n") });
    await fc.assert(
      fc.property(text, (whole) => splitAtPlaces(whole).join("") === whole),
      { seed: 7 },
    );
  });
});

describe("streamed Markdown", () => {
  test("is never cut inside code or a list", () => {
    const blocks = ["One.\n\n- a\n\n- b\n\n  more\n\n", "````md\n```\n\ntext\n```\n````\n\n", "Two"];
    expect(splitBlocks(blocks.join(""))).toEqual(blocks);
  });

  test("loses nothing", async () => {
    const text = fc.string({ unit: fc.constantFrom("\n", "\r\n", "```", "- ", " ", "word") });
    await fc.assert(
      fc.property(text, (whole) => splitBlocks(whole).join("") === whole),
      { seed: 7 },
    );
  });
});
