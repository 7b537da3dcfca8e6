import { Graph as LayoutGraph, layout } from "@dagrejs/dagre";
import {
  bridgeTypes,
  edgeTiers,
  type EdgeTier,
  type Graph,
  type GraphEdge,
  type GraphView,
} from "../../../protocol/graph";
import { cardsOf, type Card } from "./cards";

export const sizes = {
  heading: 26,
  row: 24,
  margin: 16,
  character: 7.2,
  minWidth: 150,
  maxWidth: 250,
  maxFolderWidth: 480,
};

interface Point {
  x: number;
  y: number;
}

export interface PlacedCard extends Card, Point {
  width: number;
  height: number;
}

/** All the edges between two rows. */
export interface Line {
  key: string;
  from: PlacedCard;
  to: PlacedCard;
  edges: GraphEdge[];
  /** The strongest among them. */
  tier: EdgeTier;
  isBridge: boolean;
  /** It runs against the flow or within a layer, and is drawn fainter. */
  isAside: boolean;
  /** As SVG path data. */
  path: string;
}

export interface Scene {
  cards: PlacedCard[];
  lines: Line[];
  width: number;
  height: number;
}

/**
 * Lays a graph out in layers, with what uses on the left and what is used on the right. One of files or folders that
 * has no subject runs from top to bottom instead, if that shows it much larger in a view of this width to height.
 */
export function layOut(graph: Graph, view: GraphView, aspect = 1.6): Scene {
  const across = arrange(graph, view, "LR");
  if (across.cards.some(({ level, heading }) => level !== undefined || heading !== undefined)) return across;
  const down = arrange(graph, view, "TB");
  const extent = ({ width, height }: Scene): number => Math.max(width / aspect, height, smallScene);
  return 1.2 * extent(down) < extent(across) ? down : across;
}

type Direction = "LR" | "TB";
/** A scene that is no higher than this fits any view at full size. */
const smallScene = 500;

function arrange(graph: Graph, view: GraphView, direction: Direction): Scene {
  const cards = cardsOf(graph, view).map((card): PlacedCard => ({ ...card, x: 0, y: 0, ...sizeOf(card) }));
  const widest = new Map<number, number>();
  for (const { level, width } of cards)
    if (level !== undefined) widest.set(level, Math.max(width, widest.get(level) ?? 0));
  for (const card of cards) card.width = widest.get(card.level ?? NaN) ?? card.width;

  const anchors = new Map<string, RowAnchor>();
  for (const card of cards) {
    for (const { id } of card.nodes) anchors.set(id, { card, offset: sizes.heading / 2 });
    card.rows.forEach(({ nodes }, at) => {
      for (const { id } of nodes) anchors.set(id, { card, offset: rowTop(card, at) + sizes.row / 2 });
    });
  }
  const bundles = [
    ...Map.groupBy(graph.edges, ({ source, target }) =>
      [source, target].map((id) => `${anchors.get(id)!.card.key} ${anchors.get(id)!.offset}`).join("\n"),
    ),
  ]
    .map(([key, edges]) => ({ key, edges, from: anchors.get(edges[0]!.source)!, to: anchors.get(edges[0]!.target)! }))
    .filter(({ from, to }) => from.card !== to.card || from.offset !== to.offset);

  const bendsOf = place(
    cards,
    bundles.map(({ from, to }) => [from.card, to.card]),
    direction,
  );
  const lines = bundles.map(({ key, edges, from, to }): Line => {
    const bends = bendsOf(from.card, to.card);
    return {
      key,
      edges,
      from: from.card,
      to: to.card,
      tier: edgeTiers.find((tier) => edges.some((edge) => edge.tier === tier))!,
      isBridge: edges.some(({ type }) => bridgeTypes.includes(type)),
      ...(direction === "LR" ? routeAcross(from, to, bends) : routeDown(from.card, to.card, bends)),
    };
  });
  const bends = lines.flatMap(({ from, to }) => bendsOf(from, to));
  const width = Math.max(0, ...cards.map((card) => card.x + card.width), ...bends.map(({ x }) => x)) + 3 * sizes.margin;
  const height = Math.max(0, ...cards.map((card) => card.y + card.height), ...bends.map(({ y }) => y)) + sizes.margin;
  return { cards, lines, width, height };
}

interface RowAnchor {
  card: PlacedCard;
  offset: number;
}
type Route = Pick<Line, "isAside" | "path">;

function routeAcross(from: RowAnchor, to: RowAnchor, bends: Point[]): Route {
  const isForward = from.card.x + from.card.width < to.card.x;
  const isBackward = to.card.x + to.card.width < from.card.x;
  const start = { x: from.card.x + (isBackward ? 0 : from.card.width), y: from.card.y + from.offset };
  const end = { x: to.card.x + (isForward ? 0 : to.card.width), y: to.card.y + to.offset };
  return {
    isAside: !isForward,
    path: isForward || isBackward ? curve([start, ...bends, end], "LR") : loop(start, end),
  };
}

function routeDown(from: PlacedCard, to: PlacedCard, bends: Point[]): Route {
  const isForward = from.y < to.y;
  // A line that runs back keeps to one side, so that it does not hide the one that runs forward.
  const across = isForward ? 0.5 : 0.7;
  const start = { x: from.x + across * from.width, y: from.y + (isForward ? from.height : 0) };
  const end = { x: to.x + across * to.width, y: to.y + (isForward ? 0 : to.height) };
  return { isAside: !isForward, path: curve([start, ...bends, end], "TB") };
}

export function rowTop(card: Card, index: number): number {
  return (card.heading === undefined ? 2 : sizes.heading) + index * sizes.row;
}

function sizeOf(card: Card): { width: number; height: number } {
  const badge = card.nodes[0]!.size ? 6 : 0;
  const aside = card.heading === undefined ? card.detail.length * 0.8 + badge : 0;
  const characters = Math.max(card.heading?.length ?? 0, ...card.rows.map(({ label }) => label.length + aside));
  const maxWidth = card.nodes[0]!.kind === "Folder" ? sizes.maxFolderWidth : sizes.maxWidth;
  return {
    width: Math.round(Math.min(maxWidth, Math.max(sizes.minWidth, characters * sizes.character + 64))),
    height: rowTop(card, card.rows.length) + 2,
  };
}

/** Past this many links between cards, laying out by all of them takes seconds and shows nothing more. */
const linksLaidOut = 250;

/** Sets the cards' positions, and gives the points through which a long line avoids the cards between its ends. */
function place(
  cards: PlacedCard[],
  links: [PlacedCard, PlacedCard][],
  rankdir: Direction,
): (from: Card, to: Card) => Point[] {
  const ids = new Map<Card, string>(cards.map((card, at) => [card, `card${at}`]));
  const board = new LayoutGraph();
  board.setGraph({
    rankdir,
    ranksep: rankdir === "LR" ? 64 : 26,
    nodesep: 14,
    edgesep: 6,
    marginx: sizes.margin,
    marginy: sizes.margin,
  });
  for (const card of cards) board.setNode(ids.get(card)!, { width: card.width, height: card.height });
  const layered = links.filter(([from, to]) => (from.level === undefined ? from !== to : from.level < to.level!));
  const pairs = [...Map.groupBy(layered, ([from, to]) => `${ids.get(from)} ${ids.get(to)}`).values()];
  for (const same of pairs.sort((a, b) => b.length - a.length).slice(0, linksLaidOut)) {
    const [from, to] = same[0]!;
    const minlen = from.level === undefined ? 1 : to.level! - from.level;
    board.setEdge(ids.get(from)!, ids.get(to)!, { minlen, weight: same.length });
  }
  // Subjects that nothing links would each start a layout of their own, in the first layer.
  const subjects = cards.filter(({ level }) => level === 0);
  if (subjects.length > 1 && cards.some(({ level }) => level)) {
    board.setNode("hub", { width: 0, height: 0 });
    const isOnTheLeft = cards.some(({ level }) => level! < 0);
    for (const id of subjects.map((card) => ids.get(card)!))
      board.setEdge(isOnTheLeft ? "hub" : id, isOnTheLeft ? id : "hub", {});
  }
  layout(board);
  for (const card of cards) {
    const { x, y } = board.node(ids.get(card)!) as Point;
    Object.assign(card, { x: Math.round(x - card.width / 2), y: Math.round(y - card.height / 2) });
  }
  return (from, to) => {
    const edge = board.edge(ids.get(from)!, ids.get(to)!) as { points: Point[] } | undefined;
    const inner = edge?.points.slice(1, -1) ?? [];
    return inner.length > 1 ? inner : [];
  };
}

function curve(points: Point[], direction: Direction): string {
  const rounded = points.map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) }));
  const segments = rounded.slice(1).map(({ x, y }, at) => {
    const before = rounded[at]!;
    const [midX, midY] = [(before.x + x) / 2, (before.y + y) / 2];
    return direction === "LR"
      ? `C${midX} ${before.y} ${midX} ${y} ${x} ${y}`
      : `C${before.x} ${midY} ${x} ${midY} ${x} ${y}`;
  });
  return `M${rounded[0]!.x} ${rounded[0]!.y}${segments.join("")}`;
}

function loop(start: Point, end: Point): string {
  const reach = Math.max(start.x, end.x) + Math.min(44, 20 + Math.abs(end.y - start.y) / 8);
  return `M${start.x} ${start.y}C${reach} ${start.y} ${reach} ${end.y} ${end.x} ${end.y}`;
}
