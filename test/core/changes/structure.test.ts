import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { editSyntax, formatChangedLines } from "../../../src/services/changes/structure/syntax-edit";
import { fingerprint, numbered, openEditing } from "./support";

describe("patch", () => {
  test("changes, creates, deletes and renames, despite wrong numbers and line endings", async () => {
    const { call, read, file } = await openEditing({ a: "one\r\n\r\ntwo\r\n", gone: "x\n", "old name": "same\n" });
    const diff = [
      "--- a/a\n+++ b/a\n@@ -40,9 +40,1 @@\n one\n\n-two\n+2\n+3",
      "--- /dev/null\n+++ b/sub/new\n@@ -0,0 +1 @@\n+fresh\n\\ No newline at end of file",
      "--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-x",
      'diff --git a/old name "b/n\\303\\251"\nsimilarity index 100%\nrename from old name\nrename to "n\\303\\251"\n',
    ].join("\n");
    expect((await call("patch", { diff })).text).toContain("line numbers were off");
    expect([read("a"), read("sub/new"), read("né"), existsSync(file("gone"))]).toEqual([
      "one\r\n\r\n2\r\n3\r\n",
      "fresh",
      "same\n",
      false,
    ]);
  });

  test("reads the envelope that some models write, and uses a heading to choose", async () => {
    const { call, read } = await openEditing({ f: "def a():\n\tpass\ndef b():\n\tpass\n" });
    await call("patch", {
      diff: "*** Begin Patch\n*** Update File: f\n@@ def b():\n-    pass\n+    go()\n*** Add File: g\n+new\n*** End Patch",
    });
    expect([read("f"), read("g")]).toEqual(["def a():\n\tpass\ndef b():\n\tgo()\n", "new\n"]);
  });

  test("checks every hunk before it writes", async () => {
    const { call, root } = await openEditing({ a: "a\n", b: `${numbered(3)}x\ny\nx\n` });
    const before = fingerprint(root);
    const good = "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+z\n";
    for (const [diff, message] of [
      [`${good}--- a/b\n+++ b/b\n@@ -1 +1 @@\n-lime 2\n+z\n`, "2|line 2"],
      [`${good}--- a/b\n+++ b/b\n@@ -1 +1 @@\n-x\n+z\n`, "matches at lines 4, 6"],
      [`${good}--- a/b\n+++ b/b\n@@ -1 +1 @@\n-line 1\n+z\n@@ -1 +1 @@\n-line 1\n+y\n`, "overlap"],
      [`${good}--- /dev/null\n+++ b/b\n@@ -0,0 +1 @@\n+z\n`, "already exists"],
      [`${good}--- a/b\n+++ /dev/null\n@@ -1 +0,0 @@\n-line 1\n`, "does not show"],
      [`${good}stray\n`, "Line 6 of the diff"],
      [`${good}--- a/b\n+++ b/b\n@@ -1 +1 \r@\n-lime 2\n+z\n`, "2|line 2"],
      ["Just change it", "names no change"],
    ]) {
      expect((await call("patch", { diff })).text).toContain(message);
    }
    expect(fingerprint(root)).toEqual(before);
  });
});

describe("notebook_edit", () => {
  const code = (id: string, source: string) => ({
    cell_type: "code",
    execution_count: 1,
    id,
    metadata: {},
    outputs: [{ output_type: "stream", name: "stdout", text: ["é\n"] }],
    source: [source],
  });
  const cells = [code("a", "one"), code("b", "two"), code("c", "three")];
  const write = (some: object[], indent = 1) =>
    `${JSON.stringify({ cells: some, metadata: { scale: 7 }, nbformat: 4, nbformat_minor: 5 }, null, indent)}\n`
      .replace(/("scale": ?)7/, (_, key) => key + "1.0")
      .replaceAll("é", "\\u00e9")
      .replaceAll("\n", "\r\n");

  test.each([1, 0])("changes one cell and no other byte, and undo is exact (indent %i)", async (indent) => {
    const { call, read, undo } = await openEditing({ "n.ipynb": write(cells, indent) });
    await call("notebook_edit", { filePath: "n.ipynb", cell: 2, operation: "replace", source: "x\ny" });
    expect(read("n.ipynb")).toBe(
      write(cells.with(1, { ...cells[1]!, execution_count: null as any, outputs: [], source: ["x\n", "y"] }), indent),
    );
    await undo();
    expect(read("n.ipynb")).toBe(write(cells, indent));
  });

  test("inserts, deletes and converts, by position or id", async () => {
    const { call, read } = await openEditing({ "n.ipynb": write(cells) });
    const edit = (args: object) => call("notebook_edit", { filePath: "n.ipynb", ...args });
    expect((await edit({ cell: 0, operation: "delete" })).text).toContain("3 cells, counted from 1");
    for (const cell of ["c", 1, "b"]) await edit({ cell, operation: "delete" });
    expect(read("n.ipynb")).toBe(write([]));
    for (const [cell, source] of [
      [1, "b"],
      [1, "a"],
      [3, "c"],
    ])
      await edit({ cell, operation: "insert", source });
    await edit({ cell: 2, operation: "replace", cellType: "markdown" });
    const result = JSON.parse(read("n.ipynb")).cells;
    expect(result.flatMap(({ source }: any) => source)).toEqual(["a", "b", "c"]);
    expect(result[1]).toEqual({ cell_type: "markdown", id: expect.any(String), metadata: {}, source: ["b"] });
    expect(read("n.ipynb")).toBe(write(result));
  });
});

describe("ast_edit", () => {
  const edit = async (file: string, text: string, nodeName: string, args: object) =>
    (await editSyntax(text, { nodeType: "function", nodeName, operation: "replace", ...args }, file)).text;

  test.each([
    ["a.ts", "class A {\r\n  f(): void {\r\n    @\r\n  }\r\n}\r\n", "A.f", ";"],
    ["a.tsx", "export const f = () => {\n  @\n};\n", "f", ";"],
    ["a.js", "export default async function f() {\n\t@\n}", "f", ";"],
    ["a.py", "class A:\n    @property\n    def f(self):\n        @\n\n    x = 1\n", "f", ""],
    ["a.go", "package a\n\nfunc (a *A) f() {\n\t@\n}\n", "A.f", ""],
    ["a.rs", "impl A {\n    fn f() {\n        @\n    }\n}\n", "A::f", ";"],
    ["A.java", "class A {\n  void f() {\n    @\n  }\n}\n", "f", ";"],
    ["a.cs", "class A\n{\n    void f()\n    {\n        @\n    }\n}\n", "f", ";"],
    ["a.c", "int *f(void);\nint *f(void) {\n  @\n}\n", "f", ";"],
    ["a.cpp", "void A::f() {\n  @\n}\n", "A::f", ";"],
    ["a.rb", "class A\n  def f\n    @\n  end\nend\n", "f", ""],
    ["a.php", "<?php\nfunction f() {\n    @\n}\n", "f", ";"],
    ["a.kt", "fun f() {\n    @\n}\n", "f", ""],
    ["a.swift", "func f() {\n    @\n}\n", "f", ""],
  ])("replaces a body in %s", async (file, template, name, end) => {
    const fill = (...calls: string[]) =>
      template.replace(/([ \t]*)@(\r?\n)/, (_, indent, eol) => calls.map((call) => indent + call + end + eol).join(""));
    expect(await edit(file, fill("old()"), name, { newBody: `      one()${end}\n      two()${end}\n` })).toBe(
      fill("one()", "two()"),
    );
  });

  const source =
    "/** Adds. */\nexport function add(a) {\n  return a;\n}\n\nconst limit = 1;\n\nfunction use() {\n  return { add, n: add(limit), m: x.add };\n}\n";
  const body = "  return a;\n";
  test.each([
    ["a body in braces", "add", { newBody: "{\n    go();\n}" }, source.replace(body, "  go();\n")],
    [
      "a whole declaration",
      "add",
      { newBody: "function add(b) {\n  go();\n}" },
      source.replace("(a)", "(b)").replace(body, "  go();\n"),
    ],
    ["a body that calls itself", "add", { newBody: "add(1);" }, source.replace(body, "  add(1);\n")],
    ["a template string", "add", { newBody: "return `\nx`;" }, source.replace(body, "  return `\nx`;\n")],
    ["a value", "limit", { nodeType: "variable", newBody: "2" }, source.replace("= 1", "= 2")],
    ["an insertion before", "add", { operation: "insert_before", newBody: "let x;" }, `let x;\n\n${source}`],
    ["an insertion after", "use", { operation: "insert_after", newBody: "let x;" }, `${source}\nlet x;\n`],
    ["a deletion with its comment", "add", { operation: "delete" }, source.slice(source.indexOf("const"))],
    ["a deletion at the end", "use", { operation: "delete" }, source.slice(0, source.indexOf("\nfunction use"))],
    [
      "a rename",
      "add",
      { operation: "rename", newName: "sum" },
      source.replace("add(a", "sum(a").replace("add, n: add", "add: sum, n: sum"),
    ],
  ])("handles %s", async (_, name, args, expected) => {
    expect(await edit("a.ts", source, name, args)).toBe(expected);
  });

  test("refuses an unknown or ambiguous name, and a result that does not parse", async () => {
    const twice = "class A:\n    def run(self):\n        pass\nclass B:\n    def run(self):\n        pass\n";
    await expect(edit("a.py", twice, "run", { newBody: "x" })).rejects.toThrow(
      /ambiguous.*A\.run.*line 2.*B\.run.*line 5/,
    );
    await expect(edit("a.py", twice, "rum", { newBody: "x" })).rejects.toThrow("Did you mean run?");
    await expect(edit("a.py", twice, "A.run", { operation: "delete" })).rejects.toThrow("no longer parse");
    await expect(edit("a.ts", source, "add", { newBody: "if (a {" })).rejects.toThrow("no longer parse");
    await expect(edit("a.txt", "", "add", {})).rejects.toThrow("no grammar");
  });

  test("takes from a formatter only what lies in the edited lines", async () => {
    expect(await formatChangedLines("a=1\n\nb=2\n", "a=1\n\nb=3\n", async () => "a = 1\n\nb = 3\n")).toBe(
      "a=1\n\nb = 3\n",
    );
  });

  test("deletes what has callers only with force, and the index learns of it", async () => {
    const { call, read } = await openEditing({
      "a.ts": "export function used() {}\n\nexport function spare() {}\n",
      "b.ts": 'import { used } from "./a";\nexport function main() {\n  used();\n}\n',
    });
    const change = (filePath: string, nodeName: string, args: object) =>
      call("ast_edit", { filePath, nodeType: "function", nodeName, format: false, ...args });
    expect((await change("a.ts", "used", { operation: "delete" })).text).toContain("still called at b.ts:3");
    await change("a.ts", "used", { newBody: "spare();" });
    expect((await change("a.ts", "spare", { operation: "delete" })).text).toContain("still called at a.ts:2");
    await change("a.ts", "used", { operation: "delete", force: true });
    expect(read("a.ts")).toBe("export function spare() {}\n");
  });
});
