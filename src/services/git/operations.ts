import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ArgumentError, ToolError, userMust } from "../../base/errors";
import { some } from "../../base/words";
import type { Workspace } from "../../workspace/workspace";
import { operationInProgress } from "./progress";
import { Repository, type StatusEntry } from "./repository";

export interface OperationArguments {
  files?: string[];
  message?: string;
  branch?: string;
  create?: boolean;
  from?: string;
  action?: "push" | "pop" | "apply" | "list" | "add" | "remove" | "continue" | "abort";
  path?: string;
}

export interface GitCommand {
  /** What must succeed first. */
  first?: string[];
  argv: string[];
  cwd: string;
  /** What to answer when git succeeds and prints nothing. */
  done: string;
  /** For the user or the model, beside git's own words. */
  note?: string;
}

type Planner = (
  repository: Repository,
  args: OperationArguments,
  workspace: Workspace,
) => Promise<Omit<GitCommand, "cwd">>;

/** No form that these give can overwrite or drop uncommitted work: none forces, and none names paths to check out. */
const planners = {
  async add(repository, { files }, workspace) {
    return {
      ...(await planAdd(repository, pathspecs(repository, files, workspace))),
      done: `Staged ${files?.join(", ")}.`,
    };
  },

  async unstage(repository, { files = ["."] }, workspace) {
    const specs = pathspecs(repository, files, workspace);
    const onlyStaged = (await repository.changes(specs)).find(({ status }) => /^[AMT][MDT]$/.test(status));
    if (onlyStaged) {
      throw new ToolError(
        `The staged version of ${onlyStaged.file} differs from the file, and would be lost. Commit it, or add the file first.`,
      );
    }
    return { argv: ["reset", "--quiet", "--", ...specs], done: `Unstaged ${files.join(", ")}.` };
  },

  async commit(repository, { message, files }, workspace) {
    const argv = ["commit", `--message=${required(message, "message")}`];
    const specs = files?.length ? pathspecs(repository, files, workspace) : [];
    await refuseStagedMarkers(repository, specs);
    if (specs.length === 0) return { argv, done: "Committed." };
    // Git refuses to add a file whose deletion is staged already.
    const isUnstaged = await Promise.all(
      specs.map(async (spec) => (await repository.changes([spec])).some(({ status }) => status[1] !== " ")),
    );
    const { hidden, note } = await planAdd(repository, specs);
    const toAdd = specs.filter((_, index) => isUnstaged[index]);
    const first = toAdd.length ? (await planAdd(repository, toAdd)).argv : undefined;
    // A merge is committed whole. Otherwise, what else is staged stays out.
    const only = /merge|cherry-pick/.test(operationInProgress(repository.folder)?.operation ?? "")
      ? []
      : ["--only", "--", ...specs, ...repository.excluding(hidden.map(({ file }) => file))];
    return { first, argv: [...argv, ...only], done: "Committed.", note };
  },

  merge: (repository, args) => integrate("merge", repository, args, ["--no-edit", "--no-overwrite-ignore"]),

  rebase: (repository, args) => integrate("rebase", repository, args, []),

  async branch(repository, { branch, from }) {
    return {
      argv: ["branch", branchName(branch), ...(from ? [await repository.commit(from)] : [])],
      done: `Created the branch ${branch}.`,
    };
  },

  async checkout(repository, { branch, create, from }) {
    if (from && !create) throw new ArgumentError("from is only for a new branch. Add create: true, or leave it out.");
    const target = create
      ? ["--create", branchName(branch), ...(from ? [await repository.commit(from)] : [])]
      : [branchName(branch)];
    return { argv: ["switch", "--no-overwrite-ignore", ...target], done: `Switched to ${branch}.` };
  },

  async stash(_repository, { action = "push", message }) {
    if (!["push", "pop", "apply", "list"].includes(action))
      throw new ArgumentError(`stash has no action ${action}. Use push, pop, apply or list.`);
    return {
      argv: ["stash", action, ...(action === "push" && message ? [`--message=${message}`] : [])],
      done: "There are no stashes.",
    };
  },

  async worktree(repository, { path, branch, create, action = path ? "add" : "list" }, workspace) {
    if (action === "list") return { argv: ["worktree", "list"], done: "" };
    const verdict = workspace.judge(required(path, "path"), "write");
    if (verdict.kind !== "allowed" && verdict.kind !== "outside") throw new ToolError(verdict.message);
    const folder = workspace.absolute(required(path, "path"));
    if (action === "add") {
      const target = !branch ? [folder] : create ? ["-b", branchName(branch), folder] : [folder, branchName(branch)];
      return { argv: ["worktree", "add", ...target], done: `Added the worktree ${path}.` };
    }
    if (action !== "remove") throw new ArgumentError(`worktree has no action ${action}. Use add, list or remove.`);
    // Git itself would delete ignored files, such as `.env`, without a word.
    if (await repository.holdsUncommitted(folder)) {
      throw new ToolError(`${path} holds changed, untracked or ignored files, which would be lost.`, {
        advice: userMust("remove it."),
      });
    }
    return { argv: ["worktree", "remove", folder], done: `Removed the worktree ${path}.` };
  },
} satisfies Record<string, Planner>;

/** The command for an operation. It runs nothing that writes. */
export async function planOperation(
  workspace: Workspace,
  operation: keyof typeof planners,
  args: OperationArguments & { cwd?: string },
): Promise<GitCommand> {
  const repository = await Repository.around(workspace, workspace.resolve(args.cwd ?? args.files?.[0] ?? ".", "read"));
  const command: Omit<GitCommand, "cwd"> = await planners[operation](repository, args, workspace);
  return {
    ...command,
    first: command.first && ["git", ...command.first],
    argv: ["git", ...command.argv],
    cwd: repository.folder,
  };
}

async function planAdd(
  repository: Repository,
  specs: string[],
): Promise<{ argv: string[]; hidden: StatusEntry[]; note?: string }> {
  const changes = await repository.changes(specs, "--untracked-files=all");
  const hidden = changes.filter(({ file }) => repository.exclusion(file));
  const conflicted = changes.filter(({ status }) => /U|AA/.test(status) || operationInProgress(repository.folder));
  await refuseMarkers(conflicted, async (file) => readFile(join(repository.folder, file), "latin1"));
  const note = hidden.length ? `Left out as secret or ignored: ${some(hidden.map(({ file }) => file))}.` : undefined;
  return { argv: ["add", "--", ...specs, ...repository.excludingFromAdd(hidden)], hidden, note };
}

/** To stage a file is to call its conflicts resolved, and git does not check. */
async function refuseMarkers(changes: StatusEntry[], read: (file: string) => Promise<string>): Promise<void> {
  const marked: string[] = [];
  for (const { file } of changes) {
    const text = await read(file).catch(() => "");
    if (/^<{7,} /m.test(text) && /^={7,}\r?$/m.test(text) && /^>{7,} /m.test(text)) marked.push(file);
  }
  if (marked.length)
    throw new ToolError(
      `There are still conflict markers in ${some(marked)}. Resolve each conflict, then add the file.`,
    );
}

async function refuseStagedMarkers(repository: Repository, restaged: string[] = []): Promise<void> {
  if (!operationInProgress(repository.folder)) return;
  const again = new Set(restaged.length ? (await repository.changes(restaged)).map(({ file }) => file) : []);
  const staged = (await repository.changes(["."], "--untracked-files=no")).filter(
    ({ status, file }) => /^[AM]/.test(status) && !again.has(file),
  );
  await refuseMarkers(staged, (file) => repository.read("cat-file", "blob", `:./${file}`));
}

async function integrate(
  operation: "merge" | "rebase",
  repository: Repository,
  { branch, action }: OperationArguments,
  options: string[],
): Promise<Omit<GitCommand, "cwd">> {
  if (!action) {
    // It is passed by name, which the merge's message quotes.
    await repository.commit(required(branch, "branch"));
    if (branch!.startsWith("-")) throw new ToolError(`${branch} is not a valid branch name.`);
    return { argv: [operation, ...options, branch!], done: "Done." };
  }
  if (action !== "continue" && action !== "abort")
    throw new ArgumentError(`${operation} has no action ${action}. Give a branch, or use continue or abort.`);
  if (action === "continue") await refuseStagedMarkers(repository);
  return { argv: [operation, `--${action}`], done: action === "abort" ? `The ${operation} is taken back.` : "Done." };
}

function pathspecs(repository: Repository, files: string[] | undefined, workspace: Workspace): string[] {
  if (!files?.length) throw new ArgumentError('args.files is needed. Give paths, or ["."] for all.');
  return files.map((file) => (file === "." ? file : repository.pathspec(workspace.entry(file))));
}

function required(value: string | undefined, name: string): string {
  if (!value?.trim()) throw new ToolError(`args.${name} is needed for this operation.`);
  return value;
}

function branchName(branch: string | undefined): string {
  const name = required(branch, "branch");
  if (/^[-.]|[\s~^:?*[\\]|\.\./.test(name)) throw new ToolError(`${name} is not a valid branch name.`);
  return name;
}
