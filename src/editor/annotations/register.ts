import * as vscode from "vscode";
import { messageOf } from "../../base/errors";
import { pathsIn } from "../../index/process/references";
import { annotationBody, annotationsFile } from "../../services/knowledge/annotations";
import { authorOf } from "../../services/knowledge/annotations-author";
import type { EditorApp } from "../app";
import { registerCommand } from "../host/commands";
import { withoutLinks } from "../host/dialogs";
import { mayAskUnprompted, referenceFor } from "../insight/saved-file";
import { Threads, type AnnotationComment } from "./threads";

function askForBody(symbol: string, value = "", failure?: string): Thenable<string | undefined> {
  const problemIn = (text: string): string | undefined =>
    text && annotationBody.safeParse(text).error?.issues[0]?.message;
  return vscode.window.showInputBox({
    title: `Annotate ${symbol.replace(/:$/, "")}`,
    prompt: withoutLinks(problemIn(value) || failure || "What should the next reader, person or agent, know?"),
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
  // The editor empties a box whatever becomes of its text, so a note that cannot be saved is offered again.
  const annotate = async (symbol: string, body: string | undefined): Promise<void> => {
    while (body !== undefined) {
      try {
        const { result: anchor } = await index.call("anchor", { symbol }, { paths: pathsIn(symbol), signal });
        return void (await annotations.add(anchor, body, await authorOf("editor", workspace.root)));
      } catch (error) {
        body = await askForBody(symbol, body, `It was not saved: ${messageOf(error)}`);
      }
    }
  };
  const watcher = vscode.workspace.createFileSystemWatcher(`**/.codebuddy/${annotationsFile}`);

  subscriptions.push(
    { dispose: () => ending.abort() },
    threads,
    watcher,
    ...[watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete].map((listen) => listen(refresh)),
    annotations.onChange(refresh),
    // Symbols move with any change to the code. These are the moments at which a thread can come into sight.
    // A document that changes and stays clean has been read again, as after the agent's edit or a checkout.
    vscode.workspace.onDidChangeTextDocument(
      ({ document }) => document.uri.scheme === "file" && !document.isDirty && refresh(),
    ),
    vscode.workspace.onDidSaveTextDocument(refresh),
    vscode.window.onDidChangeVisibleTextEditors(refresh),
    registerCommand("annotateSymbol", async (argument) => {
      const symbol = await referenceFor(core, argument, signal);
      await annotate(symbol, await askForBody(symbol));
    }),
    registerCommand("replyToAnnotation", async (reply) => {
      const { thread, text } = reply as vscode.CommentReply;
      await annotate(threads.referenceOf(thread) ?? "", text);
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
