// GitHub, through the user's own `gh` and its sign-in. CodeBuddy never sees the token.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { z } from "zod";
import { messageOf, ToolError, userMust } from "../../base/errors";
import { linesOf } from "../../base/lines";
import { shorten } from "../../base/words";
import { findProgram } from "../../workspace/programs";

const timeoutMs = 60_000;
const notSignedIn = 4;

/** A deleted account has no author. */
const author = z
  .object({ login: z.string() })
  .nullish()
  .transform((it) => it?.login || "ghost");
const comment = z.object({ author, body: z.string(), createdAt: z.string(), isMinimized: z.boolean().optional() });
const issue = z.object({
  ...{ number: z.number(), title: z.string(), state: z.string(), url: z.url(), body: z.string(), author },
  labels: z.array(z.object({ name: z.string() })),
  comments: z.array(comment),
});
const pullRequest = issue.extend({
  baseRefName: z.string(),
  headRefName: z.string(),
  reviews: z.array(z.object({ author, body: z.string(), state: z.string() })),
});
const lineComment = z.object({
  ...{ id: z.number(), in_reply_to_id: z.number().nullish(), user: author, body: z.string(), path: z.string() },
  line: z.number().nullish(),
  original_line: z.number().nullish(),
});

export type Issue = z.infer<typeof issue>;
export type LineComment = z.infer<typeof lineComment>;
export type PullRequest = z.infer<typeof pullRequest> & { lineComments: LineComment[] };

export class GitHub {
  constructor(
    private readonly cwd: string,
    private readonly env: NodeJS.ProcessEnv,
    private readonly signal: AbortSignal,
  ) {}

  /** `which` is what `gh` takes: a number, and perhaps `--repo`. */
  issue(which: string[]): Promise<Issue> {
    return this.view(["issue", "view", ...which], issue);
  }

  /** Without a number, the one of the current branch. */
  async pullRequest(which: string[]): Promise<PullRequest> {
    const found = await this.view(["pr", "view", ...which], pullRequest);
    // `pr view` leaves out the comments on lines.
    const { host, pathname } = new URL(found.url);
    const route = `repos/${pathname.split("/").slice(1, 3).join("/")}/pulls/${found.number}/comments?per_page=100`;
    const rows = await this.run(["api", route, "--hostname", host, "--paginate", "--jq", ".[]"]);
    return { ...found, lineComments: linesOf(rows).flatMap((row) => (row ? parsed(row, lineComment) : [])) };
  }

  async defaultBranch(): Promise<string | undefined> {
    const shape = z.object({ defaultBranchRef: z.object({ name: z.string() }).nullable() });
    return (await this.view(["repo", "view"], shape)).defaultBranchRef?.name;
  }

  /** The address of the current branch's open pull request, if it has one. */
  async openPullRequest(): Promise<string | undefined> {
    try {
      const { state, url } = await this.view(["pr", "view"], z.object({ state: z.string(), url: z.string() }));
      return state === "OPEN" ? url : undefined;
    } catch (error) {
      if (/no (open )?pull requests found/i.test(messageOf(error))) return undefined;
      throw error;
    }
  }

  private async view<Shape extends z.ZodObject>(args: string[], shape: Shape): Promise<z.infer<Shape>> {
    return parsed(await this.run([...args, "--json", Object.keys(shape.shape).join()]), shape);
  }

  private async run(args: string[]): Promise<string> {
    const program = findProgram("gh", this.env);
    if (!program)
      throw new ToolError("GitHub's gh is not installed.", {
        advice: userMust("get it from https://cli.github.com and run `gh auth login`."),
      });
    const env = { ...this.env, ...ghEnvironment };
    const options = {
      cwd: this.cwd,
      env,
      signal: this.signal,
      timeout: timeoutMs,
      maxBuffer: 2 ** 26,
      windowsHide: true,
    };
    try {
      return (await promisify(execFile)(program, args, options)).stdout;
    } catch (cause) {
      this.signal.throwIfAborted();
      const { code, stderr, killed } = cause as { code?: unknown; stderr?: string; killed?: boolean };
      if (code === notSignedIn)
        throw new ToolError("gh is not signed in.", { cause, advice: userMust("run `gh auth login`.") });
      const why = killed ? "GitHub gave no answer in a minute." : stderr?.trim() || messageOf(cause);
      throw new ToolError(`gh ${args.slice(0, 2).join(" ")} failed: ${shorten(why, 1000)}`, { cause });
    }
  }
}

/** No questions, and no colours in JSON, whatever the user's shell asks for. */
export const ghEnvironment = {
  GH_PROMPT_DISABLED: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
  GH_FORCE_TTY: undefined,
  CLICOLOR_FORCE: undefined,
  NO_COLOR: "1",
};

function parsed<Shape extends z.ZodType>(json: string, shape: Shape): z.infer<Shape> {
  try {
    return shape.parse(JSON.parse(json));
  } catch (cause) {
    throw new ToolError("gh gave an answer that could not be read.", { cause, advice: userMust("update it.") });
  }
}
