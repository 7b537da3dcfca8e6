import { statSync } from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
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

async function locate(chat: Chat, given: string): Promise<string | undefined> {
  const { workspace } = chat.core;
  const { worktree } = (await chat.conversations.current()).state;
  const candidates = [...(worktree ? [path.resolve(worktree, given)] : []), workspace.absolute(given)];
  // Looking at a path from a model's text is not harmless everywhere: on Windows it may name a network share.
  const inside = candidates.filter(
    (file) => workspace.locate(file) ?? (worktree && file.startsWith(worktree + path.sep)),
  );
  const exact = inside.find((file) => statSync(file, { throwIfNoEntry: false }));
  if (exact) return exact;
  const matches = (await chat.mentions.files()).filter((file) => file.endsWith(`/${given}`));
  if (matches.length === 0) throw new ToolError(`There is no ${given} in the workspace.`);
  const chosen =
    matches.length === 1 ? matches[0] : await vscode.window.showQuickPick(matches, { title: `Which ${given}?` });
  return chosen && workspace.absolute(chosen);
}

export async function insertAtCursor(code: string): Promise<void> {
  const editor = codeEditor();
  if (!editor) throw new ToolError("Open a file and put the cursor where the code should go.");
  await editor.insertSnippet(new vscode.SnippetString().appendText(code));
}
