// Finds, installs and starts code-server, which is VS Code served to a browser.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { condaInstall, condaPrograms } from "./installers.mjs";
import { isWindows, onPath, root, SetupError, toolsFolder } from "./programs.mjs";

/** The program and its first arguments. */
export function findCodeServer() {
  // conda-forge's launcher script splits arguments at spaces, so its entry point is run directly.
  const entry = path.join(toolsFolder, "code-server", "share", "code-server", "out", "node", "entry.js");
  if (existsSync(entry)) return [path.join(condaPrograms("code-server"), "node"), entry];
  const program = onPath("code-server");
  return program && [program];
}

export function ensureCodeServer() {
  const found =
    findCodeServer() ?? (!isWindows && condaInstall("code-server", ["code-server>=4.101"]) && findCodeServer());
  if (found) return found;
  throw new SetupError(
    isWindows
      ? "code-server does not run on Windows. Install VS Code (`winget install Microsoft.VisualStudioCode`), or use WSL."
      : "code-server 4.101 or later is missing. Install it (`brew install code-server`, or see " +
          "https://coder.com/docs/code-server/install), or put micromamba on PATH and it is installed for you.",
  );
}

/** Settings that keep the editor's own greetings and downloads out of the way. */
export const quietSettings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "typescript.disableAutomaticTypeAcquisition": true,
};

export function writeJson(file, value) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value, null, 2));
}

/** Lists this checkout, or the extension in `folder`, among a profile's extensions, as "Install Extension from Location" does. */
export function addCheckout(profile, folder = root) {
  const { publisher, name, version } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
  const id = `${publisher}.${name}`;
  const list = path.join(profile, "extensions", "extensions.json");
  const others = existsSync(list) ? JSON.parse(readFileSync(list, "utf8")) : [];
  const location = { scheme: "file", path: decodeURIComponent(pathToFileURL(folder).pathname) };
  writeJson(list, [
    ...others.filter(({ identifier }) => identifier.id !== id),
    { identifier: { id }, version, location },
  ]);
}

/** The arguments that keep all of an editor's state in the folder `profile`. */
export function profileArguments(profile) {
  return Object.entries({
    "--config": "config.yaml",
    "--user-data-dir": "data",
    "--extensions-dir": "extensions",
  }).flatMap(([flag, name]) => [flag, path.join(profile, name)]);
}

/** Starts code-server on loopback. It ends with `stop`, or with this process. */
export async function startCodeServer({ profile, port = 0, args = [], env = process.env }) {
  const [program, ...first] = ensureCodeServer();
  const quiet = ["--disable-telemetry", "--disable-update-check"];
  // The first three would hand the folder to the editor whose terminal this is. PORT would override our address.
  const { VSCODE_IPC_HOOK_CLI, CODE_SERVER_PARENT_PID, CODE_SERVER_SESSION_SOCKET, PORT, ...inherited } = env;
  const server = spawn(
    program,
    [...first, ...profileArguments(profile), "--bind-addr", `127.0.0.1:${port}`, ...quiet, ...args],
    // The proxy would serve a previewed page from the editor's own origin. The extension reads this variable too.
    { env: { ...inherited, CS_DISABLE_PROXY: "1" }, detached: true, stdio: ["ignore", "pipe", "pipe"] },
  );
  const signalGroup = (signal) => {
    try {
      process.kill(-server.pid, signal);
    } catch {
      // It has ended already.
    }
  };
  const terminate = () => signalGroup("SIGTERM");
  process.on("exit", terminate);
  const exited = new Promise((resolve) => server.on("exit", resolve).on("error", resolve));

  let output = "";
  const url = await new Promise((resolve, reject) => {
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (text) => {
        output = (output + text).slice(-50_000);
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
        if (address) resolve(address);
      });
    }
    exited.then(() => reject(new SetupError(`code-server did not start:\n${output}`)));
  });
  return {
    url,
    exited,
    output: () => output,
    async stop(signal = "SIGTERM") {
      process.off("exit", terminate);
      signalGroup(signal);
      await exited;
    },
  };
}
