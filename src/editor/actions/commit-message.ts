import * as vscode from "vscode";
import { ToolError } from "../../base/errors";
import { tryGit } from "../../git/run";
import type { Chat } from "../chat/chat";
import { readWithTool } from "../host/tool-calls";
import { uriOf } from "../host/uris";
import { capped } from "../mentions/excerpts";
import { gitDiff } from "../mentions/live-sources";
import { commitMessagePrompt } from "./prompts";

/** The part of the built-in Git extension's API that is used here. */
interface Repository {
  rootUri: vscode.Uri;
  inputBox: { value: string };
}

async function repositoryOf(root: string): Promise<Repository> {
  const git = await vscode.extensions.getExtension("vscode.git")?.activate();
  const repository: Repository | null | undefined = git?.enabled ? git.getAPI(1).getRepository(uriOf(root)) : undefined;
  if (!repository)
    throw new ToolError("The first workspace folder is not in a git repository that the editor has open.");
  return repository;
}

/** Runs a turn out of sight and puts its answer in the source control box. `from` is the box's own repository. */
export async function generateCommitMessage(chat: Chat, from: unknown): Promise<void> {
  const { core, conversations } = chat;
  const repository = await repositoryOf(core.workspace.root);
  const asked = (from as Partial<Repository> | undefined)?.rootUri;
  if (asked && asked.path !== repository.rootUri.path) {
    throw new ToolError(
      "Commit messages are written for the first workspace folder's repository. For this one, ask in the chat.",
    );
  }
  if ((await tryGit(core.workspace.root, ["status", "--porcelain"])) === "")
    throw new ToolError("There are no changes to describe.");
  await chat.requireModel();

  const staged = await tryGit(core.workspace.root, ["diff", "--cached", "--name-only"]);
  const recent = await readWithTool(core, "git_read", { operation: "log", args: { limit: 8 } }).catch(
    () => "None yet.",
  );
  const attachments = [
    { label: staged ? "Staged changes" : "Changes", text: capped(await gitDiff(core, staged ? "staged" : "all")) },
    { label: "Recent commits", text: recent },
  ];
  const typed = repository.inputBox.value;
  if (typed.trim()) attachments.push({ label: "The user's own draft", text: typed });

  const conversation = await conversations.startHidden();
  const end = await vscode.window.withProgress({ location: vscode.ProgressLocation.SourceControl }, () =>
    conversation.send({ text: commitMessagePrompt, attachments }),
  );
  const answer = conversation.items.findLast((item) => item.kind === "assistant");
  // A failure is explained in the chat. So is the answer, if writing it would replace what the user typed meanwhile.
  if (end !== "done" || !answer?.text.trim() || repository.inputBox.value !== typed) {
    await conversations.show(conversation.id);
    return chat.view.reveal("chat", { focus: false });
  }
  repository.inputBox.value = answer.text.trim().replace(/^```\w*\n([^]*?)\n```$/, "$1");
  await conversations.close(conversation.id);
}
