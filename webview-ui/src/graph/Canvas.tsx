import "@xyflow/react/dist/base.css";
import { Background, Panel, ReactFlow, useReactFlow, useViewportStore, type Edge, type EdgeProps } from "@xyflow/react";
import { createContext, use, useEffect, useEffectEvent, useMemo, useState, type ReactNode } from "react";
import { tierStyles } from "../../../src/protocol/graph";
import type { Line, PlacedCard, Scene } from "../../../src/index/insight/layout/layout";
import { IconButton } from "../controls";
import { plural } from "../plural";
import { CardView, PointAt, type CardNode } from "./CardView";
import { verbOf } from "./words";

type LineEdge = Edge<{ line: Line }, "line">;

const Pointed = createContext<string[] | undefined>(undefined);

function LineView({ data }: EdgeProps<LineEdge>): ReactNode {
  const { path, tier, edges, isBridge, isAside } = data!.line;
  const pointed = use(Pointed);
  const emphasis =
    pointed && (edges.some((it) => pointed.includes(it.source) || pointed.includes(it.target)) ? "lit" : "dim");
  const { width, dash, label } = tierStyles[tier];
  const links = edges.reduce((sum, { count }) => sum + count, 0);
  return (
    <path
      className={`graph-line ${isBridge ? "bridge" : ""} ${isAside ? "aside" : ""} ${emphasis ?? ""}`}
      data-tier={tier}
      d={path}
      strokeWidth={width}
      strokeDasharray={dash || undefined}
      markerEnd="url(#graph-arrow)"
    >
      <title>{`${[...new Set(edges.map(({ type }) => verbOf(type)))].join(", ")} · ${label} · ${plural(links, "place")}`}</title>
    </path>
  );
}

const nodeTypes = { card: CardView };
const edgeTypes = { line: LineView };

interface CanvasProps {
  scene: Scene;
  /** The node to keep in sight when the layout changes. The default is the subject. */
  sought?: string;
}

export function Canvas({ scene, sought }: CanvasProps): ReactNode {
  const [pointed, setPointed] = useState<string[]>();
  const { nodes, edges } = useMemo(() => {
    const ids = new Map(scene.cards.map((card) => [card, encodeURIComponent(card.key)]));
    return {
      nodes: scene.cards.map((card): CardNode => {
        const { x, y, width, height } = card;
        return { id: ids.get(card)!, type: "card", position: { x, y }, width, height, data: { card } };
      }),
      edges: scene.lines.map((line): LineEdge => {
        const ends = { source: ids.get(line.from)!, target: ids.get(line.to)! };
        return { id: encodeURIComponent(line.key), type: "line", ...ends, data: { line } };
      }),
    };
  }, [scene]);
  return (
    <PointAt value={setPointed}>
      <Pointed value={pointed}>
        <ReactFlow
          aria-label="Graph. The list view has the same content."
          {...{ nodes, edges, nodeTypes, edgeTypes }}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          zoomOnDoubleClick={false}
          panOnScroll
          minZoom={0.1}
          maxZoom={2}
        >
          <Background gap={20} />
          <svg className="graph-definitions" aria-hidden>
            <marker
              id="graph-arrow"
              viewBox="0 0 8 8"
              refX="8"
              refY="4"
              markerWidth="7"
              markerHeight="7"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0 0L8 4L0 8z" fill="context-stroke" />
            </marker>
          </svg>
          <Camera scene={scene} sought={sought} />
        </ReactFlow>
      </Pointed>
    </PointAt>
  );
}

/** Text smaller than this cannot be read, so a larger graph starts on its subject in place of showing it all. */
const readableZoom = 0.7;
const overviewZoom = 0.55;

function Camera({ scene, sought }: CanvasProps): ReactNode {
  const flow = useReactFlow();
  const width = useViewportStore((state) => state.width);
  const height = useViewportStore((state) => state.height);
  const isReady = flow.viewportInitialized && width > 0;
  const look = useEffectEvent((at: PlacedCard | undefined) => {
    const fitting = Math.min(1.1, width / scene.width, height / scene.height);
    // With no subject to start on, a part of the picture would tell less than the whole in smaller text.
    const zoom = Math.max(at ? readableZoom : overviewZoom, fitting);
    const offset = (room: number, size: number, middle: number): number =>
      size * zoom <= room
        ? (room - size * zoom) / 2
        : Math.min(0, Math.max(room - size * zoom, room / 2 - middle * zoom));
    void flow.setViewport({
      zoom,
      x: offset(width, scene.width, at ? at.x + at.width / 2 : 0),
      y: offset(height, scene.height, at ? at.y + at.height / 2 : scene.height / 2),
    });
  });
  const lookAtSought = useEffectEvent(() =>
    look(
      scene.cards.find(({ nodes }) => nodes.some(({ id }) => id === sought)) ??
        scene.cards.find(({ level }) => level === 0),
    ),
  );
  useEffect(() => void (isReady && lookAtSought()), [scene, sought, isReady, width, height]);
  return (
    <Panel position="bottom-left" className="graph-zoom">
      <IconButton icon="zoom-in" label="Zoom in" onClick={() => void flow.zoomIn()} />
      <IconButton icon="zoom-out" label="Zoom out" onClick={() => void flow.zoomOut()} />
      <IconButton icon="screen-full" label="Fit to the window" onClick={() => void flow.fitView({ maxZoom: 1.1 })} />
    </Panel>
  );
}
