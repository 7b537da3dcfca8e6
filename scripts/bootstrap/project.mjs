// What both `npm start` and `npm test` need first: a recent Node, the dependencies and a build.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { condaInstall, condaPrograms, npmInstall } from "./installers.mjs";
import {
  isProgram,
  isWindows,
  onPath,
  outputOf,
  prependToPath,
  root,
  run,
  SetupError,
  toolsFolder,
} from "./programs.mjs";

function isRecent(version = "") {
  const [major, minor] = version.replace(/^v/, "").split(".").map(Number);
  return major > 22 || (major === 22 && minor >= 16);
}

function installedNode() {
  return [condaPrograms("node"), path.join(toolsFolder, "node-npm", "node_modules", "node", "bin")]
    .map((folder) => path.join(folder, isWindows ? "node.exe" : "node"))
    .find((node) => isProgram(node) && isRecent(outputOf(node, ["--version"])));
}

function ensureNode() {
  const node =
    installedNode() ?? ((condaInstall("node", ["nodejs=22"]) || npmInstall("node-npm", "node@22")) && installedNode());
  if (node) return node;
  throw new SetupError(
    `CodeBuddy needs Node 22.16 or later, and this is ${process.version}. Install it from https://nodejs.org.`,
  );
}

/** Runs `main` under Node 22.16 or later, starting this script again if this Node is older. */
export async function withRecentNode(main) {
  try {
    if (isRecent(process.version)) {
      prependToPath(path.dirname(process.execPath));
      return await main();
    }
    const child = spawn(ensureNode(), process.argv.slice(1), { stdio: "inherit" });
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
    child.on("exit", (code) => process.exit(code ?? 1));
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(`\n${error.message}`);
    process.exitCode = 1;
  }
}

export function ensureDependencies() {
  const lock = path.join(root, "package-lock.json");
  const installed = path.join(root, "node_modules", ".package-lock.json");
  const stamp = path.join(root, "node_modules", ".installed-lock-hash");
  const hash = createHash("sha256").update(readFileSync(lock)).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === hash) return;
  // The user ran npm themselves since the lock last changed.
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(lock).mtimeMs) return;
  console.log("Installing dependencies");
  const npm = onPath("npm");
  if (!npm || !run(npm, ["ci", "--no-audit", "--no-fund"])) {
    throw new SetupError("The dependencies could not be installed. Run `npm ci` and put right what it reports.");
  }
  writeFileSync(stamp, hash);
}

export function build(...flags) {
  console.log("Building");
  if (!run(process.execPath, ["scripts/build.mjs", ...flags]))
    throw new SetupError("The build failed. Its errors are above.");
}
