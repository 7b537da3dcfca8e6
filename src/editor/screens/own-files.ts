import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import * as vscode from "vscode";
import { workspaceFiles as mcpFiles } from "../../pipeline/mcp/config";
import type { Workspace } from "../../workspace/workspace";
import { uriOf } from "../host/uris";

type OwnFile = "permissions" | "ignore" | "audit" | "mcp";

function fileAndTemplate(workspace: Workspace, which: OwnFile): [file: string, template: string] {
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  switch (which) {
    case "permissions":
      return [workspace.ownFileForWriting("permissions.json"), json({ commandDenyPatterns: [], toolBlocklist: [] })];
    case "ignore":
      return [
        path.join(workspace.root, ".codebuddyignore"),
        "# What the agent must not read, search or change, in the syntax of .gitignore.\n",
      ];
    case "audit":
      return [workspace.ownFileForWriting("logs/audit.jsonl"), ""];
    case "mcp":
      return [path.join(workspace.root, ".vscode", "mcp.json"), json({ servers: {} })];
  }
}

/** Each folder may name servers, in either of two files. */
function mcpFilesIn({ roots }: Workspace): string[] {
  return roots.flatMap((root) => mcpFiles.map((file) => path.join(root.path, file))).filter((file) => existsSync(file));
}

export async function openOwnFile(workspace: Workspace, which: OwnFile): Promise<void> {
  const [usual, template] = fileAndTemplate(workspace, which);
  const found = (which === "mcp" ? mcpFilesIn(workspace) : []).map((file) => ({
    label: workspace.display(file),
    file,
  }));
  const file =
    found.length > 1
      ? (await vscode.window.showQuickPick(found, { title: "MCP servers" }))?.file
      : (found[0]?.file ?? usual);
  if (!file) return;
  if (!existsSync(file)) {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, template, { flag: "wx" });
  }
  await vscode.window.showTextDocument(uriOf(file));
}
