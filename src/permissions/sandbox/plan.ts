import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Host } from "../../host/host";
import { realPath, relativeInside } from "../../workspace/paths";
import { survey } from "../../workspace/survey";
import type { Workspace } from "../../workspace/workspace";
import { keyFolders } from "../key-folders";
import { runsByItself } from "../self-running";
import { sandboxWritableFolders } from "../settings";

/** What a sandboxed command may touch, as absolute paths. It may read whatever is not hidden. */
export interface SandboxPlan {
  writable: string[];
  /** Inside what is writable. */
  readOnly: string[];
  hidden: string[];
}

/** In each root, and protected whether or not they exist. */
export const protectedNames = [".git", ".codebuddy", ".vscode", ".mcp.json"];
const instructions = [".github/copilot-instructions.md", ".agents/skills", ".github/skills", ".claude/skills"];

export function temporaryFolders(): string[] {
  return [...new Set([os.tmpdir(), ...(process.platform === "win32" ? [] : ["/tmp"])].map(realPath))];
}

export async function planSandbox(host: Host, workspace: Workspace): Promise<SandboxPlan> {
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
  return {
    writable: [...roots, ...temporaryFolders(), ...extra],
    readOnly: [
      ...roots.flatMap((root) => protectedNames.map((name) => path.join(root, name))),
      ...[
        ...selfRunning,
        ...surveys.flatMap(({ repositories }) => repositories),
        ...(ownData ? [ownData] : []),
        ...compileCaches(),
      ].filter(existsSync),
    ],
    hidden: [
      ...surveys.flatMap(({ excluded }) => excluded),
      ...keyFolders(host.userHome),
      ...[path.join(host.dataHome, "projects")].filter(holdsNoRoot),
      ...[path.join(host.userHome, ".npmrc")].filter(holdsToken),
      ...hostSockets(),
    ].filter(existsSync),
  };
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
