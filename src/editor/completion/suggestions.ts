import * as vscode from "vscode";
import { Completer, type Typing } from "../../agent/completion/completer";
import { completionModelSetting } from "../../agent/completion/settings";
import type { Core } from "../../app/core";
import { withoutLinks } from "../host/dialogs";
import { signalOf } from "../insight/saved-file";

const chooseModel = "codebuddy.chooseCompletionModel";

function typingAt(document: vscode.TextDocument, position: vscode.Position): Typing {
  const [text, offset] = [document.getText(), document.offsetAt(position)];
  const plain = (part: string): string => part.replaceAll("\r\n", "\n");
  return { file: document.uri.fsPath, before: plain(text.slice(0, offset)), after: plain(text.slice(offset)) };
}

/** Shows the completer's suggestions as ghost text, and its state in the status bar. */
export function showSuggestions(core: Core): vscode.Disposable {
  const completer = new Completer(core);
  const status = vscode.window.createStatusBarItem("codebuddy.completion", vscode.StatusBarAlignment.Right);
  Object.assign(status, { name: "CodeBuddy Completion", command: chooseModel });
  const told = new Set<string>();
  const showState = (problem?: string): void => {
    status.text = `$(${problem ? "warning" : "sparkle"}) Completion`;
    status.tooltip = problem ?? `CodeBuddy completes code with ${core.host.settings.get(completionModelSetting)}`;
    status.show();
    if (!problem || told.has(problem)) return;
    told.add(problem);
    void vscode.window
      .showWarningMessage(withoutLinks(`Completion is paused. ${problem}`), "Choose Model")
      .then((choice) => choice && vscode.commands.executeCommand(chooseModel));
  };
  const prepare = (editor?: vscode.TextEditor): void => {
    if (editor?.document.uri.scheme === "file")
      void completer.prepare(typingAt(editor.document, editor.selection.active));
  };
  const provider: vscode.InlineCompletionItemProvider = {
    async provideInlineCompletionItems(document, position, { selectedCompletionInfo: listed }, token) {
      const typing = typingAt(document, position);
      const suggestion = await completer.suggest(typing, signalOf(token));
      if (!suggestion) return [];
      // While the list of names is open, the editor shows only a suggestion that replaces the same word as that list.
      const range = new vscode.Range(listed?.range.start ?? position, position);
      return [new vscode.InlineCompletionItem(document.getText(range) + suggestion, range)];
    },
  };
  showState();
  prepare(vscode.window.activeTextEditor);
  return vscode.Disposable.from(
    completer,
    status,
    completer.onProblem(showState),
    core.host.settings.onDidChange(() => showState()),
    vscode.window.onDidChangeActiveTextEditor(prepare),
    vscode.languages.registerInlineCompletionItemProvider({ scheme: "file" }, provider),
  );
}
