import type { ReactNode } from "react";
import type { ApprovalAnswer } from "../../../../src/protocol/permissions";
import { Button, Icon } from "../../controls";
import { isSubmit } from "../composer/GrowingText";
import { useDraft } from "../useDraft";
import type { ItemOf } from "./feed";

/** Characters that would hide or reorder part of a command are spelled out. */
function revealed(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** It never takes the focus and listens for no key, so nothing typed elsewhere can approve. */
export function ApprovalCard({
  item,
  onAnswer,
}: {
  item: ItemOf<"approval">;
  onAnswer(answer: ApprovalAnswer): void;
}): ReactNode {
  const { request, status, answer } = item;
  const [reason = "", setReason] = useDraft(item.id);
  const deny = (): void => onAnswer({ choice: "deny", reason: reason.trim() || undefined });
  if (status !== "waiting") {
    const verdict = answer
      ? { once: "Allowed", always: "Always allowed", deny: "Denied" }[answer.choice]
      : "Not answered";
    return (
      <div className="step" title={request.subject}>
        <Icon name={answer && answer.choice !== "deny" ? "check" : "circle-slash"} />
        <span>{verdict}</span>
        <span className="ellipsis muted">
          {answer?.reason ?? (answer?.choice === "always" ? request.always : request.subject)}
        </span>
      </div>
    );
  }
  return (
    <section className="card asking" aria-label={request.title}>
      <h3>
        <Icon name="shield" /> {request.title}
      </h3>
      <pre className="subject">{revealed(request.subject)}</pre>
      {request.reason && <p className="muted small">{request.reason}</p>}
      <div className="buttons">
        <Button primary onClick={() => onAnswer({ choice: "once" })}>
          Allow
        </Button>
        {request.always && (
          <Button
            title={`Always allow ${request.always} in this workspace`}
            onClick={() => onAnswer({ choice: "always" })}
          >
            <span className="ellipsis">
              Always allow <code>{revealed(request.always)}</code>
            </span>
          </Button>
        )}
        <Button onClick={deny}>Deny</Button>
      </div>
      <input
        className="field"
        aria-label="Reason for denying"
        placeholder="Or deny, and say what to do instead"
        value={reason}
        onChange={({ target }) => setReason(target.value)}
        onKeyDown={(event) => isSubmit(event) && reason.trim() && deny()}
      />
    </section>
  );
}
