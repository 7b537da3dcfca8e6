/** @module-tag integration */
// Random edits, commands, jobs, outside saves, kills, undos and redos. Whatever happens, nothing that the user wrote is lost.
// CODEBUDDY_MODEL_RUNS and CODEBUDDY_MODEL_SEED make it search further.
import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { nativePath } from "../../../src/base/file-names";
import { openModel } from "../../support/chat";
import { spawnCli } from "../../support/core";
import { initRepository, tempFolder } from "../../support/folders";
import { call } from "../../support/model-server";
import { openAuto, pause, sandboxed } from "./auto";

const tracked = ["tracked.txt", "forced.log", "src/tracked.txt"];
const names = [...tracked, "untracked.txt", "dev.db", "data/large.bin", "-odd 'name'\n.txt", "caf\udce9"];
/** As the shell must be given it, whatever its bytes. */
const quoted = (name) =>
  `"$(printf '${[...Buffer.from(nativePath(`./${name}`))].map((byte) => `\\${byte.toString(8)}`).join("")}')"`;

const name = fc.constantFrom(...names);
const write = fc.oneof(
  name.map((a) => `echo agent > ${quoted(a)}`),
  name.map((a) => `echo more >> ${quoted(a)}`),
  name.map((a) => `rm -rf ${quoted(a)}`),
  name.map((a) => `sed -i s/user/agent/ ${quoted(a)}`),
  name.map((a) => `mv ${quoted(a)} t && mkdir ${quoted(a)} && mv t ${quoted(a)}/index`),
  fc.tuple(fc.constantFrom("mv", "cp"), name, name).map(([verb, a, b]) => `${verb} ${quoted(a)} ${quoted(b)}`),
  fc.constantFrom("rm -rf data", "mv src moved"),
);
const writes = fc.array(write, { minLength: 1, maxLength: 3 }).map((all) => all.join("\n"));
const step = fc.oneof(
  { weight: 2, arbitrary: fc.record({ kind: fc.constant("save"), name }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant("edit"), name: fc.constantFrom(...names.slice(0, 5)) }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom("command", "job"), first: writes, name, then: writes }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant("kill"), first: writes }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom("undo", "undo", "redo") }) },
);

const digest = (bytes) => createHash("sha1").update(bytes).digest("hex");

async function play(steps) {
  const app = await openAuto({});
  const { checkpoints } = app.core;
  const file = (name) => nativePath(app.file(name));
  const onDisk = (name) =>
    existsSync(file(name)) && lstatSync(file(name)).isFile() ? digest(readFileSync(file(name))) : undefined;
  /** The user's last save under each name. An earlier one is theirs to overwrite. */
  const saved = new Map();
  let count = 0;
  const save = (name) => {
    const content = Buffer.from(`user ${++count}\n`.padEnd(name.includes("large") ? 17 * 1024 * 1024 : 0));
    try {
      mkdirSync(nativePath(path.dirname(app.file(name))), { recursive: true });
      const replaced = onDisk(name);
      writeFileSync(file(name), content);
      for (const [id] of saved) if (id === replaced) saved.delete(id);
      saved.set(digest(content), name);
    } catch (error) {
      // A command has put a folder in its place.
      if (error.code !== "EISDIR") throw error;
    }
  };
  tracked.forEach(save);
  initRepository(app.root);
  app.write({ ".gitignore": "*.log\n*.db\ndata/\n" });
  names.slice(tracked.length).forEach(save);
  const scriptOf = (text) => `sh ${path.join(tempFolder({ "x.sh": text }), "x.sh")}`;

  for (const [index, { kind, name, first, then }] of steps.entries()) {
    const turn = `turn ${index}`;
    const [before, halfway] = [app.state(), pause()];
    if (kind === "save") save(name);
    else if (kind === "edit") await app.overwrite(name, `agent ${index}\n`, turn);
    else if (kind === "undo")
      await checkpoints.restore((await checkpoints.list()).slice(0, 1).map(({ turnId }) => turnId));
    else if (kind === "redo") await checkpoints.redo();
    else if (kind === "kill") {
      const model = await openModel([
        call("run_terminal_command", { command: scriptOf(`${first}\n${halfway.words}`) }),
      ]);
      const { child, ended } = spawnCli(["run", "Go", "--approval", "auto", ...model.flags()], app);
      await halfway.reached();
      child.kill("SIGKILL");
      await ended;
      const [killed] = await checkpoints.list();
      const after = app.state();
      if (JSON.stringify(after) === JSON.stringify(before)) continue;
      await checkpoints.restore([killed.turnId]);
      expect(app.state(), "a command that was killed is undone in full").toEqual(before);
      await checkpoints.redo();
      expect(app.state()).toEqual(after);
    } else {
      const running = app.run(scriptOf(`${first}\n${halfway.words}\n${then}`), turn, { background: kind === "job" });
      await halfway.reached();
      // A save in the instant after the command's own write to the same file cannot be told from it.
      await checkpoints.list();
      save(name);
      halfway.go();
      await app.core.shell.job((await running).data.jobId).gone;
    }
  }

  await checkpoints.list();
  const present = new Set(Object.values(app.state()).map((entry) => entry.split(" ")[1]));
  for (const [id, name] of saved) {
    const versions = present.has(id) ? [] : await checkpoints.versionsOf(app.file(name));
    for (const version of versions) present.add(digest(await buffer(version.read())));
    expect(present.has(id), `the user's ${JSON.stringify(name)} is on disk, or in undo --versions`).toBe(true);
  }
  expect(app.approvals).toEqual([]);
}

sandboxed("in auto", () => {
  test("every byte that the user wrote is on disk or can be recovered", { timeout: 3_600_000 }, async () => {
    const { CODEBUDDY_MODEL_SEED = 14, CODEBUDDY_MODEL_RUNS = 2 } = process.env;
    const options = { seed: Number(CODEBUDDY_MODEL_SEED), numRuns: Number(CODEBUDDY_MODEL_RUNS), endOnFailure: true };
    await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 14 }), play), options);
  });
});
