import { globSync } from "node:fs";
import path from "node:path";
import { realPath, toPosix } from "../../workspace/paths";
import type { WorkingFolder } from "./parse";
import { unknown, type ShellWord } from "./words";

const expansionLimit = 200;

/** The absolute paths that a word spells, with braces expanded and wildcards left as they are. */
export function spelledPaths(word: ShellWord, folder: WorkingFolder): string[] {
  return (word.pattern ? expandBraces(word.text) : [word.text]).map((text) => resolve(folder.path, text));
}

/** The absolute paths that a word stands for, with wildcards matched against the disk. */
export function matchedPaths(word: ShellWord, folder: WorkingFolder): string[] {
  if (!word.pattern || word.text.includes(unknown)) return spelledPaths(word, folder);
  return expandBraces(word.text).flatMap((text) => {
    // Matching deep wildcards could walk a whole disk.
    const matchable =
      /[*?[]/.test(text) && text.length < 200 && (text.match(/\*+/g)?.length ?? 0) <= 3 && !/^\/\*/.test(text);
    const matches = matchable ? globSync(text.replace(/\*+/g, "*"), { cwd: folder.path }) : [];
    return (matches.length ? matches : [text]).map((match) => resolve(folder.path, match));
  });
}

/** Whether `matchedPaths` may miss some. */
export function isUncertain(word: ShellWord, folder: WorkingFolder): boolean {
  const deep =
    word.pattern &&
    (/\*\*|^\/\*/.test(word.text) || (word.text.match(/\*/g)?.length ?? 0) > 3 || word.text.length >= 200);
  // A range such as `{a..z}`, or more choices than are followed.
  const unexpanded = word.pattern && expandBraces(word.text).some((text) => /\{[^{},]*(,|\.\.)/.test(text));
  return Boolean(word.dynamic || deep || unexpanded || (folder.guessed && !path.isAbsolute(word.text)));
}

/** Where a path leads. One that the system refuses, such as a sentence given as an argument, leads to itself. */
export function follow(file: string): string {
  try {
    return realPath(file);
  } catch {
    return file;
  }
}

/** The entry that deleting or moving this path affects: a link itself, unless a slash follows it. */
export function entryOf(file: string): string {
  return file.endsWith(path.sep)
    ? follow(path.resolve(file))
    : path.join(follow(path.dirname(file)), path.basename(file));
}

/** For matching against patterns that are written with `/`. */
export function posixForm(file: string): string {
  return toPosix(file).replace(/^[a-z]:/i, "");
}

function resolve(cwd: string, text: string): string {
  // Git Bash spells C:\ as /c/.
  const native = process.platform === "win32" ? text.replace(/^\/([a-z])(\/|$)/i, "$1:/") : text;
  // The system follows a link before it goes up from it.
  const up = native.lastIndexOf("/..");
  const viaLinks =
    up > 0 && native.length < 1024
      ? path.join(
          follow(path.isAbsolute(native) ? native.slice(0, up) : `${cwd}/${native.slice(0, up)}`),
          native.slice(up),
        )
      : native;
  const absolute = path.resolve(cwd, viaLinks);
  return text.endsWith("/") && !absolute.endsWith(path.sep) ? absolute + path.sep : absolute;
}

function expandBraces(text: string): string[] {
  const done: string[] = [];
  const pending = [text];
  for (const each of pending) {
    const match = each.length < 4096 && pending.length < expansionLimit ? /\{([^{},]*,[^{}]*)\}/.exec(each) : null;
    if (!match) done.push(each);
    else
      pending.push(
        ...(match[1] ?? "")
          .split(",")
          .map((choice) => each.slice(0, match.index) + choice + each.slice(match.index + match[0].length)),
      );
  }
  return done;
}
