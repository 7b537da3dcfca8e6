import { findRepository, repositoriesOf } from "../../services/git/layout";
import { tryGit } from "../../services/git/run";
import type { Workspace } from "../../workspace/workspace";
import type { Concern } from "./concern";
import type { SimpleCommand, Script } from "./parse";
import { follow } from "./word-paths";
import { gitOnlyReads, gitSubcommand } from "./program-concerns";
import { hasOption, operands, type ShellWord } from "./words";

/** A new branch at the present commit changes no file. One with an upstream would change the repository's configuration. */
const isNewBranchHere =
  (flag: RegExp) =>
  (rest: ShellWord[]): boolean =>
    rest.some(({ text }) => flag.test(text)) && operands(rest).length === 1 && !hasOption(rest, "tf", "track", "force");

/**
 * What git may do in the sandbox. Switching, merging and stashing are not among it: they would stop halfway at a file
 * that the sandbox hides or protects.
 */
const inSandbox: Readonly<Record<string, (rest: ShellWord[]) => boolean>> = {
  add: () => true,
  commit: () => true,
  mv: () => true,
  rm: () => true,
  tag: () => true,
  reset: (rest) => !hasOption(rest, "", "merge", "keep"),
  restore: (rest) => hasOption(rest, "S", "staged") && !hasOption(rest, "W", "worktree"),
  branch: (rest) => rest.every(({ text }) => !text.startsWith("-")) && !rest[1]?.text.includes("/"),
  checkout: isNewBranchHere(/^-q?b$/),
  switch: isNewBranchHere(/^(-q?c|--create)$/),
};

/** Why the git commands of a script cannot run in the sandbox, if they cannot. */
export async function gitConcerns({ parts }: Script, workspace: Workspace, guarded: boolean): Promise<Concern[]> {
  const writing = parts.filter(({ name, args }) => name === "git" && !gitOnlyReads(args));
  const reasons = await Promise.all(writing.map((part) => (guarded ? reasonToLeave(part, workspace) : changes)));
  return reasons.flatMap((why) => (why ? { level: "leaves-sandbox", why } : []));
}

const changes = "changes the git repository";

async function reasonToLeave({ args, folder }: SimpleCommand, workspace: Workspace): Promise<string | undefined> {
  const { subcommand, rest } = gitSubcommand(args);
  if (!Object.hasOwn(inSandbox, subcommand) || !inSandbox[subcommand]!(rest)) return changes;
  const top = findRepository(follow(folder.path))?.top;
  const own = repositoriesOf(workspace.roots.map((root) => root.path));
  if (!own.some((repository) => repository.top === top))
    return "changes a git repository other than the workspace's own";
  if (!/^(commit|tag)$/.test(subcommand) || hasOption(rest, "", "no-gpg-sign", "no-sign")) return undefined;
  const signs =
    hasOption(rest, "", "gpg-sign", "sign") ||
    rest.some(({ text }) => (subcommand === "tag" ? /^-[su]$/ : /^-S/).test(text)) ||
    (await tryGit(top!, ["config", "--type=bool", "--get", `${subcommand}.gpgsign`]))?.trim() === "true";
  return signs ? "signs with your key, which the sandbox hides" : undefined;
}
