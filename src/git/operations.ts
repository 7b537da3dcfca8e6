import { ToolError } from "../base/errors";
import { some } from "../base/words";
import type { Workspace } from "../workspace/workspace";
import { Repository } from "./repository";

export interface OperationArguments {
  files?: string[];
  message?: string;
  branch?: string;
  create?: boolean;
  from?: string;
  action?: "push" | "pop" | "apply" | "list" | "add" | "remove";
  path?: string;
}

export interface GitCommand {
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
    const specs = pathspecs(repository, files, workspace);
    const changes = await repository.changes(specs, "--untracked-files=all");
    const hidden = changes.filter(({ file }) => repository.exclusion(file));
    const note = hidden.length ? `Left out as secret or ignored: ${some(hidden.map(({ file }) => file))}.` : undefined;
    return {
      argv: ["add", "--", ...specs, ...repository.excludingFromAdd(hidden)],
      done: `Staged ${files?.join(", ")}.`,
      note,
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

  commit: async (_repository, { message }) => ({
    argv: ["commit", `--message=${required(message, "message")}`],
    done: "Committed.",
  }),

  async branch(repository, { branch, from }) {
    return {
      argv: ["branch", branchName(branch), ...(from ? [await repository.commit(from)] : [])],
      done: `Created the branch ${branch}.`,
    };
  },

  async checkout(repository, { branch, create, from }) {
    if (from && !create) throw new ToolError("from is only for a new branch. Add create: true, or leave it out.");
    const target = create
      ? ["--create", branchName(branch), ...(from ? [await repository.commit(from)] : [])]
      : [branchName(branch)];
    return { argv: ["switch", "--no-overwrite-ignore", ...target], done: `Switched to ${branch}.` };
  },

  async stash(_repository, { action = "push", message }) {
    if (action === "add" || action === "remove")
      throw new ToolError(`stash has no action ${action}. Use push, pop, apply or list.`);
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
    if (action !== "remove") throw new ToolError(`worktree has no action ${action}. Use add, list or remove.`);
    // Git itself would delete ignored files, such as `.env`, without a word.
    if (await repository.holdsUncommitted(folder)) {
      throw new ToolError(
        `${path} holds changed, untracked or ignored files, which would be lost. Ask the user to remove it.`,
      );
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
  const command = await planners[operation](repository, args, workspace);
  return { ...command, argv: ["git", ...command.argv], cwd: repository.folder };
}

function pathspecs(repository: Repository, files: string[] | undefined, workspace: Workspace): string[] {
  if (!files?.length) throw new ToolError('args.files is needed. Give paths, or ["."] for all.');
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
