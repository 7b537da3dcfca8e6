import { plural } from "../plural";
import "./graph.css";
import { useMemo, useState, useSyncExternalStore, type ReactNode } from "react";
import {
  exportGraph,
  followCursor,
  graphModes,
  graphOutdated,
  loadGraph,
  openCode,
  type GraphMode,
  type GraphQuestion,
  type GraphView,
  type PanelGraph,
} from "../../../src/protocol/graph";
import { filtered, pinKey, plainView } from "../../../src/index/insight/layout/cards";
import { layOut } from "../../../src/index/insight/layout/layout";
import { call, useEvent, useQuery } from "../channel";
import { Icon, IconButton, Spinner } from "../controls";
import { Canvas } from "./Canvas";
import { Legend } from "./Legend";
import { ListView } from "./ListView";
import { ActionsContext, type Actions } from "./node-actions";
import { RunTests } from "./RunTests";
import { useTrail, type Trail } from "./useTrail";

const modeNames: Record<GraphMode, string> = {
  calls: "Calls",
  impact: "Impact",
  files: "Files",
  modules: "Modules",
  diff: "Changes",
};
const mostNodes = 2000;

export function GraphPage(): ReactNode {
  const trail = useTrail();
  return trail.question && <Explorer trail={trail} question={trail.question} />;
}

function Explorer({ trail, question }: { trail: Trail; question: GraphQuestion }): ReactNode {
  const { data, error, refresh } = useQuery(loadGraph, question);
  useEvent(graphOutdated, refresh);
  const graph = useSameValue(data);
  // What was hidden or unfolded for one subject would make the next one look wrong.
  const about = JSON.stringify([question.mode, question.subject, question.folder]);
  const [chosen, setChosen] = useState({ about, view: plainView });
  const view = chosen.about === about ? chosen.view : plainView;
  const setView = (next: GraphView): void => setChosen({ about, view: next });
  const aspect = useSyncExternalStore(onResize, windowAspect);
  const [search, setSearch] = useState("");
  const [sought, setSought] = useState<{ id: string; on: string }>();
  const [asList, setAsList] = useState(false);
  const [follows, setFollows] = useState(false);
  const [problem, setProblem] = useState<string>();
  const attempt = (work: Promise<void>): void =>
    void work.then(
      () => setProblem(undefined),
      (failure: Error) => setProblem(failure.message),
    );

  const { hiddenTiers, hiddenTypes } = view;
  const shown = useMemo(
    () => graph && filtered(graph, { ...plainView, hiddenTiers, hiddenTypes }),
    [graph, hiddenTiers, hiddenTypes],
  );
  const words = search.trim().toLowerCase();
  const found = words
    ? shown?.nodes.filter(({ name, path }) => `${name} ${path}`.toLowerCase().includes(words))
    : undefined;
  const topic = about + words;
  const soughtId = sought?.on === topic ? sought.id : found?.[0]?.id;
  const match = found?.find(({ id }) => id === soughtId);
  const pin = match && pinKey(match);
  const drawn = useMemo(
    (): GraphView => (pin ? { ...view, unfolded: { ...view.unfolded, [pin]: true } } : view),
    [view, pin],
  );
  const scene = useMemo(
    () => (shown && !asList ? layOut(shown, drawn, aspect) : undefined),
    [shown, drawn, aspect, asList],
  );

  const actions: Actions = {
    matches: found && new Set(found.map(({ id }) => id)),
    open({ id, path, line, level = 0 }) {
      // What matters in a caller is the place where it calls.
      const use = level < 0 ? shown?.edges.find(({ source }) => source === id) : undefined;
      attempt(call(openCode, { path, line: use?.line ?? line }));
    },
    expand({ id }) {
      setSought({ id, on: topic });
      trail.adjust({ expanded: [...question.expanded, id] });
    },
    centre: ({ path, symbol }) =>
      trail.go({
        mode: { diff: "impact" as const, modules: "files" as const }[question.mode as string],
        subject: { path, symbol },
      }),
    unfold(keys, to, { id }) {
      setSought({ id, on: topic });
      setView({ ...view, unfolded: { ...view.unfolded, ...Object.fromEntries(keys.map((key) => [key, to])) } });
    },
  };
  const nextMatch = (): void => {
    const next = found?.[(found.findIndex(({ id }) => id === soughtId) + 1) % found.length];
    if (next) setSought({ id: next.id, on: topic });
  };
  const follow = (): void => {
    setFollows(!follows);
    attempt(call(followCursor, { on: !follows }));
  };

  return (
    <main className="graph-page">
      <div className="graph-bar">
        <IconButton icon="arrow-left" label="Back" disabled={!trail.back} onClick={trail.back} />
        <div className="graph-modes" role="group" aria-label="Mode">
          {graphModes.map((mode) => (
            <button key={mode} type="button" aria-pressed={mode === question.mode} onClick={() => trail.go({ mode })}>
              {modeNames[mode]}
            </button>
          ))}
        </div>
        <select
          className="field"
          aria-label="Depth"
          value={question.depth}
          onChange={({ target }) => trail.adjust({ depth: Number(target.value) })}
        >
          {[1, 2, 3, 4, 5, 6, 8, 10].map((depth) => (
            <option key={depth} value={depth}>
              Depth {depth}
            </option>
          ))}
        </select>
        <div className="graph-search">
          <input
            className="field"
            type="search"
            aria-label="Search the graph"
            placeholder="Search"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
            onKeyDown={({ key }) => key === "Enter" && nextMatch()}
          />
          <span className="muted" role="status">
            {found && `${found.length} found`}
          </span>
        </div>
        <div className="graph-tools">
          <IconButton icon="inspect" label="Follow the cursor" aria-pressed={follows} onClick={follow} />
          <IconButton icon="list-flat" label="List view" aria-pressed={asList} onClick={() => setAsList(!asList)} />
          {(["svg", "html"] as const).map((format) => (
            <IconButton
              key={format}
              icon={format === "svg" ? "file-media" : "file-code"}
              label={`Export as ${format.toUpperCase()}`}
              disabled={!graph}
              onClick={() => attempt(call(exportGraph, { format, question, view: drawn }))}
            />
          ))}
        </div>
      </div>
      {graph && <Heading graph={graph} question={question} trail={trail} />}
      {problem && (
        <p className="graph-note bad" role="alert">
          {problem}
        </p>
      )}
      <div className="graph-body">
        <ActionsContext value={actions}>
          {!shown?.nodes.length ? (
            <p className="graph-empty muted" role="status">
              {error ??
                (shown ? (
                  "There is nothing to draw."
                ) : (
                  <>
                    <Spinner /> Reading the code…
                  </>
                ))}
            </p>
          ) : scene ? (
            <Canvas scene={scene} sought={soughtId} />
          ) : (
            <ListView graph={shown} mode={question.mode} />
          )}
        </ActionsContext>
      </div>
      {graph && <Legend graph={graph} view={view} onChange={setView} />}
    </main>
  );
}

function onResize(notify: () => void): () => void {
  window.addEventListener("resize", notify);
  return () => window.removeEventListener("resize", notify);
}

/** In coarse steps, so that dragging the panel's edge does not lay the graph out at every pixel. */
function windowAspect(): number {
  return Math.max(1, Math.round((4 * window.innerWidth) / (window.innerHeight || 1))) / 4;
}

function Heading({ graph, question, trail }: { graph: PanelGraph; question: GraphQuestion; trail: Trail }): ReactNode {
  const { title, summary, tests, notes, omittedNodes, omittedLinks, nodes, folders } = graph;
  const showMore = (): void => trail.adjust({ maxNodes: Math.min(mostNodes, question.maxNodes * 2) });
  return (
    <header>
      <div className="graph-title">
        <h1 className="ellipsis">{title}</h1>
        {folders && (
          <select
            className="field"
            aria-label="Folder"
            value={question.folder ?? folders.shown}
            onChange={({ target }) => trail.adjust({ folder: target.value, expanded: [] })}
          >
            {folders.all.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
        <span className="muted" role="status" aria-label="Figures">
          {summary}
        </span>
        {tests.length > 0 && <RunTests key={title} files={tests} label="Run the tests" />}
      </div>
      {omittedNodes + omittedLinks > 0 && (
        <p className="graph-note">
          <Icon name="info" /> Showing {nodes.length} of {plural(nodes.length + omittedNodes, "node")}, without{" "}
          {plural(omittedLinks, "link")}.
          {omittedNodes > 0 && question.maxNodes < mostNodes && (
            <button type="button" className="link" onClick={showMore}>
              Show more
            </button>
          )}
        </p>
      )}
      {notes.map((note) => (
        <p key={note} className="graph-note">
          <Icon name="warning" className="warn" /> {note}
        </p>
      ))}
    </header>
  );
}

/** Keeps a value's identity while its content is the same, so that a refresh which finds no change moves nothing. */
function useSameValue<T>(value: T | undefined): T | undefined {
  const text = useMemo(() => JSON.stringify(value), [value]);
  return useMemo(() => (text ? (JSON.parse(text) as T) : undefined), [text]);
}
