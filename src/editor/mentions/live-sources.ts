import * as vscode from "vscode";
import type { Core } from "../../app/core";
import { DeniedError, messageOf, ToolError } from "../../base/errors";
import { count } from "../../base/words";
import { codeEditor, lineSpan } from "../host/selection";
import { readWithTool } from "../host/tool-calls";

const maxProblems = 100;

/** The name of a document whose text may go to a model. */
export function shareableName({ workspace }: Core, { uri }: vscode.TextDocument): string {
  if (uri.scheme === "untitled") return "an unsaved file";
  const verdict = workspace.judge(uri.fsPath, "read");
  if (verdict.kind === "allowed") return verdict.path.display;
  const why =
    verdict.kind === "outside" ? "is outside the workspace" : "may hold secrets or is named in .codebuddyignore";
  throw new DeniedError(`${workspace.display(uri.fsPath)} ${why}, so it is not sent. Paste what you want to share.`);
}

export function selection(core: Core): string {
  const editor = codeEditor();
  if (!editor || editor.selection.isEmpty)
    throw new ToolError("Nothing is selected. Select some text, or take out @selection.");
  const { line, endLine } = lineSpan(editor.selection);
  return `Selected in ${shareableName(core, editor.document)}, lines ${line}-${endLine}:\n${editor.document.getText(editor.selection)}`;
}

export function problems({ workspace }: Core): string {
  const found = vscode.languages
    .getDiagnostics()
    .filter(
      ([uri, list]) =>
        list.length > 0 && uri.scheme === "file" && workspace.judge(uri.fsPath, "read").kind === "allowed",
    )
    .flatMap(([uri, list]) => list.map((diagnostic) => ({ file: workspace.display(uri.fsPath), diagnostic })))
    .filter(({ diagnostic }) => diagnostic.severity <= vscode.DiagnosticSeverity.Warning)
    .sort((a, b) => a.diagnostic.severity - b.diagnostic.severity);
  const lines = found.slice(0, maxProblems).map(({ file, diagnostic: { range, severity, message } }) => {
    const level = severity === vscode.DiagnosticSeverity.Error ? "error" : "warning";
    return `${file}:${range.start.line + 1}:${range.start.character + 1} ${level}: ${message}`;
  });
  if (found.length > maxProblems) lines.push(`[Cut: ${count(found.length - maxProblems, "more problem")}.]`);
  return lines.join("\n") || "The editor shows no errors or warnings.";
}

/** The state of the files, and their difference from the last commit: all of it, or what is staged. */
export async function gitDiff(core: Core, which: "all" | "staged", path: string): Promise<string> {
  const read = (operation: string, args = {}): Promise<string> =>
    readWithTool(core, "git_read", { operation, args: { ...args, path } });
  const status = await read("status");
  // A repository with no commit yet has no HEAD.
  const diff = await read("diff", which === "all" ? { ref: "HEAD" } : { staged: true }).catch(() =>
    read("diff", { staged: true }),
  );
  return `${status}\n\n${diff}`;
}

/** Of every folder of the workspace. Among several, one without a repository only says so. */
export async function uncommittedChanges(core: Core): Promise<string> {
  const { root, roots } = core.workspace;
  if (roots.length === 1) return gitDiff(core, "all", root);
  const parts = roots.map(
    async ({ name, path }) => `In ${name}:\n${await gitDiff(core, "all", path).catch(messageOf)}`,
  );
  return (await Promise.all(parts)).join("\n\n");
}
