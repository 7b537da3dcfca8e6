/** @module-tag integration */
// What runs unasked in mode auto can be undone in full, and undo takes back nothing else.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { runCli, spawnCli } from "../../support/core";
import { git, initRepository } from "../../support/folders";
import { openAuto, pause, sandboxed } from "./auto";
import { numbered, openEditing } from "./support";

const MB = 1024 * 1024;
const withoutGuard = { CODEBUDDY_NO_WRITE_GUARD: "1" };

sandboxed("with each write guarded", () => {
  test("a script's changes to any kind of file are undone and redone exactly", async () => {
    const app = await openAuto({
      "forced.log": "tracked",
      TODO: "list\n",
      "docs/a": "a",
      "src/x/y": "y",
      run: "",
      a: "a",
    });
    initRepository(app.root);
    app.write({ ".gitignore": "*.db\n*.log\ndata/\n", "big.bin": randomBytes(20 * MB) });
    app.write(Object.fromEntries(["a", "b", "c", "d", "e"].map((name) => [`${name}.db`, `${name} rows\n`])));
    app.write(Object.fromEntries([1, 2, 3].map((n) => [`data/${n}.jpg`, randomBytes(2 * MB)])));
    writeFileSync(Buffer.concat([Buffer.from(app.file("caf")), Buffer.of(0xe9)]), "latin-1");
    mkdirSync(app.file("empty"));
    const before = app.state();
    const result = await app.script(`set -e
      echo > a.db; cp a b.db; mv a c.db; truncate -s 0 d.db; sed -i s/rows/x/ e.db; echo x > forced.log
      cp run big.bin; rm -r data caf*; rmdir empty; chmod +x run; ln -s run link; mkdir -p new/deep; echo > new/deep/f
      mv TODO t && mkdir TODO && mv t TODO/index.md
      mv docs/a t && rmdir docs && mv t docs
      mv src lib; exec 4< lib/x/y; echo more >> /dev/fd/4`);
    expect([result.text, app.approvals]).toEqual(["Exit code 0.", []]);
    const after = app.state();
    expect(await app.restore()).toMatchObject({ complete: true });
    expect(app.state()).toEqual(before);
    expect(await app.core.checkpoints.redo()).toMatchObject({ complete: true });
    expect(app.state()).toEqual(after);
  });

  test("caches and build output get no copy, and need no question", async () => {
    const app = await openAuto({
      ".gitignore": "dist/\n",
      "dist/old.js": "1",
      "node_modules/p/i.js": "1",
      "target/CACHEDIR.TAG": "",
    });
    expect((await app.run("rm -rf dist node_modules; mkdir dist; echo > dist/new.js; echo > target/a")).outcome).toBe(
      "ok",
    );
    expect([app.approvals, await app.core.checkpoints.list()]).toEqual([[], []]);
  });

  test("a save by another program, or another run's edit, during a command stays", async () => {
    const base = numbered(9);
    const app = await openAuto({ shared: base, mine: "1", theirs: "1" });
    const other = await openEditing({}, { root: app.root, home: app.home });
    const step = pause();
    const running = app.script(`sed -i 's/line 1/command/' shared; ${step.words}; echo made > made`);
    await step.reached();
    await vi.waitUntil(async () => (await other.core.checkpoints.list()).length, { timeout: 60_000 });
    app.write({ mine: "2", new: "mine", shared: app.read("shared").replace("line 9", "mine") });
    await other.replace("theirs", "1", "2", "other turn");
    step.go();
    await running;
    expect(await app.restore()).toEqual({ text: "Restored 2 files: shared, made.", complete: true });
    expect(["shared", "mine", "new", "theirs"].map(app.read)).toEqual([
      base.replace("line 9", "mine"),
      "2",
      "mine",
      "2",
    ]);
  });

  test("what a job writes later is undone, down to a file that the user saved after it began", async () => {
    const app = await openAuto({});
    const [first, second] = [pause(), pause()];
    await app.script(`exec 4> held; ${first.words}; echo job > notes; echo text >&4; ${second.words}`, "turn", {
      background: true,
    });
    await first.reached();
    app.write({ notes: "mine" });
    first.go();
    await second.reached();
    expect(await app.restore()).toMatchObject({ complete: true });
    expect([app.read("notes"), existsSync(app.file("held"))]).toEqual(["mine", false]);
  });

  test("each command of a session belongs to its own turn", async () => {
    const app = await openAuto({ f: "0\n" });
    await app.call("manage_terminal", { action: "start", sessionId: "s", command: "echo 1 > f" }, "first");
    await app.call("manage_terminal", { action: "execute", sessionId: "s", command: "echo 2 > f" }, "turn");
    await app.restore();
    expect(app.read("f")).toBe("1\n");
  });

  test("a write of which no copy can be kept asks first, and names the file", async () => {
    let choice = "deny";
    const user = { approve: async () => ({ choice }) };
    const app = await openAuto(
      { big: randomBytes(3 * MB), small: "1" },
      { user, settings: { "undo.maxMegabytes": 4 } },
    );
    expect(await app.run("rm big")).toMatchObject({
      outcome: "denied",
      text: expect.stringMatching(/changes big.*room for 2 MB/),
    });
    expect((await app.script("echo 2 > small; rm big")).text).toMatch(
      /not allowed to change big: undo cannot keep a copy/,
    );
    expect([app.approvals[1].subject, existsSync(app.file("big"))]).toEqual(["big", true]);
    choice = "once";
    await app.script("rm big");
    expect(await app.restore()).toEqual({
      text: "Restored 1 file: small. Could not put back big (no copy was saved).",
      complete: false,
    });
  });

  test("with damaged undo data, a command that changes a file asks, a build does not, and doctor says why", async () => {
    const app = await openAuto({ "new.txt": "mine", "node_modules/x": "" });
    mkdirSync(app.core.workspace.undoFolder, { recursive: true });
    writeFileSync(path.join(app.core.workspace.undoFolder, "undo.sqlite"), "damaged ".repeat(1000));
    expect((await app.run("rm new.txt")).text).toMatch(/changes new\.txt.*undo\.sqlite cannot be used/);
    expect((await app.script("rm new.txt")).text).toContain("not allowed to change new.txt");
    expect([(await app.script("echo > node_modules/x")).outcome, app.read("new.txt")]).toEqual(["ok", "mine"]);
    expect(await app.core.checkpoints.checkHealth()).toMatchObject([{ name: "Undo", status: "broken" }]);
  });

  test("a folder that holds an ignored file keeps its name", async () => {
    const app = await openAuto({ ".codebuddyignore": "/conf/private\n", "conf/private": "x" });
    expect((await app.script("mv conf open")).text).toContain("not allowed to change");
    expect(existsSync(app.file("conf/private"))).toBe(true);
  });
});

sandboxed("in a sandbox whose writes cannot be guarded", () => {
  test("what has a copy is undone, and what has none is read-only", async () => {
    const data = Object.fromEntries([1, 2, 3, 4].map((n) => [`data/${n}`, randomBytes(MB)]));
    const files = {
      ...data,
      ".gitignore": "*.db\n",
      "dev.db": "rows",
      "src/a.ts": "source",
      "huge.bin": randomBytes(17 * MB),
    };
    const app = await openAuto(files, { env: withoutGuard, settings: { "undo.maxMegabytes": 20 } });
    const before = app.state();
    await app.script("for f in dev.db src/a.ts data/* huge.bin; do echo > $f; done; rm -f data/* huge.bin");
    expect([app.read("dev.db"), app.state()["huge.bin"], app.approvals]).toEqual(["\n", before["huge.bin"], []]);
    expect(await app.restore({ confirm: async () => true })).toMatchObject({ complete: true });
    expect(app.state()).toEqual(before);
  });

  test("a large file that the command names is copied first", async () => {
    const app = await openAuto({ a: "a", "big.bin": randomBytes(20 * MB) }, { env: withoutGuard });
    const before = app.state();
    expect((await app.run("cp a big.bin")).outcome).toBe("ok");
    expect(await app.restore()).toMatchObject({ complete: true });
    expect(app.state()).toEqual(before);
  });
});

describe.skipIf(process.platform === "win32")("outside the sandbox", () => {
  test("a change whose author is not known is left unless the user says otherwise, and no undo loses it", async () => {
    const app = await openAuto({ named: "1", saved: "1\n", theirs: "1" }, { mode: "full" });
    const other = await openEditing({}, { root: app.root, home: app.home });
    const step = pause();
    const running = app.run(`echo 2 > named; ${step.words}`);
    await step.reached();
    app.write({ saved: "my save\n" });
    await other.replace("theirs", "1", "2", "other turn");
    step.go();
    await running;
    const undo = (...args) => runCli(["undo", ...args], app);
    expect(await undo()).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^Restored 1 file: named\. Left saved, .*--all/),
    });
    expect(["named", "saved", "theirs"].map(app.read)).toEqual(["1", "my save\n", "2"]);

    await app.core.checkpoints.redo();
    expect([(await undo("--all")).code, app.read("saved")]).toEqual([0, "1\n"]);
    app.write({ saved: "one more edit\n" });
    expect(await undo("--redo")).toMatchObject({ code: 1, stdout: expect.stringContaining("--versions") });
    expect((await undo("--versions", "saved", "--show", "2")).stdout).toBe("my save\n");
  });

  test("undo of a checkout switches back, and is refused from a third branch", async () => {
    const app = await openAuto({ f: "main\n" }, { mode: "full" });
    initRepository(app.root);
    git(app.root, "switch", "-qc", "other");
    app.write({ f: "other\n", only: "" });
    git(app.root, "add", "-A");
    git(app.root, "commit", "-qm", "Other");
    git(app.root, "switch", "-q", "main");
    await app.run("git checkout other");
    git(app.root, "switch", "-qc", "third");
    await expect(app.restore()).rejects.toThrow("Switch to other and undo again");
    git(app.root, "switch", "-q", "other");
    expect((await app.restore()).text).toContain("switched to main");
    expect([git(app.root, "status", "-sb"), app.read("f")]).toEqual(["## main\n", "main\n"]);
    await app.core.checkpoints.redo();
    expect([git(app.root, "status", "-sb"), app.read("f")]).toEqual(["## other\n", "other\n"]);
  });

  test("a hard link that a command put in a file's place is not written through", async () => {
    const app = await openAuto({ a: "a", b: "b" }, { mode: "full" });
    await app.run("ln -f b a");
    await app.restore();
    expect(["a", "b"].map(app.read)).toEqual(["a", "b"]);
  });
});

describe.skipIf(process.platform === "win32")("a command during which CodeBuddy is killed", () => {
  test("is undone outside the sandbox too, apart from what the user did afterwards", async () => {
    const app = await openAuto({ f: "old", gone: "old", mine: "old" });
    const step = pause();
    const command = `echo new > f; rm gone; ${step.words}`;
    const { child, ended } = spawnCli(["call", "run_terminal_command", JSON.stringify({ command })], app);
    await step.reached();
    child.kill("SIGKILL");
    await ended;
    app.write({ mine: "new" });
    expect((await runCli(["undo"], app)).stdout).toMatch(/^Restored 2 files/);
    expect(["f", "gone", "mine"].map(app.read)).toEqual(["old", "old", "new"]);
  });
});
