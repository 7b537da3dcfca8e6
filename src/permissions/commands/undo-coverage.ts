import { lstatSync, type Stats } from "node:fs";
import path from "node:path";
import { nativePath } from "../../base/file-names";
import { megabytes, some } from "../../base/words";
import { isBuildOutput } from "../../services/files/build-output";
import { Walker, type Folder } from "../../services/files/walker";
import type { Workspace } from "../../workspace/workspace";
import type { CommandIntent } from "../access";
import type { Concern } from "./concern";
import type { FileUse } from "./file-use";
import type { SimpleCommand, Script } from "./parse";
import { entryOf, follow, matchedPaths } from "./word-paths";
import { gitOnlyReads, interpreters } from "./program-concerns";
import { operands, unknown, type ShellWord } from "./words";

/** How much undo can copy for one command, or why it can copy nothing. */
export type UndoRoom = { bytes: number } | { problem: string };

/** Outside the sandbox, an ignored folder with more entries than this has no copy. */
const entryLimit = 5000;

/** What a command's own words say that it will change. */
export function intentOf({ parts }: Script, uses: FileUse[], workspace: Workspace): CommandIntent {
  const pathsOf = (word: ShellWord, folder: FileUse["folder"]): string[] =>
    word.text.includes(unknown) ? [] : matchedPaths(word, folder);
  const ofKind = (kinds: RegExp): string[] =>
    uses.flatMap(({ kind, word, folder }) => (kinds.test(kind) ? pathsOf(word, folder) : []));
  const made = new Set(parts.flatMap(({ name, args }) => (name === "mkdir" ? args : [])));
  const written = uses.flatMap(({ kind, word, folder }) =>
    kind === "write" && !made.has(word) ? pathsOf(word, folder) : [],
  );
  const mentioned = parts.flatMap((part) => filesRewrittenBy(part).flatMap((word) => pathsOf(word, part.folder)));
  const inside = (files: string[]): string[] => [...new Set(files)].filter((file) => workspace.locate(file));
  return {
    writes: inside([
      ...written.flatMap((file) => [entryOf(file), follow(path.resolve(file))]),
      ...mentioned.map(follow).filter((file) => !statsOf(file)?.isDirectory()),
    ]),
    deletes: inside(ofKind(/^(move|delete)/).map(entryOf)),
    runsGit: parts.some(({ name, args }) => name === "git" && !gitOnlyReads(args)),
  };
}

/** The files that a formatter is told to rewrite, and those that a program on the command line itself quotes. */
function filesRewrittenBy({ name, args }: SimpleCommand): ShellWord[] {
  const code = interpreters.test(name)
    ? args[args.findIndex(({ text }) => /^(-[ec]|--eval)$/.test(text)) + 1 || -1]
    : undefined;
  if (code) return [...code.text.matchAll(/(["'`])([^"'`\n]{1,200})\1/g)].map((match) => ({ text: match[2]! }));
  return args.some(({ text }) => /^(--write|--fix|--in-place)$/.test(text)) ? operands(args) : [];
}

/** Whether the files that a command names can all be put back. What it does not name is the sandbox's to protect. */
export function undoConcerns(
  { writes, deletes }: CommandIntent,
  workspace: Workspace,
  room: () => UndoRoom,
): Concern[] {
  const files = new Map<string, number>();
  const excluded: string[] = [];
  let seen = 0;
  for (const named of new Set([...writes, ...deletes])) {
    const { root, relative } = workspace.locate(named)!;
    const reasonFor = root.exclusions.snapshot();
    const visit = (name: string, parent: Folder): boolean => {
      const stats = ++seen > entryLimit ? undefined : statsOf(parent.pathOf(name));
      if (!stats || name === ".git" || isBuildOutput(parent, name, stats.isDirectory())) return false;
      const shown = workspace.locate(parent.pathOf(name))!.display;
      if (reasonFor(parent.prefix + name + (stats.isDirectory() ? "/" : ""))) {
        if (deletes.includes(named)) excluded.push(shown);
        return false;
      }
      if (!stats.isDirectory()) files.set(shown, stats.size);
      return stats.isDirectory();
    };
    const folder = new Walker(root.path).folder(relative);
    if (!folder.parent || visit(folder.name, folder.parent)) folder.walk(({ name }, parent) => visit(name, parent));
  }
  if (excluded.length)
    return [{ level: "risky", why: `deletes or moves ${some(excluded)}, which undo does not cover` }];
  if (files.size === 0) return [];
  const available = room();
  const size = [...files.values()].reduce((sum, bytes) => sum + bytes, 0);
  if ("bytes" in available && size <= available.bytes)
    return seen > entryLimit
      ? [{ level: "needs-sandbox", why: "changes more files than can be checked against what undo covers" }]
      : [];
  const cause =
    "problem" in available
      ? available.problem.replace(/\.$/, "")
      : `That needs ${megabytes(size)}, and there is room for ${megabytes(available.bytes)}`;
  const largestFirst = [...files].sort((a, b) => b[1] - a[1]).map(([name]) => name);
  return [{ level: "risky", why: `changes ${some(largestFirst)}, of which undo cannot keep a copy. ${cause}` }];
}

function statsOf(file: string): Stats | undefined {
  try {
    return lstatSync(nativePath(file));
  } catch {
    return undefined;
  }
}
