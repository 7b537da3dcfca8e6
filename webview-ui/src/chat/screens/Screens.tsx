import "./screens.css";
import { useEffect, useRef, type ReactNode } from "react";
import type { Screen } from "../../../../src/protocol/chat";
import type { PermissionOverview } from "../../../../src/protocol/chat-screens";
import type { ModelStatus } from "../../../../src/protocol/models";
import { IconButton } from "../../controls";
import { ConversationChanges } from "../../review";
import { returnFocus } from "../composer/focus";
import { AuditLog } from "./AuditLog";
import { History } from "./History";
import { McpServers } from "./McpServers";
import { Memories } from "./Memories";
import { ModelSetup } from "./ModelSetup";
import { Permissions } from "./Permissions";
import { Rules } from "./Rules";

interface Props {
  screen: Exclude<Screen, "chat">;
  conversationId?: string;
  models?: ModelStatus;
  permissions?: PermissionOverview;
  alert: ReactNode;
  onClose(): void;
}

function content({ screen, conversationId, models, permissions, onClose }: Props): [title: string, body: ReactNode] {
  switch (screen) {
    case "history":
      return ["Conversations", <History shownId={conversationId} onOpened={onClose} />];
    case "models":
      return ["Models", models && <ModelSetup status={models} onDone={onClose} />];
    case "permissions":
      return ["Permissions", permissions && <Permissions permissions={permissions} />];
    case "audit":
      return ["Audit log", <AuditLog />];
    case "memory":
      return ["Memory", <Memories />];
    case "mcp":
      return ["MCP servers", <McpServers />];
    case "rules":
      return ["Rules and hooks", <Rules />];
    case "changes":
      return ["Changes", conversationId && <ConversationChanges conversationId={conversationId} />];
  }
}

/** Covers the chat, which goes on underneath. Only the user opens one, so it may take the focus. */
export function Screens(props: Props): ReactNode {
  const [title, body] = content(props);
  const frame = useRef<HTMLElement>(null);
  useEffect(() => {
    (frame.current?.querySelector<HTMLElement>("input[type=search]") ?? frame.current)?.focus();
    return returnFocus;
  }, []);
  return (
    <section
      ref={frame}
      className="screen"
      aria-label={title}
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && !event.defaultPrevented && props.onClose()}
    >
      <header className="line">
        <IconButton icon="arrow-left" label="Back to the chat" onClick={props.onClose} />
        <h2>{title}</h2>
      </header>
      {props.alert}
      <div className="screen-body">{body}</div>
    </section>
  );
}
