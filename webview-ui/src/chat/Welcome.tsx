import type { ReactNode } from "react";
import { listConversations, showConversation, tabsChanged } from "../../../src/protocol/chat";
import type { ModelStatus } from "../../../src/protocol/models";
import { useEvent, useQuery } from "../channel";
import { Icon } from "../controls";
import { useAct } from "./actions";
import { ago } from "./figures";
import { ModelSetup } from "./screens/ModelSetup";

/** What an empty conversation shows. */
export function Welcome({ needsModel, worktree }: { needsModel?: ModelStatus; worktree?: string }): ReactNode {
  if (needsModel) {
    return (
      <div className="welcome">
        <section className="card setup-card" aria-label="Set up a model">
          <h2>Set up a model</h2>
          <ModelSetup status={needsModel} />
        </section>
      </div>
    );
  }
  return (
    <div className="welcome">
      <div className="greeting">
        <Icon name={worktree ? "git-branch" : "comment-discussion"} />
        <h2>What shall we work on?</h2>
        <p className="muted">
          {worktree
            ? "Your own files stay as they are until you bring the work back."
            : "Every change can be reviewed, and undone."}
        </p>
        <dl className="hints">
          <dt>
            <kbd>@</kbd>
          </dt>
          <dd>files, symbols, problems</dd>
          <dt>
            <kbd>/</kbd>
          </dt>
          <dd>commands and skills</dd>
        </dl>
      </div>
      <RecentConversations />
    </div>
  );
}

function RecentConversations(): ReactNode {
  const act = useAct();
  const { data, refresh } = useQuery(listConversations, { query: "" });
  useEvent(tabsChanged, refresh);
  if (!data?.length) return null;
  return (
    <nav className="recent" aria-label="Recent conversations">
      <h3>Recent</h3>
      {data.slice(0, 3).map(({ id, title, updated }) => (
        <button key={id} className="line" onClick={() => act(showConversation, { conversationId: id })}>
          <span className="ellipsis grow">{title}</span>
          <span className="muted small">{ago(updated)}</span>
        </button>
      ))}
    </nav>
  );
}
