import * as fc from "fast-check";
import { expect, test } from "vitest";
import { newErrors } from "../../../src/services/lsp/edit-check";
import { applyTextEdits, indentationOf } from "../../../src/services/lsp/text-edits";

const range = (line: number, character: number, endLine = line, endCharacter = character) => ({
  start: { line, character },
  end: { line: endLine, character: endCharacter },
});

test("edits in any order replace just their lines, whatever the line endings", async () => {
  const line = fc.record({
    text: fc.stringMatching(/^[a-c😀]{1,4}$/u),
    end: fc.constantFrom("\n", "\r\n"),
    to: fc.option(fc.stringMatching(/^[x-z$&]{0,3}$/)),
  });
  const holds = (lines: { text: string; end: string; to: string | null }[]) => {
    const edits = lines.flatMap(({ to }, index) =>
      to === null ? [] : [{ range: range(index, 0, index, 999), newText: to }],
    );
    return (
      applyTextEdits(lines.map(({ text, end }) => text + end).join(""), edits.reverse()) ===
      lines.map(({ text, end, to }) => (to ?? text) + end).join("")
    );
  };
  await fc.assert(fc.property(fc.array(line), holds), { seed: 1 });
});

test("insertions at one place keep their order, and take the file's line ending", () => {
  expect(
    applyTextEdits(
      "a\r\n",
      ["1\n", "2\n"].map((newText) => ({ range: range(0, 0), newText })),
    ),
  ).toBe("1\r\n2\r\na\r\n");
});

test("edits that overlap are refused", () => {
  expect(() =>
    applyTextEdits(
      "abcd",
      [range(0, 0, 0, 3), range(0, 2, 0, 4)].map((at) => ({ range: at, newText: "" })),
    ),
  ).toThrow("overlap");
});

test("reads a text's indentation", () => {
  expect(indentationOf("/**\n * a\n */\nif (a) {\n  if (b) {\n    c;\n  }\n}")).toEqual({
    tabSize: 2,
    insertSpaces: true,
  });
  expect(indentationOf("a\n\tb").insertSpaces).toBe(false);
});

test("an error is old when only its line or its file has moved, and a second of its kind is new", () => {
  const error = (file: string, line: number, lineText: string): any => ({
    file,
    range: range(line, 0),
    message: "Bad",
    lineText,
  });
  const before = [error("a", 1, "x()"), error("gone", 1, "y()")];
  const after = [error("a", 0, "z()"), error("a", 7, "x()"), error("moved", 1, "y()")];
  expect(newErrors(before, after, new Set(["gone"]))).toEqual([after[0]]);
});
