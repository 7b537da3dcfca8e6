import { renameSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { MovedSubjects } from "../../../src/editor/insight/moved-subjects";
import { eventually } from "../../support/chat";
import { openCore } from "../../support/core";
import { tempFolder } from "../../support/folders";

test("in a second folder, a note stays on its symbol and the panel's subject follows a renamed file", async () => {
  const code = "export function rate() {}\n";
  const root = tempFolder({ "api/a.js": "", "web/b.js": code, "web/other.js": code });
  const folders = ["api", "web"].map((name) => ({ name, path: path.join(root, name) }));
  const { core, call } = await openCore({ root, host: { folders } });
  const { signal } = new AbortController();
  await call("annotate", { symbol: "web/b.js:rate", body: "A note" });
  expect((await core.annotations.list(signal)).annotations).toMatchObject([{ path: "web/b.js", line: 1 }]);

  const [subjects, subject] = [new MovedSubjects(core), { path: "web/b.js", symbol: "rate" }];
  expect(await subjects.locate(subject, signal)).toEqual(subject);
  renameSync(path.join(root, "web/b.js"), path.join(root, "web/c.js"));
  await eventually(async () =>
    expect(await subjects.locate(subject, signal)).toEqual({ ...subject, path: "web/c.js" }),
  );
});
