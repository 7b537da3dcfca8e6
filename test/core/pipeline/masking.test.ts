import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { hiddenSecret, isCredential } from "../../../src/base/secrets";
import { SecretValues } from "../../../src/pipeline/masking/secret-values";
import { openCore } from "../../support/core";
import { git, initRepository } from "../../support/folders";

test.each([
  ["GITHUB_TOKEN", "abc123def", true],
  ["AWS_SECRET_ACCESS_KEY", "abc123def", true],
  ["PGPASSWORD", "abc123def", true],
  ["DATABASE_URL", "postgres://app:s3cret@db/app", true],
  ["DATABASE_URL", "postgres://db/app", false],
  ["PWD", "/home/me", false],
  ["GIT_AUTHOR_NAME", "Someone", false],
  ["TOKENIZERS_PARALLELISM", "false", false],
  ["SSL_KEY_FILE", "/etc/key", false],
])("%s=%s is a credential: %s", (name, value, expected) => expect(isCredential(name, value)).toBe(expected));

test("a secret file's values are hidden, but not its ordinary words or what its example holds", () => {
  const secrets = new SecretValues();
  const file = `NODE_ENV=development\nexport API_KEY="k-12 34-x" # ours\nDB_PASSWORD=postgres\nURL=redis://:hunter22@h\nID=9f8e7d6c5b4a39281706\nJWT_SECRET=change-me`;
  secrets.addFile(file, "JWT_SECRET=change-me");
  const source = `if (mode === "development") connect("postgres", "change-me");`;
  expect(secrets.hideLines(secrets.hideValues(source))).toBe(source);
  expect(secrets.hideValues("k-12 34-x hunter22 9f8e7d6c5b4a39281706")).toBe(Array(3).fill(hiddenSecret).join(" "));
  expect(secrets.hideLines("+DB_PASSWORD=postgres\n")).toBe(`+DB_PASSWORD=${hiddenSecret}\n`);
});

test("a value that was copied into source is hidden when read, and the mask is never written in its place", async () => {
  const files = { ".env": "API_KEY=CANARY-12345\n", "a.js": "const key = 'CANARY-12345';\nrun();\n" };
  const { call, read, root } = await openCore({ files, mode: "full" });
  const results = [
    await call("analyze_files_for_question", { filePath: "a.js" }),
    await call("ripgrep_search", { pattern: "key" }),
  ];
  expect(JSON.stringify(results)).not.toContain("CANARY");
  const rewrite = await call("edit_file", { filePath: "a.js", content: `const key = '${hiddenSecret}';\n` });
  expect([rewrite.isError, read("a.js")]).toEqual([true, files["a.js"]]);
  await call("think", { thought: "CANARY-12345" });
  expect(readFileSync(path.join(root, ".codebuddy/logs/audit.jsonl"), "utf8")).not.toContain("CANARY");
});

describe("what a command prints", { tags: "integration" }, () => {
  test.each([
    ["auto", true],
    ["auto", false],
    ["full", false],
  ])("has no secret from git or the environment in %s (sandbox: %s)", async (mode, enabled) => {
    const files = {
      "app/.env": "API_KEY=CANARY-old-1\nNAME=CANARY\n",
      ".env.gone": "WHO=CANARYtoo\n",
      "private/a": "CANARY text\n",
      open: "plain\n",
    };
    const env = { GITHUB_TOKEN: "CANARY-github-1", AWS_SECRET_ACCESS_KEY: "CANARY/aws+1" };
    const app = await openCore({
      files: { ...files, ".codebuddyignore": "private/\n" },
      env,
      mode,
      settings: { "sandbox.enabled": enabled },
    });
    initRepository(app.root);
    app.write({ "app/.env": "API_KEY=CANARY-new-2\n" });
    git(app.root, "rm", "-q", ".env.gone");
    git(app.root, "commit", "-qam", "Rotate");
    app.write({ "app/.env": "API_KEY=CANARY-uncommitted-3\n" });
    const commands = [
      "git diff",
      "git log -p; git show",
      "git grep -n CAN[A]RY HEAD HEAD~1",
      "git show HEAD~1:app/.env HEAD~1:.env.gone; printenv",
    ];
    const results = [];
    for (const command of commands) results.push(await app.call("run_terminal_command", { command }));
    expect(JSON.stringify(results)).not.toContain("CANARY");
    expect(results[1].text).toContain("+plain");
  });

  test("a command that runs unasked has no credentials, but for those that the user passes", async () => {
    const env = { GITHUB_TOKEN: "abcdef123", NPM_TOKEN: "abcdef456" };
    const app = await openCore({ env, mode: "auto", settings: { "sandbox.passVariables": ["NPM_TOKEN"] } });
    const command = "echo ${#GITHUB_TOKEN} ${#NPM_TOKEN}";
    const run = async (unsandboxed) => (await app.call("run_terminal_command", { command, unsandboxed })).data.output;
    expect([await run(false), await run(true)]).toEqual(["0 9\n", "9 9\n"]);
  });
});
