import { tryGit } from "./run";

/** Names that the repository's default branch may have, likeliest first. Git itself records it only for a remote. */
export async function defaultBranches(root: string): Promise<string[]> {
  const [remotes = "", configured = "", moves = ""] = await Promise.all([
    tryGit(root, ["for-each-ref", "--format=%(symref:lstrip=2)", "refs/remotes/*/HEAD"]),
    tryGit(root, ["config", "init.defaultBranch"]),
    tryGit(root, ["log", "--walk-reflogs", "--format=%gs", "--grep-reflog=^checkout: ", "HEAD", "--"]),
  ]);
  const remote = remotes
    .split("\n")
    .filter(Boolean)
    .sort((a, b) => Number(b.startsWith("origin/")) - Number(a.startsWith("origin/")));
  const usual = ["main", "master", configured.trim(), "trunk", "develop", "default"].filter(Boolean);
  // Failing all those, the branch that was checked out first.
  const first = /moving from (\S+) to \S+\s*$/.exec(moves)?.[1];
  return [
    ...remote.flatMap((name) => [name.slice(name.indexOf("/") + 1), name]),
    ...usual.flatMap((name) => [name, `origin/${name}`]),
    ...(first ? [first] : []),
  ];
}
