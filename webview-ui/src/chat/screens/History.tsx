import { useState, type KeyboardEvent, type ReactNode } from "react";
import {
  deleteConversation,
  exportConversation,
  listConversations,
  renameConversation,
  showConversation,
  tabsChanged,
} from "../../../../src/protocol/chat";
import type { ConversationSummary } from "../../../../src/protocol/transcript";
import { useEvent, useQuery } from "../../channel";
import { Button, IconButton } from "../../controls";
import { useAct } from "../actions";
import { isSubmit } from "../composer/GrowingText";
import { ago } from "../figures";
import { ActivityIcon } from "../Tabs";
import { DeleteButton, Problems } from "./parts";

const pageSize = 100;

export function History({ shownId, onOpened }: { shownId?: string; onOpened(): void }): ReactNode {
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(pageSize);
  const { data, error, refresh } = useQuery(listConversations, { query: query.trim() });
  useEvent(tabsChanged, refresh);
  return (
    <>
      <input
        type="search"
        className="field"
        aria-label="Search conversations"
        placeholder="Search titles and messages"
        value={query}
        onChange={({ target }) => setQuery(target.value)}
      />
      <Problems of={[error]} />
      {data?.length === 0 && <p className="muted">{query ? "No conversation matches." : "No conversations yet."}</p>}
      <ul className="entries">
        {data?.slice(0, limit).map((summary) => (
          <Entry
            key={summary.id}
            summary={summary}
            shown={summary.id === shownId}
            onOpened={onOpened}
            onChanged={refresh}
          />
        ))}
      </ul>
      {data && data.length > limit && <Button onClick={() => setLimit(limit + pageSize)}>Show more</Button>}
    </>
  );
}

function Entry({
  summary,
  shown,
  onOpened,
  onChanged,
}: {
  summary: ConversationSummary;
  shown: boolean;
  onOpened(): void;
  onChanged(): void;
}): ReactNode {
  const act = useAct();
  const [title, setTitle] = useState<string>();
  const conversationId = summary.id;
  if (title !== undefined) {
    const keep = (): void => {
      const changed = title.trim() && title !== summary.title;
      if (changed) void act(renameConversation, { conversationId, title }).then(onChanged);
      setTitle(undefined);
    };
    const onKeyDown = (event: KeyboardEvent): void => {
      if (isSubmit(event)) keep();
      if (event.key !== "Escape") return;
      event.preventDefault();
      setTitle(undefined);
    };
    return (
      <li>
        <input
          autoFocus
          className="field"
          aria-label="New title"
          value={title}
          onChange={({ target }) => setTitle(target.value)}
          onFocus={({ target }) => target.select()}
          onBlur={keep}
          onKeyDown={onKeyDown}
        />
      </li>
    );
  }
  return (
    <li className={`entry line ${shown ? "shown" : ""}`}>
      <button
        className="line grow"
        title={summary.title}
        aria-current={shown}
        onClick={() => act(showConversation, { conversationId }).then((done) => done && onOpened())}
      >
        <ActivityIcon of={summary} />
        <span className="ellipsis grow">{summary.title}</span>
        <span className="muted small when">{ago(summary.updated)}</span>
      </button>
      <span className="entry-actions">
        <IconButton icon="edit" label={`Rename ${summary.title}`} onClick={() => setTitle(summary.title)} />
        <IconButton
          icon="export"
          label={`Export ${summary.title}`}
          onClick={() => act(exportConversation, { conversationId })}
        />
        <DeleteButton
          what={summary.title}
          onDelete={() => act(deleteConversation, { conversationId }).then(onChanged)}
        />
      </span>
    </li>
  );
}
