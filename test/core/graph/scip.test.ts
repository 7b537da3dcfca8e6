import { rmSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { PbfWriter } from "pbf";
import { expect, test } from "vitest";
import { openCore } from "../../support/core";

type Occurrence = [descriptors: string, line: number, column: number, isDefinition?: true];

function scipIndex(documents: Record<string, Occurrence[]>) {
  const writer = new PbfWriter();
  for (const [file, occurrences] of Object.entries(documents)) {
    writer.writeMessage(
      2,
      () => {
        writer.writeStringField(1, file);
        for (const [descriptors, line, column, isDefinition] of occurrences) {
          writer.writeMessage(
            2,
            () => {
              // A range has an old form and a new one.
              const range = [line, column, column + 1];
              if (isDefinition) writer.writePackedVarint(1, range);
              else
                writer.writeMessage(8, () => range.forEach((it, at) => writer.writeVarintField(at + 1, it)), undefined);
              writer.writeStringField(2, `scip-zig . shop 1.0 ${descriptors}`);
              writer.writeVarintField(3, isDefinition ? 1 : 0);
            },
            undefined,
          );
        }
      },
      undefined,
    );
  }
  return writer.finish();
}

test("a SCIP index gives the graph of a language that is not read, for as long as it fits the files", async () => {
  const main = "pub fn main() void {\n    cart.total();\n}\n";
  const app = await openCore({
    files: {
      ".gitignore": "index.scip\n",
      "cart.zig": "const Cart = struct {\n    fn total() void {}\n};\n",
      "main.zig": main,
    },
  });
  const callers = async () => (await app.call("trace_path", { function_name: "total", direction: "inbound" })).text;
  expect(await callers()).toContain("Files that are not parsed have its name: cart.zig, main.zig");

  const file = path.join(app.root, "index.scip");
  const index = scipIndex({
    "cart.zig": [
      ["cart/Cart#", 0, 6, true],
      ["cart/Cart#total().", 1, 7, true],
    ],
    "main.zig": [
      ["main/main().", 0, 7, true],
      ["cart/Cart#total().", 1, 9],
    ],
  });
  writeFileSync(file, index);
  expect(await callers()).toMatch(/^Cart#total \(Method\) cart.zig:2\nCallers: 1 direct\n {2}main main.zig:2 [^\n]*$/);

  utimesSync(file, 1, 1);
  app.write({ "main.zig": main.replace("\n", "\n\n") });
  expect(await callers()).toMatch(/Callers: none resolved[^]*main.zig:3 \(not parsed\)/);

  writeFileSync(file, "<html>Not found</html>");
  expect(await callers()).toContain("index.scip could not be read");
  rmSync(file);
  expect(await callers()).not.toContain("index.scip");
});
