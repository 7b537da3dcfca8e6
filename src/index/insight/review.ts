import type { Reviews } from "../../services/changes/reviews";
import type { ChangedText } from "./hunks";

/** A change set in the form that `hunkImpact` takes. */
export function changedTexts(reviews: Reviews, changeSetId: string): ChangedText[] {
  const source = { kind: "changeSet" as const, id: changeSetId };
  const { status, files } = reviews.view(source);
  return files
    .filter(({ binary }) => !binary)
    .map(({ path, movedFrom, hunks }) => {
      const { before, after } = reviews.texts(source, path);
      const marked = hunks.map(({ id, oldStart, oldLines, state }) => {
        const isApplied = status === "applied" && state !== "rejected" && state !== "undone";
        return { id, oldStart, oldLines, isApplied };
      });
      const hasMoved = marked.some(({ isApplied }) => isApplied);
      return { path: hasMoved ? path : (movedFrom ?? path), before, after, hunks: marked };
    });
}
