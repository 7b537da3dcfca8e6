import * as vscode from "vscode";
import { mentionOf } from "../../protocol/mentions";
import type { EditorApp } from "../app";
import type { Chat } from "../chat/chat";
import { registerCommand } from "../host/commands";
import { codeEditor } from "../host/selection";
import { activeTarget, targetIn } from "./code-target";
import { generateCommitMessage } from "./commit-message";
import { codePrompts, diagramRequest, fixPrompt, inlineEditPrompt } from "./prompts";

/** The palette's and the editor menu's actions. Each is an ordinary turn. */
export function register(app: EditorApp, chat: Chat): void {
  app.subscriptions.push(
    ...Object.entries(codePrompts).map(([id, prompt]) =>
      registerCommand(id, async () => app.ask({ text: prompt((await activeTarget(app.core)).mention) })),
    ),
    registerCommand("drawDiagram", async () =>
      app.ask(diagramRequest(codeEditor() && (await activeTarget(app.core)).mention)),
    ),
    registerCommand("fix", (uri, diagnostic) => fix(app, uri, diagnostic)),
    registerCommand("inlineEdit", () => inlineEdit(app)),
    registerCommand("generateCommitMessage", (from) => generateCommitMessage(chat, from)),
    registerCommand("addToChat", () => addCodeToChat(chat)),
    registerCommand("addFilesToChat", (clicked, selected) =>
      addFilesToChat(chat, Array.isArray(selected) ? selected : [clicked]),
    ),
    vscode.languages.registerCodeActionsProvider(
      { scheme: "file" },
      { provideCodeActions: quickFixes },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}

function quickFixes(
  { uri }: vscode.TextDocument,
  _range: vscode.Range,
  { diagnostics }: vscode.CodeActionContext,
): vscode.CodeAction[] {
  const [worst] = diagnostics.toSorted((a, b) => a.severity - b.severity);
  if (!worst) return [];
  const action = new vscode.CodeAction("Fix with CodeBuddy", vscode.CodeActionKind.QuickFix);
  action.diagnostics = [worst];
  action.command = { command: "codebuddy.fix", title: action.title, arguments: [uri, worst] };
  return [action];
}

async function fix(app: EditorApp, uri: unknown, given: unknown): Promise<void> {
  const chosen =
    (given as Partial<vscode.Diagnostic> | undefined)?.range && uri instanceof vscode.Uri
      ? { uri, diagnostic: given as vscode.Diagnostic }
      : undefined;
  const { document, range, mention } = chosen
    ? targetIn(app.core, await vscode.workspace.openTextDocument(chosen.uri), chosen.diagnostic.range)
    : await activeTarget(app.core);
  const diagnostics = chosen
    ? [chosen.diagnostic]
    : vscode.languages
        .getDiagnostics(document.uri)
        .filter((found) => found.severity <= vscode.DiagnosticSeverity.Warning && found.range.intersection(range));
  const problems = diagnostics
    .slice(0, 20)
    .map(({ range: { start }, message }) => `line ${start.line + 1}: ${message}`);
  await app.ask({ text: fixPrompt(mention, problems) });
}

async function inlineEdit(app: EditorApp): Promise<void> {
  const { mention } = await activeTarget(app.core);
  const instruction = await vscode.window.showInputBox({
    title: `Edit ${mention.slice(1)}`,
    placeHolder: "What should change?",
  });
  if (instruction?.trim()) await app.ask({ text: inlineEditPrompt(mention, instruction.trim()) });
}

async function addCodeToChat({ core, view }: Chat): Promise<void> {
  const editor = codeEditor();
  await view.compose(
    editor && targetIn(core, editor.document, editor.selection.isEmpty ? undefined : editor.selection).mention,
  );
}

async function addFilesToChat({ core, view }: Chat, resources: unknown[]): Promise<void> {
  const files = resources.filter((resource) => resource instanceof vscode.Uri);
  await view.compose(files.map(({ fsPath }) => mentionOf(core.workspace.display(fsPath))).join(" "));
}
