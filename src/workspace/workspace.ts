import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { type Advice, DeniedError, ToolError } from "../base/errors";
import type { WorkspaceFolder } from "../host/host";
import { Exclusions } from "./exclusions";
import { asNamedOnDisk, projectDataFolder, realPath, relativeInside, toPosix } from "./paths";
import { adoptRenamedProject } from "./project-identity";

export interface Root extends WorkspaceFolder {
  exclusions: Exclusions;
}

/** A path inside the workspace. */
export interface WorkspacePath {
  /** The real path, with links followed. */
  absolute: string;
  /** As answers show it: relative, with `/`, and led by its root's name when there are several. */
  display: string;
  root: Root;
  /** From its root, with `/`; empty for the root itself. */
  relative: string;
}

export type PathVerdict =
  | { kind: "allowed"; path: WorkspacePath }
  | { kind: "outside" | "secret" | "ignored" | "protected"; message: string; advice?: Advice };

const protectedFiles =
  /(^|\/)\.git(\/|$)|^\.codebuddy\/(permissions\.json$|logs(\/|$))|^\.vscode\/mcp\.json$|^\.mcp\.json$/i;

/** Whether a path from a root, with `/`, is one that only the user may change. */
export function isProtected(relative: string): boolean {
  // Windows drops trailing dots and spaces and knows `.git` as `GIT~1`; macOS ignores some invisible characters.
  const plain = relative.replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]|([. ]+|::?\$\w+)(?=\/|$)/g, "");
  return protectedFiles.test(plain.replace(/(?<=^|\/)git~1(?=\/|$)/gi, ".git"));
}

/** Whether a path belongs to an installed package. The workspace itself may lie inside one. */
export function isInDependency({ relative }: WorkspacePath): boolean {
  return /(^|\/)(node_modules|site-packages)\//.test(relative);
}

/** A root's name leads the paths in it, so it must be one step of a path, and no other root's. An editor's need not be. */
function rootName(given: string, taken: Set<string>): string {
  const plain = given.replace(/[\\/:]+|^\.{0,2}$/g, "-");
  let name = plain;
  for (let number = 2; taken.has(name); number++) name = `${plain}-${number}`;
  taken.add(name);
  return name;
}

/** The folders that the agent works in, and the rules for paths in them. */
export class Workspace {
  readonly roots: readonly Root[];
  /** The first folder's real path. It holds `.codebuddy/`, and commands run in it. */
  readonly root: string;
  /** Where this workspace's conversations and undo data live, outside it. */
  readonly dataFolder: string;

  constructor(folders: readonly WorkspaceFolder[], dataHome: string) {
    const names = new Set<string>();
    this.roots = folders.map((folder) => {
      const real = realPath(path.resolve(folder.path));
      return { name: rootName(folder.name, names), path: real, exclusions: new Exclusions(real) };
    });
    if (!this.roots[0]) throw new ToolError("No folder is open. Open a folder, then try again.");
    this.root = this.roots[0].path;
    this.dataFolder = projectDataFolder(dataHome, this.root);
    adoptRenamedProject(dataHome, this.root);
  }

  get undoFolder(): string {
    return path.join(this.dataFolder, "undo");
  }

  /** Checks a path that a model or a user gave, and throws if it may not be used so. */
  resolve(given: string, intent: "read" | "write"): WorkspacePath {
    const verdict = this.judge(given, intent);
    if (verdict.kind !== "allowed") throw new DeniedError(verdict.message, { advice: verdict.advice });
    return verdict.path;
  }

  /** As `resolve` to read, but a link stands for itself, as it does to git. */
  entry(given: string): WorkspacePath {
    const location = this.resolve(given, "read");
    const named = this.absolute(given);
    return this.locate(path.join(realPath(path.dirname(named)), path.basename(named))) ?? location;
  }

  judge(given: string, intent: "read" | "write"): PathVerdict {
    const named = this.absolute(given);
    const location = this.locate(realPath(named));
    if (!location)
      return {
        kind: "outside",
        message: `${given} is outside the workspace.`,
        advice: { model: "Use a path inside it." },
      };
    const slash = existsSync(location.absolute) && statSync(location.absolute).isDirectory() ? "/" : "";
    // A link is judged both by its own name and by where it leads.
    for (const { root, relative } of [location, this.locate(named) ?? location]) {
      if (intent === "write" && isProtected(relative)) {
        return { kind: "protected", message: `${given} is protected. No agent may change it.` };
      }
      const reason = relative ? root.exclusions.reason(relative + slash) : undefined;
      if (reason) {
        const why = reason === "secret" ? "may hold secrets" : "is named in .codebuddyignore";
        return {
          kind: reason,
          message: `${given} ${why}, so it is not read or changed.`,
          advice: { model: "Ask the user if you need it." },
        };
      }
    }
    return { kind: "allowed", path: location };
  }

  /** The root that holds an absolute path, and the path's names. No rule is checked. */
  locate(absolute: string): WorkspacePath | undefined {
    let found: WorkspacePath | undefined;
    for (const root of this.roots) {
      const relative = relativeInside(root.path, absolute);
      if (relative === undefined || (found && found.relative.length <= relative.length)) continue;
      const display = this.roots.length > 1 ? path.posix.join(root.name, relative) : relative || ".";
      found = { absolute, display, root, relative };
    }
    return found;
  }

  /** How an absolute path is shown in an answer. */
  display(absolute: string): string {
    return (this.locate(absolute) ?? this.locate(realPath(absolute)))?.display ?? toPosix(absolute);
  }

  /** The absolute form of a path as answers show it. No rule is checked. */
  absolute(given: string): string {
    const [first, ...rest] = given.split(/[\\/]/);
    const root = this.roots.length > 1 ? this.roots.find(({ name }) => name === first) : undefined;
    return asNamedOnDisk(
      root ? path.resolve(root.path, ...rest) : path.resolve(this.root, given.replaceAll("\\", "/")),
    );
  }

  /** A path in `.codebuddy/`, to read. */
  ownFile(relative: string, root = this.root): string {
    return path.join(root, ".codebuddy", relative);
  }

  /** A path in `.codebuddy/`, to write. The folder is made, with a `.gitignore` that keeps `git status` clean. */
  ownFileForWriting(relative: string, root = this.root): string {
    const file = this.ownFile(relative, root);
    for (const target of [file, this.ownFile(".gitignore", root)]) {
      if (relativeInside(this.ownFile("", root), realPath(target)) === undefined) {
        throw new DeniedError(`${this.display(target)} is a link that leads out of .codebuddy. Remove the link.`);
      }
    }
    mkdirSync(path.dirname(file), { recursive: true });
    if (!existsSync(this.ownFile(".gitignore", root))) {
      writeFileSync(this.ownFile(".gitignore", root), "/logs/\n/tasks.json\n/standups.jsonl\n*.lock\n/.gitignore\n");
    }
    return file;
  }
}
