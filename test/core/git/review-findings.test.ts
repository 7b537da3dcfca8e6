import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findingsIn } from "../../../src/editor/branch-review/findings";

const files = ["src/a.ts", "src/b.py", "app/(shop)/[id].tsx", "my docs/c.md"];
const read = (answer: string) => findingsIn(answer, (path) => (files.includes(path) ? path : undefined));
const two = [
  { file: "src/a.ts", line: 3, severity: "high", text: expect.stringContaining("Divides by zero") },
  { file: "src/b.py", line: 10, endLine: 12, severity: "low", text: expect.stringContaining("Unused") },
];

test.each([
  "Two problems.\n\n- **High** `src/a.ts:3` Divides by zero.\n- low: src/b.py:10-12 Unused.\n\nNo test covers it.",
  "## High\n1. Divides by zero (src/a.ts:3:7)\n\n## Low\n2. Unused, see [src/b.py:10-12](src/b.py#L10)\n",
  "**High**\n* `f` in **src/a.ts:3**\n  - Divides by zero\n\n**Low**\n* [here](src/b.py#L10-L12) Unused",
  "### 1. High: src/a.ts:3\n\nDivides by zero, called at src/b.py:1.\n\n### 2. Low: src/b.py:10–12\n\n- Unused",
  "### High: Divides by zero\n**File:** `src/a.ts:3`\n\nText.\n### Low: Unused import here\n- Location: `src/b.py`:10-12",
  "| Severity | Place | What |\n|---|---|---|\n| High | src/a.ts:3 | Divides by zero |\n| Low | src/b.py:10-12 | Unused |",
])("findings are read from %j", (answer) => {
  expect(read(answer)).toMatchObject(two);
});

test("a finding keeps its code, and a place in code or in no file makes none", () => {
  const answer = "- src/a.ts:1 Use:\n  ```\n- src/b.py:2\n  ```\n- gone.ts:4 and http://localhost:3000\n";
  expect(read(answer)).toMatchObject([{ file: "src/a.ts", text: "src/a.ts:1 Use:\n```\n- src/b.py:2\n```" }]);
  expect(read("- (app/(shop)/[id].tsx:2) x\n- `my docs/c.md:1` y").map(({ file }) => file)).toEqual(files.slice(2));
});

test("any answer gives only findings with a known file and a range", async () => {
  const piece = fc.constantFrom("- ", "\n", "  ", "# ", "```", "`", "|", "src/a.ts", ":0", ":7", "-2", "high");
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) =>
      read(pieces.join("")).every(({ file, line, endLine }) => files.includes(file) && line >= 1 && endLine >= line),
    ),
    { seed: 1 },
  );
});
