import path from "node:path";
import * as vscode from "vscode";
import { tryGit } from "../../services/git/run";
import { uriOf } from "../host/uris";

function watch(pattern: vscode.GlobPattern, listener: (uri: vscode.Uri) => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  for (const listen of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) listen(listener);
  return watcher;
}

/** A file of the project was written, made or deleted. */
export function onDidChangeFile(listener: (uri: vscode.Uri) => void): vscode.Disposable {
  return watch("**/*", (uri) => {
    const inFolder = vscode.workspace.asRelativePath(uri, false);
    if (!/(^|\/)(\.git|\.codebuddy|node_modules|__pycache__|\.pytest_cache)(\/|$)/.test(inFolder)) listener(uri);
  });
}

/** A commit, a checkout or a reset has moved HEAD. Git's folder may lie outside the workspace, as a worktree's does. */
export function onDidMoveHead(root: string, listener: () => void): vscode.Disposable {
  const watchers = tryGit(root, ["rev-parse", "--absolute-git-dir"]).then((output) => {
    const folder = output?.trim();
    const places = folder ? [folder, path.join(folder, "logs")] : [];
    return vscode.Disposable.from(
      ...places.map((place) => watch(new vscode.RelativePattern(uriOf(place), "{HEAD,COMMIT_EDITMSG}"), listener)),
    );
  });
  return { dispose: async () => (await watchers).dispose() };
}
