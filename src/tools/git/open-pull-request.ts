import { z } from "zod";
import { ToolError } from "../../base/errors";
import { count } from "../../base/words";
import { commandLine } from "../../permissions/commands/quoting";
import { planPush } from "../../services/git/push";
import { Repository } from "../../services/git/repository";
import { reportOf, type JobReport } from "../../services/shell/report";
import type { Shell } from "../../services/shell/shell";
import { headlineOf } from "../../services/verify/receipt";
import type { Verifier } from "../../services/verify/verifier";
import { defineTool, type ToolContext, type ToolServices } from "../tool";
import { baseToVerify, publicReceipt } from "./pull-request-receipt";

type Needs = { shell: Shell; verifier: Verifier };

export const openPullRequest = defineTool({
  name: "open_pull_request",
  group: "git",
  effect: "act",
  mainAgentOnly: true,
  description:
    "Verify the current branch, push it, and open a GitHub pull request with the test receipt, through gh. If the branch has one, only verify and push. The user is always asked. Commit first.",
  input: z.object({
    title: z.string().trim().min(1).max(256),
    body: z.string().max(16_000).describe("Markdown: what changed and why"),
    base: z.string().min(1).optional().describe("The default branch unless given"),
    draft: z.boolean().optional(),
    cwd: z.string().optional().describe("A folder in the repository, if there are several"),
  }),
  display: { icon: "git-pull-request", label: "Open pull request", subject: ({ title }) => title },
  // Only the tests are judged here. The push is asked about once its exact commands and the receipt are known.
  async access({ base, cwd }, { workspace, verifier }: ToolServices<Needs>) {
    const repository = await Repository.around(workspace, workspace.resolve(cwd || ".", "read"));
    const tests = await verifier.access({ base: await baseToVerify(repository, base) });
    return tests.length ? tests : [{ kind: "step", coveredBy: "user" }];
  },
  async run({ title, body, base, draft, cwd: given }, context: ToolContext<Needs>) {
    const { host, workspace, shell, verifier, signal, emit } = context;
    const { GitHub, ghEnvironment } = await import("../../services/git/github");
    const repository = await Repository.around(workspace, workspace.resolve(given || ".", "read"), signal);
    const cwd = repository.folder;
    const github = new GitHub(cwd, shell.environment(), signal);
    const readHead = (): Promise<string> => repository.read("rev-parse", "HEAD", "--symbolic-full-name", "HEAD");
    const head = await readHead();
    const push = await planPush(cwd, signal);
    const defaultBranch = await github.defaultBranch();
    if (push.branch === base || push.branch === defaultBranch)
      throw new ToolError(`${push.branch} is what pull requests go into.`, {
        advice: { model: "Make a branch with git_ops first." },
      });
    const existing = await github.openPullRequest();
    const uncommitted = (await repository.changes(["."])).length;
    const receipt = await verifier.verify({ base: await baseToVerify(repository, base) }, context);
    const description = `${body.trim()}\n\n${publicReceipt(receipt, uncommitted, host.env)}`;
    const create = ["gh", "pr", "create", `--title=${title}`, `--body=${description}`];
    create.push(...(base ? [`--base=${base}`] : []), ...(draft ? ["--draft"] : []));

    const command = (existing ? [push.argv] : [push.argv, create]).map(commandLine).join(" && ");
    const grant = await context.authorize({ kind: "command", command, posix: true, cwd, unsandboxed: true });
    if (head !== (await readHead()))
      throw new ToolError("HEAD has moved since the check began, so nothing was pushed. Try again.");
    const run = async (argv: string[]): Promise<JobReport> =>
      reportOf(await shell.run({ argv, cwd, env: ghEnvironment }, { grant, signal, emit }));
    const pushed = await run(push.argv);
    if (pushed.isError) throw new ToolError(`The push failed, and no pull request was opened.\n${pushed.text}`);
    const done = `${headlineOf(receipt)}\nPushed ${push.branch} to ${push.remote}.`;
    const left = uncommitted ? ` Not included: ${count(uncommitted, "file")} with uncommitted changes.` : "";
    if (existing) return `${done} Its pull request was open already, and keeps its text: ${existing}${left}`;
    const created = await run(create);
    if (created.isError) throw new ToolError(`${done} The pull request could not be opened.\n${created.text}`);
    return `${done} Opened ${/https?:\/\/\S+\/pull\/\d+/.exec(created.text)?.[0] ?? "the pull request"}${left}`;
  },
});
