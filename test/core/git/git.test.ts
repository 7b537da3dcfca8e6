/** @module-tag integration */
import { chmodSync, existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { planOperation } from "../../../src/services/git/operations";
import { readGit, streamGitRecords, tryGit } from "../../../src/services/git/run";
import { openCore } from "../../support/core";
import { git, initRepository, tempFolder, writeFiles, type Files } from "../../support/folders";

async function open(files: Files) {
  const app = await openCore({ files, mode: "full" });
  initRepository(app.root);
  for (const [key, value] of Object.entries({
    "user.name": "Test",
    "user.email": "test@example.com",
    "commit.gpgsign": "false",
  }))
    git(app.root, "config", key, value);
  const tool = (name: string) => (operation: string, args?: object) => app.call(name, { operation, args });
  return { ...app, ask: tool("git_read"), act: tool("git_ops") };
}

function bytesOfRepository(root: string) {
  const entries = readdirSync(path.join(root, ".git"), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  return entries.map(
    ({ parentPath, name }) => `${parentPath}/${name} ${readFileSync(path.join(parentPath, name), "hex")}`,
  );
}

describe("git_read", () => {
  test("answers each operation", async () => {
    const { ask, write, root } = await open({ "größe.txt": "one\n", "b.txt": "b\n" });
    write({ "größe.txt": "one\ntwo\n" });
    git(root, "commit", "-qam", "Add two");
    write({ "größe.txt": "three\n", "b.txt": "staged\n", "new.txt": "" });
    git(root, "add", "b.txt");
    expect((await ask("status")).text).toBe(
      "Branch: main\nStaged:\n  M b.txt\nNot staged:\n  M größe.txt\nUntracked:\n  new.txt",
    );
    expect((await ask("log", { limit: 1 })).text).toMatch(/Test: Add two.*\n.*offset 1/);
    expect((await ask("log", { path: "b.txt" })).text).toMatch(/^[^\n]*Start$/);
    expect((await ask("diff")).text).toMatch(/-two\n\+three$/);
    expect((await ask("diff", { staged: true })).text).toMatch(/\+staged$/);
    expect((await ask("diff", { ref: "HEAD~1..HEAD", stat: true })).text).toContain("1 insertion");
    expect((await ask("show")).text).toMatch(/Add two[^]*\+two$/);
    expect((await ask("show", { ref: "HEAD~1:größe.txt" })).text).toBe("one");
    expect((await ask("blame", { path: "größe.txt", ref: "main", startLine: 2 })).text).toMatch(
      /^\w+ \(Test .* 2\) two$/,
    );
    expect((await ask("branches")).text).toMatch(/^\* main \w+ [\d-]+ Add two$/);
  });

  test("runs no program that the repository names, and writes nothing", async () => {
    const { ask, write, root } = await open({
      ".gitattributes": "*.txt diff=x filter=a=b.c\n*.md filter=p",
      "a.txt": "a\n",
      "b.md": "b\n",
      same: "",
    });
    const inner = path.join(root, "inner");
    writeFiles(inner, { ".gitattributes": "* filter=inner", a: "a" });
    initRepository(inner);
    git(root, "add", "inner");
    git(root, "commit", "-qm", "Add a submodule");
    const signed = git(root, "cat-file", "commit", "HEAD").replace(
      "\n\n",
      "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n",
    );
    const tools = tempFolder({ signed });
    git(root, "update-ref", "HEAD", git(root, "hash-object", "-t", "commit", "-w", path.join(tools, "signed")).trim());
    const [program, marker] = [path.join(tools, "post-index-change"), path.join(tools, "marker")];
    writeFiles(tools, { "post-index-change": `#!/bin/sh\ntouch '${marker}'\n` });
    chmodSync(program, 0o755);
    const keys = [
      "core.fsmonitor",
      "core.pager",
      "pager.log",
      "diff.external",
      "diff.x.textconv",
      "diff.x.command",
      "gpg.program",
      "filter.a=b.c.clean",
      "filter.p.process",
    ];
    for (const key of keys) git(root, "config", key, program);
    git(inner, "config", "filter.inner.clean", program);
    for (const [key, value] of Object.entries({
      "core.hooksPath": tools,
      "log.showSignature": "true",
      "format.pretty": "%G?",
      "diff.submodule": "diff",
    }))
      git(root, "config", key, value);
    write({ "a.txt": "c\n", "b.md": "c\n", "inner/a": "c" });
    utimesSync(path.join(root, "same"), 1, 1);
    const before = bytesOfRepository(root);

    for (const operation of ["status", "log", "diff", "show", "branches"])
      expect((await ask(operation)).outcome, operation).toBe("ok");
    expect((await ask("blame", { path: "a.txt" })).outcome).toBe("ok");
    await readGit(root, ["log", "-p"]);
    for (const ref of [`--output=${marker}`, "--ext-diff"]) {
      for (const operation of ["log", "diff", "show"])
        expect((await ask(operation, { ref })).text).toContain("is no commit");
    }
    expect(existsSync(marker)).toBe(false);
    expect(bytesOfRepository(root)).toEqual(before);
    git(root, "log", "-1");
    expect(existsSync(marker)).toBe(true);
  });

  test("shows no secret or ignored file", async () => {
    const { ask, write, root } = await open({
      ".codebuddyignore": "hidden.txt",
      ".env": "CANARY",
      "hidden.txt": "CANARY",
      a: "open",
    });
    write({ ".env": "CANARY 2", "hidden.txt": "CANARY 2" });
    const blob = git(root, "rev-parse", "HEAD:.env").trim();
    const results = [
      await ask("show"),
      await ask("diff"),
      await ask("show", { ref: "HEAD:.env" }),
      await ask("show", { ref: blob }),
      await ask("blame", { path: "hidden.txt" }),
    ];
    expect(JSON.stringify(results)).not.toContain("CANARY");
    expect(results[0]?.text).toMatch(/\+open[^]*2 secret or ignored files left out/);
  });

  test("shows an old version of a file in whatever encoding it was saved", async () => {
    const { ask } = await open({
      "wide.txt": Buffer.from("\ufeffgröße\r\nzwei\r\n", "utf16le"),
      "western.txt": Buffer.from("Café crème\n", "latin1"),
      "data.bin": Buffer.from([1, 0, 2, 0, 0]),
    });
    expect((await ask("show", { ref: "HEAD:wide.txt" })).text).toBe("größe\nzwei");
    expect((await ask("show", { ref: "HEAD:western.txt" })).text).toBe("Café crème");
    expect((await ask("show", { ref: "HEAD:data.bin" })).text).toContain("is a binary file");
  });

  test("keeps to a workspace that is a folder of a larger repository", async () => {
    const top = initRepository(tempFolder({ "app/a": "1\n", other: "1\n" }));
    writeFiles(top, { "app/a": "2\n", other: "2\n" });
    const { call } = await openCore({ root: path.join(top, "app") });
    expect((await call("git_read", { operation: "status" })).text).toBe("Branch: main\nNot staged:\n  M a");
    expect((await call("git_read", { operation: "diff" })).text).not.toContain("other");
  });

  test("names what is wrong", async () => {
    const { call, root } = await openCore();
    expect((await call("git_read", { operation: "status" })).text).toContain("not a git repository");
    git(root, "init");
    expect((await call("git_read", { operation: "log" })).text).toContain("no commits yet");
    expect((await call("git_read", { operation: "status", args: { staged: true } })).text).toMatch(
      /staged.*does not belong to status/,
    );
  });
});

describe("git_ops", () => {
  test("stages all but secrets, commits, branches, stashes and manages worktrees", async () => {
    const { act, write, read, root } = await open({ a: "1" });
    write({ a: "2", "-b": "", ".env": "SECRET" });
    expect((await act("add", { files: ["."] })).text).toContain("Left out as secret or ignored: .env");
    await act("unstage", { files: ["-b"] });
    await act("commit", { message: "--amend $(touch marker)" });
    expect(git(root, "log", "-1", "--name-only", "--format=%s")).toBe("--amend $(touch marker)\n\na\n");
    await act("branch", { branch: "old", from: "HEAD~1" });
    await act("checkout", { branch: "next", create: true });
    expect(git(root, "branch", "--show-current")).toBe("next\n");
    write({ a: "3" });
    await act("stash");
    expect(read("a")).toBe("2");
    await act("stash", { action: "pop" });
    await act("worktree", { path: "trees/old", branch: "old" });
    expect([read("a"), read("trees/old/a")]).toEqual(["3", "1"]);
    expect((await act("worktree", { action: "remove", path: "trees/old" })).outcome).toBe("ok");
  });

  test("leaves out an ignored folder by its name, so that its files need not fit on a command line", async () => {
    const { act, ask, write, root, core } = await open({ ".codebuddyignore": "vendor/\n", a: "1" });
    write({ a: "2", "lib/vendor/x/1": "CANARY", "lib/vendor/2": "CANARY", "lib/own": "" });
    const { argv } = await planOperation(core.workspace, "add", { files: ["."] });
    expect(argv).toEqual(["git", "add", "--", ".", ":(exclude,literal)lib/vendor"]);
    await act("add", { files: ["."] });
    expect(git(root, "diff", "--cached", "--name-only")).toBe("a\nlib/own\n");
    git(root, "add", "-A");
    const { text } = await ask("diff", { staged: true });
    expect(text).toContain("2 secret or ignored files left out");
    expect(text).not.toContain("CANARY");
  });

  test.each([".", "lib"])("adds %s without the tracked secrets in folders that git ignores", async (place) => {
    const hidden = ["out/.env", "lib/out/.env", "lib/out/private/a", "private/a", "構築/.env", "!x/.env", "[id]/.env"];
    const all = (text: string) => Object.fromEntries([...hidden, "lib/a", "lib/out/b"].map((file) => [file, text]));
    const { act, write, root } = await open({ ".codebuddyignore": "private/\n", ...all("1") });
    write({ ".git/info/exclude": "out/\nprivate/\n構築/\n?x/\n?id?/\n", ...all("2"), "lib/new": "", "lib/.env": "" });
    expect(await act("add", { files: [place] })).toMatchObject({
      outcome: "ok",
      text: expect.stringContaining("Left out as secret or ignored"),
    });
    expect(git(root, "diff", "--cached", "--name-only")).toBe("lib/a\nlib/new\nlib/out/b\n");
  });

  test("never discards uncommitted work", async () => {
    const { act, write, read, root } = await open({ a: "1", local: "tracked" });
    git(root, "branch", "old");
    git(root, "rm", "-q", "local");
    write({ ".gitignore": "local\n", a: "2" });
    git(root, "add", "-A");
    git(root, "commit", "-qm", "Ignore local");
    git(root, "worktree", "add", "-q", "tree");
    write({ local: "mine", "tree/local": "mine" });
    const refused = [
      await act("checkout", { branch: "old" }),
      await act("worktree", { action: "remove", path: "tree" }),
    ];
    write({ a: "staged" });
    git(root, "add", "a");
    write({ a: "mine" });
    for (const branch of ["old", "a", ".", "-f", "--discard-changes"]) refused.push(await act("checkout", { branch }));
    refused.push(await act("unstage", { files: ["a"] }), await act("stash", { action: "drop" }));
    expect(refused.map(({ isError }) => isError)).toEqual(refused.map(() => true));
    expect([read("a"), read("local"), read("tree/local"), git(root, "show", ":a")]).toEqual([
      "mine",
      "mine",
      "mine",
      "staged",
    ]);
  });
});

test("the shared reader streams records, and runs only commands that read", async () => {
  const root = initRepository(tempFolder({ é: "", "b\nc": "" }));
  const records = [];
  for await (const record of streamGitRecords(root, ["ls-files", "-z"], "\0")) records.push(record);
  expect(records).toEqual(["b\nc", "é"]);
  expect(await tryGit(root, ["rev-parse", "--verify", "nothing"])).toBeUndefined();
  for (const args of [["commit"], ["config", "a.b", "c"], ["worktree", "add", "x"]])
    await expect(readGit(root, args)).rejects.toThrow(/only read/);
});

describe("in the middle of things", () => {
  async function diverged() {
    const app = await open({ "a.txt": "base\n", "b.txt": "b\n" });
    for (const [branch, files] of [
      ["side", { "a.txt": "side\n" }],
      ["main", { "a.txt": "main\n", "new.txt": "on main\n" }],
    ]) {
      git(app.root, "switch", "-qC", branch, "main");
      app.write(files);
      git(app.root, "add", "-A");
      git(app.root, "commit", "-qm", branch);
    }
    git(app.root, "switch", "-q", "side");
    return app;
  }

  test("a diff against a branch starts where the two part", async () => {
    const { text } = await (await diverged()).ask("diff", { ref: "main" });
    expect(text).toMatch(/-base\n\+side/);
    expect(text).not.toContain("new.txt");
  });

  test.each(["merge", "rebase"])("a %s is named, takes no conflict markers, and can be undone", async (operation) => {
    const { ask, act, write, root, core } = await diverged();
    const branches = git(root, "branch", "-v");
    expect((await act(operation, { branch: "main" })).text).toMatch(/CONFLICT[^]*is in progress/);
    expect((await ask("status")).text).toMatch(new RegExp(`A ${operation} .* in progress[^]*Conflicts:\\n  a.txt`));
    const refused = [await act("add", { files: ["."] }), await act("commit", { message: "x", files: ["a.txt"] })];
    git(root, "add", "a.txt");
    refused.push(await act("commit", { message: "x" }), await act(operation, { action: "continue" }));
    for (const { text } of refused) expect(text).toContain("still conflict markers in a.txt");
    git(root, "checkout", "-m", "a.txt");

    write({ "a.txt": "both\n" });
    await act("add", { files: ["a.txt"] });
    expect((await act(operation, { action: "continue" })).outcome).toBe("ok");
    expect([git(root, "status", "-sb"), git(root, "show", "HEAD:a.txt")]).toEqual(["## side\n", "both\n"]);
    await core.checkpoints.restore((await core.checkpoints.list()).map(({ turnId }) => turnId));
    expect(git(root, "branch", "-v")).toBe(branches);
  });

  test("commit takes the named files, and leaves what else is staged", async () => {
    const { act, write, root } = await open({ changed: "1", gone: "1", staged: "1" });
    write({ changed: "2", staged: "2", "dir/new": "1", "dir/.env": "KEY=1" });
    git(root, "rm", "-q", "gone");
    git(root, "add", "staged");
    expect((await act("commit", { message: "Some", files: ["changed", "gone", "dir"] })).text).toContain("Left out");
    expect(git(root, "show", "--format=", "--name-status", "--no-renames")).toBe("M\tchanged\nA\tdir/new\nD\tgone\n");
    expect(git(root, "status", "-s")).toBe("M  staged\n?? dir/.env\n");
  });

  test("a submodule with changes inside is not clean", async () => {
    const { ask, write, root } = await open({ a: "" });
    write({ "lib/i": "1" });
    initRepository(path.join(root, "lib"));
    git(root, "add", "lib");
    git(root, "commit", "-qm", "Add lib");
    expect((await ask("status")).text).toContain("is clean");
    write({ "lib/i": "2" });
    for (const query of ["status", "diff"])
      expect((await ask(query)).text).toMatch(/Submodules with uncommitted changes.*: lib$/);
  });

  test("a file under one of the repository's own filters is not called modified for being touched", async () => {
    const { ask, write, root } = await open({ ".gitattributes": "*.bin filter=lfs\n*.up filter=upper\n" });
    const pointer =
      "printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%s\\nsize 4\\n' $(sha256sum | cut -c1-64)";
    git(root, "config", "filter.lfs.clean", pointer);
    git(root, "config", "filter.upper.clean", "tr a-z A-Z");
    write({ "same.bin": "same", "edited.bin": "1234", "note.up": "text" });
    git(root, "add", "-A");
    git(root, "commit", "-qm", "Filtered");
    write({ "same.bin": "same", "edited.bin": "5678", "note.up": "text" });
    expect((await ask("status")).text).toMatch(
      /^Branch: main\nNot staged:\n {2}M edited\.bin\nTouched, but not compared.*: note\.up$/,
    );
    expect((await ask("diff")).text).not.toMatch(/same\.bin|\+text/);
  });
});
