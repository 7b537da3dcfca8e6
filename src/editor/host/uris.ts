import * as vscode from "vscode";
import { realPath, relativeInside } from "../../workspace/paths";

/** The core names files by their real paths, while the editor keeps the path by which a folder was opened. */
export function fileOf(uri: vscode.Uri): string {
  return uri.scheme === "file" ? realPath(uri.fsPath) : uri.toString();
}

/** The other way. With `Uri.file`, a folder that was opened through a link would get a second, unrelated tab. */
export function uriOf(file: string): vscode.Uri {
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const relative = relativeInside(fileOf(uri), file);
    if (relative !== undefined) return vscode.Uri.joinPath(uri, relative);
  }
  return vscode.Uri.file(file);
}
