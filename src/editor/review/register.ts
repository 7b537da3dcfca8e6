import { loadReview, loadReviewPage, openReviewDiff, reviewsChanged, settleHunks } from "../../protocol/review";
import type { EditorApp } from "../app";
import { registerCommand } from "../host/commands";
import { AppliedMarks } from "./applied-marks";
import { DiffEditor } from "./diff-editor";

export function register({ core: { reviews }, sidebar, subscriptions }: EditorApp): void {
  const diffEditor = new DiffEditor(reviews);
  const marks = new AppliedMarks(reviews);

  sidebar.handle(loadReview, (source) => reviews.view(source));
  sidebar.handle(loadReviewPage, ({ page, ...source }) => reviews.page(source, page));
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
