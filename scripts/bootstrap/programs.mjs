// Finding and running programs. The bootstrap runs on Node 20 before any dependency is installed.
import { execFile, spawnSync } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";

export const root = path.join(import.meta.dirname, "..", "..");
/** The ignored folder that missing programs are installed into. */
export const toolsFolder = path.join(root, ".tools");
export const isWindows = process.platform === "win32";

/** Something that only the user can put right. Its message says how. */
export class SetupError extends Error {}

export function isProgram(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The first of `names` that is on PATH. */
export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter(Boolean);
  const endings = isWindows ? [".exe", ".cmd", ".bat"] : [""];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => path.join(folder, name + ending))))
    .find(isProgram);
}

export function prependToPath(folder) {
  process.env.PATH = folder + path.delimiter + process.env.PATH;
}

/** After all else, so that an environment's other programs do not hide the machine's. */
export function appendToPath(folder) {
  process.env.PATH += path.delimiter + folder;
}

function spawn(program, args, options) {
  // Windows runs a batch file only through its shell.
  if (!/\.(cmd|bat)$/i.test(program)) return spawnSync(program, args, { cwd: root, ...options });
  return spawnSync([program, ...args].map((word) => `"${word}"`).join(" "), { cwd: root, shell: true, ...options });
}

/** Runs a program on this terminal, and says whether it succeeded. */
export function run(program, args, options = {}) {
  return spawn(program, args, { stdio: "inherit", ...options }).status === 0;
}

/** Runs a Node script beside others, prints its output in one piece when it ends, and says whether it succeeded. */
export function runAlongside(heading, args, options = {}) {
  return new Promise((resolve) =>
    execFile(process.execPath, args, { cwd: root, maxBuffer: Infinity, ...options }, (error, stdout, stderr) => {
      console.log([heading, stdout.trimEnd(), stderr.trimEnd()].filter(Boolean).join("\n"));
      resolve(!error);
    }),
  );
}

/** What a program prints, or undefined if it fails. */
export function outputOf(program, args) {
  const { status, stdout } = spawn(program, args, { encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}
