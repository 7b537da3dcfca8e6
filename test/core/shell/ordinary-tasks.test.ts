/** @module-tag integration */
// In mode auto, servers, the browser and commits need no question.
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import http from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { ensureChromium } from "../../../scripts/bootstrap/test-tools.mjs";
import { git, initRepository } from "../../support/folders";
import { openAuto, sandboxed } from "../changes/auto";

const server = `require("http").createServer((request, response) => {
  response.setHeader("content-type", "text/html");
  response.end(require("fs").readFileSync("index.html"));
}).listen(process.argv[2] ?? 0, process.argv[3] ?? "127.0.0.1", function () {
  require("fs").writeFileSync("port", String(this.address().port));
  console.log("ready");
});`;

/** One of the user's own local services. */
async function ownService() {
  const service = { requests: 0, port: 0 };
  const listener = http
    .createServer((_request, response) => response.end(`mine ${++service.requests}`))
    .listen(0, "127.0.0.1");
  await once(listener, "listening");
  onTestFinished(() => void listener.close());
  service.port = listener.address().port;
  return service;
}

sandboxed("a server in the sandbox", () => {
  test("is reached by the next command, an older session, the browser and the user, and reaches nothing of theirs", async () => {
    const mine = await ownService();
    const page = `<button onclick="this.textContent = 'Clicked'">Go</button>`;
    const settings = { "browser.executablePath": ensureChromium(), "browser.timeout": 60_000 };
    const app = await openAuto({ "server.cjs": server, "index.html": page }, { settings });
    await app.call("manage_terminal", { action: "start", sessionId: "s", command: "true" });
    const { jobId } = (await app.run("node server.cjs", "turn", { background: true })).data;
    await app.call("job_output", { jobId, waitFor: "ready", waitMs: 60_000 });
    const url = `http://localhost:${app.read("port")}/`;

    expect(await (await fetch(url)).text()).toBe(page);
    expect((await app.run(`curl -s ${url}; curl -s http://127.0.0.1:${mine.port}`)).data.output).toBe(page);
    expect(
      (await app.call("manage_terminal", { action: "execute", sessionId: "s", command: `curl -s ${url}` })).text,
    ).toContain(page);
    const ref = /ref=(e\d+)\]$/m.exec((await app.call("browser", { action: "navigate", url })).text)[1];
    expect((await app.call("browser", { action: "click", ref })).text).toContain("Clicked");
    expect([app.approvals, mine.requests]).toEqual([[], 0]);

    const expression = `fetch("http://127.0.0.1:${mine.port}", { mode: "no-cors" }).then(() => "reached", () => "stopped")`;
    expect((await app.call("browser", { action: "evaluate", expression })).text).toContain("stopped");
    expect([app.approvals.map(({ title }) => title), mine.requests]).toEqual([["Connect to 127.0.0.1?"], 0]);
    await app.call("job_kill", { jobId });
    await expect(fetch(url)).rejects.toThrow();
  });

  test("that a command leaves behind lives on, beside a service of the user's with the same port", async () => {
    const { port } = await ownService();
    const app = await openAuto({ "server.cjs": server, "index.html": "theirs" });
    const { text, data } = await app.run(`node server.cjs ${port} 0.0.0.0 & until [ -s port ]; do sleep 0.02; done`);
    expect(text).toContain("It left a process running");
    expect((await app.run(`curl -s localhost:${port}`)).data.output).toBe("theirs");
    const outside = /reach it at localhost:(\d+)/.exec((await app.call("job_output", { jobId: data.jobId })).text)[1];
    expect(await (await fetch(`http://localhost:${outside}`)).text()).toBe("theirs");
    expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe("mine 1");
  });
});

async function openRepository(files, hook) {
  const app = await openAuto(files);
  initRepository(app.root);
  for (const [key, value] of [
    ["user.name", "Test"],
    ["user.email", "test@example.com"],
    ["commit.gpgsign", "false"],
  ])
    git(app.root, "config", key, value);
  if (hook) app.write({ ".git/hooks/pre-commit": `#!/bin/sh\n${hook}` });
  if (hook) chmodSync(app.file(".git/hooks/pre-commit"), 0o755);
  return {
    ...app,
    gitState: () => [git(app.root, "status", "-sb"), git(app.root, "for-each-ref"), git(app.root, "stash", "list")],
  };
}

sandboxed("git in the sandbox", () => {
  test.each(["commands", "git_ops"])(
    "commits on a new branch by %s, with the hooks confined, and is undone",
    async (by) => {
      const hook = "echo $SANDBOX_RUNTIME > hook.out; git stash store -q $(git stash create); git stash drop -q";
      const app = await openRepository({ a: "1", "keys/test.pem": "fixture", ".gitignore": "hook.out\n" }, hook);
      app.write({ a: "2", new: "1", ".env": "KEY=1" });
      const before = app.gitState();
      const results =
        by === "commands"
          ? [await app.run("git checkout -qb work && git add -A && git commit -qm Work")]
          : [
              await app.call("git_ops", { operation: "checkout", args: { branch: "work", create: true } }),
              await app.call("git_ops", { operation: "commit", args: { message: "Work", files: ["."] } }),
            ];
      expect(results.filter(({ isError }) => isError)).toEqual([]);
      expect([git(app.root, "show", "--format=%D", "--name-only"), app.read("hook.out")]).toEqual([
        "HEAD -> work\n\na\nnew\n",
        "1\n",
      ]);
      const after = app.gitState();
      expect(await app.restore()).toMatchObject({ complete: true, text: expect.stringContaining("switched to main") });
      expect([app.gitState(), app.read("a"), app.approvals]).toEqual([before, "2", []]);
      await app.core.checkpoints.redo();
      expect(app.gitState()).toEqual(after);
    },
  );

  test("a script cannot change what git runs or drop its history, and its stash is undone", async () => {
    const app = await openRepository({ a: "1" });
    app.write({ a: "mine" });
    const [before, config] = [app.gitState(), readFileSync(app.file(".git/config"), "utf8")];
    await app.script(`echo x > .git/hooks/post-commit; git config core.pager x; echo .. > .git/commondir
      echo x > .git/HEAD; rm -f .git/objects/??/* .git/refs/heads/main; git stash -q`);
    expect([".git/hooks/post-commit", ".git/commondir"].map(app.file).filter(existsSync)).toEqual([]);
    expect([app.read(".git/config"), git(app.root, "fsck", "--no-dangling"), app.read("a")]).toEqual([config, "", "1"]);
    await app.restore();
    expect([app.gitState(), app.read("a")]).toEqual([before, "mine"]);
  });

  test("a commit that the user has built on stays, and one that must be signed asks", async () => {
    const app = await openRepository({ a: "1" });
    await app.run("git commit -q --allow-empty -m Agent");
    git(app.root, "commit", "-q", "--allow-empty", "-m", "Mine");
    expect(await app.restore()).toMatchObject({
      complete: false,
      text: expect.stringContaining("kept later changes to main"),
    });
    expect(git(app.root, "log", "--format=%s")).toBe("Mine\nAgent\nStart\n");
    git(app.root, "config", "commit.gpgsign", "true");
    expect((await app.run("git commit -m x")).text).toContain("signs with your key");
  });
});
