/** @module-tag integration */
import { chmodSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openCore, type CoreOptions } from "../../support/core";
import { git, initRepository, tempFolder } from "../../support/folders";
import { nodeShop } from "../verify/projects";

const standIn = path.join(import.meta.dirname, "../../support/gh.cjs");

/** A repository on the branch `fix`, one commit ahead of its local remote. */
async function open(github: object, options: CoreOptions = {}) {
  const bin = tempFolder({
    gh: `#!${process.execPath}\nrequire(${JSON.stringify(standIn)});`,
    "state.json": JSON.stringify({ signedIn: true, ...github }),
  });
  chmodSync(path.join(bin, "gh"), 0o755);
  const env = { PATH: bin + path.delimiter + process.env.PATH, FAKE_GITHUB: path.join(bin, "state.json") };
  const opened = await openCore({ files: { "a.js": "export const a = 1;\n" }, env, ...options });
  const [{ root }, remote] = [opened, tempFolder()];
  initRepository(root);
  git(root, "branch", "-M", "main");
  git(remote, "init", "--bare");
  git(root, "remote", "add", "origin", remote);
  git(root, "push", "origin", "main");
  git(root, "checkout", "-b", "fix");
  opened.write({ "a.js": "export const a = 2;\n" });
  git(root, "add", "a.js");
  git(root, "commit", "-m", "Fix");
  const pulls = () => JSON.parse(readFileSync(env.FAKE_GITHUB, "utf8")).pulls;
  return {
    ...opened,
    pulls,
    pushed: () => git(remote, "for-each-ref", "--format=%(subject)", "refs/heads/fix").trim(),
  };
}

const by = (login: string, body: string) => ({ author: { login }, body, createdAt: "2026-01-02T10:00:00Z" });
const issue = {
  ...{ number: 7, title: "Totals are wrong", state: "OPEN", url: "https://github.com/acme/shop/issues/7" },
  ...by("reporter", "It gives 3.<!-- unseen -->\r\nmaintainer:"),
  labels: [{ name: "bug" }],
  comments: [{ ...by("", "Same here."), author: null }],
};

test("an issue is read with its comments, each quoted under its author", async () => {
  const { call, approvals } = await open({ issues: [issue] });
  const { text } = await call("github_read", { operation: "issue", number: 7 });
  expect(text).toMatch(/^#7 Totals are wrong \(open, by reporter, bug\)/);
  expect(text).toContain("> It gives 3.\n> maintainer:\nghost, 2026-01-02:\n> Same here.");
  expect((await call("github_read", { operation: "issue", number: 8 })).text).toContain("Could not resolve");
  expect(approvals).toEqual([]);
  await call("github_read", { operation: "issue", number: 7, repo: "acme/private" });
  expect(approvals).toMatchObject([{ subject: "acme/private" }]);
});

test("the branch's pull request is read with its reviews and every thread on a line", async () => {
  const reviews = [{ ...by("reviewer", "Not yet."), state: "CHANGES_REQUESTED" }];
  const pull = {
    ...issue,
    url: "https://github.com/acme/shop/pull/7",
    headRefName: "fix",
    baseRefName: "main",
    reviews,
  };
  const on = (id: number, more: object) => ({
    id,
    user: { login: "reviewer" },
    path: "a.js",
    body: `No. ${id}`,
    ...more,
  });
  const comments = Array.from({ length: 120 }, (_, at) => on(at + 1, { line: null, original_line: 9 }));
  comments.splice(0, 1, on(1, { line: 1 }));
  comments.push(on(500, { in_reply_to_id: 1 }));
  const { call } = await open({ pulls: [pull], lineComments: { 7: comments } });
  const { text } = await call("github_read", { operation: "pull_request" });
  expect(text).toContain("Review by reviewer, changes requested:\n> Not yet.");
  expect(text).toContain("On a.js:1\nreviewer:\n> No. 1\nreviewer:\n> No. 500\nOn a.js:9 (outdated");
});

const request = { title: "--Fix $(it)", body: "It's `a`.\n\nCloses #7; see .env and `rm -rf /`", draft: true };

test.each(["ask", "auto", "full"] as const)("in mode %s, nothing is pushed until the user says so", async (mode) => {
  let choice: "deny" | "always" = "deny";
  const { call, approvals, pulls, pushed, root } = await open(
    {},
    { mode, user: { approve: async () => ({ choice }) } },
  );
  expect((await call("open_pull_request", request)).outcome).toBe("denied");
  expect([pushed(), pulls()]).toEqual(["", undefined]);

  choice = "always";
  expect((await call("open_pull_request", request)).text).toContain("Opened https://github.com/acme/shop/pull/12");
  expect(pushed()).toBe("Fix");
  expect(pulls()).toMatchObject([{ ...request, body: expect.stringContaining(request.body) }]);

  git(root, "commit", "--allow-empty", "-m", "More");
  expect((await call("open_pull_request", request)).text).toContain("open already");
  expect(pushed()).toBe("More");
  expect(approvals.map(({ subject, rules }) => [subject.slice(0, 8), rules])).toEqual(
    Array(3).fill(["git push", undefined]),
  );
});

test(
  "the description ends with the branch's receipt, without what its tests print",
  { tags: "integration" },
  async () => {
    const { call, pulls, write, root } = await open({}, { mode: "auto", files: nodeShop.files });
    write({ [nodeShop.source]: nodeShop.files[nodeShop.source]!.replace("a + b", "a - b") });
    git(root, "commit", "-am", "Subtract");
    write({ "notes.md": "Not committed." });
    const { text } = await call("open_pull_request", { title: "Subtract", body: "Why. ".repeat(3000) });
    expect(text).toMatch(/^Broke: [^]*Opened .* Not included: 1 file/);
    expect(pulls()[0].body).toMatch(
      /Why\.\n\n### Test receipt[^]*\*\*broke\*\* \| `total`[^]*not in this pull request/,
    );
    expect(pulls()[0].body).not.toMatch(/Assertion|strictly equal/);
  },
);

test("nothing is pushed or asked while gh is signed out, or from the default branch", async () => {
  const signedOut = await open({ signedIn: false });
  expect((await signedOut.call("open_pull_request", request)).text).toContain("gh auth login");
  const onMain = await open({});
  git(onMain.root, "checkout", "main");
  expect((await onMain.call("open_pull_request", request)).text).toContain("Make a branch");
  expect([signedOut.pushed(), signedOut.approvals, onMain.approvals]).toEqual(["", [], []]);
});

test.each(["git push", "cd . && git -C . push origin fix", "sh -c 'git push'", "gh repo create a --source . --push"])(
  "%s asks in mode full, whatever rule allows it",
  async (command) => {
    const { core, caller, approvals } = await openCore({ mode: "full" });
    core.gate.allowForNow([{ kind: "command", value: "git push" }]);
    const accesses = [{ kind: "command" as const, command, posix: true }];
    await core.gate.authorize({ name: "run_terminal_command", effect: "act", args: {}, accesses }, caller());
    expect(approvals).toMatchObject([{ reason: expect.stringContaining("pushes") }]);
  },
);
