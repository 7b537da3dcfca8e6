import { expect, test } from "vitest";
import { lastRegisteredLine } from "../../../src/index/analysis/tests/decorators";

test.each([
  ["def f():\n    return 1", 0],
  ["@property\n@functools.cache\ndef f(self):\n    return 1", 0],
  ['@app.route("/")\ndef f():\n    return 1', 2],
  ['@option(\n    "--x", type={\n  1: 2},\n)\ndef f(\n    x,\n):  # why\n    """One.\n\n    Two."""\n    return 1', 10],
  ['@staticmethod\n@task\ndef f(): return "x"', 3],
  ['@Get(":id")\nfind(@Param("id") id: string) {\n  return id;\n}', 2],
])("what a decorator may register of %j ends on line %i", (code, last) => {
  const lines = code.split("\n");
  expect(lastRegisteredLine(lines, 1, lines.length)).toBe(last);
});
