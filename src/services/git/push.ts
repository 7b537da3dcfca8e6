import { ToolError, userMust } from "../../base/errors";
import { linesOf } from "../../base/lines";
import { tryGit } from "./run";

export interface Push {
  branch: string;
  remote: string;
  argv: string[];
}

/** How to push the current branch, under its own name and without force, to where git itself would push it. */
export async function planPush(cwd: string, signal: AbortSignal): Promise<Push> {
  const read = async (...args: string[]): Promise<string | undefined> => (await tryGit(cwd, args, { signal }))?.trim();
  const ref = await read("rev-parse", "--symbolic-full-name", "HEAD");
  if (!ref?.startsWith("refs/heads/"))
    throw new ToolError("HEAD is on no branch with commits.", {
      advice: { model: "Make one with git_ops, and commit.", user: "Make one, and commit." },
    });
  const branch = ref.slice("refs/heads/".length);
  const addresses = (await read("config", "--name-only", "--get-regexp", String.raw`^remote\..*\.url$`)) ?? "";
  const remotes = [...new Set(linesOf(addresses).map((key) => key.slice("remote.".length, -".url".length)))];
  const keys = [`branch.${branch}.pushRemote`, "remote.pushDefault", `branch.${branch}.remote`];
  const configured = await Promise.all(keys.map((key) => read("config", "--get", key)));
  const remote = [...configured, "origin", remotes.length === 1 ? remotes[0] : ""].find(
    (name) => name && remotes.includes(name),
  );
  if (!remote)
    throw new ToolError("There is no remote to push to.", { advice: userMust("add one, or set remote.pushDefault.") });
  return { branch, remote, argv: ["git", "push", "--set-upstream", "--", remote, `${ref}:${ref}`] };
}
