import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { entryScript } from "../../base/assets";
import { messageOf } from "../../base/errors";
import { findProgram } from "../../workspace/programs";

/** Why commands cannot be sandboxed on this machine, if they cannot. */
export async function findSandboxProblem(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (process.platform === "darwin")
    return probe("/usr/bin/sandbox-exec", ["-p", "(version 1)(allow default)", "/usr/bin/true"]);
  if (process.platform !== "linux") return "There is no sandbox on this operating system.";
  const bubblewrap = findProgram("bwrap", env);
  if (!bubblewrap || !findProgram("socat", env)) return "There is no sandbox: install bubblewrap and socat.";
  // Containers and some distributions have the program, and forbid what it needs.
  const namespaces = ["--unshare-user", "--unshare-net", "--unshare-pid"];
  return probe(bubblewrap, ["--ro-bind", "/", "/", ...namespaces, "--proc", "/proc", "/bin/sh", "-c", ":"]);
}

/** Whether each write in the sandbox can be held until its file is saved. That needs Linux 5.6, on x64 or arm64. */
export async function canGuardWrites(env: NodeJS.ProcessEnv): Promise<boolean> {
  if (process.platform !== "linux" || !["x64", "arm64"].includes(process.arch) || env.CODEBUDDY_NO_WRITE_GUARD)
    return false;
  const options = { timeout: 30_000, env: { ELECTRON_RUN_AS_NODE: "1" } };
  return promisify(execFile)(process.execPath, [entryScript("guard-probe")], options).then(
    () => true,
    () => false,
  );
}

async function probe(program: string, args: string[]): Promise<string | undefined> {
  try {
    await promisify(execFile)(program, args, { timeout: 30_000 });
    return undefined;
  } catch (error) {
    return `There is no sandbox, since it does not start here (${messageOf(error).trim().split("\n").at(-1)}).`;
  }
}
