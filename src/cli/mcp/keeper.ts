import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { entryScript } from "../../base/assets";
import { ToolError } from "../../base/errors";
import { buildingFlags, servingFlags } from "../../index/graph/parsing/engine-tuning";
import { Crashes, describeExit } from "../../index/process/crashes";
import { interruptedExitCode, stopSignals, type GlobalOptions } from "../cli";
import { OpenRequests } from "./open-requests";

export interface ServerOptions extends GlobalOptions {
  allowEdits: boolean;
  openRequestsFile: string;
}

/** The serving process ends with this when it has said why it cannot start, which starting again would not mend. */
export const refusedExitCode = 64;

/**
 * Runs the MCP server in the index process, which is handed this one's stdin and stdout so that a query crosses no
 * second process. After a crash it answers the calls that were open and starts another. Gives the exit code.
 */
export async function keepServing(options: Omit<ServerOptions, "openRequestsFile">): Promise<number> {
  const folder = mkdtempSync(path.join(os.tmpdir(), "codebuddy-mcp-"));
  const openRequestsFile = path.join(folder, "open-requests");
  const crashes = new Crashes();
  try {
    while (!crashes.excess) {
      const { code, signal, wasStopped } = await runServer({ ...options, openRequestsFile });
      if (code === refusedExitCode) return 1;
      if (wasStopped) return interruptedExitCode;
      if (code === 0) return 0;
      crashes.note(describeExit(code, signal));
      const text = crashes.excess ?? `The index process stopped (${crashes.last}). It has been started again.`;
      console.error(text);
      const error = { code: -32603, message: text };
      const answers = OpenRequests.leftIn(openRequestsFile).map((id) => JSON.stringify({ jsonrpc: "2.0", id, error }));
      rmSync(openRequestsFile, { force: true });
      // The first line ending closes an answer that the crash cut short.
      await new Promise((written) => process.stdout.write(["", ...answers, ""].join("\n"), written));
    }
    throw new ToolError("Run codebuddy doctor, then start the server again.");
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function runServer(
  options: ServerOptions,
): Promise<{ code: number | null; signal: NodeJS.Signals | null; wasStopped: boolean }> {
  const child = fork(entryScript("mcp-process"), [JSON.stringify(options)], {
    execArgv: ["--disable-warning=ExperimentalWarning", ...buildingFlags, ...servingFlags],
    stdio: ["inherit", "inherit", "inherit", "ipc"],
  });
  let wasStopped = false;
  // Leaving the channel asks for an orderly end on every system, where a signal would kill on Windows.
  const stop = (): void => {
    if (wasStopped) child.kill("SIGKILL");
    else if (child.connected) child.disconnect();
    wasStopped = true;
  };
  for (const signal of stopSignals) process.on(signal, stop);
  try {
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals | null];
    return { code, signal, wasStopped };
  } finally {
    for (const signal of stopSignals) process.off(signal, stop);
  }
}
