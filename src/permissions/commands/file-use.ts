import { statSync } from "node:fs";
import path from "node:path";
import type { WorkingFolder, SimpleCommand, Script } from "./parse";
import { hasOption, operands, programName, type ShellWord } from "./words";

/** What a command does to one of the paths that it names. */
export interface FileUse {
  /** `move` takes a file from its place. `delete-some` deletes only those files under a folder that pass a test. */
  kind: "read" | "read-tree" | "write" | "move" | "delete" | "delete-tree" | "delete-some";
  word: ShellWord;
  folder: WorkingFolder;
  /** Git reads it from a commit, so it need not be on disk. */
  inHistory?: boolean;
}

/** Programs that take names and never show what is in the files. */
const namesOnly =
  /^(echo|printf|ls|stat|test|\[|cd|pwd|du|which|type|basename|dirname|realpath|readlink|find|tree|true|false|sleep|seq)$/;

const here: ShellWord = { text: "." };

export function fileUses({ parts, redirects }: Script): FileUse[] {
  return [
    ...redirects.map(({ writes, target, folder }): FileUse => ({
      kind: writes ? "write" : "read",
      word: target,
      folder,
    })),
    ...parts.flatMap((part) => usesOf(part).map(([kind, word]) => ({ kind, word, folder: part.folder }))),
    ...parts.flatMap(committedFiles),
  ];
}

/** As in `git show HEAD~2:.env`. */
function committedFiles({ name, args, folder }: SimpleCommand): FileUse[] {
  if (name !== "git" || !args.some(({ text }) => /^(show|cat-file|diff)$/.test(text))) return [];
  return operands(args).flatMap(({ text }) => {
    const file = /^[^:\s]*:(?:\d:)?(\S+)$/.exec(text)?.[1];
    return file ? { kind: "read", word: { text: file }, folder, inHistory: true } : [];
  });
}

function usesOf(part: SimpleCommand): [FileUse["kind"], ShellWord][] {
  const { name, args } = part;
  const files = operands(args);
  const all = (kind: FileUse["kind"], words: ShellWord[]): [FileUse["kind"], ShellWord][] =>
    words.map((word) => [kind, word]);
  const valueOf = (option: RegExp): ShellWord[] =>
    args.flatMap((word) => (option.test(word.text) ? { ...word, text: word.text.replace(option, "") } : []));
  const after = (option: RegExp): ShellWord[] => args.filter((_, index) => option.test(args[index - 1]?.text ?? ""));
  // A file may also be named as in `--env-file=.env`, `-d @.env` or `HEAD:.env`.
  const reads = all("read", [...files, ...valueOf(/^[^=@:]*[=@:]@?(?=.)/)]);

  switch (name) {
    case "rm":
    case "unlink":
    case "rmdir":
    case "shred":
    case "trash":
    case "rimraf":
    case "rd":
    case "del":
    case "erase":
    case "ri":
    case "remove-item": {
      const switches = /^(rd|rmdir|del|erase)$/.test(name) ? files.filter(({ text }) => /^\/[a-z]$/i.test(text)) : [];
      const recursive =
        name === "rimraf" || hasOption(args, "rR", "recursive") || switches.some(({ text }) => /s/i.test(text));
      const targets = files.filter((word) => !switches.includes(word));
      return [...all(recursive ? "delete-tree" : "delete", targets), ...all("write", name === "shred" ? targets : [])];
    }
    case "find":
      return findUses(args);
    case "cp":
    case "mv":
    case "ln":
    case "install":
    case "rsync": {
      const [named] = [...after(/^-t$/), ...valueOf(/^--target-directory=/)];
      const target = named ?? files.at(-1);
      if (!target) return [];
      const sources = files.filter((word) => word !== target);
      const inside = isFolder(target, part.folder)
        ? sources.map(({ text }) => ({ ...target, text: `${target.text}/${path.basename(text)}` }))
        : [];
      // A hard link is another name to write through.
      const linked = name === "ln" && !hasOption(args, "s", "symbolic") ? sources : [];
      return [
        ...all("read-tree", sources),
        ...all("move", name === "mv" ? sources : []),
        ...all("write", [...(inside.length ? inside : [target]), ...linked]),
      ];
    }
    case "tee":
    case "touch":
    case "mkdir":
    case "truncate":
      return all("write", files);
    case "chmod":
    case "chown":
    case "chgrp":
      return all("write", files.slice(1));
    case "dd":
      return [...all("read", valueOf(/^if=/)), ...all("write", valueOf(/^of=/))];
    case "sed":
    case "perl":
      return [...reads, ...all("write", hasOption(args, "i", "in-place") ? files.slice(1) : [])];
    case "curl":
    case "wget":
    case "sort":
      return [...reads, ...all("write", [...after(/^(-\w*[oO]|--output)$/), ...valueOf(/^--output(-document)?=/)])];
    case "grep":
    case "egrep":
    case "fgrep":
    case "diff":
      if (!hasOption(args, "rRd", "recursive", "dereference-recursive", "directories") && name !== "diff") return reads;
      return [...reads, ...all("read-tree", searched(files, part.folder))];
    case "rg":
    case "ag":
    case "ack":
    case "tar":
    case "zip":
      return [...reads, ...all("read-tree", searched(files, part.folder))];
    case "git":
      return [
        ...reads,
        ...all("read-tree", args.some(({ text }) => /^(grep|--no-index)$/.test(text)) ? [here, ...files] : []),
      ];
    default:
      return namesOnly.test(name) ? [] : reads;
  }
}

/** The first operand may be a pattern. With no path after it, the current folder is searched. */
function searched(files: ShellWord[], folder: WorkingFolder): ShellWord[] {
  return files.length === 2 && isFolder(files[1] ?? here, folder) ? files : [here, ...files];
}

function findUses(args: ShellWord[]): [FileUse["kind"], ShellWord][] {
  const rest = args.slice(args.findIndex(({ text }) => !/^-[HLP]$/.test(text)));
  const end = rest.findIndex(({ text }) => /^[-(!]/.test(text));
  const starts = end === 0 ? [here] : rest.slice(0, end < 0 ? undefined : end);
  const deletes = rest.some(
    ({ text }, index) => text === "-delete" || (/^-exec/.test(text) && programName(rest[index + 1]) === "rm"),
  );
  const selects = rest.some(({ text }) =>
    /^-(i?name|i?path|i?regex|empty|[acm](time|min)|newer|size|user|perm|maxdepth|xtype)$/.test(text),
  );
  return deletes ? starts.map((word) => [selects ? "delete-some" : "delete-tree", word]) : [];
}

function isFolder({ text }: ShellWord, folder: WorkingFolder): boolean {
  try {
    return statSync(path.resolve(folder.path, text)).isDirectory();
  } catch {
    return false;
  }
}
