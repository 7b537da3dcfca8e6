import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { messageOf } from "./errors";
import { linesOf } from "./lines";

/**
 * The first line that a program says of its version. Throws with its first complaint if it does not run. It runs in no
 * project's folder, since a version manager lets files there choose what is started.
 */
export async function versionOf(program: string, args = ["--version"], env = process.env): Promise<string> {
  const options = { cwd: path.parse(process.execPath).root, env, timeout: 30_000, windowsHide: true };
  try {
    return linesOf((await promisify(execFile)(program, args, options)).stdout)[0] ?? "";
  } catch (cause) {
    throw new Error(linesOf((cause as { stderr?: string }).stderr ?? "")[0] || messageOf(cause), { cause });
  }
}
