import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import * as vscode from "vscode";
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
    case "mcp": {
      const shared = path.join(workspace.root, ".mcp.json");
      return [existsSync(shared) ? shared : path.join(workspace.root, ".vscode", "mcp.json"), json({ servers: {} })];
    }
  }
}

export async function openOwnFile(workspace: Workspace, which: OwnFile): Promise<void> {
  const [file, template] = fileAndTemplate(workspace, which);
  if (!existsSync(file)) {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, template, { flag: "wx" });
  }
  await vscode.window.showTextDocument(uriOf(file));
}
