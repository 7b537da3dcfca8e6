import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { messageOf, ToolError } from "../../../base/errors";
import { splitLines } from "../../../base/lines";
import { withLock } from "../../../base/lock";
import type { Host } from "../../../host/host";
import { findProgram } from "../../../workspace/programs";

const byHand: Partial<Record<NodeJS.Platform, string>> = { win32: "winget install llama.cpp" };

/** llama.cpp's server: the one on PATH, or else conda-forge's, installed once into the data folder. */
export async function llamaServerProgram(host: Host, signal: AbortSignal): Promise<string> {
  const prefix = path.join(host.dataHome, "tools", "llama.cpp");
  const own = path.join(prefix, process.platform === "win32" ? "Library" : "", "bin", "llama-server");
  const found = findProgram("llama-server", host.env) ?? findProgram(own, host.env);
  if (found) return found;
  const advice = `Install llama.cpp, as with \`${byHand[process.platform] ?? "brew install llama.cpp"}\`, so that llama-server is on PATH.`;
  const conda = ["micromamba", "mamba", "conda"].map((name) => findProgram(name, host.env)).find(Boolean);
  if (!conda) throw new ToolError(`A local model needs llama.cpp. ${advice}`);
  const install = async (): Promise<void> => {
    if (findProgram(own, host.env)) return;
    try {
      await rm(prefix, { recursive: true, force: true });
      await host.progress("Installing llama.cpp", (report) => {
        report("from conda-forge");
        const args = ["create", "-q", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", "llama.cpp"];
        return promisify(execFile)(conda, args, { env: host.env, signal, windowsHide: true });
      });
    } catch (error) {
      await rm(prefix, { recursive: true, force: true });
      signal.throwIfAborted();
      throw new ToolError(
        `llama.cpp could not be installed (${splitLines(messageOf(error).trim()).at(-1)}). ${advice}`,
        { cause: error },
      );
    }
  };
  await withLock(prefix, install, signal);
  return findProgram(own, host.env) ?? own;
}
