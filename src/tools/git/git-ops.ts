import { z } from "zod";
import { commandLine } from "../../permissions/commands/quoting";
import { planOperation } from "../../services/git/operations";
import type { Access } from "../../permissions/access";
import { operationInProgress } from "../../services/git/progress";
import { reportOf, type JobReport } from "../../services/shell/report";
import type { Shell } from "../../services/shell/shell";
import { unsandboxed } from "../terminal/arguments";
import { defineTool, type ToolContext, type ToolServices } from "../tool";
import { onlyFitting } from "../operation-arguments";

const fitting = {
  add: ["files", "cwd"],
  unstage: ["files", "cwd"],
  commit: ["message", "files", "cwd"],
  merge: ["branch", "action", "cwd"],
  rebase: ["branch", "action", "cwd"],
  branch: ["branch", "from", "cwd"],
  checkout: ["branch", "create", "from", "cwd"],
  stash: ["action", "message", "cwd"],
  worktree: ["action", "path", "branch", "create", "cwd"],
};

const args = z.strictObject({
  files: z
    .preprocess((files) => (typeof files === "string" ? [files] : files), z.array(z.string().min(1)))
    .describe('["."] for all. commit: stage and commit just these'),
  message: z.string(),
  branch: z.string(),
  create: z.boolean(),
  from: z.string().describe("Where a new branch starts"),
  action: z
    .enum(["push", "pop", "apply", "list", "add", "remove", "continue", "abort"])
    .describe("stash: push, pop, apply, list. worktree: add, list, remove. merge, rebase: continue, abort"),
  path: z.string().describe("A worktree's folder"),
  cwd: z.string().describe("A folder in the repository, if there are several"),
});

export const gitOps = defineTool({
  name: "git_ops",
  group: "git",
  effect: "act",
  description:
    "Stage, commit, branch, switch, merge, rebase, stash, or manage worktrees. It never discards uncommitted work.",
  input: z
    .object({
      operation: z.enum(["add", "unstage", "commit", "branch", "checkout", "merge", "rebase", "stash", "worktree"]),
      args: args.partial().optional(),
      unsandboxed,
    })
    .superRefine(onlyFitting(fitting)),
  display: { icon: "source-control", label: "Git", subject: ({ operation }) => operation },
  async access({ operation, args = {}, unsandboxed }, { workspace }: ToolServices<{ shell: Shell }>) {
    const { first, argv, cwd } = await planOperation(workspace, operation, args);
    // Two steps are judged as one command, so that they make one question.
    const command = first && [first, argv].map(commandLine).join(" && ");
    const accesses: Access[] = [
      command
        ? { kind: "command", command, posix: true, cwd, unsandboxed }
        : { kind: "program", argv, cwd, unsandboxed },
    ];
    if (args.path && workspace.judge(args.path, "write").kind === "outside") {
      accesses.push({
        kind: "confirm",
        title: "Change a worktree outside the workspace?",
        subject: workspace.absolute(args.path),
      });
    }
    return accesses;
  },
  async run({ operation, args = {} }, { workspace, shell, grant, signal, emit }: ToolContext<{ shell: Shell }>) {
    const { first, argv, cwd, done, note } = await planOperation(workspace, operation, args);
    const run = async (step: string[]): Promise<JobReport> =>
      reportOf(await shell.run({ argv: step, cwd }, { grant, signal, emit }));
    const prepared = first && (await run(first));
    const report = prepared?.isError ? prepared : await run(argv);
    const text = report.isError ? [report.text] : [report.data.output.trimEnd() || done, note];
    return { ...report, text: [...text, operationInProgress(cwd)?.text].filter(Boolean).join("\n") };
  },
});
