import { statSync } from "node:fs";
import * as vscode from "vscode";
import type { Conversation } from "../../agent/chat";
import { stampOfFile } from "../../base/file-stamp";
import { reviewBranchRequest } from "../actions/prompts";
import { targetIn } from "../actions/code-target";
import type { Chat } from "../chat/chat";
import { uriOf } from "../host/uris";
import { findingsIn, type Finding } from "./findings";

const mostFindings = 100;

/** Review Branch: an ordinary turn, whose findings become comment threads on their lines. */
export class ReviewThreads implements vscode.Disposable {
  private readonly controller = vscode.comments.createCommentController("codebuddy-review", "CodeBuddy review");
  private readonly shown = new Map<number, { thread: vscode.CommentThread; finding: Finding }>();
  private lastId = 0;

  constructor(private readonly chat: Chat) {}

  review(): Promise<void> {
    return this.chat.ask(reviewBranchRequest, (end, conversation) => {
      if (end === "done") this.show(lastAnswerOf(conversation));
    });
  }

  async fix(id: number): Promise<void> {
    const { thread, finding } = this.shown.get(id) ?? {};
    if (!thread || !finding) return;
    // The thread has moved with the edits since the review.
    const document = await vscode.workspace.openTextDocument(thread.uri);
    const { mention } = targetIn(this.chat.core, document, thread.range && document.validateRange(thread.range));
    const text = `Fix this finding of the review in ${mention}, then check that it is gone. If it is mistaken, say why and change nothing.`;
    const before = stampOfFile(finding.file);
    await this.chat.ask({ text, attachments: [{ label: "Finding", text: finding.text }] }, (end) => {
      if (end !== "done" || stampOfFile(finding.file) === before || !this.shown.has(id)) return;
      thread.state = vscode.CommentThreadState.Resolved;
      thread.collapsibleState = vscode.CommentThreadCollapsibleState.Collapsed;
    });
  }

  dismiss(id: number): void {
    this.shown.get(id)?.thread.dispose();
    this.shown.delete(id);
  }

  dispose(): void {
    this.controller.dispose();
  }

  /** A new review takes the place of the last. */
  private show(answer: string): void {
    for (const id of this.shown.keys()) this.dismiss(id);
    for (const finding of findingsIn(answer, (path) => this.locate(path)).slice(0, mostFindings)) {
      const id = ++this.lastId;
      const range = new vscode.Range(finding.line - 1, 0, finding.endLine - 1, 10_000);
      const thread = this.controller.createCommentThread(uriOf(finding.file), range, [commentOf(finding, id)]);
      Object.assign(thread, {
        label: finding.severity ? `Review finding: ${finding.severity}` : "Review finding",
        canReply: false,
        state: vscode.CommentThreadState.Unresolved,
        collapsibleState: vscode.CommentThreadCollapsibleState.Expanded,
      });
      this.shown.set(id, { thread, finding });
    }
  }

  private locate(path: string): string | undefined {
    try {
      const { absolute } = this.chat.core.workspace.resolve(path, "read");
      return statSync(absolute).isFile() ? absolute : undefined;
    } catch {
      return undefined;
    }
  }
}

function lastAnswerOf({ items }: Conversation): string {
  const answer = items.findLast((item) => item.kind === "assistant" && !item.parentId && item.text.trim());
  return answer?.kind === "assistant" ? answer.text : "";
}

function commentOf({ text }: Finding, id: number): vscode.Comment {
  // The text is a model's, and an image in it would be fetched unasked. A link to `path:line` leads nowhere here.
  const inert = text.replace(/\[([^\][]*:\d[^\][]*)\]\([^()\s]*\)/g, "$1").replaceAll("![", "!\u200b[");
  const link = (title: string, command: string): string => `[${title}](command:${command}?%5B${id}%5D)`;
  const enabledCommands = ["codebuddy.fixFinding", "codebuddy.dismissFinding"] as const;
  const actions = `${link("Fix this", enabledCommands[0])} · ${link("Dismiss", enabledCommands[1])}`;
  const body = Object.assign(new vscode.MarkdownString(`${inert}\n\n${actions}`), { isTrusted: { enabledCommands } });
  return { body, author: { name: "CodeBuddy" }, mode: vscode.CommentMode.Preview };
}
