import { existsSync } from "node:fs";
import { copyFile, rm } from "node:fs/promises";
import path from "node:path";
import { ToolError } from "../../base/errors";
import { some } from "../../base/words";
import type { Caller, UserChannel } from "../../host/caller";
import { alreadyApproved } from "../../host/standing-answers";
import { commandLine } from "../../permissions/commands/quoting";
import { isCovered } from "../../services/changes/commands/coverage";
import { Walker } from "../../services/files/walker";
import { findRepository } from "../../services/git/layout";
import { readGit, tryGit } from "../../services/git/run";
import { addWorktree, reconnectWorktree, removeWorktree, snapshotTree, treeWith } from "../../services/git/worktrees";
import { projectDataFolder, realPath } from "../../workspace/paths";
import type { AgentServices, Checkout } from "../environment";
import { bringBack } from "./bring-back";
import type { Worktree } from "./records";
import { worktreeSetup } from "./settings";

const ignoreFile = ".codebuddyignore";
const setupTimeoutMs = 30 * 60_000;

/** Checks out the user's files as they are now, for a conversation of its own, outside the workspace. */
export async function createWorktree({ workspace, host }: AgentServices, id: string): Promise<Worktree> {
  // A checkout runs the filters that the repository's configuration names.
  if (!host.isTrusted())
    throw new ToolError("A worktree needs a trusted workspace. Trust it, or use an ordinary conversation.");
  const top = findRepository(workspace.root)?.top;
  if (!top || !(await tryGit(top, ["rev-parse", "--verify", "HEAD"])))
    throw new ToolError(
      "A worktree needs a git repository with a commit. Commit first, or use an ordinary conversation.",
    );
  const folder = path.join(workspace.dataFolder, "worktrees", id);
  const isWanted = (file: string): boolean => {
    const location = workspace.locate(file);
    return !location?.root.exclusions.reason(location.relative);
  };
  await addWorktree(top, folder, isWanted);
  return { folder, base: await snapshotTree(folder) };
}

/** A conversation's own checkout. Nothing in it reaches the user's files until it is brought back, as one review. */
export class WorktreeCheckout {
  private opened?: Promise<Checkout & { dispose(): Promise<void> }>;

  constructor(
    private readonly services: AgentServices,
    private readonly stored: { get(): Worktree; set(worktree: Worktree): void },
  ) {}

  async open(): Promise<Checkout> {
    const folder = await this.workspaceFolder();
    // The user's ignore rules hold in the worktree as they are now, committed or not.
    const [source, target] = [this.services.workspace.root, folder].map((root) => path.join(root, ignoreFile)) as [
      string,
      string,
    ];
    if (existsSync(source)) await copyFile(source, target);
    return (this.opened ??= this.services.openCheckout(folder));
  }

  /** Runs the user's set-up command, if they have one. Gives what they should know if it did not succeed. */
  async setUp(caller: Omit<Caller, "user">): Promise<string | undefined> {
    const { host, gate, workspace } = this.services;
    const given = host.settings.get(worktreeSetup).trim();
    if (!given) return undefined;
    if (!(await gate.confirmContent("a set-up command for worktrees", given)))
      return "The set-up command was not confirmed, so it has not run.";
    const command = given.replaceAll("${workspaceFolder}", commandLine([workspace.root]));
    const args = { command, unsandboxed: true, timeoutMs: setupTimeoutMs };
    const { tools } = await this.open();
    const result = await host.progress("Setting up the worktree", () =>
      tools.call("run_terminal_command", args, { ...caller, user: alreadyApproved }),
    );
    const worktree = this.stored.get();
    // What it has made is not the conversation's work.
    this.stored.set({
      ...worktree,
      base: await snapshotTree(worktree.folder, worktree.base),
      setUpFiles: await this.ignoredFiles(),
    });
    return result.isError ? `The worktree's set-up command failed:\n${result.text}` : undefined;
  }

  /** Commands still ask, but edits wait for the one review at the end. */
  userIn(user: UserChannel): UserChannel {
    return { ...user, review: async () => ({ accepted: "all" }), showApplied: () => undefined };
  }

  async bringBack(title: string, caller: Caller): Promise<string> {
    const [folder, base] = [await this.workspaceFolder(), await this.base()];
    const changed = await this.changedSince(base);
    const { text, bases, changedFiles } = await bringBack(this.services, { folder, base, changed, title }, caller);
    if (bases.size) {
      const worktree = this.stored.get();
      const step = { base: await treeWith(folder, base, bases), turnId: changedFiles ? caller.turnId : undefined };
      this.stored.set({ ...worktree, broughtBack: [...(worktree.broughtBack ?? []), step] });
    }
    const ignored = await this.newIgnoredFiles();
    return ignored.length
      ? `${text}\nGit ignores ${some(ignored, 20)}, so that stays in the worktree, ${folder}.`
      : text;
  }

  /** What would be lost with the worktree. */
  async unmergedWork(): Promise<string[]> {
    if (!existsSync(this.stored.get().folder)) return [];
    return [...(await this.changedSince(await this.base())), ...(await this.newIgnoredFiles())];
  }

  async close(): Promise<void> {
    const { opened } = this;
    this.opened = undefined;
    await (await opened?.catch(() => undefined))?.dispose();
  }

  /** Deletes it, with its index and undo data. */
  async delete(): Promise<void> {
    const { host, workspace } = this.services;
    const folder = await this.workspaceFolder().catch(() => undefined);
    await this.close();
    if (folder) await rm(projectDataFolder(host.dataHome, realPath(folder)), { recursive: true, force: true });
    await removeWorktree(workspace.root, this.stored.get().folder);
  }

  /** The tree from which changes count: that of the last time they were brought back, unless that has been undone. */
  private async base(): Promise<string> {
    const { base, broughtBack = [] } = this.stored.get();
    const inEffect = new Set(
      broughtBack.length ? (await this.services.checkpoints.list()).map(({ turnId }) => turnId) : [],
    );
    return broughtBack.findLast(({ turnId }) => !turnId || inEffect.has(turnId))?.base ?? base;
  }

  private async changedSince(base: string): Promise<string[]> {
    const folder = await this.workspaceFolder();
    const args = ["diff", "--name-only", "--no-renames", "--relative", "-z", base, await snapshotTree(folder, base)];
    return (await readGit(folder, args)).split("\0").filter((name) => name && name !== ignoreFile);
  }

  private async newIgnoredFiles(): Promise<string[]> {
    const { setUpFiles = [] } = this.stored.get();
    return (await this.ignoredFiles()).filter((name) => !setUpFiles.includes(name));
  }

  /** The outermost of what git ignores, but for build output. */
  private async ignoredFiles(): Promise<string[]> {
    const found: string[] = [];
    new Walker(await this.workspaceFolder()).top().walk((entry, folder) => {
      const [{ name }, isFolder] = [entry, entry.isDirectory()];
      if (!isCovered(folder, name, isFolder) || name === ".codebuddy" || name === ignoreFile) return false;
      return !folder.ignores(name, isFolder) || !found.push(folder.prefix + name + (isFolder ? "/" : ""));
    });
    return found;
  }

  /** The workspace may be a folder inside its repository. */
  private async workspaceFolder(): Promise<string> {
    const { root } = this.services.workspace;
    const top = this.stored.get().folder;
    const folder = path.resolve(top, path.relative(findRepository(root)?.top ?? root, root));
    if (!existsSync(folder))
      throw new ToolError(`This conversation's worktree, ${folder}, is gone. Start a new conversation.`);
    await reconnectWorktree(root, top);
    return folder;
  }
}
