/** @module-tag integration */
import { spawn } from "node:child_process";
import path from "node:path";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { dialectOf } from "../../../src/services/shell/dialects";
import { OutputLog } from "../../../src/services/shell/output-log";
import { openCore, spawnCli, startCore, type CoreOptions } from "../../support/core";
import { git, initRepository, tempFolder } from "../../support/folders";
import { isRunning, pidIn } from "./support";

async function open(options: CoreOptions = {}) {
  const app = await openCore({ mode: "full", ...options });
  return { ...app, run: (command: string, more = {}) => app.call("run_terminal_command", { command, ...more }) };
}

describe.each(["bash", "sh"])("a command in %s", (shell) => {
  const settings = { "terminal.shell": shell };

  test("gives both streams and the exit code, in a folder of any name", async () => {
    const { run, core } = await open({ settings, files: { "my dir é/a": "" } });
    const result = await run('echo ü; echo "${PWD##*/}" >/dev/stderr; exit 3', { cwd: "my dir é" });
    expect(result).toMatchObject({ isError: true, data: { exitCode: 3 } });
    expect(result.text.split("\n").sort()).toEqual(["Exit code 3.", "my dir é", "ü"]);
    expect(core.shell.describe()).toBe(shell);
  });

  test("may end in a here-document, and fails at once on an open quote", async () => {
    const { run } = await open({ settings });
    expect((await run("cat <<E\nhello\nE")).data.output).toBe("hello\n");
    expect(await run("echo 'open")).toMatchObject({ isError: true, data: { timedOut: false } });
  });

  test("in a session keeps folder, variables and functions, and survives a syntax error", async () => {
    const { call } = await open({ settings, files: { "sub/a": "" } });
    const session = (action: string, more = {}) => call("manage_terminal", { action, sessionId: "s", ...more });
    await session("start");
    await session("execute", { command: "cd sub; A=1; export B=2; f() { printf '%s' $A$B; }" });
    expect((await session("execute", { command: "echo 'open" })).isError).toBe(true);
    expect((await session("execute", { command: "read x; f" })).data).toMatchObject({
      output: "12",
      cwd: "sub",
      exitCode: 0,
    });
    const waiting = "until [ -e go ]; do sleep 0.05; done; echo late";
    expect((await session("execute", { command: waiting, waitMs: 0 })).data.running).toBe(true);
    expect((await session("execute", { command: "echo a" })).text).toContain("still running");
    await call("run_terminal_command", { command: "touch sub/go" });
    expect((await session("read", { waitMs: 60_000 })).data).toMatchObject({ output: "late\n", running: false });
    expect((await session("execute", { command: "exit 4" })).data).toMatchObject({ exitCode: 4, ended: true });
  });
});

test("nothing waits for a pager, an editor or input", async () => {
  const { run, root, write } = await open({ env: { PAGER: "sleep 600", EDITOR: "sleep 600" } });
  initRepository(root);
  for (const [key, value] of Object.entries({
    "core.pager": "sleep 600",
    "core.editor": "sleep 600",
    "user.name": "T",
    "user.email": "t@example.com",
  }))
    git(root, "config", key, value);
  write({ a: "" });
  expect((await run("git --paginate log")).text).toContain("Start");
  expect((await run("git add a && git commit")).text).toContain("empty commit message");
  expect((await run("read x")).data.exitCode).toBe(1);
});

test("returns when the shell exits, and ends what it left when the core closes", async () => {
  const app = await startCore({ mode: "full" });
  const result = await app.call("run_terminal_command", { command: "sleep 600 & echo $! > pid; echo ready" });
  const pid = await pidIn(app.root, "pid");
  expect([result.data.output, isRunning(pid)]).toEqual(["ready\n", true]);
  await app.close();
  expect(isRunning(pid)).toBe(false);
});

test("long output keeps its head and tail, and the rest can be paged", async () => {
  const { run, call } = await open();
  const { text } = await run("seq 1 6500000");
  expect(text).toMatch(/^1\n2\n[^]*bytes cut[^]*\n6500000\nExit code 0\.$/);
  expect(text.length).toBeLessThan(15_000);
  const [, lastShown, next] = /(\d+)\n\[.*job_output (\{.*\})\]/.exec(text)!;
  expect((await call("job_output", JSON.parse(next!))).text).toMatch(new RegExp(`^${Number(lastShown) + 1}\n`));
  const line = await run(`node -e "console.log('<' + '€'.repeat(350000) + '>')"`);
  expect(line.data.output).toMatch(/^<€+\n\[.*cut.*\]\n€+>\n$/);
});

test("the log gives back any stretch of what was appended", async () => {
  const sizes = fc.array(fc.integer({ min: 0, max: 300_000 }), { maxLength: 6 });
  const source = Buffer.from(Array.from({ length: 1_800_000 }, (_, index) => index % 251));
  const readsBack = (lengths: number[], start: number, length: number) => {
    const log = new OutputLog();
    for (const each of lengths) log.append(source.subarray(log.size, log.size + each));
    const from = start % (log.size + 1);
    expect(log.bytes(from, from + length).equals(source.subarray(from, Math.min(log.size, from + length)))).toBe(true);
    log.dispose();
  };
  await fc.assert(fc.property(sizes, fc.nat(), fc.nat(400_000), readsBack), { seed: 3, numRuns: 100 });
});

describe("ending a tree", () => {
  const files = {
    "stubborn.sh": "trap '' TERM; echo $$ > $1; while :; do sleep 1; done",
    "daemon.cjs": `require("child_process").spawn("sh", ["stubborn.sh", "daemon"], { detached: true, stdio: "ignore" }).unref()`,
  };

  test("a cancel ends a grandchild that ignores SIGTERM and a daemon, and nothing else", async () => {
    const { call, root } = await open({ files });
    const bystander = spawn("sleep", ["600"]);
    onTestFinished(() => void bystander.kill());
    const cancel = new AbortController();
    const command = "node daemon.cjs; sh -c 'sh stubborn.sh grandchild; :'; :";
    const result = call("run_terminal_command", { command }, { signal: cancel.signal });
    const pids = await Promise.all([pidIn(root, "grandchild"), pidIn(root, "daemon")]);
    cancel.abort();
    expect((await result).outcome).toBe("cancelled");
    await vi.waitFor(() => expect([...pids, bystander.pid!].map(isRunning)).toEqual([false, false, true]), 30_000);
  });

  test("a time-out says so", async () => {
    expect(await (await open()).run("sleep 600", { timeoutMs: 200 })).toMatchObject({
      isError: true,
      data: { timedOut: true },
    });
  });

  test("a CodeBuddy that is killed leaves nothing behind", async () => {
    const root = tempFolder(files);
    const cli = spawnCli(["call", "run_terminal_command", '{"command":"sleep 0.3; sh stubborn.sh pid; :"}'], {
      root,
      home: tempFolder(),
    });
    const pid = await pidIn(root, "pid");
    cli.child.kill("SIGKILL");
    await vi.waitFor(() => expect(isRunning(pid)).toBe(false), 30_000);
  });
});

test("a job is listed, waited for, read once and killed", async () => {
  const { run, call, root, write } = await open();
  const { jobId } = (
    await run("echo $$ > pid; until [ -e go ]; do sleep 0.05; done; echo port 8123; sleep 600", { background: true })
  ).data;
  expect((await call("job_list")).data.jobs).toMatchObject([{ jobId, running: true }]);
  expect((await call("job_output", { jobId, waitFor: "port", waitMs: 10 })).data.matched).toBe(false);
  write({ go: "" });
  expect((await call("job_output", { jobId, waitFor: "port \\d+" })).data).toMatchObject({
    matched: true,
    output: "port 8123\n",
  });
  expect((await call("job_output", { jobId })).data.output).toBe("");
  expect((await call("job_kill", { jobId: String(process.pid) })).text).toContain("no job");
  await call("job_kill", { jobId });
  expect(isRunning(await pidIn(root, "pid"))).toBe(false);
});

test("bad input names its cause", async () => {
  const { run, call } = await open();
  expect((await run("ls", { cwd: "nowhere" })).text).toContain("nowhere is not a folder");
  expect((await run("ls", { cwd: path.sep })).text).toContain("outside the workspace");
  expect((await call("manage_terminal", { action: "execute", sessionId: "x", command: "ls" })).text).toContain(
    "no session x",
  );
  expect((await call("manage_terminal", { action: "read", sessionId: "x", command: "ls" })).text).toMatch(
    /command.*does not belong/,
  );
  expect((await (await open({ settings: { "terminal.shell": "no-such-shell" } })).run("ls")).text).toContain(
    "no-such-shell was not found",
  );
});

test("each Windows shell is named, and is given text so that it arrives whole", () => {
  const [powerShell, cmd, gitBash] = [
    "C:\\Windows\\powershell.exe",
    "C:\\Windows\\CMD.EXE",
    "C:\\my dir é\\Git\\bin\\bash.exe",
  ].map((file) => dialectOf(file, "win32"));
  expect([powerShell, cmd, gitBash].map((each) => each!.description).join()).toMatch(
    /PowerShell 5\.1.*cmd\.exe.*Git Bash/,
  );
  const encoded = /FromBase64String\('(.*?)'\)/.exec(powerShell!.commandArguments('echo "ü"').at(-1)!)![1]!;
  expect(Buffer.from(encoded, "base64").toString()).toContain('echo "ü"');
  expect(cmd!.commandArguments("echo ü").at(-1)).toMatch(/chcp 65001.*echo ü/);
  expect(gitBash!.commandArguments("ls 2>nul; cat >null")).toEqual(["--norc", "-c", "ls 2>/dev/null; cat >null"]);
});
