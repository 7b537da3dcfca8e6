import "./sidebar.css";
import { useCallback, useEffect, useReducer, useState, type ReactNode } from "react";
import { connect, feedUpdated, screenRequested, type Screen } from "../../../src/protocol/chat";
import { getModels, getPermissions, modelsChanged, permissionsChanged } from "../../../src/protocol/chat-screens";
import { call, useEvent, useQuery } from "../channel";
import { Icon, IconButton } from "../controls";
import { ActContext, type Act } from "./actions";
import { Composer } from "./composer/Composer";
import { Tray } from "./composer/Tray";
import { Screens } from "./screens/Screens";
import { Tabs } from "./Tabs";
import { Announcer } from "./transcript/Announcer";
import { applyUpdates } from "./transcript/feed";
import { Transcript } from "./transcript/Transcript";
import { Welcome } from "./Welcome";

export function Sidebar(): ReactNode {
  const [feed, update] = useReducer(applyUpdates, undefined);
  const [screen, setScreen] = useState<Screen>("chat");
  const [problem, setProblem] = useState<string>();
  const models = useQuery(getModels, {});
  const permissions = useQuery(getPermissions, {});
  // A screen's failure would say something untrue on the next one.
  const show = (next: Screen): void => {
    if (screen !== "chat" && next !== screen) setProblem(undefined);
    setScreen(next);
  };
  useEvent(feedUpdated, update);
  useEvent(screenRequested, show);
  useEvent(modelsChanged, models.refresh);
  useEvent(permissionsChanged, permissions.refresh);

  const act = useCallback<Act>((type, params) => {
    setProblem(undefined);
    return call(type, params).then(
      () => true,
      (error: Error) => (setProblem(error.message), false),
    );
  }, []);
  useEffect(() => void act(connect, {}), [act]);

  const alert = problem && (
    <div className="banner problem" role="alert">
      <Icon name="error" className="bad" />
      <span>{problem}</span>
      <IconButton icon="close" label="Dismiss" onClick={() => setProblem(undefined)} />
    </div>
  );
  const needsModel = models.data && !models.data.current ? models.data : undefined;

  return (
    <ActContext value={act}>
      <main className="chat" inert={screen !== "chat"} data-activity={feed?.state.activity}>
        <Tabs shown={feed?.state} />
        {feed?.items.length ? (
          <Transcript key={feed.state.id} feed={feed} />
        ) : (
          <Welcome needsModel={needsModel} worktree={feed?.state.worktree} />
        )}
        <div className="dock">
          {screen === "chat" && alert}
          {feed && <Tray key={feed.state.id} feed={feed} permissions={permissions.data} />}
          <Composer feed={feed} models={models.data} permissions={permissions.data} />
        </div>
      </main>
      {screen !== "chat" && (
        <Screens
          key={screen}
          screen={screen}
          conversationId={feed?.state.id}
          models={models.data}
          permissions={permissions.data}
          alert={alert}
          onClose={() => show("chat")}
        />
      )}
      <Announcer feed={feed} />
    </ActContext>
  );
}
