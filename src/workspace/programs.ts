import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";

const windowsEndings = [".exe", ".com", ".cmd", ".bat"];

/**
 * Where a program is installed. Unlike the system's own search, this never looks in the current folder, where a
 * repository could have put a `git.exe`.
 */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  return candidatesFor(name, env).find(isExecutable);
}

/** Every installed copy of a program: those in the folders `first`, then those on PATH. */
export function findPrograms(name: string, env: NodeJS.ProcessEnv, first: string[]): string[] {
  return candidatesFor(name, env, first).filter(isExecutable);
}

/** The Python of the first virtual environment in these folders, or else of the active one. */
export function environmentPython(folders: string[], env: NodeJS.ProcessEnv): string | undefined {
  const own = folders.flatMap((folder) => [".venv", "venv"].map((name) => path.join(folder, name)));
  const homes = env.VIRTUAL_ENV ? [...own, path.resolve(folders[0]!, env.VIRTUAL_ENV)] : own;
  const programs = process.platform === "win32" ? "Scripts" : "bin";
  return findPrograms(
    "python",
    {},
    homes.map((home) => path.join(home, programs)),
  )[0];
}

function candidatesFor(name: string, env: NodeJS.ProcessEnv, first: string[] = []): string[] {
  // The dot in `python3.12` begins no ending.
  const needsEnding = process.platform === "win32" && !windowsEndings.includes(path.extname(name).toLowerCase());
  const onPath = (env.PATH ?? env.Path ?? "").split(path.delimiter).map((folder) => folder.replace(/^"(.*)"$/, "$1"));
  const folders = [...first, ...onPath].filter((folder) => path.isAbsolute(folder));
  const candidates = path.isAbsolute(name) ? [name] : folders.map((folder) => path.join(folder, name));
  return needsEnding
    ? candidates.flatMap((candidate) => windowsEndings.map((ending) => candidate + ending))
    : candidates;
}

function isExecutable(file: string): boolean {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
