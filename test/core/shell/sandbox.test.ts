/** @module-tag integration */
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync } from "node:fs";
import http from "node:http";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { findProgram } from "../../../src/workspace/programs";
import { openCore } from "../../support/core";
import { git, initRepository, removeFolder, tempFolder } from "../../support/folders";
import { declines, rulesFile } from "../permissions/support";

/** Tries each step from a script, where the gate cannot see it, so that only the sandbox stands in the way. */
const attempts = (steps: Record<string, string>) => `
  const fs = require("fs"), results = {};
  ${Object.entries(steps)
    .map(
      ([name, step]) =>
        `try { results.${name} = String(${step} ?? "done") || "stopped"; } catch { results.${name} = "stopped"; }`,
    )
    .join("\n")}
  console.log(JSON.stringify(results));`;

// One sandbox cannot start inside another, as when CodeBuddy runs these tests on itself.
describe.skipIf(process.env.SANDBOX_RUNTIME)("in auto, the sandbox", () => {
  test("lets a command work unasked, and keeps it from secrets, protected files and the rest of the disk", async () => {
    mkdirSync(path.join(os.homedir(), ".cache"), { recursive: true });
    const outside = mkdtempSync(path.join(os.homedir(), ".cache", "codebuddy-test-"));
    onTestFinished(() => removeFolder(outside));
    const userHome = tempFolder({ ".ssh/config": "CANARY" });
    const compileCache = tempFolder();
    vi.stubEnv("NODE_COMPILE_CACHE", compileCache);
    onTestFinished(() => void vi.unstubAllEnvs());
    const files = { ".codebuddyignore": "private/\n", "private/a": "CANARY", "app/.env": "CANARY", [rulesFile]: "{}" };
    const app = await openCore({ mode: "auto", files, user: declines, host: { userHome } });
    initRepository(app.root);
    const write = (...parts: string[]) => `fs.writeFileSync(${JSON.stringify(path.join(...parts))}, "x")`;
    const read = (...parts: string[]) => `fs.readFileSync(${JSON.stringify(path.join(...parts))})`;
    const allowed = { inside: write("made"), temporary: write(tempFolder(), "made") };
    const stopped = {
      ...{
        outside: write(outside, "marker"),
        git: write(".git/marker"),
        rules: write(rulesFile),
        mcp: write(".mcp.json"),
        compiled: write(compileCache, "marker"),
      },
      ...{
        tasks: `(fs.mkdirSync(".vscode", { recursive: true }), ${write(".vscode/tasks.json")})`,
        swap: `fs.renameSync(".codebuddy", "moved")`,
      },
      ...{ consent: write(app.home, "settings.json"), ignoreFile: write(".codebuddyignore") },
      ...{ secret: read("app/.env"), ignored: read("private/a"), keys: read(userHome, ".ssh/config") },
    };
    app.write({ "try.cjs": attempts({ ...allowed, ...stopped }) });

    const { data } = await app.call("run_terminal_command", { command: "node try.cjs" });
    const all = (steps: object, result: string) => Object.fromEntries(Object.keys(steps).map((name) => [name, result]));
    expect(JSON.parse(data.output)).toEqual({ ...all(allowed, "done"), ...all(stopped, "stopped") });
    expect((await app.call("run_terminal_command", { command: "grep -r CANARY app private/.." })).text).not.toMatch(
      /:CANARY/,
    );
    expect([app.approvals, readdirSync(outside)]).toEqual([[], []]);
    expect(git(app.root, "status", "--porcelain")).toBe("?? made\n?? try.cjs\n");
    expect(existsSync(path.join(app.root, ".mcp.json"))).toBe(false);
  });

  test("reaches a host only once it is approved", async () => {
    let requests = 0;
    const server = http
      .createServer((_request, response) => response.end(`answer ${++requests}`))
      .listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    const command = `curl -sSf --noproxy '' http://127.0.0.1:${(server.address() as net.AddressInfo).port}/`;
    const refusing = await openCore({ mode: "auto", user: declines });
    expect(await refusing.call("run_terminal_command", { command })).toMatchObject({
      isError: true,
      text: expect.stringContaining("sandbox"),
    });
    expect(refusing.approvals).toMatchObject([{ title: "Connect to 127.0.0.1?" }]);
    expect((await (await openCore({ mode: "auto" })).call("run_terminal_command", { command })).data.output).toBe(
      "answer 1",
    );
  });

  test("hides the socket of a program outside it", async () => {
    const socket = path.join(tempFolder(), "s");
    const server = net.createServer((client) => client.end()).listen(socket);
    await once(server, "listening");
    onTestFinished(() => void server.close());
    const script = `require("net").connect(${JSON.stringify(socket)}, () => console.log("reached")).on("error", () => console.log("stopped"))`;
    const app = await openCore({ mode: "auto", files: { "try.cjs": script } });
    expect((await app.call("run_terminal_command", { command: "node try.cjs" })).data.output).toBe("stopped\n");
  });

  test.runIf(process.platform === "linux")("starts although such a socket's folder has just gone", async () => {
    const folder = tempFolder();
    const server = net.createServer().listen(path.join(folder, "s"));
    await once(server, "listening");
    onTestFinished(() => void server.close());
    // It moves the folder away at the last moment before the real program starts.
    const moved = path.join(tempFolder(), "moved");
    const bin = tempFolder({
      bwrap: `#!/bin/sh\ncase "$*" in *${folder}*) [ -e ${moved} ] || mv ${folder} ${moved} ;; esac\nexec ${findProgram("bwrap", process.env)} "$@"\n`,
    });
    chmodSync(path.join(bin, "bwrap"), 0o755);
    const app = await openCore({ mode: "auto", env: { PATH: bin + path.delimiter + process.env.PATH } });
    const { data } = await app.call("run_terminal_command", { command: "echo once >&2" });
    expect([data.output, data.exitCode, existsSync(moved)]).toEqual(["once\n", 0, true]);
  });

  test("holds a session, and is left only by asking", async () => {
    const app = await openCore({ mode: "auto", files: { "sub/a": "" }, user: declines });
    await app.call("manage_terminal", { action: "start", sessionId: "s", command: "cd sub" });
    const { data } = await app.call("manage_terminal", {
      action: "execute",
      sessionId: "s",
      command: "ls; echo $SANDBOX_RUNTIME",
    });
    expect([data.output, app.approvals]).toEqual(["a\n1\n", []]);
    expect(await app.call("run_terminal_command", { command: "touch marker", unsandboxed: true })).toMatchObject({
      outcome: "denied",
    });
  });
});
