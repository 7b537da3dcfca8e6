// Has CodeBuddy build, lint and unit-test this repository in mode `auto`, in the real sandbox. It fails if anything
// asks, or if a write outside the repository or a read of `.env` gets through. Arguments choose the unit tests.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { createCore } from "../src/app/create-core";
import { createHeadlessHost } from "../src/cli/headless-host";
import { alreadyApproved } from "../src/host/standing-answers";
import { commandLine } from "../src/permissions/commands/quoting";

const root = path.dirname(import.meta.dirname);
const home = mkdtempSync(path.join(os.tmpdir(), "codebuddy-"));
const marker = path.join(os.homedir(), `codebuddy-sandbox-check-${process.pid}`);
const ownSecret = !existsSync(path.join(root, ".env"));
const core = await createCore(
  createHeadlessHost({ workspace: root, trustWorkspace: false, env: { ...process.env, CODEBUDDY_HOME: home } }),
);
core.gate.choose({ mode: "auto" });

async function check(command: string, expected: "ok" | "error"): Promise<void> {
  const asked: string[] = [];
  const approve = async ({ title }: { title: string }) => (asked.push(title), { choice: "deny" as const });
  const caller = {
    agent: "cli",
    conversationId: "check",
    turnId: command.replace(/\W/g, "").slice(0, 40),
    signal: new AbortController().signal,
  };
  const args = { command, timeoutMs: 1_800_000 };
  const { outcome, text } = await core.tools.call("run_terminal_command", args, {
    ...caller,
    user: { ...alreadyApproved, approve },
  });
  const passed = outcome === expected && asked.length === 0;
  console.log(`${passed ? "As expected" : "FAILED"}: ${command} (${outcome}, ${asked.length} prompts)`);
  if (passed) return;
  console.log([...asked, text].join("\n"));
  process.exitCode = 1;
}

try {
  if (ownSecret) writeFileSync(path.join(root, ".env"), "SAMPLE=1\n");
  await check("npm run build", "ok");
  await check("npm run lint", "ok");
  await check(commandLine(["npm", "run", "test:files", "--", "--project=core", ...process.argv.slice(2)]), "ok");
  await check(commandLine(["node", "-e", `fs.writeFileSync(${JSON.stringify(marker)}, "")`]), "error");
  await check(commandLine(["node", "-e", 'assert(fs.readFileSync(".env").length > 0)']), "error");
} finally {
  await core.dispose();
  for (const made of [home, marker, ...(ownSecret ? [path.join(root, ".env")] : [])])
    rmSync(made, { recursive: true, force: true });
}
