import * as vscode from "vscode";
import type { Core } from "../../app/core";
import { ToolError } from "../../base/errors";
import { tryGit } from "../../services/git/run";
import { realPath } from "../../workspace/paths";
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

/** The repository at `wanted`, or else the first, with its folder in the workspace. */
async function findRepository(
  { workspace }: Core,
  wanted?: vscode.Uri,
): Promise<{ repository: Repository; folder: string }> {
  const git = await vscode.extensions.getExtension("vscode.git")?.activate();
  const nested = wanted && workspace.locate(realPath(wanted.fsPath))?.absolute;
  for (const folder of [...workspace.roots.map(({ path }) => path), ...(nested ? [nested] : [])]) {
    const repository: Repository | null | undefined = git?.enabled
      ? git.getAPI(1).getRepository(uriOf(folder))
      : undefined;
    if (repository && (!wanted || wanted.path === repository.rootUri.path)) return { repository, folder };
  }
  throw new ToolError("No folder of the workspace is in a git repository that the editor has open.");
}

/** Runs a turn out of sight and puts its answer in the source control box. `from` is the box's own repository. */
export async function generateCommitMessage(chat: Chat, from: unknown): Promise<void> {
  const { core, conversations } = chat;
  const { repository, folder } = await findRepository(core, (from as Partial<Repository> | undefined)?.rootUri);
  if ((await tryGit(folder, ["status", "--porcelain"])) === "")
    throw new ToolError("There are no changes to describe.");
  await chat.requireModel();

  const staged = await tryGit(folder, ["diff", "--cached", "--name-only"]);
  const recent = await readWithTool(core, "git_read", { operation: "log", args: { limit: 8, path: folder } }).catch(
    () => "None yet.",
  );
  const attachments = [
    {
      label: staged ? "Staged changes" : "Changes",
      text: capped(await gitDiff(core, staged ? "staged" : "all", folder)),
    },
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
  await (await conversations.store()).delete(conversation.id);
  await conversations.close(conversation.id);
}
