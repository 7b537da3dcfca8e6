/** @module-tag integration */
import { randomBytes } from "node:crypto";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from "node:fs";
import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { runCli } from "../../support/core";
import { initRepository, tempFolder } from "../../support/folders";
import { fingerprint, numbered, openEditing } from "./support";

type Opened = Awaited<ReturnType<typeof openEditing>>;
const storeOf = ({ core }: Opened) => path.join(core.workspace.dataFolder, "undo");
const storeSize = (opened: Opened) =>
  readdirSync(storeOf(opened)).reduce((sum, name) => sum + statSync(path.join(storeOf(opened), name)).size, 0);
const MB = 1024 * 1024;

describe("what a command changed", () => {
  test.each([false, true])("is undone and redone exactly (in a repository: %s)", async (repository) => {
    const opened = await openEditing({
      edited: "a\r\n",
      "gone/x.bin": randomBytes(100),
      script: "s",
      moved: "m",
      same: "s",
    });
    const { root, write, file, command, undo, core } = opened;
    if (repository) initRepository(root);
    write({ untracked: "u" });
    const before = fingerprint(root);
    await command(() => {
      write({ edited: "b\r\n", untracked: "v", "new/deep/file": "n" });
      rmSync(file("gone"), { recursive: true });
      chmodSync(file("script"), 0o755);
      renameSync(file("moved"), file("renamed"));
      symlinkSync("edited", file("link"));
    });
    const after = fingerprint(root);
    await undo();
    expect(fingerprint(root)).toEqual(before);
    await core.checkpoints.redo();
    rmSync(file("gone"), { recursive: true, force: true });
    expect(fingerprint(root)).toEqual(after);
  });

  test("is undone after an interrupt, with every .git untouched", async () => {
    const { root, file, replace, read, core, caller, undo } = await openEditing({ a: "a\n", "inner/b": "b\n" });
    initRepository(file("inner"));
    initRepository(root);
    const before = fingerprint(root);
    await replace("a", "a", "edited");
    const stop = new AbortController();
    const script = "require('fs').writeFileSync('inner/b', 'changed'); setTimeout(() => {}, 60000)";
    const running = core.tools.call(
      "run_terminal_command",
      { command: `node -e "${script}"` },
      caller({ turnId: "turn", signal: stop.signal }),
    );
    await expect.poll(() => read("inner/b"), { timeout: 60_000 }).toBe("changed");
    stop.abort();
    await running;
    await undo();
    expect(fingerprint(root)).toEqual(before);
  });

  test("covers ignored files, but not build output, secrets, or what the user does between commands", async () => {
    const { write, read, command, undo, file } = await openEditing({
      ".gitignore": "*.log\n",
      "sub/.gitignore": "dist/\n",
    });
    await command(() => write({ "a.log": "1", "sub/dist/x": "1", "dist/source": "1", ".env": "1", made: "1" }));
    write({ untracked: "mine", "mine.log": "mine" });
    await command(() => write({ made: "2" }));
    expect(await undo()).toMatch(/^Restored 3 files/);
    expect(["sub/dist/x", ".env", "untracked", "mine.log"].map(read)).toEqual(["1", "1", "mine", "mine"]);
    expect(["made", "a.log", "dist"].map(file).filter(existsSync)).toEqual([]);
  });

  test("never includes a file without a copy that the command uncovers or renames", async () => {
    const files = { ".gitignore": "dist/\n", "dist/a": "a", "node_modules/b": "b" };
    const { write, read, command, undo, file } = await openEditing(files);
    // A file counts as older than a command only by a margin.
    await sleep(100);
    await command(() => {
      write({ ".gitignore": "" });
      renameSync(file("node_modules/b"), file("b.txt"));
    });
    await undo();
    expect([".gitignore", "dist/a", "b.txt"].map(read)).toEqual(["dist/\n", "a", "b"]);
  });

  test("is undone where a file became a folder and a folder a file", async () => {
    const { root, write, command, undo, file, core } = await openEditing({ TODO: "list", "docs/deep/a": "a" });
    const before = fingerprint(root);
    await command(() => {
      for (const name of ["TODO", "docs"]) rmSync(file(name), { recursive: true });
      write({ "TODO/index.md": "list", docs: "a" });
    });
    const after = fingerprint(root);
    await undo();
    expect(fingerprint(root)).toEqual(before);
    await core.checkpoints.redo();
    expect(fingerprint(root)).toEqual(after);

    write({ "TODO/mine": "mine" });
    expect(await undo()).toContain("TODO (a folder with other files has taken its place)");
    expect(readdirSync(file("TODO"))).toEqual(["index.md", "mine"]);
  });

  test("is told apart from an edit that another turn makes meanwhile", async () => {
    const base = numbered(9);
    const { write, read, command, undo, replace } = await openEditing({ f: base });
    await command(async () => {
      write({ f: base.replace("line 1", "command") });
      await replace("f", "line 5", "other", "other turn");
      write({ f: read("f").replace("line 9", "command") });
    });
    await undo();
    expect(read("f")).toBe(base.replace("line 5", "other"));
  });

  test("is still restorable when the repository was deleted between two commands", async () => {
    const { root, write, read, command, undo, file } = await openEditing({ f: "first" });
    initRepository(root);
    await command(() => undefined);
    rmSync(file(".git"), { recursive: true });
    await command(() => write({ f: "second" }));
    await undo();
    expect(read("f")).toBe("first");
  });
});

describe("restoring", () => {
  const base = numbered(20);

  test("keeps the user's later edits, apart from or on top of the agent's", async () => {
    const { replace, overwrite, write, read, undo } = await openEditing({ apart: base, top: base });
    for (const name of ["apart", "top"]) await replace(name, "line 5", "agent");
    await overwrite("made", "agent\n");
    write({
      apart: `mine\n${read("apart")}`,
      top: read("top").replace("agent", "agent, improved"),
      made: "agent\nmine\n",
    });
    expect(await undo()).toContain("Restored 1 file: apart. Kept later edits that overlap the change in top, made.");
    expect(["apart", "top", "made"].map(read)).toEqual([
      `mine\n${base}`,
      base.replace("line 5", "agent, improved"),
      "agent\nmine\n",
    ]);
  });

  test("goes back and forth over several turns, some of which changed nothing", async () => {
    const { overwrite, read, undo, core } = await openEditing({ f: "0" });
    for (const turn of ["1", "2", "3"]) await overwrite("f", turn, turn);
    const states = [];
    const redo = () => core.checkpoints.redo();
    for (const step of [() => undo("3"), () => undo("1", "idle", "2", "3"), () => undo("idle"), redo, redo, redo]) {
      await step();
      states.push(read("f"));
    }
    expect(states.join()).toBe("2,0,0,0,2,3");
    expect((await redo()).text).toBe("There is nothing to redo.");
  });

  test.each(["an edit", "a command"])("moves a file back that %s moved, with the user's changes to it", async (by) => {
    const { call, command, write, file, read, undo, root } = await openEditing({ old: base });
    if (by === "a command") await command(() => renameSync(file("old"), file("new")));
    else await call("compose_files", { label: "Move", edits: [{ filePath: "old", mode: "move", to: "new" }] });
    write({ new: `mine\n${base}` });
    await undo();
    expect([Object.keys(fingerprint(root)), read("old")]).toEqual([["old"], `mine\n${base}`]);
  });

  test("twice at once needs one redo", async () => {
    const { overwrite, read, undo, core } = await openEditing({ f: "old" });
    await overwrite("f", "new");
    await Promise.all([undo(), undo()]);
    await core.checkpoints.redo();
    expect(read("f")).toBe("new");
  });

  test("works from a subfolder, and after the project's folder is renamed", async () => {
    const [parent, home] = [tempFolder({ "first/sub/f": "0" }), tempFolder()];
    const edit = JSON.stringify({ filePath: "sub/f", mode: "overwrite", content: "1" });
    await runCli(["call", "edit_file", edit], { root: path.join(parent, "first"), home });
    renameSync(path.join(parent, "first"), path.join(parent, "second"));
    const root = path.join(parent, "second", "sub");
    expect((await runCli(["undo"], { root, home })).stdout).toBe("Restored 1 file: sub/f.\n");
    expect(readFileSync(path.join(root, "f"), "utf8")).toBe("0");
  });

  test("does not follow a folder that has become a link", async () => {
    const { overwrite, file, undo } = await openEditing({ "d/f": "old" });
    await overwrite("d/f", "new");
    const elsewhere = tempFolder({ f: "new" });
    rmSync(file("d"), { recursive: true });
    symlinkSync(elsewhere, file("d"));
    expect(await undo()).toContain("Could not put back d/f");
    expect(readFileSync(path.join(elsewhere, "f"), "utf8")).toBe("new");
  });

  test("works from the command line in a new process, without git", async () => {
    const { overwrite, read, root, home } = await openEditing({ f: "old" });
    await overwrite("f", "new");
    const undo = (...args: string[]) => runCli(["undo", ...args], { root, home });
    expect((await undo("--list")).stdout).toMatch(/^1 .* f\n$/);
    expect([(await undo()).stdout, read("f")]).toEqual(["Restored 1 file: f.\n", "old"]);
    expect([(await undo("--redo")).code, read("f")]).toEqual([0, "new"]);
    expect(await undo("two")).toMatchObject({ code: 1, stderr: expect.stringContaining("no number of turns") });
  });

  test("fails, and deletes nothing, when a saved copy is missing", async () => {
    const opened = await openEditing({ f: "old" });
    await opened.overwrite("made", "new");
    await opened.overwrite("f", "new");
    const database = new DatabaseSync(path.join(storeOf(opened), "undo.sqlite"));
    database.exec("DELETE FROM blobs WHERE id IN (SELECT before FROM entries)");
    database.close();
    await expect(opened.undo()).rejects.toThrow("The saved copy of f is missing");
    expect(["f", "made"].map(opened.read)).toEqual(["new", "new"]);
  });
});

describe("the store", () => {
  const noise = (bytes: number) =>
    randomBytes(bytes * 0.75)
      .toString("base64")
      .replace(/.{60}/g, "$&\n");

  test("grows by what changed, not by a 50 MB neighbour, committed files, or the rest of an edited file", async () => {
    const opened = await openEditing({ f: `count 0\n${noise(MB / 4)}`, committed: randomBytes(4 * MB) });
    initRepository(opened.root);
    opened.write({ big: "" });
    truncateSync(opened.file("big"), 50 * MB);
    await opened.core.checkpoints.track(opened.caller(), { sandboxed: false }, async () => undefined);
    for (let n = 0; n < 100; n++) await opened.replace("f", `count ${n}\n`, `count ${n + 1}\n`, `turn ${n}`);
    expect(opened.read("f")).toContain("count 100");
    expect(storeSize(opened)).toBeLessThan(4 * MB);
  });

  test("drops the oldest turns at its cap, and says so when one is asked for", async () => {
    const opened = await openEditing({}, { settings: { "undo.maxMegabytes": 2 } });
    for (let n = 0; n < 24; n++) await opened.overwrite(`f${n}`, noise(MB / 4), `turn ${n}`);
    // The write-ahead log takes up to a further megabyte.
    expect(storeSize(opened)).toBeLessThan(3.5 * MB);
    await expect(opened.undo("turn 0")).rejects.toThrow("size cap");
    expect(await opened.undo("turn 23")).toBe("Restored 1 file: f23.");
  });

  test("opens the second format, with its folders and its uncertain changes", async () => {
    const opened = await openEditing({ "notes.txt": "new\n", "unsure.txt": "new\n" });
    mkdirSync(opened.file("made"));
    mkdirSync(storeOf(opened), { recursive: true });
    const database = new DatabaseSync(path.join(storeOf(opened), "undo.sqlite"));
    database.exec(readFileSync(path.join(import.meta.dirname, "../../fixtures/stored/undo-v2.sql"), "utf8"));
    database.close();
    expect((await opened.core.checkpoints.list())[0].paths).toEqual([
      "notes.txt",
      "unsure.txt",
      "git: work made at 1111111",
    ]);
    expect(await opened.undo()).toMatch(/^Restored 1 file: notes\.txt\. Left unsure\.txt/);
    expect([opened.read("notes.txt"), existsSync(opened.file("made"))]).toEqual(["old\n", false]);
  });

  test("opens the first format, and takes back the edit that its journal left half done", async () => {
    const stored = (name: string) => readFileSync(path.join(import.meta.dirname, "../../fixtures/stored", name));
    const first = await openEditing({
      "notes.txt": "new\n",
      "half.txt": "new\n",
      ".codebuddy-0123456789ab-0.old": "old\n",
    });
    mkdirSync(storeOf(first), { recursive: true });
    const database = new DatabaseSync(path.join(storeOf(first), "undo.sqlite"));
    database.exec(stored("undo-v1.sql").toString());
    database.close();
    first.write({
      [path.relative(first.root, path.join(storeOf(first), "journal.json"))]: stored("undo-journal-v1.json"),
    });
    const { undo, read } = await openEditing({}, { root: first.root, home: first.home });
    expect(read("half.txt")).toBe("old\n");
    expect([await undo(), read("notes.txt")]).toEqual(["Restored 1 file: notes.txt.", "old\n"]);
  });
});
