import type { Concern } from "./concern";
import type { SimpleCommand, Script } from "./parse";
import { hasOption, operands, programName, type ShellWord } from "./words";
import { shells } from "./wrappers";

const downloaders = /^(curl|wget|fetch|aria2c|http|iwr|irm|invoke-(webrequest|restmethod))$/;
const evaluators = /^(eval|source|\.|iex|invoke-expression)$/;
export const interpreters = /^(python[\d.]*|py|node|deno|bun|perl|ruby|php|lua|tsx|osascript)$/;
const gitReads =
  /^(status|log|diff|show|blame|grep|shortlog|describe|rev-parse|rev-list|ls-files|ls-tree|cat-file|merge-base|for-each-ref|show-ref|check-ignore|version)$/;

const forbidden = (why: string): Concern => ({ level: "forbidden", why });
const risky = (why: string): Concern => ({ level: "risky", why });

/** What follows from which programs a command runs and with what options, whatever the files. */
export function programConcerns(script: Script): Concern[] {
  return [
    ...(script.forksItself ? [forbidden("is a fork bomb")] : []),
    ...script.parts.flatMap((part) => concernOf(part) ?? []),
    ...(pushes(script) ? [risky("pushes to a remote, which undo cannot take back")] : []),
  ];
}

/** A push is asked about in every mode. */
export function pushes({ parts }: Script): boolean {
  return parts.some(({ name, args }) => {
    if (name === "gh") return args[0]?.text === "repo" && hasOption(args, "", "push");
    if (name !== "git") return false;
    const { subcommand, rest } = gitSubcommand(args);
    if (/^(subtree|lfs)$/.test(subcommand)) return rest.some(({ text }) => text === "push");
    const isDryRun =
      rest.some(({ text }) => /^(-n|--dry-run)$/.test(text)) && !hasOption(rest, "o", "no-dry-run", "push-option");
    return /^(push|send-pack)$/.test(subcommand) && !isDryRun;
  });
}

function concernOf(part: SimpleCommand): Concern | undefined {
  const { name, args, words } = part;
  const has = (pattern: RegExp): boolean => args.some(({ text }) => pattern.test(text));
  const formats =
    /^(mkfs(\..+)?|mke2fs|mkdosfs|mkntfs|mkswap|newfs(_.+)?|wipefs|blkdiscard|format-volume|clear-disk)$/.test(name) ||
    (name === "diskutil" && has(/^(erase|zero|random|reformat|partitionDisk|secureErase)/i)) ||
    (name === "format" && has(/^[a-z]:/i));
  if (formats) return forbidden("formats a file system");
  if (/^(sudo|doas|su|pkexec|runas)$/.test(name)) return risky("runs as another user");
  if (name === "chmod" && has(/^[0-7]?777$|^(a|ugo)[+=]rwx$/)) return risky("lets everyone change a file");
  if (name === "chown" && has(/^(root|0)([:.]|$)/)) return risky("gives a file to root");
  if (name === "eval" && args.some(({ dynamic }) => dynamic))
    return risky("evaluates text that is known only when it runs");
  if (runsItsInput(part) && part.fedBy.some((source) => downloaders.test(source))) return risky("runs a download");
  if (loosensCodeBuddy(words)) return risky("starts CodeBuddy with looser rules");
  if (words[0]?.dynamic || words[0]?.pattern)
    return { level: "needs-sandbox", why: "runs a program that is known only then" };
  if (name === "git") return gitConcern(args);
  if (/^(docker|podman|kubectl|systemctl|ssh|scp|gh|kill|pkill|killall|open|xdg-open|code)$/.test(name)) {
    return { level: "leaves-sandbox", why: `runs ${name}, which does not work in the sandbox` };
  }
  return undefined;
}

function runsItsInput({ name, args }: SimpleCommand): boolean {
  if (shells.test(name) || evaluators.test(name)) return true;
  // `curl … | python -m json.tool` has its program already, and reads the download as data.
  return (
    interpreters.test(name) &&
    (operands(args).length === 0 || args.some(({ text, dynamic }) => dynamic || text === "-"))
  );
}

function loosensCodeBuddy(words: ShellWord[]): boolean {
  const start = words.findIndex(
    (word) => /^codebuddy(@.*)?$/.test(programName(word)) || /(^|[\\/])dist[\\/]cli\.js$/.test(word.text),
  );
  // `call` needs no flag: typing it counts as the approval.
  return (
    start >= 0 &&
    words
      .slice(start + 1)
      .some(({ text, dynamic }) => dynamic || /^(call$|--(yolo|approval|profile|trust-workspace|allow))/.test(text))
  );
}

/** The subcommand and its arguments, past git's own options. */
export function gitSubcommand(args: ShellWord[]): { subcommand: string; rest: ShellWord[] } {
  let index = 0;
  while (args[index]?.text.startsWith("-"))
    index += /^(-[cC]|--(git-dir|work-tree|namespace|config-env))$/.test(args[index]?.text ?? "") ? 2 : 1;
  return { subcommand: args[index]?.text ?? "version", rest: args.slice(index + 1) };
}

export function gitOnlyReads(args: ShellWord[]): boolean {
  const { subcommand, rest } = gitSubcommand(args);
  if (/^(branch|tag|remote|reflog)$/.test(subcommand))
    return rest.every(({ text }) => /^(-[arvl]+|--(list|all|show-current))$/.test(text));
  return gitReads.test(subcommand) || (/^(stash|worktree)$/.test(subcommand) && rest[0]?.text === "list");
}

function gitConcern(args: ShellWord[]): Concern | undefined {
  const { subcommand, rest } = gitSubcommand(args);
  const has = (pattern: RegExp): boolean => rest.some(({ text }) => pattern.test(text));
  if (subcommand === "push" && (hasOption(rest, "fd", "force-with-lease", "mirror", "delete") || has(/^[+:]./)))
    return risky("is a forced push");
  if (subcommand === "reset" && hasOption(rest, "", "hard")) return risky("is a hard reset");
  if (subcommand === "clean" && !hasOption(rest, "n", "dry-run")) return risky("deletes files that git does not have");
  if (subcommand === "stash" && has(/^(drop|clear)$/)) return risky("deletes stashed work, which undo does not cover");
  if (/^(push|reset)$/.test(subcommand) && rest.some(({ dynamic }) => dynamic))
    return risky("may be a forced push or a hard reset");
  return undefined;
}
