// Edits as models write them, and what an edit's answer says when no language server is there.
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { replaceText } from "../../../src/services/changes/text/replace";
import { openCore } from "../../support/core";

const classes = "class A:\n    def go(self):\n        return 0\n\n\nclass B:\n    def go(self):\n        return 0\n";
const envelope = (body: string) => `*** Begin Patch\n*** Update File: a.py\n${body}\n*** End Patch\n`;

describe("a patch", () => {
  test.each([
    ["adds after its anchor", '@@ class A:\n+    """A."""', classes.replace("A:\n", 'A:\n    """A."""\n')],
    [
      "adds after stacked anchors, which may be cut short",
      "@@ class B\n@@ def go\n+        pass",
      classes.replace(/(B:\n.*\n)/, "$1        pass\n"),
    ],
    [
      "chooses between equal lines by stacked anchors",
      "@@ class B:\n@@     def go(self):\n-        return 0\n+        return 5",
      classes.replace(/0\n$/, "5\n"),
    ],
    [
      "takes hunks in the file's order",
      "@@\n class B:\n@@\n-        return 0\n+        return 5",
      classes.replace(/0\n$/, "5\n"),
    ],
    [
      "keeps to the end of the file when it says so",
      "@@\n-        return 0\n+        return 5\n*** End of File",
      classes.replace(/0\n$/, "5\n"),
    ],
    ["adds at the end without an anchor", "@@\n+x = 1", `${classes}x = 1\n`],
    ["matches despite trailing spaces", "@@\n class A: \n+    x = 1", classes.replace("A:\n", "A:\n    x = 1\n")],
  ])("%s", async (_name, body, expected) => {
    const { call, read } = await openCore({ files: { "a.py": classes } });
    expect(await call("patch", { diff: envelope(body) })).toMatchObject({ outcome: "ok" });
    expect(read("a.py")).toBe(expected);
  });

  test.each([
    ["@@ class C:\n+    x = 1", "is not in the file"],
    ["@@ def go(self):\n+        pass", "is at lines 2, 7"],
    ["@@ class B:\n-class A:\n+class C:", "matches only above its @@ line"],
    ["@@\n-        return 0\n+        return 5", "matches at lines 3, 8"],
  ])("%j is refused, and not guessed at", async (body, why) => {
    const { call, read } = await openCore({ files: { "a.py": classes } });
    expect(await call("patch", { diff: envelope(body) })).toMatchObject({
      outcome: "error",
      text: expect.stringContaining(why),
    });
    expect(read("a.py")).toBe(classes);
  });
});

test.each([
  ["Total: 10\u00a0EUR", "Total: 10 EUR", "Total: 12 EUR", "Total: 12\u00a0EUR"],
  ["say \u201chi\u201d \u2014 now", 'say "hi" - now', 'say "ho" - now', "say \u201cho\u201d \u2014 now"],
  ["cafe\u0301 open", "caf\u00e9 open", "caf\u00e9 shut", "cafe\u0301 shut"],
])("a search matches %j through look-alike characters, which stay", (text, search, replace, expected) => {
  expect(replaceText(text, { search, replace }, "f").text).toBe(expected);
});

test("whatever spaces a file has, text that is added through a plain search leaves them all", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "b", " ", "\u00a0", "\u202f"), maxLength: 30 });
  const holds = (text: string) => {
    const search = `<${text.replace(/\s/g, " ")}>`;
    return replaceText(`<${text}>`, { search, replace: `${search}!` }, "f").text === `<${text}>!`;
  };
  await fc.assert(fc.property(line, holds), { seed: 1 });
});

test("a path reaches the file whose name only looks the same", async () => {
  const name = "Cafe\u0301/Shot 9.15\u202fAM.txt";
  const { call, read } = await openCore({ files: { [name]: "old" } });
  await call("edit_file", { filePath: "Caf\u00e9/Shot 9.15 AM.txt", search: "old", replace: "new" });
  expect(read(name)).toBe("new");
});

describe("without a language server, an edit's answer", () => {
  const files = {
    "price.rb": "def total(items)\n  items.sum\nend\n\ndef unused(a)\n  a\nend\n",
    "cart.rb": 'require_relative "price"\n\ndef due(items)\n  total(items)\nend\n',
    "notes.xyz": "a\n",
    "data.json": '{"a": 1}\n',
  };
  const edit = async (filePath: string, search: string, replace: string) => {
    const { call } = await openCore({ files, env: { PATH: "" }, settings: { "language.editCheckTimeout": 5000 } });
    return (await call("edit_file", { filePath, search, replace })).text.split("\n").slice(1).join("\n");
  };
  const onlyParsed = "No new syntax errors. No language server checked it.";

  test.each([
    ["price.rb", "items.sum", "items.sum(", /^This edit broke the syntax at price\.rb:\d/],
    ["data.json", "1}", "1", /^This edit broke the syntax at data\.json:/],
    ["notes.xyz", "a", "b", /^Not checked: there is no parser or language server for notes\.xyz\.$/],
    [
      "price.rb",
      "total(items)",
      "total(items, tax)",
      /\nThe signature of total changed\. Check its callers at cart\.rb:4\.$/,
    ],
    ["price.rb", "def total", "def sum", /\ntotal is gone from price\.rb, but is still used at cart\.rb:4\.$/],
  ])("to %s, %j to %j, says what is wrong or unknown", async (file, search, replace, expected) => {
    expect(await edit(file, search, replace)).toMatch(expected);
  });

  test("says nothing of callers when none is stranded", async () => {
    expect(await edit("price.rb", "total(items)", "total(items, tax = 0)")).toBe(onlyParsed);
    expect(await edit("price.rb", "unused(a)", "unused(a, b)")).toBe(onlyParsed);
  });
});
