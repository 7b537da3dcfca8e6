import * as vscode from "vscode";
import type { Host } from "../../host/host";

/** A notification turns `[text](command:…)` into a link that runs, and messages quote files and servers. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}

export const notify: Host["notify"] = (level, message) => {
  const text = withoutLinks(message);
  if (level === "error") void vscode.window.showErrorMessage(text);
  else if (level === "warn") void vscode.window.showWarningMessage(text);
  else void vscode.window.showInformationMessage(text);
};

export const progress: Host["progress"] = async (title, work) =>
  vscode.window.withProgress({ title: withoutLinks(title), location: vscode.ProgressLocation.Notification }, (bar) => {
    let shown = 0;
    return work((message, fraction) => {
      const increment = fraction === undefined ? undefined : (fraction - shown) * 100;
      shown = fraction ?? shown;
      bar.report({ message: withoutLinks(message), increment });
    });
  });

/** The dialog opens only on a click: one that opened by itself would take the focus, and a typed Enter would say yes. */
export const confirm: Host["confirm"] = async (question, detail) => {
  if ((await vscode.window.showWarningMessage(withoutLinks(question), "Review…", "Not Now")) !== "Review…")
    return false;
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, "Allow")) === "Allow";
};

export const prompt: Host["prompt"] = async ({ description, default: value, password, options }) =>
  options
    ? vscode.window.showQuickPick(options, { title: description, ignoreFocusOut: true })
    : vscode.window.showInputBox({ prompt: withoutLinks(description), value, password, ignoreFocusOut: true });
