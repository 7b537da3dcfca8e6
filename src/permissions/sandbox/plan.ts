import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Host } from "../../host/host";
import { survey } from "../../services/files/survey";
import { repositoriesOf, type GitLayout } from "../../services/git/layout";
import { realPath, relativeInside } from "../../workspace/paths";
import type { Workspace } from "../../workspace/workspace";
import { keyFolders } from "../key-folders";
import { runsByItself } from "../self-running";
import { sandboxWritableFolders } from "../settings";
import { protectedNames } from "./placeholders";

/** What a sandboxed command may touch, as absolute paths. It may read whatever is not hidden. */
export interface SandboxPlan {
  writable: string[];
  /** Inside what is writable. */
  readOnly: string[];
  hidden: string[];
  /** Protected by their paths, and deep enough that renaming a folder would carry them out of that protection. */
  pinned: string[];
  /** Files that would redirect git. A missing file cannot be mounted over, so these are deleted if they appear. */
  mustNotAppear: string[];
}

const instructions = [".github/copilot-instructions.md", ".agents/skills", ".github/skills", ".claude/skills"];

export function temporaryFolders(): string[] {
  return [...new Set([os.tmpdir(), ...(process.platform === "win32" ? [] : ["/tmp"])].map(realPath))];
}

/** What in a repository makes git run a program, or belongs to another working tree. */
const gitSettings = ["config", "config.worktree", "hooks", "info", "modules", "commondir", "gitdir", "objects/info"];

/** Where writes are `guarded`, git may write to the workspace's own repositories. */
export async function planSandbox(host: Host, workspace: Workspace, guarded: boolean): Promise<SandboxPlan> {
  const roots = workspace.roots.map((root) => root.path);
  const surveys = await Promise.all(roots.flatMap((root) => workspace.locate(root) ?? []).map(survey));
  const holdsNoRoot = (folder: string): boolean => roots.every((root) => relativeInside(folder, root) === undefined);
  const ownData = [realPath(host.dataHome), workspace.dataFolder].find(holdsNoRoot);
  const extra = host.settings
    .get(sandboxWritableFolders)
    .map((folder) => path.resolve(workspace.root, folder.replace(/^~(?=$|\/)/, host.userHome)));
  const selfRunning = roots.flatMap((root) =>
    [...readdirSync(root).filter(runsByItself), ...instructions].map((name) => path.join(root, name)),
  );
  const repositories = guarded ? repositoriesOf(roots) : [];
  const gitFolders = [...new Set(repositories.flatMap(({ gitFolder, commonFolder }) => [commonFolder, gitFolder]))];
  const nested = surveys.flatMap((found) => found.repositories);
  const excluded = surveys.flatMap((found) => found.excluded);
  return {
    pinned: [...excluded, ...nested],
    mustNotAppear: gitFolders
      .flatMap((folder) => ["commondir", "config.worktree"].map((name) => path.join(folder, name)))
      .filter((file) => !existsSync(file)),
    writable: [...roots, ...gitFolders, ...temporaryFolders(), ...extra],
    readOnly: [
      ...roots.flatMap((root) => protectedNames.map((name) => path.join(root, name))),
      ...[
        ...selfRunning,
        ...nested,
        ...gitFolders.flatMap((folder) => gitSettings.map((name) => path.join(folder, name))),
        ...repositories.flatMap(otherWorktrees),
        ...(ownData ? [ownData] : []),
        ...compileCaches(),
      ].filter(existsSync),
    ].filter((file) => !gitFolders.includes(file)),
    hidden: [
      ...excluded,
      ...keyFolders(host.userHome),
      ...allBeside(roots, path.join(realPath(host.dataHome), "projects")),
      ...[path.join(host.userHome, ".npmrc")].filter(holdsToken),
      ...hostSockets(),
    ].filter(existsSync),
  };
}

/** A folder, or if a root lies in it, as a conversation's worktree does, all in it that does not lead there. */
function allBeside(roots: string[], folder: string): string[] {
  const ways = roots.flatMap((root) => relativeInside(folder, root) ?? []);
  if (ways.length === 0) return [folder];
  if (ways.includes("") || existsSync(path.join(folder, ".git"))) return [];
  return readdirSync(folder).flatMap((name) => allBeside(roots, path.join(folder, name)));
}

function otherWorktrees({ gitFolder, commonFolder }: GitLayout): string[] {
  const all = path.join(commonFolder, "worktrees");
  return existsSync(all)
    ? readdirSync(all)
        .map((name) => path.join(all, name))
        .filter((folder) => folder !== gitFolder)
    : [];
}

/** Node runs what it finds here, in CodeBuddy's own processes too, and it lies in a folder that commands may write to. */
function compileCaches(): string[] {
  const folders = [path.join(os.tmpdir(), "node-compile-cache"), process.env.NODE_COMPILE_CACHE];
  return folders.flatMap((folder) => (folder ? realPath(path.resolve(folder)) : []));
}

function holdsToken(npmrc: string): boolean {
  return existsSync(npmrc) && /_(auth|authToken|password)\s*=/.test(readFileSync(npmrc, "utf8"));
}

/**
 * Build tools talk to their workers over Unix sockets, so Linux commands may use them. Those of programs outside, such as
 * Docker, the desktop or the editor, would be a way out, so they are hidden.
 */
function hostSockets(): string[] {
  if (process.platform !== "linux") return [];
  const listed = [...readFileSync("/proc/net/unix", "utf8").matchAll(/ \d+ (\/.*)$/gm)].map(([, file = ""]) => file);
  // A socket that a container was handed belongs to another network namespace, and is not in that list.
  const handedIn = ["/run", ...temporaryFolders()].flatMap((folder) =>
    existsSync(folder)
      ? readdirSync(folder, { withFileTypes: true })
          .filter((entry) => entry.isSocket())
          .map(({ name }) => path.join(folder, name))
      : [],
  );
  const sockets = [...new Set([...listed, ...handedIn, "/var/run/docker.sock"])].filter(isSocket).map(realPath);
  return ["/run/user", "/run/WSL", ...sockets.filter((file) => !/^\/run\/(user|WSL)\//.test(file))];
}

function isSocket(file: string): boolean {
  try {
    return statSync(file).isSocket();
  } catch {
    return false;
  }
}
