import { existsSync, statSync } from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import { lazy } from "../../base/async";
import { ToolError } from "../../base/errors";
import { codeEditor } from "../host/selection";
import { uriOf } from "../host/uris";
import type { Chat } from "./chat";

/** Opens a place that a message names. A bare file name is looked for, as models often leave the folders out. */
export async function openPlace(chat: Chat, place: { path: string; line?: number; endLine?: number }): Promise<void> {
  const file = await locate(chat, place.path);
  if (!file) return;
  if (statSync(file).isDirectory()) return vscode.commands.executeCommand("revealInExplorer", uriOf(file));
  const first = Math.max(0, (place.line ?? 1) - 1);
  const lines =
    place.endLine && place.endLine > first + 1
      ? new vscode.Range(first, 0, place.endLine, 0)
      : new vscode.Range(first, 0, first, 0);
  await vscode.commands.executeCommand("vscode.open", uriOf(file), {
    selection: place.line ? lines : undefined,
  });
}

export async function findFiles(chat: Chat, choices: string[][]): Promise<number[]> {
  const { exact, endingWith } = await fileFinder(chat);
  const positions = choices.map((paths) => paths.findIndex(exact));
  for (const [at, paths] of choices.entries())
    if (positions[at]! < 0)
      positions[at] = (await Promise.all(paths.map(endingWith))).findIndex(({ length }) => length);
  return positions;
}

async function locate(chat: Chat, given: string): Promise<string | undefined> {
  const { exact, endingWith } = await fileFinder(chat);
  const file = exact(given);
  if (file) return file;
  const matches = await endingWith(given);
  if (matches.length === 0) throw new ToolError(`There is no ${given} in the workspace.`);
  const chosen =
    matches.length === 1 ? matches[0] : await vscode.window.showQuickPick(matches, { title: `Which ${given}?` });
  return chosen && chat.core.workspace.absolute(chosen);
}

interface FileFinder {
  exact(given: string): string | undefined;
  endingWith(given: string): Promise<string[]>;
}

async function fileFinder(chat: Chat): Promise<FileFinder> {
  const { workspace } = chat.core;
  const { worktree } = (await chat.conversations.current()).state;
  const byName = lazy(async () => Map.groupBy(await chat.mentions.files(), (file) => path.posix.basename(file)));
  return {
    exact: (given) =>
      [...(worktree ? [path.resolve(worktree, given)] : []), workspace.absolute(given)]
        // Looking at a path from a model's text is not harmless everywhere: on Windows it may name a network share.
        .filter((file) => workspace.locate(file) ?? (worktree && file.startsWith(worktree + path.sep)))
        .find(existsSync),
    async endingWith(given) {
      const end = `/${given.replaceAll("\\", "/")}`;
      return (await byName()).get(path.posix.basename(end))?.filter((file) => file.endsWith(end)) ?? [];
    },
  };
}

export async function insertAtCursor(code: string): Promise<void> {
  const editor = codeEditor();
  if (!editor) throw new ToolError("Open a file and put the cursor where the code should go.");
  await editor.insertSnippet(new vscode.SnippetString().appendText(code));
}
