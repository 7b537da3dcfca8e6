import { useState, type KeyboardEvent, type ReactNode } from "react";
import {
  loadReview,
  reviewsChanged,
  settleHunks,
  type ReviewDecision,
  type ReviewHunk,
  type ReviewView,
} from "../../../src/protocol/review";
import { call, useEvent, useQuery, viewState } from "../channel";
import { Button, Icon } from "../controls";
import { CallWarnings } from "./CallWarnings";
import { DiffList } from "./DiffList";
import { Totals, type Choices } from "./headings";

type Status = "waiting" | "answered" | "cancelled" | "applied";

interface ReviewCardProps {
  changeSetId: string;
  status: Status;
  onDecide(decision: ReviewDecision): void;
}

interface BodyProps {
  id: string;
  view: ReviewView;
  onError(message: string | undefined): void;
}

const hunksOf = (view: ReviewView): ReviewHunk[] => view.files.flatMap(({ hunks }) => hunks);

/** A change set in the chat: to accept or reject while it waits, and to keep or undo once it is applied. */
export function ReviewCard({ changeSetId: id, status, onDecide }: ReviewCardProps): ReactNode {
  const { data: view, error, refresh } = useQuery(loadReview, { kind: "changeSet", id });
  const [failure, setFailure] = useState<string>();
  useEvent(reviewsChanged, (ids) => ids.includes(id) && refresh());
  if (!view) return <div className="card review review-title muted">{error ?? "Loading the changes…"}</div>;
  return (
    <section className={`card review ${status}`} aria-label={`Review: ${view.label}`}>
      <div className="review-title">
        <Icon name="request-changes" />
        <span className="ellipsis" title={view.label}>
          {view.label}
        </span>
        {view.files.length > 1 && <Totals files={view.files} />}
        <span className="review-outcome muted">{outcomeOf(status, view)}</span>
      </div>
      {status === "waiting" ? (
        <Deciding key={id} id={id} view={view} onError={setFailure} onDecide={onDecide} />
      ) : (
        <Settling id={id} view={view} onError={setFailure} />
      )}
      {failure && (
        <div className="review-failure bad" role="alert">
          {failure}
        </div>
      )}
    </section>
  );
}

function outcomeOf(status: Status, view: ReviewView): string {
  if (status === "waiting") return "Review";
  const hunks = hunksOf(view);
  const inFiles = hunks.filter(({ state }) => state !== "rejected" && state !== "undone").length;
  if (view.status === "proposed") return status === "cancelled" ? "Cancelled" : inFiles ? "Not applied" : "Rejected";
  if (view.status === "restored" || inFiles === 0) return "Undone";
  if (inFiles < hunks.length) return `${inFiles} of ${hunks.length} applied`;
  return hunks.every(({ state }) => state === "kept") ? "Kept" : "Applied";
}

/** Ctrl or Cmd with Enter says yes to all that is left, and with Backspace no. */
function onShortcut(decideRest: (yes: boolean) => void): (event: KeyboardEvent) => void {
  return (event) => {
    const inField = event.target instanceof HTMLInputElement;
    if (!(event.ctrlKey || event.metaKey) || event.repeat || inField) return;
    if (event.key !== "Enter" && event.key !== "Backspace") return;
    event.preventDefault();
    event.stopPropagation();
    decideRest(event.key === "Enter");
  };
}

interface Draft {
  /** By hunk id, whether it is accepted. */
  marks: Record<string, boolean>;
  reason: string;
}

function Deciding({ id, view, onError, onDecide }: BodyProps & Pick<ReviewCardProps, "onDecide">): ReactNode {
  const key = `review.${id}`;
  const [draft, setDraft] = useState(() => viewState.get<Draft>(key) ?? { marks: {}, reason: "" });
  const { marks, reason } = draft;
  const hunks = hunksOf(view);
  const update = (next: Draft): void => {
    setDraft(next);
    viewState.set(key, next);
  };
  const finish = (rest: boolean): void => {
    const ids = hunks.filter((hunk) => marks[hunk.id] ?? rest).map((hunk) => hunk.id);
    viewState.set(key, undefined);
    if (ids.length === hunks.length) onDecide({ accepted: "all" });
    else onDecide({ accepted: ids.length ? ids : "none", reason: reason.trim() || undefined });
  };
  const choices: Choices = {
    yes: "Accept",
    no: "Reject",
    isOpen: () => true,
    choose(chosen, yes) {
      const next = { ...marks, ...Object.fromEntries(chosen.map((hunk) => [hunk.id, yes])) };
      // A rejection waits, so that a reason can go with it.
      if (!hunks.every((hunk) => next[hunk.id])) return update({ reason, marks: next });
      viewState.set(key, undefined);
      onDecide({ accepted: "all" });
    },
  };
  const marked = Object.values(marks);
  const accepted = marked.filter(Boolean).length;
  const rejected = Object.keys(marks).filter((hunk) => !marks[hunk]);
  const scope = marked.length ? "the rest" : "all";

  return (
    <div onKeyDown={onShortcut(finish)}>
      <DiffList
        source={{ kind: "changeSet", id }}
        view={view}
        expanded
        choices={choices}
        stateOf={(hunk) => (hunk.id in marks ? (marks[hunk.id] ? "accepted" : "rejected") : undefined)}
        onError={onError}
      />
      {rejected.length > 0 && <CallWarnings changeSetId={id} dropped={rejected} />}
      <div className="review-actions">
        <input
          className="field"
          aria-label="Reason for rejecting"
          placeholder="Reason for rejecting (optional)"
          value={reason}
          onChange={({ target }) => update({ marks, reason: target.value })}
          onKeyDown={({ key, nativeEvent }) => key === "Enter" && !nativeEvent.isComposing && finish(false)}
        />
        {marked.length === hunks.length ? (
          <Button primary onClick={() => finish(false)}>
            {accepted ? `Apply ${accepted} of ${hunks.length}` : "Reject all"}
          </Button>
        ) : (
          <>
            <Button primary title="Ctrl+Enter" onClick={() => finish(true)}>
              Accept {scope}
            </Button>
            <Button title="Ctrl+Backspace" onClick={() => finish(false)}>
              Reject {scope}
            </Button>
          </>
        )}
      </div>
    </div>
  );
}

function Settling({ id, view, onError }: BodyProps): ReactNode {
  const hunks = hunksOf(view);
  const open = view.status === "applied" ? hunks.filter(({ state }) => !state) : [];
  const choices: Choices = {
    yes: "Keep",
    no: "Undo",
    isOpen: ({ state }) => !state,
    choose(chosen, yes) {
      if (chosen.length === 0) return;
      call(settleHunks, { changeSetId: id, hunks: chosen.map((hunk) => hunk.id), action: yes ? "keep" : "undo" }).then(
        () => onError(undefined),
        (error: Error) => onError(error.message),
      );
    },
  };
  const dropped = hunks.filter(({ state }) => state === "undone" || state === "rejected").map((hunk) => hunk.id);
  const scope = open.length < hunks.length ? "the rest" : "all";
  return (
    <div onKeyDown={onShortcut((yes) => choices.choose(open, yes))}>
      <DiffList
        source={{ kind: "changeSet", id }}
        view={view}
        expanded={open.length > 0}
        choices={open.length ? choices : undefined}
        onError={onError}
      />
      {dropped.length > 0 && view.status === "applied" && <CallWarnings changeSetId={id} dropped={dropped} />}
      {open.length > 0 && (
        <div className="review-actions">
          <Button title="Ctrl+Enter" onClick={() => choices.choose(open, true)}>
            Keep {scope}
          </Button>
          <Button title="Ctrl+Backspace" onClick={() => choices.choose(open, false)}>
            Undo {scope}
          </Button>
        </div>
      )}
    </div>
  );
}
