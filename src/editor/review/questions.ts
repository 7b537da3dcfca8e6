import * as vscode from "vscode";
import { ToolError } from "../../base/errors";
import { some } from "../../base/words";

/* These follow the user's own click, so a dialog takes nobody by surprise. The first button, which Enter presses, loses nothing. */

export async function confirmUncertain(subjects: string[]): Promise<boolean> {
  const question = "These changed while a command ran, but another program may have changed them. Restore them too?";
  const detail = some(subjects, 15, "\n");
  const answer = await vscode.window.showWarningMessage(
    question,
    { modal: true, detail },
    "Leave Them",
    "Restore Them Too",
  );
  if (!answer) throw new ToolError("Nothing was restored.");
  return answer === "Restore Them Too";
}

export async function confirmDiscard(unmerged: string[]): Promise<boolean> {
  const question = "This conversation's worktree has work that was not brought back. Deleting it cannot be undone.";
  const detail = some(unmerged, 15, "\n");
  return (
    (await vscode.window.showWarningMessage(question, { modal: true, detail }, "Keep It", "Delete the Work")) ===
    "Delete the Work"
  );
}
