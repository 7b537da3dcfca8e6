// A command ends long before a large project's vectors are made, so a process of the lowest priority finishes them.
import { spawn } from "node:child_process";
import os from "node:os";
import path from "node:path";
import type { Command } from "commander";
import { entryScript } from "../../base/assets";
import { isLocked, tryLock } from "../../base/lock";
import { dataHome } from "../../host/data-home";
import { projectDataFolder } from "../../workspace/paths";
import type { Cli } from "../cli";

const commandName = "embed-in-background";

/** Held by a project's one background process. */
function lockOf(root: string): string {
  return path.join(projectDataFolder(dataHome(process.env), root), "background-embedding");
}

export function register(program: Command, cli: Cli): void {
  program.command(commandName, { hidden: true }).action(() =>
    cli.withIndex(async ({ index, workspace }, { signal }) => {
      const lock = tryLock(lockOf(workspace.root));
      if (lock) await index.call("completeVectors", {}, { signal }).finally(() => lock.release());
    }),
  );
}

export function embedInBackground(roots: string[]): void {
  for (const root of roots.filter((it) => !isLocked(lockOf(it)))) {
    const child = spawn(process.execPath, [entryScript("cli"), "--workspace", root, commandName], {
      // On Windows, a folder that a process works in cannot be deleted.
      cwd: os.tmpdir(),
      env: { ...process.env, CODEBUDDY_HOME: dataHome(process.env) },
      detached: true,
      stdio: "ignore",
      windowsHide: true,
    });
    // The next search says that vectors are missing, and tries again.
    child.on("error", () => undefined).unref();
    if (child.pid) os.setPriority(child.pid, os.constants.priority.PRIORITY_LOW);
  }
}
