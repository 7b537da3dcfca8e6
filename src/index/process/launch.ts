import { fork, type ChildProcess } from "node:child_process";
import { entryScript } from "../../base/assets";
import { buildingFlags } from "../graph/parsing/engine-tuning";

interface LaunchOptions {
  dataHome: string;
  env: NodeJS.ProcessEnv;
}

/** A process that was started before there was a client to own it. */
let ahead: (LaunchOptions & { child: ChildProcess }) | undefined;

/**
 * For a command that is sure to need the index process, so that both load at the same time. One that is never taken
 * ends with the command.
 */
export function launchAhead(options: LaunchOptions): void {
  // If it fails here, it is started again by its client, which reports why.
  ahead = { ...options, child: launch(options).on("error", () => undefined) };
}

export function launch({ dataHome, env }: LaunchOptions): ChildProcess {
  if (ahead?.dataHome === dataHome && ahead.env === env && ahead.child.pid && ahead.child.connected) {
    const { child } = ahead;
    ahead = undefined;
    return child;
  }
  return fork(entryScript("index-process"), [dataHome], {
    // In the editor, `process.execPath` is Electron.
    env: { ...process.env, ...env, ELECTRON_RUN_AS_NODE: "1" },
    execArgv: ["--disable-warning=ExperimentalWarning", ...buildingFlags],
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
}
