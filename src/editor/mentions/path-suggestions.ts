import path from "node:path";
import fuzzysort from "fuzzysort";
import type { Suggestion } from "../../protocol/chat";
import { mentionOf } from "../../protocol/mentions";
import type { Workspace } from "../../workspace/workspace";
import { textTabs } from "../host/tabs";

const limit = 10;

/** Files and folders that match; with no query, the files that are open. */
export function suggestPaths(workspace: Workspace, files: string[], query: string): Suggestion[] {
  const found = query
    ? fuzzysort
        .go(query.replaceAll("\\", "/"), [...files, ...foldersOf(files)], { limit, threshold: 0.2 })
        .map(({ target }) => target)
    : [...new Set(openFiles(workspace))].filter((file) => files.includes(file)).slice(0, limit);
  return found.map((file) => ({
    insert: mentionOf(file),
    label: path.posix.basename(file),
    detail: path.posix.dirname(file).replace(/^\.$/, ""),
    icon: file.endsWith("/") ? "folder" : "file",
  }));
}

function foldersOf(files: string[]): Set<string> {
  const folders = new Set<string>();
  for (const file of files) {
    for (
      let end = file.lastIndexOf("/");
      end > 0 && !folders.has(file.slice(0, end + 1));
      end = file.lastIndexOf("/", end - 1)
    ) {
      folders.add(file.slice(0, end + 1));
    }
  }
  return folders;
}

function openFiles(workspace: Workspace): string[] {
  return textTabs()
    .toSorted((a, b) => Number(b.tab.isActive) - Number(a.tab.isActive))
    .map(({ uri }) => workspace.display(uri.fsPath));
}
