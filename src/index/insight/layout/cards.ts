// The panel and the exports both draw a graph as cards of rows, so what is grouped and folded is decided once, here.
import type { Graph, GraphNode, GraphView } from "../../../protocol/graph";

/** One node, or several that are folded together. */
export interface Row {
  label: string;
  nodes: GraphNode[];
  /** The keys in `GraphView.unfolded` that open a folded row. */
  opens?: string[];
}

export interface Card {
  key: string;
  /** A card of one file or folder has no heading. */
  heading?: string;
  detail: string;
  level?: number;
  nodes: GraphNode[];
  rows: Row[];
}

/** About what fits a screen's height, in cards and in rows. */
const cardsPerLevel = 7;
const rowsPerLevel = 21;
/** Without levels the layout spreads cards over the width too. */
const cardsWithoutLevels = 30;

export const plainView: GraphView = { hiddenTiers: [], hiddenTypes: [], unfolded: {} };

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const fileNameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const isPlace = ({ kind }: GraphNode): boolean => kind === "File" || kind === "Folder";

/** Without the hidden edges, and without the nodes that only they joined to the subject. */
export function filtered(graph: Graph, { hiddenTiers, hiddenTypes }: GraphView): Graph {
  const edges = graph.edges.filter(({ tier, type }) => !hiddenTiers.includes(tier) && !hiddenTypes.includes(type));
  if (edges.length === graph.edges.length) return graph;
  const kept = new Set(graph.nodes.filter(({ level }) => !level).map(({ id }) => id));
  const levels = new Map(graph.nodes.map(({ id, level = 0 }) => [id, level]));
  for (let size = 0; size < kept.size;) {
    size = kept.size;
    for (const { source, target } of edges) {
      if (kept.has(target) && levels.get(source)! < 0) kept.add(source);
      if (kept.has(source) && levels.get(target)! > 0) kept.add(target);
    }
  }
  return {
    ...graph,
    nodes: graph.nodes.filter(({ id }) => kept.has(id)),
    edges: edges.filter(({ source, target }) => kept.has(source) && kept.has(target)),
  };
}

/** The key that keeps a node in sight, however crowded its level is. */
export const pinKey = ({ id }: GraphNode): string => `node ${id}`;

export function cardsOf({ nodes }: Graph, { unfolded }: GraphView): Card[] {
  const ofFilesAlone = nodes.every(isPlace);
  const folders = nodes.filter(({ kind }) => kind === "Folder").map(({ name }) => name);
  const rowLabel = (node: GraphNode): string =>
    node.kind === "Folder" ? distinctEnd(node.name, folders) : labelOf(node, ofFilesAlone);
  return [...Map.groupBy(nodes, ({ level }) => level)].flatMap(([level, inLevel]) => {
    const room = level === undefined ? cardsWithoutLevels : cardsPerLevel;
    const fileKey = (path: string): string => `file ${level} ${path}`;
    const files = Map.groupBy(inLevel, ({ path, id }) => (ofFilesAlone ? id : path));
    const standsAlone = (members: GraphNode[]): boolean =>
      files.size <= room ||
      members.some((it) => it.kind === "Folder" || unfolded[pinKey(it)]) ||
      unfolded[fileKey(members[0]!.path)] === true;
    const own = [...files.values()].filter(standsAlone).map((members): Card => {
      const [{ path, id }] = members as [GraphNode];
      return {
        key: fileKey(ofFilesAlone ? id : path),
        heading: ofFilesAlone ? undefined : fileNameOf(path) || "Outside the files",
        detail: members[0]!.kind === "Folder" ? "" : folderOf(path),
        level,
        nodes: members,
        rows: members.map((node) => ({ label: rowLabel(node), nodes: [node] })),
      };
    });
    const crowd = [...files.values()].filter((members) => !standsAlone(members));
    const shared = [...byFolder(crowd, room)].map(([folder, inFolder]): Card => ({
      key: `folder ${level} ${folder}`,
      heading: `${fileNameOf(folder) || "."}/`,
      detail: folderOf(folder),
      level,
      nodes: inFolder.flat(),
      rows: inFolder
        .sort((a, b) => b.length - a.length)
        .map((members) => ({
          label: members[0]!.path.slice(folder ? folder.length + 1 : 0) || "Outside the files",
          nodes: members,
          opens: ofFilesAlone ? undefined : [fileKey(members[0]!.path)],
        })),
    }));
    const cards = [...own, ...shared];
    const limit = rowLimit(cards, level === undefined ? 4 * rowsPerLevel : rowsPerLevel);
    return cards.map((card) => fold(card, limit, unfolded));
  });
}

export function labelOf({ kind, name, path }: GraphNode, ofFilesAlone: boolean): string {
  return kind !== "File" ? name : ofFilesAlone ? fileNameOf(path) : "(top level)";
}

const wholePathLength = 20;

/** A long path loses its first folders, as many as it can while its end still differs from that of every other. */
function distinctEnd(path: string, all: string[]): string {
  if (path.length <= wholePathLength) return path;
  const parts = path.split(/(?<=\/)(?!\*$)/);
  for (let from = parts.length - 1; from > 0; from--) {
    const end = parts.slice(from).join("");
    if (!all.some((other) => other !== path && `/${other}`.endsWith(`/${end}`))) return `…/${end}`;
  }
  return path;
}

/** Files by the deepest folders that are few enough. */
function byFolder(files: GraphNode[][], room: number): Map<string, GraphNode[][]> {
  const foldersOf = (members: GraphNode[]): string[] => members[0]!.path.split("/").slice(0, -1);
  for (let depth = Math.max(0, ...files.map((it) => foldersOf(it).length)); ; depth--) {
    const groups = Map.groupBy(files, (members) => foldersOf(members).slice(0, depth).join("/"));
    if (groups.size <= room || depth === 0) return groups;
  }
}

/** The most rows that each card can show while all fit the budget. */
function rowLimit(cards: Card[], budget: number): number {
  let limit = budget;
  const used = (): number => cards.reduce((sum, { rows }) => sum + 1 + Math.min(rows.length, limit), 0);
  while (limit > 2 && used() > budget) limit--;
  return limit;
}

function fold(card: Card, limit: number, unfolded: GraphView["unfolded"]): Card {
  const choice = unfolded[`rows ${card.key}`];
  if (choice === false && card.heading) return { ...card, rows: [] };
  if (choice) return card;
  const shown = card.rows.filter((row, at) => at < limit - 1 || row.nodes.some((it) => unfolded[pinKey(it)]));
  const rest = card.rows.filter((row) => !shown.includes(row));
  if (rest.length < 2) return card;
  const more = { label: `${rest.length} more`, nodes: rest.flatMap(({ nodes }) => nodes), opens: [`rows ${card.key}`] };
  return { ...card, rows: [...shown, more] };
}
