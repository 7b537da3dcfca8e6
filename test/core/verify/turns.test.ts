/** @module-tag integration */
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fewestOf } from "../../../src/services/verify/bisect";
import { emptyReceipt, receiptMarkdown } from "../../../src/services/verify/receipt";
import { itemsOf, openChat, openModel } from "../../support/chat";
import { openCore, runCli, type CoreOptions } from "../../support/core";
import { initRepository } from "../../support/folders";
import type { Script } from "../../support/model-server";
import { nodeShop } from "./projects";

const { source, files } = nodeShop;
const edit = (search: string, replace: string) => ({ filePath: source, search, replace });
const editing = (search: string, replace: string) => ({ calls: [{ name: "edit_file", args: edit(search, replace) }] });
const chat = (script: Script, options: CoreOptions = {}) => openChat(script, { files, mode: "full", ...options });

test("a turn is handed the test that it broke, and ends with a receipt that goes stale", async () => {
  const script = [
    editing("a + b", "a - b"),
    editing("return 1", "return 2"),
    "Done.",
    editing("a - b", "b + a"),
    "Mended.",
  ];
  const { say, model, conversation, core, write, read } = await chat(script, {
    settings: { "language.editCheckTimeout": 60_000 },
  });
  expect(await say("Tidy up")).toBe("done");
  expect(model.requests[1]!.lastResult).toMatch(/Reached by 1 test: test\/shop.test.mjs::.*total/);
  expect(JSON.stringify(model.requests[3])).toMatch(/You are not done.*shop total.*-1 == 5/);
  const [first, last] = itemsOf(conversation, "receipt").map(({ receipt }) => receipt!);
  expect([first!.verdict, last!.verdict]).toEqual(["broke", "passed"]);

  const { changeSetId } = itemsOf(conversation, "review").at(-1)!;
  const marks = () => core.verifier.marksFor({ kind: "changeSet", id: changeSetId });
  expect(await marks()).toMatchObject({
    isStale: false,
    findings: { "0:0": [{ symbol: "total", verdict: "passed" }] },
  });
  const restarted = await openCore({ root: core.workspace.root, home: core.host.dataHome });
  expect(await restarted.core.verifier.marksFor({ kind: "changeSet", id: changeSetId }, last)).toEqual(await marks());
  expect(receiptMarkdown(last!)).toMatch(/\| unreached \| `spare` .*\n\| passed \| `total` /);
  write({ [source]: `${read(source)}\n` });
  expect((await marks()).isStale).toBe(true);
});

test("a breakage is handed back at most twice, and `run --json` ends with the receipt", async () => {
  const tries = [editing("a + b", "a - b"), editing("a - b", "a * b"), editing("a * b", "a / b")];
  const model = await openModel(tries.flatMap((step) => [step, "Done."]));
  const { root, home } = await openCore({ files, settings: model.settings() });
  const { stdout } = await runCli(["run", "--yolo", "--json", "Tidy up"], { root, home });
  expect(model.requests).toHaveLength(6);
  expect(JSON.parse(stdout.trim().split("\n").at(-1)!).receipt).toMatchObject({ verdict: "broke", stale: false });
});

test("a turn that finishes the user's change answers for what that change broke", async () => {
  const script = [editing("return 1", "return 2"), "Done.", editing("a - b", "b + a"), "Mended."];
  const { conversation, core, write, read } = await chat(script);
  initRepository(core.workspace.roots[0]!.path);
  write({ [source]: read(source).replace("a + b", "a - b") });
  await conversation.send({ text: "Finish it", finishesUserChange: true });
  expect(itemsOf(conversation, "receipt").map(({ receipt }) => receipt!.verdict)).toEqual(["broke", "passed"]);
});

test("in ask, nothing runs until the user says so", async () => {
  const { say, conversation, approvals, caller } = await chat([editing("a + b", "a - b"), "Done."], { mode: "ask" });
  conversation.answerThrough(caller().user);
  await say("Tidy up");
  const [{ id, status }] = itemsOf(conversation, "receipt") as any;
  expect([status, approvals]).toEqual(["offered", []]);
  await conversation.verify(id);
  expect(approvals).toEqual([]);
  expect(itemsOf(conversation, "receipt")).toMatchObject([{ status: "done", receipt: { verdict: "broke" } }]);
});

test("a turn that only builds something, or writes a document, is not checked", async () => {
  const writing = (filePath: string) => ({ calls: [{ name: "edit_file", args: { filePath, content: "1;\n" } }] });
  const { say, conversation, read } = await chat([writing("dist/shop.js"), writing("NOTES.md"), "Done."], {
    files: { ...files, ".gitignore": "dist/\n" },
  });
  await say("Build it");
  expect([read("dist/shop.js"), itemsOf(conversation, "receipt")]).toEqual(["1;\n", []]);
});

test("the check stops with the turn", async () => {
  const { say, conversation } = await chat([editing("a + b", "(() => { for (;;); })()"), "Done."]);
  conversation.onEvent((event) => {
    if (event.type === "item" && event.item.kind === "receipt") void conversation.stop();
  });
  expect(await say("Tidy up")).toBe("stopped");
  expect(itemsOf(conversation, "receipt")).toMatchObject([{ status: "cancelled" }]);
});

test("where run_tests is blocked, a turn's check runs nothing", async () => {
  const blocked = { ".codebuddy/permissions.json": JSON.stringify({ toolBlocklist: ["run_tests"] }) };
  const { say, conversation } = await chat([editing("a + b", "a - b"), "Done."], { files: { ...files, ...blocked } });
  await say("Tidy up");
  expect(itemsOf(conversation, "receipt")).toMatchObject([{ receipt: { verdict: "not checked", testsRun: 0 } }]);
});

test("bisecting finds the turn and the hunk, and its patch undoes nothing else", async () => {
  const { call, read } = await openCore({ files, mode: "full" });
  await call("edit_file", edit("return 1", "return 2"));
  const edits = [edit('"minus"', '"negative"'), edit("a + b", "a - b"), edit("return 41", "return 42")];
  for (const each of edits) await call("edit_file", each, { turnId: "guilty" });
  await call("edit_file", edit("return 2", "return 3"));
  const before = read(source);

  const { data, text } = await call("bisect_test", { test: nodeShop.test("total") });
  expect(data, text).toMatchObject({ turnId: "guilty", hunks: [{ path: source, line: 2 }] });
  expect(read(source)).toBe(before);
  await call("patch", { diff: data.undo });
  expect(read(source)).toBe(before.replace("a - b", "a + b"));
});

test("bisecting finds exactly the hunks that must go together", async () => {
  const items = Array.from({ length: 20 }, (_, at) => at);
  await fc.assert(
    fc.asyncProperty(fc.subarray(items, { minLength: 1 }), async (guilty) => {
      expect(await fewestOf(items, async (some) => guilty.every((it) => some.includes(it)))).toEqual(guilty);
    }),
    { seed: 1 },
  );
});

test("a hunk that calls what another writes is known, with its caller", async () => {
  const { call, core } = await openCore({ files, mode: "full" });
  const edits = [
    edit("a + b", "taxed(a + b)"),
    edit("return 41;\n}\n", "return 41;\n}\n\nfunction taxed(n) {\n  return n;\n}\n"),
  ];
  const { data } = await call("edit_file", {
    filePath: source,
    edits: edits.map(({ search, replace }) => ({ search, replace })),
  });
  expect(await core.verifier.callsBetweenHunks(data.changeSetId)).toEqual([
    { from: "0:0", to: "0:1", caller: "total", callee: "taxed", path: source, line: 2 },
  ]);
});

test("a test's name and message stay text in Markdown", () => {
  const name = "a.js::`x` | <b>";
  const markdown = receiptMarkdown({
    ...emptyReceipt,
    functions: [{ symbol: "f", path: "a.js", line: 1, verdict: "broke", tests: [name] }],
    broke: [{ test: name, message: "```\n# no" }],
    notChecked: ["<img> @someone"],
  });
  expect(markdown).toContain("| `` a.js::`x` \\| <b> `` |");
  expect(markdown).toContain("````\n```\n# no\n````");
  expect(markdown).toContain("\\<img\\> \\@someone");
});
