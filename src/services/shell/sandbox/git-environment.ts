import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import type { SandboxPlan } from "../../../permissions/sandbox/plan";
import { relativeInside } from "../../../workspace/paths";
import type { Workspace } from "../../../workspace/workspace";
import { withGitConfig } from "../../git/harmless";
import { findRepository } from "../../git/layout";
import { tryGit } from "../../git/run";

/** Housekeeping would delete objects, which the sandbox does not allow. */
const noHousekeeping = { "gc.auto": "0", "maintenance.auto": "false" };

/**
 * What git needs in the sandbox, where a hidden file looks like a device and cannot be added. For a command that stages
 * or commits, untracked ones are ignored. Tracked ones that have not changed are made read-only in `plan` instead of
 * hidden, since the repository holds their content anyway.
 */
export async function gitEnvironment(
  workspace: Workspace,
  plan: SandboxPlan,
  env: NodeJS.ProcessEnv,
  { argv, runsGit }: { argv: string[]; runsGit: boolean },
): Promise<{ env: NodeJS.ProcessEnv; dispose(): Promise<void> }> {
  const top = findRepository(workspace.root)?.top;
  const hidden =
    top && runsGit ? plan.hidden.filter((file) => workspace.locate(file) && relativeInside(top, file)) : [];
  const quiet = { ...env, GIT_OPTIONAL_LOCKS: "0" };
  const plain = { env: withGitConfig(quiet, noHousekeeping), dispose: async () => undefined };
  if (!top || hidden.length === 0) return plain;

  const names = hidden.map((file) => relativeInside(top, file)!);
  const list = async (...args: string[]): Promise<string[]> =>
    (await tryGit(top, ["ls-files", "-z", ...args, "--", ...names.map((name) => `:(literal)${name}`)]))?.split("\0") ??
    [];
  const [tracked, changed, own] = await Promise.all([list(), list("--modified", "--others"), userExcludes(top, env)]);
  const within = (files: string[], name: string): boolean => files.some((file) => `${file}/`.startsWith(`${name}/`));
  const unchanged = hidden.filter((_, index) => within(tracked, names[index]!) && !within(changed, names[index]!));
  plan.hidden = plan.hidden.filter((file) => !unchanged.includes(file));
  plan.readOnly.push(...unchanged);
  // `git_ops` names what to leave out, and git fails if that is ignored too.
  if (argv[0] === "git") return plain;

  const folder = await mkdtemp(path.join(os.tmpdir(), "codebuddy-git-"));
  const excludes = path.join(folder, "excludes");
  await writeFile(excludes, [own, ...names.map((name) => `/${name.replace(/[\\*?[ ]/g, "\\$&")}`), ""].join("\n"));
  return {
    env: withGitConfig(quiet, { ...noHousekeeping, "core.excludesFile": excludes }),
    dispose: () => rm(folder, { recursive: true, force: true }),
  };
}

async function userExcludes(top: string, env: NodeJS.ProcessEnv): Promise<string> {
  const named = (await tryGit(top, ["config", "--type=path", "--get", "core.excludesFile"]))?.trimEnd();
  const usual = path.join(env.XDG_CONFIG_HOME || path.join(env.HOME ?? os.homedir(), ".config"), "git", "ignore");
  return readFile(named ? path.resolve(top, named) : usual, "utf8").catch(() => "");
}
