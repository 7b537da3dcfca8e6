import { useState, type ReactNode } from "react";
import { loadReview, reviewsChanged } from "../../../src/protocol/review";
import { useEvent, useQuery } from "../channel";
import { plural } from "../plural";
import { DiffList } from "./DiffList";
import { Totals } from "./headings";

/** The sum of what a conversation's edits and commands changed, for `/diff`. */
export function ConversationChanges({ conversationId }: { conversationId: string }): ReactNode {
  const source = { kind: "conversation", id: conversationId } as const;
  const { data: view, error, refresh } = useQuery(loadReview, source);
  const [failure, setFailure] = useState<string>();
  useEvent(reviewsChanged, refresh);
  if (!view) return <p className="review-title muted">{error ?? "Loading the changes…"}</p>;
  if (view.files.length === 0) return <p className="review-title muted">This conversation has changed no files.</p>;
  return (
    <section className="card review whole" aria-label={view.label}>
      <div className="review-title">
        <span className="ellipsis">{plural(view.files.length, "file")} changed</span>
        <Totals files={view.files} />
      </div>
      <DiffList source={source} view={view} expanded onError={setFailure} />
      {failure && (
        <div className="review-failure bad" role="alert">
          {failure}
        </div>
      )}
    </section>
  );
}
