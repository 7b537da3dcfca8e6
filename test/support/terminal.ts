import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import xterm from "@xterm/headless";
import { expect, onTestFinished, vi } from "vitest";
import { testEnvironment } from "./core";
import { tempFolder } from "./folders";

const [cols, rows] = [80, 24];
const onPty = `import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))`;

/** The command line on a terminal of its own, whose screen is kept by xterm.js. */
export function inTerminal(args: string[], root: string, home = tempFolder()) {
  const command = [process.execPath, path.resolve("dist/cli.js"), ...args];
  const env = testEnvironment(home, { TERM: "xterm-256color", COLUMNS: `${cols}`, LINES: `${rows}` });
  const child = spawn("python3", ["-c", onPty, ...command], { cwd: root, env });
  onTestFinished(() => void child.kill());
  const terminal = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  child.stdout.on("data", (bytes) => terminal.write(bytes));
  const screen = () => {
    const { active } = terminal.buffer;
    return Array.from({ length: active.length }, (_, row) => active.getLine(row)!.translateToString().trimEnd()).join(
      "\n",
    );
  };
  return {
    screen,
    type: (keys: string) => child.stdin.write(keys),
    shows: (text: string) => vi.waitFor(() => expect(screen()).toContain(text), { timeout: 60_000 }),
    ended: once(child, "exit").then(([code]) => code),
  };
}
