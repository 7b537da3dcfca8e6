import { appendFileSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { RateLimiter } from "../../../src/pipeline/rate-limit";
import { auditRecords, openCore, runCli } from "../../support/core";
import { tempFolder } from "../../support/folders";

describe("arguments", () => {
  test.each([
    ["list_files", { dirPth: "." }, 'no argument "dirPth". Did you mean dirPath?'],
    [
      "manage_tasks",
      { action: "add", task: { content: "a", colour: 1 } },
      'no argument "task.colour". It takes id, content',
    ],
    ["find_files", {}, "query: required"],
    ["find_files", [], "must be a JSON object"],
    ["manage_tasks", { action: "drop" }, 'action: Invalid option: expected one of "add"'],
    ["manage_tasks", { action: "list", task: {} }, '"task" does not belong to the action list'],
  ])("%s %j names what is wrong", async (tool, args, message) => {
    expect(await (await openCore()).call(tool, args)).toMatchObject({
      outcome: "error",
      text: expect.stringContaining(message),
    });
  });

  test("null stands for an argument that is left out", async () => {
    expect((await (await openCore({ files: { a: "" } })).call("list_files", { dirPath: null })).text).toBe("a");
  });
});

test("a name that is nearly a tool's gets a hint", async () => {
  const { call } = await openCore();
  expect(await call("list_file")).toMatchObject({
    unknownTool: true,
    text: expect.stringContaining("Did you mean list_files"),
  });
});

describe("the rate limit", () => {
  test("slides, counts each tool and all together, and does not count what it refused", () => {
    let now = 0;
    const limiter = new RateLimiter(
      () => ({ overall: 3, perTool: 2 }),
      () => now,
    );
    limiter.take("a");
    now = 30_000;
    limiter.take("a");
    expect(() => limiter.take("a")).toThrow(
      expect.objectContaining({
        forModel: expect.stringContaining("More than 2 calls of this tool in a minute. Try again in 30 s"),
      }),
    );
    limiter.take("b");
    expect(() => limiter.take("c")).toThrow("More than 3 tool calls");
    now = 60_000;
    limiter.take("a");
    expect(() => limiter.take("a")).toThrow("calls of this tool");
  });

  test("is 200 a tool by default, and a limited call is audited", async () => {
    const { call, root } = await openCore();
    for (let n = 0; n < 201; n++) await call("think", { thought: "x" });
    expect(auditRecords(root).map(({ outcome }) => outcome)).toEqual([...Array(200).fill("ok"), "rate_limited"]);
  });
});

describe("dedup", () => {
  async function afterOneSearch() {
    const opened = await openCore({ mode: "full", files: { "src/deep/a.txt": "needle", "b.txt": "needle" } });
    // The files must be older than the file system's clock is coarse.
    await sleep(50);
    const search = (turnId = "one") => opened.call("ripgrep_search", { pattern: "needle" }, { turnId });
    await search();
    return { ...opened, search };
  }

  test("serves a repeated read within a turn, and audits it", async () => {
    const { search, root } = await afterOneSearch();
    expect((await search()).text).toContain("b.txt:1");
    await search("two");
    expect(auditRecords(root).map(({ outcome }) => outcome)).toEqual(["ok", "cached", "ok"]);
  });

  test.each<[string, (opened: Awaited<ReturnType<typeof afterOneSearch>>) => unknown]>([
    ["a call that is no read", ({ call }) => call("manage_tasks", { action: "list" })],
    ["a file that changes", ({ write }) => write({ "src/deep/a.txt": "needl3" })],
    ["a file that appears", ({ write }) => write({ "c.txt": "needle" })],
    ["a file that goes", ({ root }) => rmSync(path.join(root, "src/deep/a.txt"))],
  ])("is cleared by %s", async (_name, change) => {
    const opened = await afterOneSearch();
    await change(opened);
    expect((await opened.search()).outcome).toBe("ok");
  });
});

describe("the audit log", () => {
  test("masks secrets and shortens long values", async () => {
    const { call, root, core } = await openCore({ env: { MY_SERVICE_TOKEN: "plain-looking-value" } });
    const thought =
      "plain-looking-value sk-abcdefghijklmnopqrstuv Bearer abc.def.ghi https://me:hunter22@host password=hunter22";
    await call("think", { thought, apiKey: "short", more: "x".repeat(100_000) });
    const [record] = auditRecords(root);
    expect(record).toMatchObject({
      time: expect.stringMatching(/^\d{4}-/),
      agent: "main",
      tool: "think",
      outcome: "error",
      durationMs: expect.any(Number),
    });
    expect(record.args).toEqual({
      thought: "[secret hidden by CodeBuddy] [masked] Bearer [masked] https://me:[masked]@host password=[masked]",
      apiKey: "[masked]",
      more: `${"x".repeat(1999)}…`,
    });
    await call("list_files");
    expect(await core.audit.read({ outcome: "error", text: "THINK" })).toHaveLength(1);
  });

  test("rotates, and old records can still be read", async () => {
    const old = `${JSON.stringify({ time: "t", agent: "old", tool: "x", args: "y".repeat(6_000_000), outcome: "ok", durationMs: 1 })}\n`;
    const { call, root, core } = await openCore({ files: { ".codebuddy/logs/audit.jsonl": old } });
    await call("list_files");
    expect(readdirSync(path.join(root, ".codebuddy/logs"))).toHaveLength(2);
    expect((await core.audit.read()).map(({ agent }) => agent)).toEqual(["main", "old"]);
  });

  test("loses no record of a burst to a log that is deleted or cut short meanwhile", async () => {
    const { call, root, core } = await openCore();
    const think = (thought: string) => call("think", { thought });
    await think("before");
    rmSync(path.join(root, ".codebuddy"), { recursive: true });
    await think("after a deletion");
    await think("größer");
    appendFileSync(core.audit.file, '{"cut":');
    await think("after a crash");
    expect((await core.audit.read()).map(({ args }) => args.thought)).toEqual([
      "after a crash",
      "größer",
      "after a deletion",
    ]);
  });

  test("is never written through a link that leaves .codebuddy", async () => {
    const outside = tempFolder();
    const { call, root, core, notices } = await openCore();
    mkdirSync(path.join(root, ".codebuddy"), { recursive: true });
    symlinkSync(outside, path.join(root, ".codebuddy/logs"), "junction");
    await call("list_files");
    expect(readdirSync(outside)).toEqual([]);
    expect(await core.audit.read()).toHaveLength(1);
    expect(notices).toEqual([expect.stringContaining("The audit log goes to")]);
  });

  test("takes whole lines from several processes at once", async () => {
    const place = { root: tempFolder(), home: tempFolder() };
    await Promise.all(
      [1, 2, 3, 4].map((n) => runCli(["call", "think", JSON.stringify({ thought: String(n).repeat(1500) })], place)),
    );
    expect(
      auditRecords(place.root)
        .map(({ args }) => args.thought[0])
        .sort(),
    ).toEqual(["1", "2", "3", "4"]);
  });
});
