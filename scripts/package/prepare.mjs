// npm's `prepare`: makes dist/ hold a whole command line, for `npm pack` and for an install from a git URL.
// It may start on Node 20, with no dependency installed.
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import path from "node:path";
import { isWindows, onPath, root, run } from "../bootstrap/programs.mjs";

/**
 * For a git URL, npm runs `npm install` in a temporary clone. It passes `--global` on to that, which links the clone
 * into the place where CodeBuddy is about to be unpacked, and then deletes the clone (npm/cli#3692).
 */
function unlinkTemporaryClone() {
  const prefix = process.env.npm_config_global_prefix ?? "";
  const place = path.join(prefix, isWindows ? "" : "lib", "node_modules", "codebuddy");
  if (!existsSync(place) || !lstatSync(place).isSymbolicLink() || realpathSync(place) !== realpathSync(root)) return;
  rmSync(place);
  mkdirSync(place);
}

/** That same fault leaves the clone without its dependencies. */
function ensureBuildTools() {
  if (existsSync(path.join(root, "node_modules", "rolldown"))) return true;
  const here = ["--global=false", "--location=project", `--prefix=${root}`, "--include=dev", "--include=optional"];
  return run(onPath("npm") ?? "npm", ["ci", ...here, "--ignore-scripts", "--no-audit", "--no-fund"]);
}

// Set during that inner install. npm runs this script once more when it packs the clone.
if (process.env._PACOTE_NO_PREPARE_) unlinkTemporaryClone();
else if (!ensureBuildTools() || !run(process.execPath, ["--import=tsx", "scripts/package/in-place.ts"]))
  process.exitCode = 1;
