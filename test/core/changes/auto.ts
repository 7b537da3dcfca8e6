import { existsSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, vi } from "vitest";
import { tempFolder } from "../../support/folders";
import { declines } from "../permissions/support";
import { fingerprint, openEditing } from "./support";

const waitFor = (file) => vi.waitUntil(() => existsSync(file), { timeout: 60_000, interval: 20 });
/** Words for a command that stops halfway, and the test's end of that. The signals lie outside the workspace. */
export function pause() {
  const [reached, go] = ["reached", "go"].map((name) => path.join(tempFolder(), name));
  return {
    // One that is never let go ends when the test's folders are removed.
    words: `touch ${reached}; until [ -e ${go} ] || [ ! -e ${reached} ]; do sleep 0.02; done`,
    reached: () => waitFor(reached),
    go: () => writeFileSync(go, ""),
  };
}

export async function openAuto(files, options = {}) {
  const opened = await openEditing(files, { mode: "auto", user: declines, ...options });
  const run = (command, turnId = "turn", more = {}) =>
    opened.call("run_terminal_command", { command, ...more }, turnId);
  /** From a script, where the gate cannot see what it does. */
  const script = (text, ...rest) => run(`sh ${path.join(tempFolder({ "x.sh": text }), "x.sh")}`, ...rest);
  const restore = (options) => opened.core.checkpoints.restore(["turn"], options);
  return { ...opened, run, script, restore, state: () => fingerprint(opened.root, /^\.git$/) };
}

// One sandbox cannot start inside another, as when CodeBuddy runs these tests on itself.
export const sandboxed = describe.skipIf(process.env.SANDBOX_RUNTIME || process.platform !== "linux");
