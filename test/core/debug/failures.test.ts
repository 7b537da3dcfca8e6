// With no breakpoint, no launch.json and no editor, the debugger stops where a test or a program fails.
import { symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { parseTestId } from "../../../src/services/testing/test-id";
import { openCore } from "../../support/core";
import type { Files } from "../../support/folders";

async function open(files: Files) {
  const settings = { "debug.python": path.resolve(".tools/python/bin/python"), "debug.timeout": 100_000 };
  const core = await openCore({ files, settings, mode: "auto" });
  const text = async (tool: string, args?: object) => (await core.call(tool, args)).text;
  return { ...core, text, go: (action: string) => text("debug_control", { action }) };
}

const cart = `interface Item { cost: number }
export function total(items: Item[]): number {
  let sum = 0;
  for (const item of items) sum += item.cost;
  return sum;
}
`;

describe("the debugger", { tags: "integration" }, () => {
  test.each([
    ["vitest", "FAIL  a.test.ts > cart > adds (two)", 'import { describe, expect, test } from "vitest";'],
    ["jest", "● cart › adds (two)", ""],
  ])("stops at the assertion that fails in %s, and not at errors that are meant", async (runner, id, header) => {
    const file = runner === "jest" ? "a.test.js" : "a.test.ts";
    const { text, root, approvals } = await open({
      "package.json": JSON.stringify({ scripts: { test: `cross-env WHO="a b" ${runner}` } }),
      [file]: `${header}
describe("cart", () => {
  test("other", () => expect(1).toBe(2));
  test("adds (two)", async () => {
    expect(() => { throw new Error("meant"); }).toThrow();
    try { throw new Error("caught"); } catch { await expect((async () => { throw new Error("a"); })()).rejects.toThrow(); }
    const seen = { who: process.env.WHO };
    expect(seen.who).toBe("nobody");
  });
});`,
    });
    symlinkSync(path.resolve("node_modules"), path.join(root, "node_modules"), "junction");
    expect(await text("debug_start", { test: id })).toMatch(
      /^Paused \(exception\) at a\.test\.\w+:8 [^]*nobody[^]*seen = \{who: "a b"\}/,
    );
    expect(await text("debug_control", { action: "continue" })).toContain("has ended with exit code 1");
    expect(approvals).toEqual([]);
  });

  test("steps through TypeScript under Vitest, by its source map", async () => {
    const { text, go, root } = await open({
      "package.json": '{"scripts": {"test": "vitest"}}',
      "cart.ts": cart,
      "a.test.ts":
        'import { test } from "vitest";\nimport { total } from "./cart";\ntest("a", () => void total([{ cost: 2 }, null]));',
    });
    symlinkSync(path.resolve("node_modules"), path.join(root, "node_modules"), "junction");
    expect(await text("debug_start", { test: "a.test.ts", breakpoints: ["cart.ts:3"] })).toMatch(
      /^Paused \(breakpoint\) at cart\.ts:3 in total[^]*Called from a\.test\.ts:3/,
    );
    expect(await go("next")).toMatch(/^Paused \(step\) at cart\.ts:4[^]*sum = 0/);
    expect(await text("debug_evaluate", { expression: "items[0]" })).toContain("{cost: 2}");
    expect(await go("continue")).toMatch(/^Paused \(exception\) at cart\.ts:4 in total\nTypeError[^]*item = null/);
  });

  test("stops in node:test, at a program's uncaught error, and on a first line", async () => {
    const { text, go } = await open({
      "package.json": '{"type": "module", "scripts": {"test": "node --test"}}',
      "a.test.js":
        'import assert from "node:assert";\nimport test from "node:test";\ntest("is two", async () => {\n  const n = await 1;\n  assert.equal(n, 2);\n});',
      "main.js":
        'console.log("first");\nconst fail = async () => { await 0; throw new Error("caught"); };\nawait fail().catch(() => {});\nfunction read(user) {\n  return user.name;\n}\nread(undefined);',
    });
    expect(await text("debug_start", { test: "✖ is two (1.2ms)" })).toMatch(/at a\.test\.js:5 [^]*1 == 2[^]*n = 1/);
    expect(await text("debug_start", { program: "main.js", breakpoints: ["main.js:1"] })).toMatch(
      /^Paused \(breakpoint\) at main\.js:1 /,
    );
    expect(await go("continue")).toMatch(/at main\.js:5 in read\nTypeError[^]*user = undefined[^]*Output:\nfirst$/);
    expect(await go("continue")).toContain("exit code 1");
  });

  test("stops at pytest's failed assertion, for the one parameter that is named", async () => {
    const { text } = await open({
      "pytest.ini": "",
      "test_a.py":
        'import pytest\n@pytest.mark.parametrize("word", ["x", "a b"])\ndef test_it(word):\n    with pytest.raises(ValueError):\n        int(word)\n    assert word == "y"\n',
    });
    expect(await text("debug_start", { test: "FAILED test_a.py::test_it[a b] - assert" })).toMatch(
      /^Paused \(exception\) at test_a\.py:6 [^]*word = 'a b'/,
    );
  });

  test("stops at a failed Go subtest and at a panic, and shows a compiler's error", async () => {
    const { text, go, write, approvals } = await open({
      "go.mod": "module sample\n\ngo 1.21\n",
      "cart/a_test.go":
        'package cart\nimport "testing"\nfunc TestAdd(t *testing.T) {\n\tfor _, name := range []string{"one", "two"} {\n\t\tt.Run(name, func(t *testing.T) {\n\t\t\tgot := name + "!"\n\t\t\tt.Errorf("got %s", got)\n\t\t})\n\t}\n}\n',
      "main.go": "package main\nfunc main() {\n\titems, at := []int{1}, 3\n\tprintln(items[at])\n}\n",
    });
    expect(await text("debug_start", { test: "--- FAIL: TestAdd/two (0.00s)" })).toMatch(
      /^Paused \(failed test\) at cart\/a_test\.go:7 [^]*got = "two!"/,
    );
    expect(await go("continue")).toContain("exit code 1");
    expect(await text("debug_start", { program: "main.go" })).toMatch(/at main\.go:4 [^]*index out of range[^]*at = 3/);
    write({ "main.go": "package main\nfunc main() { nothing() }\n" });
    expect(await text("debug_start", { program: "main.go" })).toContain("undefined: nothing");
    expect(approvals).toEqual([]);
  });
});

test.each([
  ["tests/a b.py::TestCart::test_x[a - b] - assert 1", "tests/a b.py", "TestCart::test_x[a - b]"],
  ["TestCart::test_x (tests/a.py:12)", "tests/a.py", "TestCart::test_x"],
  [" FAIL  |core| src/[id]/a.test.ts > cart > adds", "src/[id]/a.test.ts", "cart adds"],
  ["a.test.js::adds (1 + 2)", "a.test.js", "adds (1 + 2)"],
  ["a.test.js:12:3", "a.test.js", undefined],
  ["./cart TestAdd/two", "./cart", "TestAdd/two"],
  ["test_x", undefined, "test_x"],
  ["tests/missing", "tests/missing", undefined],
  ["Tests", "Tests", undefined],
])("%s is a test's id", (id, file, name) => {
  expect(parseTestId(id, () => false)).toEqual({ path: file, name });
});
