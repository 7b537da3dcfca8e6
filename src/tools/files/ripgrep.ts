import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { ripgrepPath } from "../../base/ripgrep";
import { toPosix } from "../../workspace/paths";
import type { Root, Workspace } from "../../workspace/workspace";

/** Dot files are part of a project, `.gitignore` counts with or without git, and the user's ripgrep settings do not. */
const commonFlags = ["--no-config", "--hidden", "--no-require-git"];
const neverSearched = ["--glob=!.git", "--glob=!/.codebuddy/logs"];

/** Runs ripgrep in a root and passes on each line, until `onLine` gives false. Gives ripgrep's complaint if it failed. */
export async function runRipgrep(
  root: Root,
  flags: string[],
  signal: AbortSignal,
  onLine: (line: string) => boolean,
  target = ".",
  /** What the target `-` holds. */
  input?: string,
): Promise<string | undefined> {
  const args = [...commonFlags, ...flags, ...neverSearched, "--", target];
  if (args.some((arg) => arg.includes("\0"))) return "A pattern or a glob cannot hold a NUL character.";
  const child = spawn(await ripgrepPath(), args, {
    cwd: root.path,
    signal,

    windowsHide: true,
  });
  child.stdin.on("error", () => undefined).end(input);
  const closed = once(child, "close");
  closed.catch(() => undefined);
  let complaint = "";
  child.stderr.on("data", (chunk: Buffer) => (complaint = (complaint + chunk.toString()).slice(0, 1000)));
  // From Node 24 on, `readline` also cuts at U+2028, which ripgrep leaves as it is inside its JSON.
  let unfinished = "";
  try {
    for await (const chunk of child.stdout.setEncoding("utf8") as AsyncIterable<string>) {
      const lines = chunk.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop()!;
      if (lines.every((line) => onLine(line))) continue;
      child.kill();
      return undefined;
    }
  } catch (error) {
    child.kill();
    throw error;
  }
  const [code] = (await closed) as [number | null];
  return code === 2 ? complaint.trim() || undefined : undefined;
}

/** Turns the paths that ripgrep prints in a root into those of answers; undefined for a file that must stay unseen. */
export function pathShower(workspace: Workspace, root: Root): (printed: string) => string | undefined {
  const exclusion = root.exclusions.snapshot();
  return (printed) => {
    const relative = toPosix(printed).replace(/^\.\//, "");
    if (exclusion(relative)) return undefined;
    return workspace.roots.length > 1 ? workspace.display(path.join(root.path, relative)) : relative;
  };
}

/** Every file of the workspace that is not ignored, as answers show it. */
export async function workspaceFiles(workspace: Workspace, signal: AbortSignal): Promise<string[]> {
  const files: string[] = [];
  for (const root of workspace.roots) {
    const show = pathShower(workspace, root);
    await runRipgrep(root, ["--files"], signal, (line) => {
      const shown = show(line);
      if (shown) files.push(shown);
      return true;
    });
  }
  return files.sort();
}

/** A glob as paths in answers are written: from the workspace's root, with `/`. */
export function relativeGlob(glob: string, workspace: Workspace): string {
  const pattern = glob.replace(/\\(?![[\]()])/g, "/").replace(/^\.\//, "");
  const root = `${toPosix(workspace.root)}/`;
  return pattern.startsWith(root) ? pattern.slice(root.length) : pattern;
}
