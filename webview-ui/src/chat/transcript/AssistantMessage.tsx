import type { ReactNode } from "react";
import { Icon, IconButton } from "../../controls";
import { CopyButton } from "../markdown/CodeBlock";
import { Markdown } from "../markdown/Markdown";
import type { ItemOf } from "./feed";

export function AssistantMessage({
  item,
  open,
  onToggle,
  onFork,
}: {
  item: ItemOf<"assistant">;
  open: boolean;
  onToggle(): void;
  onFork(): void;
}): ReactNode {
  const reasoning = item.reasoning.trim();
  const isThinking = item.streaming && !item.text;
  return (
    <>
      {reasoning && (
        <>
          <button className="step" aria-expanded={open} onClick={onToggle}>
            <Icon name="lightbulb" />
            <span>{isThinking ? "Thinking" : "Thought"}</span>
            {!open && <span className="ellipsis muted">{reasoning.split("\n").at(isThinking ? -1 : 0)}</span>}
            <Icon name={open ? "chevron-down" : "chevron-right"} className="fold" />
          </button>
          {open && (
            <div className="reasoning muted">
              <Markdown text={reasoning} streaming={isThinking} />
            </div>
          )}
        </>
      )}
      {item.text && (
        <div className="answer">
          <Markdown text={item.text} streaming={item.streaming} />
          {!item.streaming && (
            <div className="hover-actions">
              <CopyButton label="Copy answer" text={item.text} />
              {!item.parentId && <IconButton icon="repo-forked" label="Fork from this answer" onClick={onFork} />}
            </div>
          )}
        </div>
      )}
    </>
  );
}
