import * as vscode from "vscode";
import type { Core } from "../../app/core";
import { ToolError } from "../../base/errors";
import { tryGit } from "../../services/git/run";
import { realPath } from "../../workspace/paths";
import type { Chat } from "../chat/chat";
import { codeEditor } from "../host/selection";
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

/** The repository at `wanted`, or else the first that has changes, with its folder in the workspace. */
async function findChangedRepository(
  { workspace }: Core,
  wanted?: vscode.Uri,
): Promise<{ repository: Repository; folder: string }> {
  const git = await vscode.extensions.getExtension("vscode.git")?.activate();
  const nested = wanted && workspace.locate(realPath(wanted.fsPath))?.absolute;
  // The folder that the user works in comes first.
  const active = codeEditor()?.document.uri.fsPath;
  const inUse = active && workspace.locate(realPath(active))?.root.path;
  let problem = "No folder of the workspace is in a git repository that the editor has open.";
  for (const folder of new Set([inUse, ...workspace.roots.map(({ path }) => path), nested])) {
    if (!folder || !git?.enabled) continue;
    const repository: Repository | null = git.getAPI(1).getRepository(uriOf(folder));
    if (!repository || (wanted && wanted.path !== repository.rootUri.path)) continue;
    if ((await tryGit(folder, ["status", "--porcelain"])) !== "") return { repository, folder };
    problem = "There are no changes to describe.";
  }
  throw new ToolError(problem);
}

/** Runs a turn out of sight and puts its answer in the source control box. `from` is the box's own repository. */
export async function generateCommitMessage(chat: Chat, from: unknown): Promise<void> {
  const { core, conversations } = chat;
  const { repository, folder } = await findChangedRepository(core, (from as Partial<Repository> | undefined)?.rootUri);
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
