import { mermaidLabel } from "../../../base/mermaid";
import { count } from "../../../base/words";
import { bridgeTypes, type Graph, type GraphEdge, type GraphNode } from "../../../protocol/graph";

export function omissions({ omittedNodes, omittedLinks }: Graph): string {
  return omittedNodes || omittedLinks
    ? `Left out: ${count(omittedNodes, "node")} and ${count(omittedLinks, "link")}.`
    : "";
}

/** Each node once, under its file, with the numbers of the nodes that it leads to. */
export function asText(graph: Graph): string {
  const byFile = Map.groupBy(graph.nodes, ({ kind, path }) =>
    kind === "File" && graph.nodes[0]!.level === undefined ? "" : path,
  );
  const numbers = new Map([...byFile.values()].flat().map(({ id }, at) => [id, at + 1]));
  const outgoing = Map.groupBy(graph.edges, ({ source }) => source);
  const row = (node: GraphNode, path: string): string => {
    const byType = Map.groupBy(outgoing.get(node.id) ?? [], ({ type }) => type);
    const target = ({ target, tier }: GraphEdge): string => `${numbers.get(target)}${tier === "inferred" ? "?" : ""}`;
    const links = [...byType].map(([type, edges]) => ` ${type} ${edges.map(target).join(",")}`);
    const name = node.kind !== "File" ? `${node.name}:${node.line}` : path ? "(top level)" : node.path;
    return `${path && "  "}[${numbers.get(node.id)}] ${name}${links.join(";")}`;
  };
  return [
    `${graph.title}: ${graph.summary}. ${count(graph.nodes.length, "node")}, ${count(graph.edges.length, "link")}.`,
    ...[...byFile].flatMap(([path, nodes]) => [path, ...nodes.map((node) => row(node, path))]),
    graph.edges.some(({ tier }) => tier === "inferred") ? "? marks a call that is only possible." : "",
  ]
    .filter(Boolean)
    .join("\n");
}

export function asMermaid({ nodes, edges }: Graph): string {
  const ids = new Map(nodes.map(({ id }, at) => [id, `n${at + 1}`]));
  const box = (node: GraphNode): string => `${ids.get(node.id)}[${mermaidLabel(node.name)}]`;
  const groups = [...Map.groupBy(nodes, ({ kind, path }) => (kind === "File" ? "" : path))];
  const arrow = ({ source, target, type, tier }: GraphEdge): string => {
    const shape = tier === "inferred" ? "-.->" : bridgeTypes.includes(type) ? "==>" : "-->";
    return `  ${ids.get(source)} ${shape}${type === "CALLS" || type === "IMPORTS" ? "" : `|${type}|`} ${ids.get(target)}`;
  };
  return [
    "flowchart LR",
    ...groups.flatMap(([path, inside], at) =>
      path
        ? [`  subgraph f${at + 1}[${mermaidLabel(path)}]`, ...inside.map((node) => `    ${box(node)}`), "  end"]
        : inside.map((node) => `  ${box(node)}`),
    ),
    ...edges.map(arrow),
  ].join("\n");
}
