import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import path from "node:path";
import { foldLookalikes } from "../base/lookalikes";
import { codeOf, isMissing, ToolError } from "../base/errors";
import { sha256 } from "../base/hash";
import { shorten } from "../base/words";

/** The system says only that such a path is missing, if its first folder is. */
const longestPath = 4096;

export function toPosix(file: string): string {
  return file.split(path.sep).join("/");
}

/** `file` from `folder`, with `/`; empty for the folder itself, undefined when it lies outside. */
export function relativeInside(folder: string, file: string): string | undefined {
  const relative = path.relative(folder, file);
  const outside = relative === ".." || relative.startsWith(`..${path.sep}`) || path.isAbsolute(relative);
  return outside ? undefined : toPosix(relative);
}

/** The folders that hold a path, the closest first. */
export function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}

/** Where a path really leads, through links that dangle and folders that do not exist yet. */
export function realPath(file: string): string {
  if (file.includes("\0")) throw new ToolError("A path cannot hold a NUL character.");
  const tooLong = (cause?: unknown): ToolError =>
    new ToolError(`${shorten(file, 200)} is too long for a path. Give a shorter one.`, { cause });
  if (file.length > longestPath) throw tooLong();
  try {
    return realpathSync.native(file);
  } catch (error) {
    if (codeOf(error) === "ENAMETOOLONG") throw tooLong(error);
    if (!isMissing(error) || path.dirname(file) === file) throw error;
  }
  const parent = realPath(path.dirname(file));
  const candidate = path.join(parent, path.basename(file));
  try {
    if (lstatSync(candidate).isSymbolicLink()) return realPath(path.resolve(parent, readlinkSync(candidate)));
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  return candidate;
}

/** The folder in the user's data home for what CodeBuddy keeps about the project at `root` (a real path). */
export function projectDataFolder(dataHome: string, root: string): string {
  const name = path.basename(root).replace(/[^\w.-]+/g, "_");
  return path.join(dataHome, "projects", `${name.slice(0, 40)}-${sha256(root).slice(0, 12)}`);
}

const mayHaveTwin = /[ '"]|\P{ASCII}/u;

/**
 * A path that does not exist, as the one existing path that looks the same, if there is one. macOS names screenshots
 * with a narrow space and writes accents as separate characters, and a model writes neither back.
 */
export function asNamedOnDisk(absolute: string): string {
  const [folder, name] = [path.dirname(absolute), path.basename(absolute)];
  if (folder === absolute || !mayHaveTwin.test(absolute) || existsSync(absolute)) return absolute;
  const parent = asNamedOnDisk(folder);
  const folded = (text: string): string => foldLookalikes(text).normalize();
  try {
    const twins = mayHaveTwin.test(name) ? readdirSync(parent).filter((entry) => folded(entry) === folded(name)) : [];
    return path.join(parent, twins.length === 1 ? twins[0]! : name);
  } catch {
    return path.join(parent, name);
  }
}
