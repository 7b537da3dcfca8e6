// A change to check: for each file, what it held at the base. What it holds now is on the disk.
import { posix } from "node:path";
import { ToolError } from "../../base/errors";
import { sha256 } from "../../base/hash";
import { isCodeFile, isTestFile } from "../../languages";
import { isInDependency, type Root, type Workspace } from "../../workspace/workspace";
import { readAnyContent, textsOf, type Content } from "../changes/content";
import type { Reviews } from "../changes/reviews";
import { Walker } from "../files/walker";
import { findRepository } from "../git/layout";
import { readBlobs, readGit, tryGit } from "../git/run";

export interface ChangedFile {
  /** From the root, with `/`. */
  path: string;
  before?: Content;
  after?: Content;
}

/** The part of a change that lies in one of the workspace's folders. */
export interface Change {
  root: Root;
  files: ChangedFile[];
}

const documents = /\.(md|mdx|rst|txt|adoc|log|lock|svg)$|(^|\/)(\.[^/]*|LICEN[CS]E\w*|\.github\/.*|\.vscode\/.*)$/i;

/** Whether a test could tell the difference. Documents and pictures count only among a project's tests. */
export function mayAffectTests({ path, before, after }: ChangedFile): boolean {
  if (/(^|\/)(__pycache__|\.pytest_cache|\.codebuddy)\//.test(path)) return false;
  if (isCodeFile(path) || isTestFile(path)) return true;
  return !documents.test(path) && !textsOf(before, after).includes(undefined);
}

async function withPresent(workspace: Workspace, bases: { file: string; before?: Content }[]): Promise<Change[]> {
  const changed: (ChangedFile & { root: Root })[] = [];
  for (const { file, before } of bases) {
    const place = workspace.locate(file);
    if (!place || isInDependency(place) || workspace.judge(file, "read").kind !== "allowed") continue;
    const after = await readAnyContent(file);
    const isSame = before && after ? before.bytes.equals(after.bytes) : before === after;
    if (!isSame) changed.push({ root: place.root, path: place.relative, before, after });
  }
  return [...Map.groupBy(changed, ({ root }) => root)].map(([root, files]) => ({ root, files }));
}

export function changeOfTurn(workspace: Workspace, reviews: Reviews, turnId: string): Promise<Change[]> {
  const walkers = new Map(workspace.roots.map((root) => [root, new Walker(root.path)]));
  // What a command builds is recorded for undo, but is nobody's change.
  const isIgnored = (file: string): boolean => {
    const place = workspace.locate(file);
    const { dir, base } = posix.parse(place?.relative ?? "");
    return !!place && walkers.get(place.root)!.folder(dir).ignores(base, false);
  };
  return withPresent(
    workspace,
    reviews.changesOfTurn(turnId).filter(({ file }) => !isIgnored(file)),
  );
}

async function baseCommit(root: string, base: string): Promise<string | undefined> {
  const commitOf = async (name: string): Promise<string | undefined> =>
    (await tryGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]))?.trim();
  const commit = (await commitOf(base)) ?? (await commitOf(`origin/${base}`));
  if (base === "HEAD") return commit;
  if (!commit) throw new ToolError(`git knows no branch or commit named ${base}. \`git branch --all\` lists them.`);
  return (await tryGit(root, ["merge-base", "HEAD", commit]))?.trim() || commit;
}

/** All that differs from where HEAD and `base` part, uncommitted and untracked files included. */
export async function changeSince(workspace: Workspace, base: string, signal?: AbortSignal): Promise<Change[]> {
  const roots = workspace.roots.map(({ path }) => path).filter((root) => findRepository(root));
  if (!roots.length)
    throw new ToolError("This folder is not in a git repository, so there is no base to compare with.");
  const bases: { file: string; before?: Content }[] = [];
  for (const root of roots) {
    const commit = await baseCommit(root, base);
    const git = (...args: string[]): Promise<string> => readGit(root, args, { signal });
    const [raw, untracked] = await Promise.all([
      commit ? git("diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--relative", commit, "--") : "",
      git("ls-files", "-z", "--others", "--exclude-standard", ...(commit ? [] : ["--cached"])),
    ]);
    const entries = [...raw.matchAll(/:(\d+) \d+ (\w+) \w+ \w+\0([^\0]+)\0/g)];
    const blobs = await readBlobs(
      root,
      entries.map(([, , id]) => id!),
    );
    const tracked = new Set(entries.map(([, , , path]) => path));
    for (const [, mode, id, path] of entries) {
      const bytes = blobs.get(id!);
      bases.push({ file: `${root}/${path}`, before: bytes && { bytes, mode: parseInt(mode!, 8) } });
    }
    for (const path of untracked.split("\0")) if (path && !tracked.has(path)) bases.push({ file: `${root}/${path}` });
  }
  return withPresent(workspace, bases);
}

/** One hash of what these files, as answers show them, hold on the disk. */
export async function hashOfFiles(workspace: Workspace, paths: string[]): Promise<string> {
  const hashes: string[] = [];
  for (const path of paths) {
    const content = await readAnyContent(workspace.absolute(path)).catch(() => undefined);
    hashes.push(content ? (content.large?.id ?? sha256(content.bytes)) : "");
  }
  return sha256(hashes.join()).slice(0, 16);
}
