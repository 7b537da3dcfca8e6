import { existsSync, mkdirSync, rmdirSync } from "node:fs";
import path from "node:path";
import type { Workspace } from "../../workspace/workspace";

/** In each root, and protected whether or not they exist. */
export const protectedNames = [".git", ".codebuddy", ".vscode", ".mcp.json"];

/** Linux can protect only what exists. An empty folder holds each missing name, and git does not list it. */
export function addPlaceholders(workspace: Workspace): void {
  for (const folder of placeholdersIn(workspace)) {
    try {
      if (!existsSync(folder)) mkdirSync(folder);
    } catch {
      // Where we cannot create it, neither can the command.
    }
  }
}

export function removePlaceholders(workspace: Workspace): void {
  for (const folder of placeholdersIn(workspace)) {
    try {
      rmdirSync(folder);
    } catch {
      // It has content, so it is the user's.
    }
  }
}

function placeholdersIn({ roots }: Workspace): string[] {
  if (process.platform !== "linux") return [];
  return roots.flatMap((root) => protectedNames.map((name) => path.join(root.path, name)));
}
