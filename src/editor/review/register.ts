import {
  loadReview,
  loadReviewPage,
  openReviewDiff,
  reviewsChanged,
  settleHunks,
  type ReviewSource,
} from "../../protocol/review";
import type { Reviews } from "../../services/changes/reviews";
import type { EditorApp } from "../app";
import type { Chat } from "../chat/chat";
import { registerCommand } from "../host/commands";
import { AppliedMarks } from "./applied-marks";
import { DiffEditor } from "./diff-editor";
import { registerReceipts } from "./receipts";

export function register(app: EditorApp, chat: Chat): void {
  const { core, sidebar, subscriptions } = app;
  registerReceipts(app, chat);
  const { reviews } = core;
  const watched = new WeakSet([reviews]);
  /** A worktree conversation's changes are in its own checkout. */
  const reviewsOf = async ({ kind, id }: ReviewSource): Promise<Reviews> => {
    const own = kind === "conversation" ? (await (await chat.conversations.get(id)).checkout()).reviews : reviews;
    if (!watched.has(own)) own.onDidChange((ids) => sidebar.emit(reviewsChanged, ids));
    watched.add(own);
    return own;
  };
  const diffEditor = new DiffEditor(reviewsOf);
  const marks = new AppliedMarks(reviews);

  sidebar.handle(loadReview, async (source) => (await reviewsOf(source)).view(source));
  sidebar.handle(loadReviewPage, async ({ page, ...source }) => (await reviewsOf(source)).page(source, page));
  sidebar.handle(openReviewDiff, ({ path, ...source }) => diffEditor.open(source, path));
  sidebar.handle(settleHunks, ({ changeSetId, hunks, action }) => reviews[action](changeSetId, hunks));

  subscriptions.push(
    diffEditor,
    marks,
    registerCommand("review.keepHunk", (changeSetId: string, hunkId: string) => reviews.keep(changeSetId, [hunkId])),
    registerCommand("review.undoHunk", (changeSetId: string, hunkId: string) => reviews.undo(changeSetId, [hunkId])),
    registerCommand("review.openDiff", (id: string, path: string) => diffEditor.open({ kind: "changeSet", id }, path)),
    reviews.onDidChange((ids) => {
      sidebar.emit(reviewsChanged, ids);
      marks.refresh();
    }),
  );
}
