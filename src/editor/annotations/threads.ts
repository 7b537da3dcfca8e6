import * as vscode from "vscode";
import type { Core } from "../../app/core";
import { Queue } from "../../base/async";
import { messageOf } from "../../base/errors";
import { describeAuthor, type Annotation } from "../../services/knowledge/annotations";
import { uriOf } from "../host/uris";

export interface AnnotationComment extends vscode.Comment {
  id: string;
}

/** One comment thread for each annotated symbol. */
export class Threads implements vscode.Disposable {
  private readonly controller = vscode.comments.createCommentController(
    "codebuddy-annotations",
    "CodeBuddy annotations",
  );
  /** By `path:symbol`. */
  private readonly threads = new Map<string, vscode.CommentThread>();
  private readonly queue = new Queue();
  private isQueued = false;
  private problems = "";

  constructor(
    private readonly core: Core,
    private readonly signal: AbortSignal,
  ) {
    this.controller.options = { prompt: "Add an annotation…", placeHolder: "Plain text, up to 2,000 characters" };
  }

  referenceOf(thread: vscode.CommentThread): string | undefined {
    return [...this.threads].find(([, it]) => it === thread)?.[0];
  }

  refresh(): void {
    if (this.isQueued) return;
    this.isQueued = true;
    this.queue
      .run(() => this.update())
      .catch((error: unknown) => this.signal.aborted || this.core.host.log("warn", messageOf(error)));
  }

  dispose(): void {
    this.controller.dispose();
  }

  private async update(): Promise<void> {
    this.isQueued = false;
    const { annotations, problems } = await this.core.annotations.list(this.signal);
    if (problems.length && problems.join() !== this.problems) this.core.host.notify("warn", problems.join(" "));
    this.problems = problems.join();
    const placed = annotations.filter(({ line }) => line !== undefined);
    const bySymbol = Map.groupBy(placed, ({ path, symbol }) => `${path}:${symbol === path ? "" : symbol}`);
    const left = new Set(this.threads.values());
    this.threads.clear();
    for (const [reference, notes] of bySymbol) {
      const [{ path, symbol, line }] = notes as [Required<Annotation>];
      const range = new vscode.Range(line - 1, 0, line - 1, 0);
      const uri = uriOf(this.core.workspace.absolute(path));
      // A thread may hold a reply that is half typed, so it stays with its notes when their symbol is renamed.
      const holdsOne = (comment: vscode.Comment): boolean =>
        notes.some(({ id }) => id === (comment as AnnotationComment).id);
      const thread =
        [...left].find((it) => it.uri.toString() === uri.toString() && it.comments.some(holdsOne)) ??
        this.controller.createCommentThread(uri, range, []);
      left.delete(thread);
      this.threads.set(reference, Object.assign(thread, { range, label: symbol, comments: notes.map(commentOf) }));
    }
    for (const thread of left) thread.dispose();
  }
}

/** A body that is a string is shown as text, not as Markdown. */
function commentOf({ id, body, author, createdAt }: Annotation): AnnotationComment {
  return {
    id,
    body,
    author: { name: describeAuthor(author) },
    label: author.class === "agent" ? "agent" : undefined,
    timestamp: new Date(createdAt),
    mode: vscode.CommentMode.Preview,
  };
}
