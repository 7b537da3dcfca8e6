import { Handle, Position, type Node, type NodeProps } from "@xyflow/react";
import { createContext, use, type ReactNode } from "react";
import type { Row } from "../../../src/index/insight/layout/cards";
import type { PlacedCard } from "../../../src/index/insight/layout/layout";
import { Icon } from "../controls";
import { NodeButtons, useActions } from "./node-actions";
import { iconOf, placeOf } from "./words";

export type CardNode = Node<{ card: PlacedCard }, "card">;

/** Tells the canvas which nodes the pointer or the focus is on, so that it can bring out their lines. */
export const PointAt = createContext<(ids: string[] | undefined) => void>(() => undefined);

export function CardView({ data: { card } }: NodeProps<CardNode>): ReactNode {
  const { unfold } = useActions();
  const isOpen = card.rows.length > 0;
  const isStale = card.nodes.some(({ stale }) => stale);
  return (
    <div className={`graph-card ${card.level === 0 ? "subject" : ""} ${isStale ? "stale" : ""}`}>
      <Handle type="target" position={Position.Left} />
      <Handle type="source" position={Position.Right} />
      {card.heading !== undefined && (
        <button
          type="button"
          className="graph-heading"
          title={[card.detail, card.heading].filter(Boolean).join("/")}
          aria-expanded={isOpen}
          onClick={() => unfold([`rows ${card.key}`], !isOpen, card.nodes[0]!)}
        >
          <Icon name={isOpen ? "chevron-down" : "chevron-right"} />
          <span className="ellipsis">
            {card.heading} <span className="muted">{card.detail}</span>
          </span>
          {isStale && <span className="warn">stale</span>}
          {(!isOpen || card.nodes.length > card.rows.length) && (
            <span className="graph-count">{card.nodes.length}</span>
          )}
        </button>
      )}
      {card.rows.map((row) => (
        <RowView key={row.nodes[0]!.id} row={row} detail={card.heading === undefined ? card.detail : ""} />
      ))}
    </div>
  );
}

function RowView({ row: { label, nodes, opens }, detail }: { row: Row; detail: string }): ReactNode {
  const { open, unfold, matches } = useActions();
  const pointAt = use(PointAt);
  const node = nodes[0]!;
  const ids = nodes.map(({ id }) => id);
  const found = matches && (ids.some((id) => matches.has(id)) ? "match" : "unmatched");
  const isRest = opens?.[0]?.startsWith("rows ");
  const count = opens ? !isRest && nodes.length : node.size;
  return (
    <div
      className={`graph-row ${found ?? ""}`}
      onPointerEnter={() => pointAt(ids)}
      onPointerLeave={() => pointAt(undefined)}
      onFocus={({ target }) => target.matches(":focus-visible") && pointAt(ids)}
      onBlur={() => pointAt(undefined)}
    >
      <button
        type="button"
        className={`graph-name ${isRest ? "muted" : ""}`}
        title={opens ? "Unfold" : `${node.name}\n${placeOf(node)}`}
        onClick={() => (opens ? unfold(opens, true, node) : open(node))}
      >
        <Icon name={isRest ? "ellipsis" : opens ? "file" : iconOf(node)} />
        <span className="ellipsis">
          {label} {detail && <span className="muted">{detail}</span>}
        </span>
        {!!count && <span className="graph-count">{count}</span>}
      </button>
      {!opens && <NodeButtons node={node} />}
    </div>
  );
}
