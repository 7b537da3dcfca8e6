import { ToolError } from "../../../base/errors";
import { shorten } from "../../../base/words";

export interface PatchHunk {
  /** Where the diff says that the old lines begin, from 0. */
  start?: number;
  /** What follows each `@@` before the hunk, outermost first: the class and the function that it is in. */
  anchors: string[];
  /** It is marked `*** End of File`. */
  isAtEnd?: boolean;
  before: string[];
  after: string[];
  /** Set only where the diff says whether the new file ends with a newline. */
  finalNewline?: boolean;
}

/** A new file has no `from`, and a deleted one no `to`. */
export interface FilePatch {
  from?: string;
  to?: string;
  hunks: PatchHunk[];
}

const FORMAT = "A diff has `--- a/PATH` and `+++ b/PATH` for each file, then hunks that begin with `@@`.";

/**
 * Reads a unified diff as models write it, which a strict parser would refuse: the counts in `@@` lines are wrong or
 * missing, blank context lines lack their space, and some use the `*** Update File:` envelope.
 */
export function parsePatch(diff: string): FilePatch[] {
  const lines = diff
    .replace(/^\ufeff?\s*(```\w*\r?\n)?/, "")
    .replace(/\n```\s*$/, "")
    .split(/\r?\n/);
  const files: FilePatch[] = [];
  let git: FilePatch | undefined;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]!;
    const file = files.at(-1);
    const [, verb, named = ""] = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/.exec(line) ?? [];
    if (verb === "Move to" && file) file.to = named.trim();
    else if (verb) {
      files.push({
        from: verb === "Add File" ? undefined : named.trim(),
        to: verb === "Delete File" ? undefined : named.trim(),
        hunks: [],
      });
    } else if (line.startsWith("diff --git ")) {
      const both = line.slice("diff --git ".length);
      const name = pathOf(both.slice(0, both.length >> 1))?.replace(/^a\//, "");
      files.push((git = { from: name, to: name, hunks: [] }));
    } else if (git && /^(new|deleted) file mode/.test(line)) git[line.startsWith("new") ? "from" : "to"] = undefined;
    else if (git && /^rename (from|to) /.test(line))
      git[line.startsWith("rename from") ? "from" : "to"] = pathOf(line.replace(/^rename \w+ /, ""));
    else if (/^(GIT binary patch|Binary files |copy from |new mode )/.test(line)) {
      throw new ToolError(`Line ${at + 1} of the diff is about binary content, a copy or a file mode.`, {
        advice: { model: "Use a command for that." },
      });
    } else if (isHeader(lines, at)) {
      const named = headerPaths(line, lines[++at]!, git !== undefined);
      if (git) Object.assign(git, named);
      else files.push({ ...named, hunks: [] });
      git = undefined;
    } else if (file && /^(@@|[-+ ])/.test(line)) {
      git = undefined;
      at = readHunk(lines, at, file) - 1;
    }
  }
  const effective = files.filter(({ from, to, hunks }) => hunks.length || from !== to);
  if (effective.length === 0 || effective.some(({ from, to }) => !from && !to))
    throw new ToolError(`The diff names no change to a file. ${FORMAT}`);
  return effective;
}

/** Inside a hunk, `--- x` may be the removal of a comment `-- x`. */
function isHeader(lines: string[], at: number, inHunk = false): boolean {
  const pair = Boolean(lines[at]!.startsWith("--- ") && lines[at + 1]?.startsWith("+++ "));
  return pair && (!inHunk || Boolean(lines[at + 2]?.startsWith("@@")) || /^--- (a\/|\/dev\/null)/.test(lines[at]!));
}

function headerPaths(oldLine: string, newLine: string, isGit: boolean): Omit<FilePatch, "hunks"> {
  let [from, to] = [pathOf(oldLine.slice(4)), pathOf(newLine.slice(4))];
  if ((from?.startsWith("a/") ?? true) && (to?.startsWith("b/") ?? true)) [from, to] = [from?.slice(2), to?.slice(2)];
  else if (!isGit && to && from === `${to}.orig`) from = to;
  return { from, to };
}

/** Git quotes a name that has special characters, and writes bytes beyond ASCII in octal. */
function pathOf(field: string): string | undefined {
  const name = field.split("\t")[0]!.trim();
  if (name === "/dev/null") return undefined;
  if (!/^".*"$/.test(name)) return name;
  const unescape = (_: string, code: string): string =>
    code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : code === "t" ? "\t" : code;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, unescape);
  return Buffer.from(bytes, "latin1").toString();
}

/** Adds the hunk that begins at `first` to `file`, and gives the index of the line after it. */
function readHunk(lines: string[], first: number, file: FilePatch): number {
  const hunk: PatchHunk = { anchors: [], before: [], after: [] };
  let [begin, start] = [first, undefined as string | undefined];
  for (; lines[begin]?.startsWith("@@"); begin++) {
    const [, number, anchor = ""] = /^@@(?:\s*-(\d+)[^@]*@@|[\s.]*@@)?(.*?)(?:\s@@)?$/s.exec(lines[begin]!)!;
    start = number ?? start;
    if (anchor.trim()) hunk.anchors.push(anchor.trim());
  }
  let end = begin;
  while (end < lines.length && !/^(@@|diff |Index: |\*\*\* )/.test(lines[end]!) && !isHeader(lines, end, true)) end++;
  const body = lines.slice(begin, end);
  while (body.at(-1) === "") body.pop();
  for (const [index, line] of body.entries()) {
    const sign = line[0] ?? " ";
    if (!" -+\\".includes(sign)) {
      throw new ToolError(
        `Line ${begin + index + 1} of the diff, "${shorten(line, 60)}", is inside a hunk but begins with none of space, - and +. Nothing was changed.`,
      );
    }
    if (sign === "\\") hunk.finalNewline = body[index - 1]?.startsWith("-") ?? false;
    if (sign === " " || sign === "-") hunk.before.push(line.slice(1));
    if (sign === " " || sign === "+") hunk.after.push(line.slice(1));
  }
  hunk.isAtEnd = lines[end]?.startsWith("*** End of File");
  // A hunk without old lines names the line that it follows.
  if (start !== undefined) hunk.start = Math.max(0, Number(start) - (hunk.before.length ? 1 : 0));
  if (hunk.before.length + hunk.after.length) file.hunks.push(hunk);
  return end;
}
