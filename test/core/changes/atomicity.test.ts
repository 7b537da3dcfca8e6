import { spawnSync } from "node:child_process";
import path from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { makeFolder, removeFolder, tempFolder, writeFiles } from "../../support/folders";
import { fingerprint, openEditing } from "./support";

const scratch = makeFolder();
const script = path.join(scratch, "failing-edit.mjs");
const oldFiles = { a: "old\n", b: "moved\n" };

beforeAll(() =>
  build({
    entryPoints: [path.join(import.meta.dirname, "failing-edit.ts")],
    outfile: script,
    bundle: true,
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    define: { __filename: "import.meta.filename" },
    format: "esm",
    platform: "node",
    banner: {
      js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
    },
  }),
);
afterAll(() => removeFolder(scratch));

function editUntil(failure: "kill" | "full", step: number) {
  const [root, home] = [tempFolder(oldFiles), tempFolder()];
  const { stdout, stderr } = spawnSync(process.execPath, ["--no-warnings", script, root, home, failure, String(step)], {
    encoding: "utf8",
  });
  expect(stderr).toBe("");
  expect(step, "the edit never gets done").toBeLessThan(40);
  return { root, home, answer: stdout.trim() };
}

test("a kill at any step of a multi-file edit leaves all old or all new after a restart", async () => {
  const [allOld, allNew] = [oldFiles, { a: "new\n", "deep/c": "moved\n" }].map((files) =>
    fingerprint(tempFolder(files)),
  );
  const outcomes = new Set<string>();
  let halfDone = 0;
  for (let step = 1, finished = false; !finished; step++) {
    const { root, home, answer } = editUntil("kill", step);
    finished = answer === "done";
    const left = fingerprint(root);
    if (left.a === allNew!.a && left.b) halfDone++;
    const { undo } = await openEditing({}, { root, home });
    const isNew = fingerprint(root).a === allNew!.a;
    outcomes.add(`${isNew ? "new" : "old"} ${finished ? "finished" : "killed"}`);
    expect(fingerprint(root), `step ${step}`).toEqual(isNew ? allNew : allOld);
    if (isNew) await undo();
    expect(fingerprint(root), `step ${step}`).toEqual(allOld);
    if (left.a === allNew!.a && left.b && halfDone === 1) {
      const again = editUntil("kill", step);
      writeFiles(again.root, { a: "typed after the crash\n" });
      expect((await openEditing({}, again)).read("a")).toBe("typed after the crash\n");
    }
  }
  expect([...outcomes]).toEqual(["old killed", "new killed", "new finished"]);
  expect(halfDone).toBeGreaterThan(0);
});

test("a disk that fills at any step leaves all old, and says so", () => {
  const allOld = fingerprint(tempFolder(oldFiles));
  let step = 1;
  for (let result; (result = editUntil("full", step)).answer !== "done"; step++) {
    expect(result.answer).toContain("The disk is full, so no file was changed");
    expect(fingerprint(result.root), `step ${step}`).toEqual(allOld);
  }
  expect(step).toBeGreaterThan(6);
});
