import { useEffect, useState, type ReactNode } from "react";
import { Button, Icon } from "../../controls";
import { GrowingText } from "../composer/GrowingText";
import { Markdown } from "../markdown/Markdown";
import { useDraft } from "../useDraft";
import type { ItemOf } from "./feed";

export function PlanCard({
  item,
  onEdit,
  onAnswer,
}: {
  item: ItemOf<"plan">;
  onEdit(text: string): void;
  onAnswer(approved: boolean, text: string): void;
}): ReactNode {
  const [edited, setEdited] = useDraft(item.id);
  const [opensEditor, setOpensEditor] = useState(false);
  const waiting = item.status === "waiting";
  const text = waiting ? (edited ?? item.text) : item.text;
  // Once the plan is settled with these edits, the conversation holds them.
  const isSaved = !waiting && edited === item.text;
  useEffect(() => void (isSaved && setEdited(undefined)));
  return (
    <section className={`card asking ${waiting ? "" : "settled"}`} aria-label="Plan">
      <h3>
        <Icon name="checklist" /> Plan
        {!waiting && (
          <span className={`small ${item.approved ? "good" : "muted"}`}>
            {item.approved ? "approved" : "not approved"}
          </span>
        )}
      </h3>
      {waiting && edited !== undefined ? (
        <GrowingText
          autoFocus={opensEditor}
          className="field plan-text"
          aria-label="The plan's text"
          value={edited}
          onChange={({ target }) => setEdited(target.value)}
          onBlur={() => onEdit(edited)}
        />
      ) : (
        <Markdown text={text} />
      )}
      {waiting && (
        <div className="buttons">
          <Button primary disabled={!text.trim()} onClick={({ detail: clicks }) => clicks < 2 && onAnswer(true, text)}>
            Approve and run
          </Button>
          {edited === undefined && <Button onClick={() => (setOpensEditor(true), setEdited(item.text))}>Edit</Button>}
          <Button onClick={() => onAnswer(false, text)}>Keep planning</Button>
        </div>
      )}
    </section>
  );
}
