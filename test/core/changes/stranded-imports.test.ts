import { expect, test } from "vitest";
import { openCore } from "../../support/core";

test("moving a file names the importers that the change left behind", async () => {
  const importer = 'import { a } from "./a";\na();\n';
  const { call } = await openCore({
    files: { "a.ts": "export function a() {}\n", "b.ts": importer, "c.ts": importer },
  });
  const edits = [
    { filePath: "a.ts", mode: "move", to: "lib/a.ts" },
    { filePath: "b.ts", mode: "replace", search: "./a", replace: "./lib/a" },
  ];
  expect((await call("compose_files", { label: "Move", edits })).text).toMatch(
    /\na\.ts is gone, but is still imported at c\.ts:1\.$/,
  );
});
