import type { Link } from "../../graph/queries/links";
import type { GraphSymbol } from "../../graph/queries/symbols";
import { edgeTiers, type Graph, type GraphEdge, type GraphNode } from "../../../protocol/graph";

export function nodeOf({ id, label, name, symbolId, path, nameLine, startLine, isTest }: GraphSymbol): GraphNode {
  const shown = isTest || label === "Route" || label === "Resource" ? name : symbolId || name;
  const node = { id: String(id), name: label === "File" ? path : shown, kind: label, path };
  return {
    ...node,
    line: nameLine || startLine || 1,
    ...(label !== "File" && { symbol: symbolId }),
    ...(isTest && { isTest }),
  };
}

/** A graph in the making. Nodes are added in order of importance, since the last are dropped when there are too many. */
export class Sketch {
  readonly nodes = new Map<string, GraphNode>();
  private readonly edges = new Map<string, GraphEdge>();
  private readonly aliases = new Map<string, string>();

  add(node: GraphNode): GraphNode {
    const known = this.get(node.id);
    if (!known) this.nodes.set(node.id, node);
    return known ?? node;
  }

  get(id: string | number): GraphNode | undefined {
    return this.nodes.get(String(id)) ?? this.nodes.get(this.aliases.get(String(id)) ?? "");
  }

  /** Lets a node stand for others, such as its overloads or members. */
  alias(ids: number[], node: GraphNode): void {
    for (const id of ids) if (!this.get(id)) this.aliases.set(String(id), node.id);
  }

  /** Ignored unless both ends are there. */
  join(edge: GraphEdge): void {
    const [source, target] = [this.get(edge.source)?.id, this.get(edge.target)?.id];
    if (source === undefined || target === undefined || source === target) return;
    const key = JSON.stringify([source, target, edge.type]);
    const known = this.edges.get(key);
    if (!known) return void this.edges.set(key, { ...edge, source, target });
    known.count += edge.count;
    if (edgeTiers.indexOf(edge.tier) < edgeTiers.indexOf(known.tier)) known.tier = edge.tier;
  }

  /** Adds a link once, however often it is met. */
  link({ origin, symbol, type, tier, sites }: Link, direction: "inbound" | "outbound"): void {
    const ends = [origin, symbol.id].map((id) => this.get(id)?.id ?? "");
    const [source, target] = (direction === "inbound" ? ends.reverse() : ends) as [string, string];
    if (this.edges.has(JSON.stringify([source, target, type]))) return;
    this.join({ source, target, type, tier, count: Math.max(1, sites.length), line: sites[0]?.line });
  }

  /** Puts the best connected nodes first. */
  rankByDegree(): void {
    const degree = new Map<string, number>();
    for (const { source, target } of this.edges.values())
      for (const id of [source, target]) degree.set(id, (degree.get(id) ?? 0) + 1);
    const ranked = [...this.nodes.values()].sort((a, b) => (degree.get(b.id) ?? 0) - (degree.get(a.id) ?? 0));
    this.nodes.clear();
    for (const node of ranked) this.nodes.set(node.id, node);
  }

  finish(about: Pick<Graph, "title" | "summary"> & Partial<Pick<Graph, "tests" | "notes">>, limits: Limits): Graph {
    const wanted = [...this.nodes.values()].filter((node) => limits.accepts?.(node) ?? true);
    const distance = ({ level }: GraphNode): number => Math.abs(level ?? 0);
    const nodes = wanted.toSorted((a, b) => distance(a) - distance(b)).slice(0, limits.maxNodes);
    const among = (some: GraphNode[]): GraphEdge[] => {
      const ids = new Set(some.map(({ id }) => id));
      return [...this.edges.values()].filter(({ source, target }) => ids.has(source) && ids.has(target));
    };
    const edges = among(nodes).slice(0, limits.maxLinks);
    const omitted = { omittedNodes: wanted.length - nodes.length, omittedLinks: among(wanted).length - edges.length };
    return { tests: [], notes: [], ...about, nodes, edges, ...omitted };
  }
}

export interface Limits {
  maxNodes: number;
  maxLinks: number;
  accepts?(node: GraphNode): boolean;
}
