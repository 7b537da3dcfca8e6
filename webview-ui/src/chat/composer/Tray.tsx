import { useState, type ReactNode } from "react";
import {
  changeQueued,
  jobsChanged,
  listJobs,
  redoRestore,
  restoreChanged,
  runSlashCommand,
  showJob,
  stopInBackground,
  stopJob,
  type RestoreReport,
} from "../../../../src/protocol/chat";
import type { PermissionOverview } from "../../../../src/protocol/chat-screens";
import type { ConversationState, Task } from "../../../../src/protocol/transcript";
import { useEvent, useQuery } from "../../channel";
import { Button, Icon, IconButton, Spinner } from "../../controls";
import { useAct } from "../actions";
import type { Feed } from "../transcript/feed";

/** What stays in view above the message box: warnings, the last restore, the checklist, subagents, jobs and the queue. */
export function Tray({ feed: { state }, permissions }: { feed: Feed; permissions?: PermissionOverview }): ReactNode {
  return (
    <>
      {permissions && <Warning permissions={permissions} />}
      <LastRestore state={state} />
      {state.tasks.length > 0 && <Checklist tasks={state.tasks} />}
      {state.background.length > 0 && <Background state={state} />}
      <Jobs />
      {state.queued.length > 0 && <Queue state={state} />}
    </>
  );
}

function Warning({ permissions }: { permissions: PermissionOverview }): ReactNode {
  const act = useAct();
  const [dismissed, setDismissed] = useState<string>();
  const text = permissions.workspaceTrusted
    ? permissions.warnings[0]
    : "This workspace is not trusted, so the agent can only read.";
  if (!text || text === dismissed) return null;
  return (
    <div className="banner">
      <Icon name="shield" className="warn" />
      <span>
        {text}{" "}
        <button className="link" onClick={() => act(runSlashCommand, { name: "permissions" })}>
          Permissions
        </button>
      </span>
      <IconButton icon="close" label="Dismiss" onClick={() => setDismissed(text)} />
    </div>
  );
}

function LastRestore({ state: { id, activity } }: { state: ConversationState }): ReactNode {
  const act = useAct();
  const [last, setLast] = useState<RestoreReport>();
  useEvent(restoreChanged, (report) => report.conversationId === id && setLast(report));
  if (last && last.stage !== "working" && activity !== "idle") setLast(undefined);
  if (!last || last.stage === "failed") return null;
  return (
    <div className="banner" role="status">
      {last.stage === "working" ? <Spinner /> : <Icon name="history" />}
      <span>{last.text}</span>
      {last.stage === "restored" && <Button onClick={() => act(redoRestore, { conversationId: id })}>Redo</Button>}
      <IconButton icon="close" label="Dismiss" onClick={() => setLast(undefined)} />
    </div>
  );
}

const taskIcons = { pending: "circle-large-outline", in_progress: "arrow-circle-right", completed: "pass" };

function Checklist({ tasks }: { tasks: Task[] }): ReactNode {
  const [chosen, setChosen] = useState<boolean>();
  const done = tasks.filter(({ status }) => status === "completed").length;
  const open = chosen ?? (done < tasks.length && tasks.length <= 5);
  return (
    <section className="tray" aria-label="Tasks">
      <button className="step" aria-expanded={open} onClick={() => setChosen(!open)}>
        <Icon name={open ? "chevron-down" : "chevron-right"} />
        <span>
          Tasks {done}/{tasks.length}
        </span>
        {!open && <span className="ellipsis muted">{tasks.find(({ status }) => status !== "completed")?.content}</span>}
      </button>
      {open && (
        <ul>
          {tasks.map(({ id, content, status }) => (
            <li key={id} className={`task ${status}`}>
              <Icon name={taskIcons[status]} />
              <span className="screen-reader-only">{status.replace("_", " ")}: </span>
              {content}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function Background({ state }: { state: ConversationState }): ReactNode {
  const act = useAct();
  return (
    <ul className="tray" aria-label="Subagents in the background">
      {state.background.map(({ id, role, assignment }) => (
        <li key={id} className="line small">
          <Spinner />
          <span className="ellipsis grow" title={assignment}>
            {role}: {assignment}
          </span>
          <IconButton
            icon="debug-stop"
            label={`Stop ${role}`}
            onClick={() => act(stopInBackground, { conversationId: state.id, id })}
          />
        </li>
      ))}
    </ul>
  );
}

function Jobs(): ReactNode {
  const act = useAct();
  const { data: jobs, refresh } = useQuery(listJobs, {});
  useEvent(jobsChanged, refresh);
  if (!jobs?.length) return null;
  return (
    <ul className="tray" aria-label="Running jobs">
      {jobs.map(({ id, command }) => (
        <li key={id} className="line small">
          <Icon name="play" className="good" />
          <span className="ellipsis grow" title={command}>
            {command}
          </span>
          <IconButton icon="terminal" label={`Show the terminal of ${command}`} onClick={() => act(showJob, { id })} />
          <IconButton icon="debug-stop" label={`Stop ${command}`} onClick={() => act(stopJob, { id })} />
        </li>
      ))}
    </ul>
  );
}

function Queue({ state }: { state: ConversationState }): ReactNode {
  const act = useAct();
  return (
    <ul className="tray" aria-label="Queued messages">
      {state.queued.map(({ id, message, steer, held }) => (
        <li key={id} className="line small">
          <Icon name={held ? "debug-pause" : steer ? "arrow-up" : "clock"} className="muted" />
          <span className="ellipsis grow" title={message.text}>
            {message.text || "An image"}
          </span>
          {held && <span className="muted">not sent</span>}
          {steer ? (
            <span className="muted">steering</span>
          ) : (
            <IconButton
              icon="arrow-up"
              label={state.activity === "idle" ? "Send now" : "Steer with this now"}
              onClick={() => act(changeQueued, { conversationId: state.id, id, action: "steer" })}
            />
          )}
          <IconButton
            icon="close"
            label="Remove from the queue"
            onClick={() => act(changeQueued, { conversationId: state.id, id, action: "remove" })}
          />
        </li>
      ))}
    </ul>
  );
}
