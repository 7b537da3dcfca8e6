import * as vscode from "vscode";
import type { Core } from "../../app/core";
import { count } from "../../base/words";
import { withoutLinks } from "../host/dialogs";
import type { Chat } from "./chat";

/** Says what the agent is doing outside the chat: in the status bar, on the view's icon, and when it needs an answer. */
export function drawAttention(chat: Chat): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("codebuddy.status", vscode.StatusBarAlignment.Right, 100);
  item.name = "CodeBuddy";
  item.command = "codebuddy.openChat";
  let told = new Set<string>();

  const update = (): void => {
    const { summaries, shownId } = chat.conversations;
    const waiting = summaries.filter(({ activity }) => activity === "waiting");
    const running = summaries.some(({ activity }) => activity === "running");
    const unseen = waiting.filter(({ id }) => id !== shownId || !chat.view.visible);
    const state = waiting.length ? "needs your answer" : running ? "is working" : "is ready";
    item.text = `$(${waiting.length ? "bell-dot" : running ? "loading~spin" : "comment-discussion"}) CodeBuddy`;
    item.tooltip = `CodeBuddy ${state}`;
    item.accessibilityInformation = { label: `CodeBuddy ${state}`, role: "button" };
    item.backgroundColor = unseen.length ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    chat.view.setBadge({ value: unseen.length, tooltip: `${count(unseen.length, "conversation")} waiting` });
    for (const { id, title } of unseen) if (!told.has(id)) void announce(chat, id, title);
    told = new Set(waiting.map(({ id }) => id));
  };

  update();
  item.show();
  return vscode.Disposable.from(item, chat.conversations.onDidChange(update), chat.view.onDidChangeVisibility(update));
}

/** In this mode nothing asks, so it is shown for as long as it is on, also while the chat is hidden. */
export function warnOfFullMode({ gate }: Core): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("codebuddy.fullMode", vscode.StatusBarAlignment.Right, 99.9);
  item.name = "CodeBuddy Approval Mode";
  item.text = "$(zap) Full mode";
  item.tooltip = "CodeBuddy edits and runs commands without asking, and without a sandbox. Click to change that.";
  item.command = "codebuddy.showPermissions";
  item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
  const update = (): void =>
    gate.state.mode === "full" && gate.state.profile !== "restricted" ? item.show() : item.hide();
  update();
  return vscode.Disposable.from(item, gate.onDidChange(update));
}

async function announce(chat: Chat, id: string, title: string): Promise<void> {
  if (!(await vscode.window.showInformationMessage(withoutLinks(`CodeBuddy needs your answer in “${title}”.`), "Show")))
    return;
  await chat.conversations.show(id);
  await chat.view.reveal("chat", { focus: true });
}
