import { chmodSync, linkSync, existsSync, statSync, symlinkSync, truncateSync, utimesSync } from "node:fs";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import type { ReviewDecision } from "../../../src/protocol/review";
import { fingerprint, numbered, openEditing } from "./support";

describe("replacing text", () => {
  test.each([
    ["CRLF without a final newline", "a\r\nb\r\nc", "a\nb", "a\nx\ny", "a\r\nx\r\ny\r\nc"],
    ["mixed endings", "a\r\nb\nc\nd\r\ne", "b\nc\nd", "b\nx\nc\nd\ny", "a\r\nb\nx\nc\nd\r\ny\r\ne"],
    ["CR endings", "a\rb\rc\r", "a\nb\n", "a\nx\nb\n", "a\rx\rb\rc\r"],
    ["a search that begins with a newline", "a\r\nb\r\n", "\nb", "", "a\r\n"],
    [
      "a Makefile searched with spaces",
      "all:\n\tcc a.c\n\tcc b.c\n",
      "all:\n    cc a.c",
      "all:\n    cc a.c\n    cc x.c",
      "all:\n\tcc a.c\n\tcc x.c\n\tcc b.c\n",
    ],
    [
      "a Makefile given new lines with spaces",
      "all:\n\tcc a.c\n",
      "all:",
      "x:\n    cc x.c\nall:",
      "x:\n\tcc x.c\nall:\n\tcc a.c\n",
    ],
    [
      "a search without its indentation",
      "class A:\n    def f():\n        one()\n",
      "def f():\n  one()",
      "def f():\n  if x:\n    one()",
      "class A:\n    def f():\n        if x:\n            one()\n",
    ],
    [
      "a search that starts inside a line",
      "\tx = f(\n\t\ta,\n\t)\n",
      "f(\n    a,",
      "g(\n    a,\n    b,",
      "\tx = g(\n\t\ta,\n\t\tb,\n\t)\n",
    ],
    ["replacement patterns", "old\n", "old", "a $& b $$ c $' d $1", "a $& b $$ c $' d $1\n"],
  ])("handles %s", async (_, before, search, replacement, after) => {
    const { replace, read } = await openEditing({ f: before });
    expect((await replace("f", search, replacement)).outcome).toBe("ok");
    expect(read("f")).toBe(after);
  });

  test("says when a match was not exact", async () => {
    const { replace } = await openEditing({ a: "x\r\ny\r\n", b: "\tx\n", c: "x\n" });
    expect((await replace("a", "x\ny", "z")).text).toContain("other line endings");
    expect((await replace("b", "  x", "  z")).text).toContain("other indentation");
    expect((await replace("c", "x", "z")).text).toBe("Edited c (+1 -1).");
  });

  test("shows the nearest lines for absent text, and both places for text that is there twice", async () => {
    const before = "start()\nconst total = sum(prices);\nlog()  \nmiddle()\nlog()  \n";
    const { replace, read, call } = await openEditing({ f: before });
    expect((await replace("f", "const total = sum(price);", "x")).text).toContain("2|const total = sum(prices);");
    expect((await replace("f", "log()\nmiddle()", "x")).text).toContain('differs only in whitespace: "log()  "');
    expect((await replace("f", "log()", "x")).text).toMatch(/2 times[^]*3\|log[^]*5\|log/);
    expect(read("f")).toBe(before);
    await call("edit_file", { filePath: "f", mode: "replace", search: "log", replace: "say", replaceAll: true });
    expect(read("f")).toBe(before.replaceAll("log", "say"));
  });

  test("makes all of several edits or none", async () => {
    const { call, read } = await openEditing({ f: "a\nb\n" });
    const edit = (second: string) =>
      call("edit_file", {
        filePath: "f",
        mode: "replace",
        edits: [
          { search: "a", replace: "x" },
          { search: second, replace: "y" },
        ],
      });
    expect((await edit("absent")).text).toContain("Edit 2 of 2 failed");
    expect(read("f")).toBe("a\nb\n");
    await edit("b");
    expect(read("f")).toBe("x\ny\n");
  });

  test("keeps each of many edits that run at once", async () => {
    const { replace, read } = await openEditing({ f: numbered(8) });
    await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map((n) => replace("f", `line ${n}`, `row ${n}`)));
    expect(read("f")).toBe(numbered(8, "row"));
  });
});

describe("a file's form", () => {
  test.each([
    ["utf8", true],
    ["utf16le", true],
    ["utf16be", true],
    ["utf32le", true],
  ])("keeps %s (mark: %s) and the mode through an edit and a rewrite", async (encoding, addBOM) => {
    const encode = (text: string) => iconv.encode(text, encoding, { addBOM });
    const { replace, overwrite, bytes, file } = await openEditing({ f: encode("héllo there\r\nworld\r\n") });
    chmodSync(file("f"), 0o755);
    const { mode } = statSync(file("f"));
    await replace("f", "world", "wörld");
    expect(bytes("f")).toEqual(encode("héllo there\r\nwörld\r\n"));
    await overwrite("f", "all\nnew");
    expect(bytes("f")).toEqual(encode("all\r\nnew\r\n"));
    expect(statSync(file("f")).mode).toBe(mode);
  });

  const legacy = [
    ["windows1252", "crème", "ü"],
    ["windows1252", "don’t pay 5 €", "ß"],
    ["shiftjis", "表", "あ"],
    ["windows1251", "Привет", "ж"],
    ["euckr", "안녕하세요", "문"],
  ];

  test.each([...legacy, ["utf16le", "héllo", "😀"]])(
    "reads and writes %s (%s) as files.encoding says",
    async (encoding, word, added) => {
      const encode = (n: string) => iconv.encode(`name = "${word}"\nn = ${n}\n`, encoding);
      const settings = JSON.stringify({ "files.encoding": encoding });
      const { replace, bytes, look } = await openEditing({ f: encode("1"), ".vscode/settings.json": settings });
      expect(await look("f")).toContain(word);
      await replace("f", "n = 1", `n = ${added}`);
      if (encoding !== "utf16le")
        expect((await replace("f", "n =", "😀 =")).text).toMatch(/cannot hold "😀".*files\.encoding/);
      expect(bytes("f")).toEqual(encode(added));
    },
  );

  test.each(legacy)(
    "without files.encoding, keeps %s (%s) and writes nothing on a guess",
    async (encoding, word, added) => {
      const encode = (n: number) => iconv.encode(`name = "${word}"\nn = ${n}\n`, encoding);
      const { replace, bytes } = await openEditing({ f: encode(1) });
      await replace("f", "n = 1", "n = 2");
      expect((await replace("f", "n = 2", `n = ${added}`)).text).toMatch(/cannot be written exactly.*files\.encoding/);
      expect(bytes("f")).toEqual(encode(2));
    },
  );

  test("a rewrite keeps tabs and a missing final newline, unless it is verbatim", async () => {
    const { overwrite, call, read } = await openEditing({ f: "a {\r\n\tb\r\n}" });
    await overwrite("f", "a {\n  b\n  c {\n    d\n  }\n}\n");
    expect(read("f")).toBe("a {\r\n\tb\r\n\tc {\r\n\t\td\r\n\t}\r\n}");
    await call("edit_file", { filePath: "f", mode: "overwrite", content: "a {\n  b\n}\n", verbatim: true });
    expect(read("f")).toBe("a {\n  b\n}\n");
  });

  test("an edit and its undo keep the inode, and with it hard links and extended attributes", async () => {
    const { replace, read, file, undo } = await openEditing({ f: "old text\n" });
    linkSync(file("f"), file("link"));
    const { ino } = statSync(file("f"));
    await replace("f", "old text", "new");
    expect([read("link"), statSync(file("f")).ino]).toEqual(["new\n", ino]);
    await undo();
    expect([read("link"), statSync(file("f")).ino]).toEqual(["old text\n", ino]);
  });

  test("no edit leaves a valid notebook invalid, and a broken one can be mended", async () => {
    const cell = { cell_type: "code", metadata: {}, execution_count: null, outputs: [], source: ["x = 1"] };
    const valid = JSON.stringify({ cells: [cell], metadata: {}, nbformat: 4 });
    const { replace, overwrite, read } = await openEditing({ "n.ipynb": valid, "broken.ipynb": "{{" });
    const refused = [
      await replace("n.ipynb", "x = 1", 'x = "a"\ny = 2'),
      await replace("n.ipynb", '"outputs":[],', ""),
      await overwrite("n.ipynb", "x = 2"),
    ];
    for (const { text } of refused) expect(text).toMatch(/invalid notebook.*notebook_edit/s);
    await replace("n.ipynb", "x = 1", "x = 2");
    await replace("broken.ipynb", "{{", "{");
    expect([read("n.ipynb"), read("broken.ipynb")]).toEqual([valid.replace("x = 1", "x = 2"), "{"]);
  });

  test("in a turn, only a file that was read, or is empty, is overwritten", async () => {
    const { core, caller, read, look } = await openEditing({ f: "mine", empty: "" });
    const overwrite = (filePath) =>
      core.tools.call("edit_file", { filePath, content: "new" }, caller({ inTurn: true }));
    expect([(await overwrite("f")).text, read("f")]).toEqual([expect.stringContaining("has not been read"), "mine"]);
    await look("f");
    for (const name of ["f", "f", "empty", "made"]) expect((await overwrite(name)).outcome).toBe("ok");
  });

  test("an edit through a link changes the target and keeps the link", async () => {
    const { replace, read, file, call } = await openEditing({ real: "a\n" });
    symlinkSync("real", file("link"));
    await replace("link", "a", "b");
    expect((await call("compose_files", { label: "x", edits: [{ filePath: "link", mode: "delete" }] })).text).toContain(
      "is a link",
    );
    expect([read("real"), read("link")]).toEqual(["b\n", "b\n"]);
  });
});

test("bad input is refused with its cause, and nothing changes", async () => {
  const { call, root, file } = await openEditing({
    f: numbered(200),
    bin: Buffer.from([0, 1, 2]),
    "d/x": "",
    big: "",
    locked: "a",
  });
  truncateSync(file("big"), 17 * 1024 * 1024);
  chmodSync(file("locked"), 0o444);
  const before = fingerprint(root);
  const cases: [object, string][] = [
    [{ filePath: "f", mode: "overwrite", content: `${numbered(5)}// others as before\n` }, "placeholder"],
    [{ filePath: "f", mode: "overwrite", content: "x", search: "y" }, "search does not belong to mode overwrite"],
    [{ filePath: "f", mode: "overwrite" }, "needs content"],
    [{ filePath: "f", mode: "replace", search: "line 1\n" }, "needs replace"],
    [{ filePath: "f", mode: "replace", search: "", replace: "x" }, "search is empty"],
    [{ filePath: "f/x/y", mode: "overwrite", content: "x" }, "f is a file"],
    [{ filePath: "gone", mode: "replace", search: "a", replace: "b" }, "does not exist"],
    [{ filePath: "bin", mode: "overwrite", content: "x" }, "binary"],
    [{ filePath: "d", mode: "overwrite", content: "x" }, "is a folder"],
    [{ filePath: "big", mode: "overwrite", content: "x" }, "limit of 16 MB"],
    [{ filePath: "locked", mode: "overwrite", content: "x" }, "read-only"],
    [{ filePath: "../outside", mode: "overwrite", content: "x" }, "outside the workspace"],
    [{ filePath: ".git/config", mode: "overwrite", content: "x" }, "protected"],
  ];
  for (const [args, message] of cases)
    expect(await call("edit_file", args)).toMatchObject({ isError: true, text: expect.stringContaining(message) });
  const dry = await call("edit_file", {
    filePath: "f",
    mode: "replace",
    search: "line 9\n",
    replace: "nine\n",
    dryRun: true,
  });
  expect(dry.text).toContain("@@ -7,5 +7,5 @@\n line 7\n line 8\n-line 9\n+nine\n");
  expect(fingerprint(root)).toEqual(before);
});

describe("a file that changes meanwhile", () => {
  const base = numbered(10);

  test("is merged after a read when the changes are apart, also on the next rewrite", async () => {
    const { look, write, overwrite, read } = await openEditing({ f: base });
    await look("f");
    write({ f: base.replace("line 2", "mine") });
    expect((await overwrite("f", base.replace("line 3", "agent"))).text).toContain("merged");
    await overwrite("f", base.replace("line 3", "agent again"));
    expect(read("f")).toBe(base.replace("line 2", "mine").replace("line 3", "agent again"));
  });

  test("is refused when they overlap, after a restart too, until it is read again", async () => {
    const first = await openEditing({ f: base });
    await first.look("f");
    const { overwrite, read, look } = await openEditing(
      { f: base.replace("line 2", "mine") },
      { root: first.root, home: first.home },
    );
    expect((await overwrite("f", base.replace("line 2", "agent"))).text).toContain(
      "changed since it was read at line 2",
    );
    expect(read("f")).toContain("mine");
    await look("f");
    expect((await overwrite("f", base)).outcome).toBe("ok");
  });

  test.each([
    ["touched", base, base.replace("line 2", "agent")],
    ["changed elsewhere", `top\n${base}`, `top\n${base.replace("line 2", "agent")}`],
    ["converted to CRLF", base.replaceAll("\n", "\r\n"), base.replace("line 2", "agent").replaceAll("\n", "\r\n")],
    ["changed in the same line", base.replace("line 2", "mine"), base.replace("line 2", "mine")],
  ])("loses nothing when it is %s during review", async (_, meanwhile, expected) => {
    const review = async (): Promise<ReviewDecision> => {
      opened.write({ f: meanwhile });
      utimesSync(opened.file("f"), 5, 5);
      return { accepted: "all" };
    };
    const opened = await openEditing({ f: base }, { mode: "ask", user: { review } });
    expect((await opened.replace("f", "line 2", "agent")).outcome).toBe(expected.includes("agent") ? "ok" : "error");
    expect(opened.read("f")).toBe(expected);
  });

  test("merges exact bytes that carry their base, and refuses binary content that clashes", async () => {
    const { core, caller, read, bytes } = await openEditing({ f: `top\n${base}`, bin: Buffer.from([0, 1]) });
    const bring = (path: string, from: string | number[], to: string | number[]) =>
      core.changes.propose(
        "Bring back",
        [{ kind: "bytes", path, base: Buffer.from(from), bytes: Buffer.from(to) }],
        caller(),
      );
    await bring("f", base, `${base}end\n`);
    await bring("new", [], [0, 9]);
    await bring("bin", [0, 1], [0, 2]);
    await expect(bring("bin", [0, 1], [0, 3])).rejects.toThrow("changed since");
    expect([read("f"), [...bytes("new")], [...bytes("bin")]]).toEqual([`top\n${base}end\n`, [0, 9], [0, 2]]);
  });
});

describe("review", () => {
  const base = numbered(30);
  const three = base.replace("line 2\n", "two\n").replace("line 15", "fifteen").replace("line 29", "last");

  test("applies the accepted hunk, and tells the model what was rejected and why", async () => {
    const review = async ({ changeSetId: id }: { changeSetId: string }): Promise<ReviewDecision> => {
      const [file] = opened.core.reviews.view({ kind: "changeSet", id }).files;
      expect(file!.hunks.map(({ newStart }) => newStart)).toEqual([2, 15, 29]);
      return { accepted: [file!.hunks[1]!.id], reason: "Keep the numbers" };
    };
    const opened = await openEditing({ f: base }, { mode: "ask", user: { review } });
    const { text } = await opened.overwrite("f", three);
    expect(opened.read("f")).toBe(base.replace("line 15", "fifteen"));
    expect(text).toBe(
      "Edited f (+1 -1).\nThe user rejected 2 of 3 hunks in f:\n  at line 2: + two\n  at line 29: + last\nReason: Keep the numbers",
    );
  });

  test("writes nothing while it waits, when it is rejected, or when it is cancelled", async () => {
    const stop = new AbortController();
    const seen: string[] = [];
    const review = async (): Promise<ReviewDecision> => {
      if (seen.push(opened.read("f")) === 1) return { accepted: "none" };
      stop.abort();
      return { accepted: "all" };
    };
    const opened = await openEditing({ f: base }, { mode: "ask", user: { review } });
    expect((await opened.overwrite("f", three)).text).toBe("The user rejected the change to f.");
    await expect(
      opened.core.changes.propose(
        "x",
        [{ kind: "write", path: "f", text: three }],
        opened.caller({ signal: stop.signal }),
      ),
    ).rejects.toThrow();
    expect([...seen, opened.read("f")]).toEqual([base, base, base]);
  });

  test("can be asked for in a mode that has none", async () => {
    const { core, caller, reviews } = await openEditing({});
    await core.changes.propose("x", [{ kind: "write", path: "f", text: "x" }], caller(), { alwaysReview: true });
    expect(reviews).toHaveLength(1);
  });

  test("an applied change is kept or undone by hunk, and a restore still gives the first bytes", async () => {
    const { core, overwrite, read, write, file, undo } = await openEditing({ f: base });
    const id = (await overwrite("f", three)).data.changeSetId;
    write({ f: `mine\n${three}` });
    const open = () => core.reviews.openHunks(file("f"), () => read("f"));
    expect(open().map(({ changes }) => changes[0]!.start)).toEqual([2, 15, 29]);
    const [first, second] = open();
    core.reviews.keep(id, [first!.hunkId]);
    await core.reviews.undo(id, [second!.hunkId]);
    expect(read("f")).toBe(`mine\n${three.replace("fifteen", "line 15")}`);
    expect(open()).toHaveLength(1);
    await undo();
    expect([read("f"), open()]).toEqual([`mine\n${base}`, []]);
  });

  test("a conversation's view sums its edits and commands, without the user's", async () => {
    const { core, replace, write, read, command } = await openEditing({ f: base });
    await replace("f", "line 2\n", "line two\n");
    write({ f: read("f").replace("line 15", "mine") });
    await replace("f", "line 29", "last", "later");
    await command(() => write({ made: numbered(150) }));
    const source = { kind: "conversation", id: "test" } as const;
    const { files, firstPage } = core.reviews.view(source);
    expect(files).toMatchObject([
      { path: "f", added: 2, removed: 2 },
      { path: "made", kind: "create", added: 150 },
    ]);
    expect(firstPage[2]).toEqual({ sign: "+", number: 2, text: "line two", words: [[5, 8]] });
    expect(core.reviews.page(source, 1).at(-1)).toMatchObject({ text: "line 150" });
  });
});

describe("compose_files", () => {
  const edits = [
    { filePath: "a", mode: "move", to: "deep/er/b" },
    { filePath: "deep/er/b", mode: "replace", search: "one", replace: "1" },
    { filePath: "old", mode: "delete" },
    { filePath: "new", mode: "overwrite", content: "" },
  ];

  test("moves, edits, deletes and creates in one review, and undo removes the folders it made", async () => {
    const { call, reviews, read, root, undo, file } = await openEditing({ a: "one\n", old: "x\n" }, { mode: "ask" });
    const before = fingerprint(root);
    expect((await call("compose_files", { label: "Tidy", edits })).text).toBe(
      "Moved a to deep/er/b (+1 -1).\nDeleted old (+0 -1).\nCreated new.",
    );
    expect([reviews.length, read("deep/er/b"), read("new"), existsSync(file("a"))]).toEqual([1, "1\n", "", false]);
    await undo();
    expect(fingerprint(root)).toEqual(before);
  });

  test("does not advise deleting a file that is moved onto itself", async () => {
    const { call } = await openEditing({ a: "one\n" });
    const { text } = await call("compose_files", {
      label: "Move",
      edits: [{ filePath: "a", mode: "move", to: "./a" }],
    });
    expect(text).toContain("a and ./a are the same file");
  });

  test("changes nothing when its last edit fails", async () => {
    const { call, root } = await openEditing({ a: "one\n", old: "x\n", taken: "" });
    const before = fingerprint(root);
    const { text } = await call("compose_files", {
      label: "Tidy",
      edits: [...edits, { filePath: "new", mode: "move", to: "taken" }],
    });
    expect([text, fingerprint(root)]).toEqual([expect.stringContaining("taken already exists"), before]);
  });
});
