import * as vscode from "vscode";
import { annotationBody, annotationsFile } from "../../knowledge/annotations";
import { authorOf } from "../../knowledge/annotations-author";
import type { EditorApp } from "../app";
import { registerCommand } from "../host/commands";
import { mayAskUnprompted, referenceFor } from "../insight/saved-file";
import { Threads, type AnnotationComment } from "./threads";

function askForBody(symbol: string, value = ""): Thenable<string | undefined> {
  const problemIn = (text: string): string | undefined =>
    text && annotationBody.safeParse(text).error?.issues[0]?.message;
  return vscode.window.showInputBox({
    title: `Annotate ${symbol.replace(/:$/, "")}`,
    prompt: problemIn(value) || "What should the next reader, person or agent, know?",
    value,
    ignoreFocusOut: true,
    validateInput: problemIn,
  });
}

export function register({ core, subscriptions }: EditorApp): void {
  const { annotations, index, workspace } = core;
  const ending = new AbortController();
  const { signal } = ending;
  const threads = new Threads(core, signal);
  const refresh = (): void => void (mayAskUnprompted(core) && threads.refresh());
  const annotate = async (symbol: string, body: string): Promise<void> => {
    const { result: anchor } = await index.call("anchor", { symbol }, { signal });
    await annotations.add(anchor, body, await authorOf("editor", workspace.root));
  };
  const watcher = vscode.workspace.createFileSystemWatcher(`**/.codebuddy/${annotationsFile}`);

  subscriptions.push(
    { dispose: () => ending.abort() },
    threads,
    watcher,
    ...[watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete].map((listen) => listen(refresh)),
    annotations.onChange(refresh),
    // Symbols move with any change to the code. These are the moments at which a thread can come into sight.
    vscode.workspace.onDidSaveTextDocument(refresh),
    vscode.window.onDidChangeVisibleTextEditors(refresh),
    registerCommand("annotateSymbol", async (argument) => {
      const symbol = await referenceFor(core, argument, signal);
      const body = await askForBody(symbol);
      if (body !== undefined) await annotate(symbol, body);
    }),
    registerCommand("replyToAnnotation", async (reply) => {
      const { thread, text } = reply as vscode.CommentReply;
      const symbol = threads.referenceOf(thread) ?? "";
      // The editor empties the reply box whatever becomes of its text, so one that is too long is offered to shorten.
      const body = annotationBody.safeParse(text).success ? text : await askForBody(symbol, text);
      if (body !== undefined) await annotate(symbol, body);
    }),
    registerCommand("deleteAnnotation", async (comment) => {
      const { id, body } = comment as AnnotationComment;
      const options = { modal: true, detail: String(body) };
      if (await vscode.window.showWarningMessage("Delete this annotation?", options, "Delete"))
        await annotations.remove(id);
    }),
  );
  refresh();
}
