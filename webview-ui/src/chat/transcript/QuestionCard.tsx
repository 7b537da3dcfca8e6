import type { ReactNode } from "react";
import { Button, Icon } from "../../controls";
import { GrowingText, isSubmit } from "../composer/GrowingText";
import { Markdown } from "../markdown/Markdown";
import { useDraft } from "../useDraft";
import type { ItemOf } from "./feed";

export function QuestionCard({
  item,
  onAnswer,
}: {
  item: ItemOf<"question">;
  onAnswer(text: string): void;
}): ReactNode {
  const [own = "", setOwn] = useDraft(item.id);
  const waiting = item.status === "waiting";
  return (
    <section className={`card asking ${waiting ? "" : "settled"}`} aria-label="Question">
      <Markdown text={item.question} />
      {waiting ? (
        <>
          {item.options.length > 0 && (
            <div className="buttons">
              {item.options.map((option) => (
                <Button key={option} onClick={() => onAnswer(option)}>
                  {option}
                </Button>
              ))}
            </div>
          )}
          <GrowingText
            className="field"
            aria-label="Your answer"
            placeholder={item.options.length ? "Or type an answer" : "Type your answer"}
            value={own}
            onChange={({ target }) => setOwn(target.value)}
            onKeyDown={(event) => isSubmit(event) && own.trim() && onAnswer(own.trim())}
          />
        </>
      ) : (
        <p className="line muted">
          <Icon name="reply" /> {item.answer ?? (own ? `Not sent: ${own}` : "Not answered")}
        </p>
      )}
    </section>
  );
}
