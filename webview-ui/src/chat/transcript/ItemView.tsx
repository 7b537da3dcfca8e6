import { memo, type ReactNode } from "react";
import { answerItem, applyFix, editPlan, forkConversation } from "../../../../src/protocol/chat";
import type { Answer, Fix, TranscriptItem } from "../../../../src/protocol/transcript";
import { Button, Icon } from "../../controls";
import { ReceiptCard, ReviewCard } from "../../review";
import { useAct } from "../actions";
import { returnFocus } from "../composer/focus";
import { usageLine } from "../figures";
import { ApprovalCard } from "./ApprovalCard";
import { AssistantMessage } from "./AssistantMessage";
import type { ItemOf } from "./feed";
import { PlanCard } from "./PlanCard";
import { QuestionCard } from "./QuestionCard";
import type { Row } from "./rows";
import { ToolCard } from "./ToolCard";
import { UserMessage } from "./UserMessage";

interface Props extends Row {
  conversationId: string;
  isLast: boolean;
  onToggle(id: string): void;
}

export const ItemView = memo(function ItemView({
  item,
  open,
  steps,
  conversationId,
  isLast,
  onToggle,
}: Props): ReactNode {
  const act = useAct();
  const answer = (answer: Answer): void => {
    returnFocus();
    void act(answerItem, { conversationId, itemId: item.id, answer });
  };
  const fold = { open, onToggle: () => onToggle(item.id) };
  switch (item.kind) {
    case "user":
      return <UserMessage item={item} conversationId={conversationId} />;
    case "assistant":
      return (
        <AssistantMessage
          item={item}
          {...fold}
          onFork={() => act(forkConversation, { conversationId, itemId: item.id })}
        />
      );
    case "tool":
      return <ToolCard item={item} steps={steps} {...fold} />;
    case "approval":
      return <ApprovalCard item={item} onAnswer={(choice) => answer({ kind: "approval", answer: choice })} />;
    case "review":
      return (
        <ReviewCard
          changeSetId={item.changeSetId}
          status={item.status}
          onDecide={(decision) => answer({ kind: "review", decision })}
        />
      );
    case "question":
      return <QuestionCard item={item} onAnswer={(text) => answer({ kind: "question", text })} />;
    case "plan":
      return (
        <PlanCard
          item={item}
          onEdit={(text) => act(editPlan, { conversationId, itemId: item.id, text })}
          onAnswer={(approved, text) => answer({ kind: "plan", approved, text })}
        />
      );
    case "notice":
      return (
        <Notice
          item={item}
          onFix={isLast ? (fix) => (returnFocus(), act(applyFix, { conversationId, fix })) : undefined}
        />
      );
    case "receipt":
      return <ReceiptCard item={item} conversationId={conversationId} />;
    case "usage":
      return (
        <div className="usage muted" title="This turn's tokens and cost">
          {usageLine(item.usage)}
        </div>
      );
  }
});

export function speakerOf(item: TranscriptItem): string {
  if (item.kind === "user") return "You";
  if (item.kind === "assistant") return item.agent === "main" ? "CodeBuddy" : item.agent;
  return item.kind === "tool" ? `Tool ${item.name}` : item.kind;
}

const fixLabels: Record<Fix, string> = {
  "set-key": "Set the key",
  "set-address": "Change the address",
  "pick-model": "Choose a model",
  retry: "Try again",
};

function Notice({ item: { level, text, fix }, onFix }: { item: ItemOf<"notice">; onFix?(fix: Fix): void }): ReactNode {
  const [icon, colour] = ({ info: ["info", "muted"], warn: ["warning", "warn"], error: ["error", "bad"] } as const)[
    level
  ];
  return (
    <div className={`notice ${level}-notice`}>
      <Icon name={icon} className={colour} />
      <div>
        <div className="plain-text">{text}</div>
        {fix && onFix && (
          <div className="buttons">
            <Button primary onClick={() => onFix(fix)}>
              {fix === "retry" && level !== "error" ? "Continue" : fixLabels[fix]}
            </Button>
            {fix !== "retry" && <Button onClick={() => onFix("retry")}>{fixLabels.retry}</Button>}
          </div>
        )}
      </div>
    </div>
  );
}
